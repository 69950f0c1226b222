import io
import re
import shutil
import subprocess
import unicodedata
import zipfile

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import translation
from PIL import Image

from bakeoff.domain.leaderboards import release
from bakeoff.domain.teams import teams
from bakeoff.jobs import building, waiting
from bakeoff.reports.exports import latex
from bakeoff.reports.paper import figures, manuscript, pdf
from bakeoff.reports.paper.chapters import Chapter
from bakeoff.reports.tables import overview
from bakeoff.reports.tables.overview import boards, overall
from tests import campaign
from tests.reports.standings import make
from tests.world import GOOD, POOR, variant

NAMES = [
    "R&D_100% 北京大学",
    r"\input{x} }{ \\",
    "[1] *star* #1 $x^2$ ~a",
    '*<a|b> "q" a--b `c',
    "(r) 清華大學 Łódź Москва",
]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"{', '.join(missing)} is not installed")


needs_latex = needs("xelatex", "pdftotext")


def download(world, user=None, **earlier):
    viewer = world.viewer(user)
    with waiting.obtain(viewer, building.PAPER, patience=60, phase="test", earlier=earlier) as file:
        return zipfile.ZipFile(io.BytesIO(file.read()))


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, timeout=180, **options)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
    return done.stdout


def typeset(folder):
    """The pages' text. Nothing may be missing from them, or stick out of them."""
    for _pass in range(2):
        run("xelatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex", cwd=folder)
        log = (folder / "main.log").read_text(errors="replace")
        if "Table widths have changed" not in log:
            break
    assert re.findall(r"Missing character.*|Overfull.*", log) == []
    return run("pdftotext", "-raw", "main.pdf", "-", cwd=folder).decode()


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def typeset_tables(folder, standings, tables, edit=str, plots=()):
    chapter = Chapter("", "methods.tex", [overview.Section("", "All", tables)], plots)
    sources = {f"tables/{table.name}.tex": latex.table(table) for table in tables}
    sources["main.tex"] = manuscript.main(standings, [chapter])
    sources["fonts.tex"] = edit(manuscript.fonts("".join(sources.values())))
    for name, text in (sources | {"methods.tex": "", "systems.tex": ""}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return typeset(folder)


@needs_latex
def test_the_paper_compiles_and_prints_every_name_as_it_was_typed(world, tmp_path):
    for number, name in enumerate(NAMES):
        user = world.user(f"user{number}")
        about = {"affiliation": f"[Lab] {name}", "description": f"* About {name}\n\n" + "x" * 400}
        teams.create(world.viewer(user), name=name, **about)
        world.upload(user, variant(number * 9), "open", name=name, resources=f"Used {name}")
    world.submit(world.alice, GOOD)
    download(world, news=0.961).extractall(tmp_path)

    text = squeezed(typeset(tmp_path))
    board = text[text.index("Bycorpusandtrack") : text.index("Thedata")]
    for name in map(squeezed, NAMES):
        assert name + name in board
        assert all(lead + name in text for lead in ("[Lab]", "About", "Used"))
    assert world.board().test_set.version.signature in text
    assert all(part in text for part in ("binomial", "seed2005", "3.9%", "Figure1"))


@needs_latex
def test_long_tables_break_across_pages_and_wide_ones_fit(tmp_path):
    scores = {f"Team{n:03}" + "W" * 90 * (n == 5): 1 - n / 200 for n in range(120)}
    standings = make({f"open/corpus{n}": scores for n in range(12)})
    short = make({f"closed/corpus{n}": dict.fromkeys(NAMES, 0.5) for n in range(14)})
    tables = [overall.table(each.overall[0]) for each in (standings, short)]
    pages = typeset_tables(tmp_path, standings, tables).split("\f")
    with_teams = [page for page in pages if "Team0" in page or "Team1" in page]
    assert len(with_teams) > 1 and all("CORPUS11" in page for page in with_teams)
    assert len(re.findall(r"Team\d{3}", "".join(pages))) == 120


@needs_latex
@pytest.mark.parametrize(
    ("absent", "printed"),
    [
        ("xeCJK.sty", "北京"),
        ("xeCJK.sty|Noto Serif CJK|Fandol|Liberation|DejaVu", "[U+5317][U+4EAC]"),
    ],
)
def test_the_paper_compiles_without_the_cjk_package_and_its_fonts(tmp_path, absent, printed):
    standings = make({"open/pku": {"A 北京 \U00013000": 0.5}, "open/msr": {}})
    with translation.override("zh-hans"):
        table = overall.table(standings.overall[0])
        text = typeset_tables(tmp_path, standings, [table], lambda s: re.sub(absent, "Absent", s))
    assert f"A{printed}[U+13000]" in squeezed(text)


@needs("pdftoppm", "pdftotext")
@pytest.mark.parametrize("fonts_installed", [True, False])
def test_chinese_labels_are_drawn_in_a_pdf_plot(monkeypatch, fonts_installed):
    if not fonts_installed:
        monkeypatch.setattr(pdf, "_installed", lambda pattern: None)

    def draw(label):
        svg = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="40">'
        svg += f'<text x="190" y="30" font-size="24" text-anchor="end">{label}</text></svg>'
        return pdf.convert.__wrapped__(svg)

    def ink(label):
        image = Image.open(io.BytesIO(run("pdftoppm", "-gray", "-r", "200", input=draw(label))))
        return sum(image.histogram()[:128])

    assert squeezed(run("pdftotext", "-", "-", input=draw("A 北京 b")).decode()) == "A北京b"
    # Blanks, or boxes for missing glyphs, would take the same ink.
    assert ink("齉") > 2 * ink("一") > 0


@pytest.fixture
def entered(world):
    for team, user, text in [(world.alpha, world.alice, GOOD), (world.beta, world.bob, POOR)]:
        about = {"affiliation": f"{team}-lab", "description": f"{team}-story"}
        teams.edit(world.viewer(user), team, **about)
        world.submit(user, text, "open", name=f"{team}-run", resources=f"{team}-corpus")
    return world


def runs_in(archive):
    return {archive.read(name).decode() for name in archive.namelist() if name.startswith("runs/")}


def all_text(archive):
    names = [name for name in archive.namelist() if not name.endswith(".pdf")]
    return "".join(name + archive.read(name).decode() for name in names)


def test_run_files_go_to_organizers_and_their_own_team_alone(entered):
    assert runs_in(download(entered)) == {GOOD, POOR}
    assert "primary runs. A good run" not in all_text(download(entered))
    own = download(entered, entered.alice)
    assert runs_in(own) == {GOOD}
    assert "1 of the 2 primary runs" in own.read("README.txt").decode()
    public = download(entered, AnonymousUser())
    assert "北京" not in all_text(public)
    assert all(f"Beta-{part}" in all_text(public) for part in ("lab", "story", "corpus"))


def test_an_anonymous_phase_tells_nothing_of_a_rival(entered):
    release.release(entered.viewer(), entered.phase, anonymous=True)
    text = all_text(download(entered, entered.alice))
    assert "Alpha-story" in text and "beta" not in text.lower()
    assert "1 of the 2 teams" in text


def test_a_team_name_never_becomes_a_path(world):
    teams.edit(world.viewer(world.alice), world.alpha, name="../..\\C:/北京 x")
    number = world.submit(world.alice, GOOD).pk
    names = download(world).namelist()
    assert f"runs/closed/news/c北京-x-{number}.txt" in names
    assert len(set(names)) == len(names)
    plots = {name for name in names if name.startswith("figures/closed/news/intervals")}
    assert plots == {"figures/closed/news/intervals.svg", "figures/closed/news/intervals.pdf"}


@needs_latex
def test_the_paper_of_a_crowded_board_compiles(tmp_path):
    scores = {f"Team {n} 北京": 1 - n / 1000 for n in range(300)}
    standings = make({"open/pku": scores})
    for row in standings.runs:
        row["interval"] = [row["metrics"]["f"] - 0.01, row["metrics"]["f"]]
    (standing,) = standings.boards
    (figure,) = (each for each in figures.of_board(standing) if each.path.endswith("intervals"))
    (tmp_path / figure.path).parent.mkdir(parents=True)
    (tmp_path / f"{figure.path}.pdf").write_bytes(figure.pdf)
    text = typeset_tables(tmp_path, standings, [boards.table(standing)], plots=[figure])
    assert "Team299北京" in squeezed(text) and "Figure 1" in text


@needs_latex
def test_two_subtasks_make_one_paper_with_a_section_each(cast, tmp_path):
    world = campaign.start(cast)
    campaign.enter(world, world.alice, news=2, web=4)
    campaign.enter(world, world.bob, news=30, web=36)
    world.submit(world.bob, campaign.SUMMARY.replace("new ", ""), corpus="press")
    archive = download(world, news=0.9, press=0.5)
    names = archive.namelist()
    assert len(set(names)) == len(names)
    assert {
        "methods/gist.tex",
        "tables/gist/previous-edition.csv",
        "tables/words/previous-edition.csv",
        "tables/words/overall/closed.tex",
        "figures/closed/overall-words-intervals.pdf",
    } <= set(names)
    archive.extractall(tmp_path)
    words, gist = squeezed(typeset(tmp_path)).split("2Gist2.1Methods")
    assert "Overallranking" in words and "binomial" in words and "ROUGE" not in words
    assert "ROUGE" in gist and "binomial" not in gist and "3Systems" in gist
