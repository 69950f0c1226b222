import subprocess

from bakeoff.reports import exports
from tests.reports.standings import make
from tests.stack.servers import program

DOCUMENT = r"""\documentclass{article}\usepackage{array,booktabs,graphicx,longtable}
\begin{document}\input{table.tex}\end{document}"""


def typeset(folder, names):
    (board,) = make({"open/pku": dict.fromkeys(names, 0.5)}).boards
    (folder / "table.tex").write_bytes(exports.board(board, "tex").data)
    (folder / "main.tex").write_text(DOCUMENT)
    command = [program("pdflatex"), "-interaction=nonstopmode", "main.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, {line for line in done.stdout.split("\n") if line[:1] == "!"}
    return subprocess.check_output([program("pdftotext"), "main.pdf", "-"], cwd=folder, text=True)


def test_pdflatex_prints_quotes_and_greek_and_shows_the_code_of_what_it_lacks(tmp_path):
    text = typeset(tmp_path, ['"Best"', "α-Net", "北"])

    assert all(part in text for part in ('"Best"', "α-Net", "[U+5317]"))


def test_no_character_stops_pdflatex(tmp_path):
    codes = [*range(0x21, 0x530), *range(0x1E00, 0x2800), *range(0xFB00, 0xFB07), 0x1F600]
    text = "".join(map(chr, codes))

    assert "[U+1F600]" in typeset(tmp_path, [text[at : at + 4] for at in range(0, len(text), 4)])
