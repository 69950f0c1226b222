"""LaTeX tables in the booktabs manner, which need nothing from our own preamble."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from bakeoff.reports.exports.pdflatex import with_stand_ins
from bakeoff.reports.tables.sheet import Cell, Column, Sheet
from bakeoff.text import without_controls

_SPECIAL = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    # After a row's end or a rule, these would be read as the start of an argument.
    | {mark: "{" + mark + "}" for mark in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}\allowbreak{}",
        "±": r"$\pm$",
        "\N{MINUS SIGN}": "$-$",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")

#: Widths are in digits, of which a CJK character takes two and a capital 1.4.
_WIDEST_NAME = 34
_WIDEST_HEADING = 9
_LONGEST_WORD = 20
#: More lines than fit on a page with a caption.
_LONG = 42


def escape(text: str) -> str:
    """Any text as one paragraph that prints as it was typed, and can always wrap."""
    return " ".join(map(_word, text.split()))


def table(table: Sheet) -> str:
    """A float, or a longtable if it would overrun a page. Either shrinks to the line's width."""
    table = table.printed()
    rows = table.rows
    widths = [
        max((_width(row.cells[at].text) for row in rows), default=0)
        for at in range(len(table.columns))
    ]
    headings = [_fold(c.label, width) for c, width in zip(table.columns, widths, strict=True)]
    layout = "@{}" + "".join(map(_layout, table.columns, widths)) + "@{}"
    head = [r"\toprule", _line(map(_heading, table.columns, headings)), r"\midrule"]
    note = f" {escape(table.note)}" if table.note else ""
    title = escape(table.title)
    caption = rf"\caption[{{{title}}}]{{\textbf{{{title}.}}{note}}}\label{{tab:{table.name}}}"
    height = len(table.bands) / 2 + sum(
        math.ceil(max(_width(cell.text) for cell in row.cells) / _WIDEST_NAME) for row in rows
    )
    if height <= _LONG:
        return with_stand_ins(_float(layout, caption, head, _body(table)))
    digits = sum(
        max(min(width, _WIDEST_NAME), *map(_width, heading)) + 2
        for width, heading in zip(widths, headings, strict=True)
    )
    return with_stand_ins(_long(layout, caption, head, _body(table), ems=math.ceil(digits * 0.55)))


def _float(layout: str, caption: str, head: Sequence[str], body: Sequence[str]) -> str:
    lines = [
        r"% Needs \usepackage{array,booktabs,graphicx}; Chinese names need XeLaTeX and xeCJK.",
        r"\begin{table}",
        r"\centering\small\setlength{\tabcolsep}{0.5em}",
        caption,
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{layout}}}",
        *head,
        *body,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _long(layout: str, caption: str, head: Sequence[str], body: Sequence[str], ems: int) -> str:
    """A longtable cannot be scaled, so its type is sized for a line to hold `ems`."""
    lines = [
        r"% Needs \usepackage{array,booktabs,longtable}; Chinese names need XeLaTeX and xeCJK.",
        r"\begingroup",
        rf"\dimen0=\dimexpr\linewidth/{ems}\relax \ifdim\dimen0>9pt \dimen0=9pt\fi",
        r"\fontsize{\dimen0}{\dimexpr\dimen0*5/4\relax}\selectfont",
        r"\setlength{\tabcolsep}{0.5em}\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{{layout}}}",
        caption + r"\\",
        *(*head, r"\endfirsthead"),
        *(*head, r"\endhead"),
        *(r"\bottomrule", r"\endfoot"),
        *body,
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _body(table: Sheet) -> list[str]:
    lines = []
    for band in table.bands:
        lines.append(r"\midrule")
        if band.label:
            span = len(table.columns)
            lines.append(rf"\multicolumn{{{span}}}{{@{{}}l}}{{\textit{{{escape(band.label)}}}}} \\")
        lines += [_line(_cell(cell, row.quiet) for cell in row.cells) for row in band.rows]
    return lines[1:]


def _cell(cell: Cell, quiet: bool) -> str:
    # The rules of booktabs look ahead for a parenthesis.
    text = re.sub(r"^\(", "{(}", escape(cell.text))
    style = "textbf" if cell.best else "textit" if quiet and text else ""
    return rf"\{style}{{{text}}}" if style else text


def _layout(column: Column, width: int) -> str:
    if column.numeric:
        return "r"
    if width <= _WIDEST_NAME:
        return "l"
    return rf">{{\raggedright\arraybackslash}}p{{{_WIDEST_NAME // 2}em}}"


def _fold(label: str, width: int) -> list[str]:
    """A heading that is much wider than its column, as two lines that are about even."""
    parts = label.split()
    if len(parts) < 2 or _width(label) <= max(width, _WIDEST_HEADING):
        return [label]
    folds = ([" ".join(parts[:at]), " ".join(parts[at:])] for at in range(1, len(parts)))
    return min(folds, key=lambda lines: max(map(_width, lines)))


def _heading(column: Column, lines: Sequence[str]) -> str:
    if len(lines) == 1:
        return _cell(Cell(lines[0]), quiet=False)
    side, stacked = "r" if column.numeric else "l", r"\\".join(map(escape, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _word(word: str) -> str:
    # Joiners and other invisible marks have no glyph in its fonts.
    word = "".join(each for each in without_controls(word) if unicodedata.category(each) != "Cf")
    # Chinese wraps by itself, and a break of ours could part a mark from its letter.
    step = 5 if len(word) > _LONGEST_WORD else _LONGEST_WORD
    pieces = re.findall(rf"[!-~]{{{step}}}(?=[!-~])|.", word)
    joined = "".join(
        piece.translate(_SPECIAL) + (r"\penalty500{}" if len(piece) > 1 else "") for piece in pieces
    )
    return _LIGATURE.sub(r"\1{}", joined)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return len(text) + wide + math.ceil(0.4 * sum(map(str.isupper, text)))
