"""SIGMORPHON 2022 as two subtasks, scored by the program in examples/morphemes."""

import json
import shutil
import time
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.programs import needs_sandbox

pytestmark = needs_sandbox

SCORER = Path(__file__).parents[2] / "examples/morphemes/scorer"
TASK = "/tasks/sigmorphon/"
SCORES = ("f_measure", "precision", "recall", "distance")
CORPORA = ("ces.word", "mon.word", "ces.sentence", "mon.sentence")
TEAMS = {"AUUH": ("AUUH_C", "AUUH_B"), "DeepSPIN": ("DeepSPIN-2",), "TueSeg": ("TueSeg",)}


def slug(corpus):
    return corpus.replace(".", "-")


def bundle(data, folder):
    """The sentences come with their program. The words get theirs in the browser."""
    for part in ("gold", "input"):
        shutil.copytree(data / part, folder / part, copy_function=shutil.copyfile)
    shutil.copytree(SCORER, folder / "scorer")
    lines = (data / "gold/mon.word.test.gold.tsv").read_text().splitlines()
    (folder / "categories.txt").write_text("".join(line.split("\t")[2] + "\n" for line in lines))
    files = {
        slug(each): {"gold": f"gold/{each}.test.gold.tsv", "input": f"input/{each}.test.tsv"}
        for each in CORPORA
    }
    files["mon-word"]["categories"] = "categories.txt"
    task = {
        "format": 2,
        "slug": "sigmorphon",
        "title": "Morpheme segmentation",
        "subtasks": [
            {"slug": "word", "name": "Words", "kind": "program"},
            {"slug": "sentence", "name": "Sentences", "kind": "program", "program": "scorer/"},
        ],
        "tracks": [{"slug": "open", "kind": "open"}],
        "corpora": [
            {"slug": slug(each), "name": each, "subtask": each[4:], "pattern": f"{each}.*"}
            for each in CORPORA
        ],
        "phases": [{"slug": "test", "data": files}],
    }
    (folder / "task.yaml").write_text(yaml.dump(task))
    return shutil.make_archive(folder, "zip", folder)


def set_up_words(host, sample):
    """From the bare script, with no metadata."""
    host.follow("Set-up", "Scoring program Words")
    host.field("Program").set_input_files(SCORER / "score.py")
    host.press("Upload")
    host.field("Command").fill("python3 $program/score.py $gold $run $output")
    host.field("Test set").select_option(label="Test · ces.word")
    host.field("Sample run").set_input_files(sample)
    host.field("An item is").select_option("lines")
    host.press("Try it")
    host.sees("has 1900 lines, but 4000 are expected")
    host.field("Test set").select_option(label="Test · mon.word")
    host.press("Try it")
    host.sees("It also scored half of the items")
    host.follow("Choose the columns")
    host.field("Rank by f_measure").check()
    host.field("Label: f_measure").fill("F")
    for name in SCORES:
        host.field(f"Decimals: {name}").fill("2")
    host.field("Better is: distance").select_option("lower")
    host.press("Use this program")
    host.sees("lower is better")


def enter(member, team, runs, folder):
    member.sign_up(team.lower())
    member.make_team("sigmorphon", team)
    for system in TEAMS[team]:
        with zipfile.ZipFile(folder / f"{system}.zip", "w") as archive:
            for path in (runs / system).iterdir():
                archive.write(path, path.name)
        member.follow("Upload", "Fill many boards from one archive")
        member.field("Archive").set_input_files(folder / f"{system}.zip")
        member.field("System name").fill(system)
        member.field("Resources used").fill("As published")
        member.press("Upload")
        member.sees("See what is still missing")
        assert all("Received" in row for row in member.rows())


def rows(person, corpus, query=""):
    address = f"{TASK}leaderboards/test/open/{slug(corpus)}/export.json{query}"
    return {row["name"]: row for row in person.page.request.get(address).json()["rows"]}


def wait_for_groups(host):
    for _second in range(600):
        host.visit(f"{TASK}manage/queue/")
        counts = host.main.locator("#queue dd").all_inner_texts()
        if counts[:3] == ["0"] * 3 and all(
            row["group"] for each in CORPORA for row in rows(host, each).values()
        ):
            return
        time.sleep(1)
    pytest.fail(host.main.inner_text())


def assert_published(found, published):
    assert found.keys() == published.keys()
    for system, scores in published.items():
        assert found[system]["metrics"] == pytest.approx({x: scores[x] for x in SCORES}, abs=1e-9)


def test_a_scorer_that_prints_only_totals_gives_the_published_scores_with_groups(
    real_data, site, person, tmp_path
):
    data = real_data / "sigmorphon22"
    expected = json.loads((data / "expected.json").read_text())
    created = site.command("user", "create", "host", "--email", "host@example.org", "--organizer")
    host, visitor = person(), person()
    host.sign_in("host", created.split()[-1])
    host.visit("/new-task/bundle/")
    host.field("Bundle").set_input_files(bundle(data, tmp_path / "bundle"))
    host.press("Create the draft")
    host.sees("Words: Upload a scoring program")
    set_up_words(host, data / "runs/TueSeg/mon.word.test.predictions")
    host.follow("Checklist")
    host.sees("Sentences: The scoring program has not been tried")
    host.does_not_see("Words: ")
    host.press("Publish")
    for team in TEAMS:
        enter(person(), team, data / "runs", tmp_path)
    wait_for_groups(host)

    for corpus in CORPORA:
        assert_published(rows(visitor, corpus, "?runs=all"), expected[corpus])
    by_category = {name: scores["per_category"] for name, scores in expected["mon.word"].items()}
    for category, facts in by_category["TueSeg"].items():
        is_large = facts["lines"] >= 30  # A smaller one would show gold, and has no intervals.
        found = rows(visitor if is_large else host, "mon.word", f"?category={category}")
        assert_published(found, {name: each[category] for name, each in by_category.items()})
        assert all(bool(row["group"]) == is_large for row in found.values())
    groups = {name: row["group"] for name, row in rows(visitor, "mon.word").items()}
    assert 1 == groups["AUUH_B"] <= groups["DeepSPIN-2"] < groups["TueSeg"]

    visitor.visit(f"{TASK}leaderboards/test/open/ces-word/")
    assert any("DeepSPIN" in row and "93.88" in row for row in visitor.rows())
    overall = visitor.page.request.get(f"/api/v1{TASK}overall/test/open/word").json()["rows"]
    ranks = {row["team"]: row["rank"] for row in overall}
    assert ranks == {"AUUH": 1, "DeepSPIN": 2, "TueSeg": 3}
