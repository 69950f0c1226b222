import shutil
from collections import Counter
from pathlib import Path

import pytest
import yaml

from bakeoff.demo import loading, reviewers, segmenters, summarizers
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup.bundles import importing, sources
from scoring import File, leaderboard, prepare

DATA = Path(segmenters.__file__).parent / "data"
SYSTEMS = {"segmentation": segmenters, "summarization": summarizers}


def boards(kind):
    """The rows of each board in the task file, with all the demo's runs on it."""
    folder = DATA / kind
    task = yaml.safe_load((folder / "task.yaml").read_text(encoding="utf-8"))
    runs = list(SYSTEMS[kind].runs(folder))
    for corpus in task["corpora"]:
        files = corpus | task["phases"][0]["data"][corpus["slug"]]
        paths = {key: folder / files[key] for key in files.keys() & {"gold", "input", "training"}}
        scorer = prepare(kind, **paths)
        for track in task["tracks"]:
            entered = [r for r in runs if (r.track, r.corpus) == (track["slug"], corpus["slug"])]
            assert all(bool(run.resources) == (track["kind"] == "open") for run in entered)
            results = {run.name: scorer.score(File("run", run.data)) for run in entered}
            yield leaderboard(scorer, results, significance=task["significance"])["rows"]


@pytest.mark.parametrize(("kind", "count"), [("segmentation", 4), ("summarization", 1)])
def test_every_board_has_several_groups_and_runs_on_both_sides_of_the_baseline(kind, count):
    found = list(boards(kind))
    assert len(found) == count
    for rows in found:
        sizes = Counter(row["group"] for row in rows if row["role"] == "run")
        assert len(sizes) > 1
        assert max(sizes.values()) > 1
        assert rows[0]["role"] == "topline"
        assert 1 < [row["role"] for row in rows].index("baseline") < len(rows) - 1
        assert not any(row["warnings"] for row in rows)


@pytest.mark.parametrize("kind", SYSTEMS)
def test_the_runs_are_the_same_with_the_answers_taken_away(kind, tmp_path):
    blind = shutil.copytree(DATA / kind, tmp_path / kind, ignore=shutil.ignore_patterns("ref*"))
    for gold in blind.glob("*/gold.txt"):
        gold.write_bytes(gold.read_bytes().replace(b" ", b""))
    assert list(SYSTEMS[kind].runs(blind)) == list(SYSTEMS[kind].runs(DATA / kind))


def test_the_campaign_has_subtasks_categories_and_groups(cast, tmp_path):
    folder = DATA / "campaign"
    task = importing.import_task(cast.organizer, sources.from_path(folder)).task
    blind = shutil.copytree(folder, tmp_path / "blind", ignore=shutil.ignore_patterns("gold*"))
    for run in reviewers.runs(blind):
        loading._upload(task, loading._member(run), run)
    cast.slug = task.slug
    cast.work()
    found = [reading.leaderboard(cast.viewer(), board) for board in cast.viewer().boards()]
    assert [each["metric"] for each in found] == ["macro_f", "macro_f", "f"]
    assert found[0]["categories"] == {"food": 32, "service": 32}
    assert [max(row["group"] or 0 for row in each["rows"]) for each in found] == [2, 1, 2]
    assert not any(run.warnings for run in cast.viewer().runs())
