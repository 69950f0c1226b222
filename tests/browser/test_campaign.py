"""WMT22 and W-NUT 2017 as one task: built in forms, filled from archives, frozen, written up."""

import json
import shutil
import subprocess
import zipfile

import pytest

TASK = "/tasks/campaign/"
#: Each team's translation system, and its tagger. Only the first translated both pairs.
TEAMS = {
    "Both": ("JDExploreAcademy", "uh_ritual"),
    "German": ("Online-W", "spinningbytes.txt"),
    "Chinese": ("HuaweiTSC", "flytxt"),
}


def add(host, button, **typed):
    host.follow("Manage", "Set-up", button)
    for label, value in typed.items():
        field = host.field(label.replace("_", " "))
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(**value)
        elif field.get_attribute("type") == "file":
            field.set_input_files(value)
        else:
            field.fill(value)
    host.press("Save")
    host.sees("Saved")


def add_data(host, corpus, **files):
    host.follow("Manage", "Data", f"Add data Test {corpus}")
    for name, paths in files.items():
        host.main.locator(f"input[type=file][name={name}]").set_input_files(paths)
    host.press("Check and add")
    host.sees("The gold scores perfectly against itself")


def build(host, wmt, wnut):
    host.follow("Create a task")
    host.field("Title").fill("Campaign")
    host.field("Short name").fill("campaign")
    host.field("Kind").select_option("translation")
    host.press("Create the draft")
    add(host, "Add a subtask", Name="Entities", Short_name="ner", Kind={"value": "tagging"})
    add(host, "Add a track", Name="Open", Short_name="open", Kind={"value": "open"})
    add(host, "Add a phase", Name="Test", Short_name="test")
    for pair, options in {"de-en": "", "en-zh": "tokenizer=zh"}.items():
        settings = {"Subtask": {"label": "Translation"}, "File_name_pattern": f"*.{pair}.*"}
        add(host, "Add a corpus", Name=pair, Short_name=pair, Options=options, **settings)
        files = {
            "gold": sorted(wmt.glob(f"{pair}/*.ref.*")),
            "input": [*wmt.glob(f"{pair}/*.src.*")],
        }
        categories = {"categories": wmt / pair / "slices.tsv"} if options else {}
        add_data(host, pair, **files, **categories)
    settings = {"Subtask": {"label": "Entities"}, "Training_data": wnut / "wnut17train.conll"}
    add(
        host, "Add a corpus", Name="W-NUT", Short_name="wnut", File_name_pattern="ner/*", **settings
    )
    add_data(host, "W-NUT", gold=wnut / "emerging.test.annotated", input=wnut / "emerging.test")
    host.follow("Checklist")
    host.press("Publish")


def enter(member, name, wmt, wnut, folder):
    translator, tagger = TEAMS[name]
    with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
        for path in wmt.glob(f"*/runs/*.{translator}.*"):
            archive.write(path, path.name)
        archive.write(wnut / "runs" / tagger, f"ner/{tagger}")
    member.sign_up(name.lower())
    member.make_team("campaign", name)
    member.follow("Upload", "Fill many boards from one archive")
    member.field("Archive").set_input_files(folder / f"{name}.zip")
    member.field("System name").fill(translator)
    member.field("Resources used").fill("As published")
    member.press("Upload")
    member.sees("See what is still missing")
    assert all("Received" in row for row in member.rows())
    for link in member.main.locator("table a").evaluate_all("links => links.map(a => a.href)"):
        member.visit(link)
        member.sees("It ranks")


def compiled(paper, folder):
    shutil.unpack_archive(paper, folder, "zip")
    run = {"cwd": folder, "check": True, "capture_output": True, "timeout": 300}
    subprocess.run(["xelatex", "-halt-on-error", "main.tex"], **run)
    return subprocess.run(["pdftotext", "-layout", "main.pdf", "-"], text=True, **run).stdout


def test_a_campaign_of_two_subtasks_ends_in_a_paper_with_the_published_scores(
    real_data, site, person, tmp_path
):
    if not (shutil.which("xelatex") and shutil.which("pdftotext")):
        pytest.skip("xelatex or pdftotext is not installed")
    wmt, wnut = real_data / "wmt22", real_data / "wnut17"
    created = site.command("user", "create", "host", "--email", "host@example.org", "--organizer")
    host, visitor = person(), person()
    host.sign_in("host", created.split()[-1])
    build(host, wmt, wnut)
    for name in TEAMS:
        enter(person(), name, wmt, wnut, tmp_path)
    host.follow("Manage", "Release", "Freeze the results")
    host.press("Freeze")
    host.sees("results are frozen")

    visitor.visit(f"{TASK}leaderboards/test/open/wnut/")
    visitor.main.get_by_role("link", name="Translation").click()
    visitor.follow("en-zh")
    visitor.sees("tok:zh")
    visitor.follow("ecommerce")
    visitor.sees("the category ecommerce alone")
    visitor.follow("Overall")
    visitor.sees("Incomplete")
    overall = visitor.page.request.get(f"/api/v1{TASK}overall/test/open/main").json()["rows"]
    ranks = {row["team"]: row["rank"] for row in overall if row["role"] == "run"}
    assert ranks == {"Both": 1, "German": None, "Chinese": None}

    visitor.follow("Results")
    with visitor.page.expect_download() as download:
        visitor.main.locator("a[href*='paper.zip']").first.click()
    text = compiled(download.value.path(), tmp_path / "paper")
    lines = [line.split() for line in text.splitlines()]
    for team, scores in published(wmt, wnut):
        assert any(team in line and scores <= set(line) for line in lines), (team, scores)
    assert "chrF by category" in text and "nrefs:2" in text


def published(wmt, wnut):
    """Each team with the scores of one of its runs, as a paper prints them."""
    translation, tagging = (
        json.loads((each / "expected.json").read_text()) for each in (wmt, wnut)
    )
    for team, (translator, tagger) in TEAMS.items():
        for pair in ("de-en", "en-zh"):
            if scores := translation[pair]["references=all"].get(translator):
                yield team, {f"{scores[name]:.2f}" for name in ("bleu", "chrf", "chrf++")}
        scores = tagging["conlleval"][tagger.removesuffix(".txt")]
        yield team, {f"{scores[name]:.3f}" for name in ("precision", "recall", "f")}
