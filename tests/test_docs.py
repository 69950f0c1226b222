"""The docs name every command, option and route, and their links lead somewhere."""

import re
from pathlib import Path

import pytest
import typer
from django.apps import apps

from bakeoff import cli
from bakeoff.api.urls import api
from bakeoff.domain.setup.bundles import spec

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")])]


def read(name):
    return (ROOT / "docs" / name).read_text()


def commands(group, prefix="bakeoff"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_command_and_option_is_documented():
    page, found = read("commands.md"), dict(commands(typer.main.get_command(cli.app)))
    assert set(re.findall(r"`(bakeoff(?: [a-z][a-z-]*)+)", page)) == set(found)
    options = {name for each in found.values() for given in each.params for name in given.opts}
    assert set(re.findall(r"`(--[a-z-]+)", page)) == {o for o in options if o[0] == "-"} | {
        "--help"
    }


def test_every_route_is_documented():
    served = {
        (method.upper(), path.removeprefix("/api/v1/") or "/")
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    assert set(re.findall(r"`(GET|POST|PATCH|DELETE) (\S+)`", read("api.md"))) == served


def test_every_setting_of_the_task_file_is_documented_and_its_example_is_valid():
    page = read("task-file.md")
    schemas = [each for name, each in vars(spec).items() if re.fullmatch(r"[A-Z]\w+Spec", name)]
    assert {name for each in schemas for name in each.model_fields} <= set(
        re.findall(r"`(\w+)`", page)
    )
    (phase,) = spec.parse(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]).phases
    assert phase.closes.isoformat() == "2027-03-08T23:59:00-12:00"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_index_leads_to_every_page():
    pages = {str(page.relative_to(ROOT / "docs")) for page in ROOT.glob("docs/**/*.md")}
    assert pages - set(re.findall(r"\]\(([^)#]+)", read("README.md"))) == {"README.md"}


def test_what_a_guide_puts_in_bold_is_a_label_of_the_site():
    sources = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("bakeoff/**/*.py")]
    sources += ROOT.glob("scoring/kinds/**/*.py")
    quoted = {each for path in sources for each in re.findall(r'"(.+?)(?=")', path.read_text())}
    guides = "".join(page.read_text() for page in ROOT.glob("docs/how-to/*.md"))
    bold = set(re.findall(r"\*\*(.+?)\*\*", guides))
    assert len(bold) > 50
    # A model's field has its label in lower case.
    assert {each for each in bold if not {each, each.lower()} & quoted} == set()


def test_the_diagrams_name_every_model_and_draw_only_real_keys():
    page = read("models.md")
    models = {each.__name__: each for each in apps.get_app_config("bakeoff").get_models()}
    lines = re.findall(r"(?m)^ +(\w+) \S+--\S+ (\w+) :", page)
    listed = re.findall(r"(?m)^\| `(\w+)` \|", page)
    assert {*listed, *(name for line in lines for name in line)} == set(models)
    for one, many in lines:
        assert models[one] in {field.related_model for field in models[many]._meta.get_fields()}
