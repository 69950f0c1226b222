import csv
import io
import json
import zipfile

import pytest

from bakeoff.domain.leaderboards import release
from bakeoff.domain.submissions import runs as acts
from bakeoff.domain.teams import teams
from tests.api.calls import BOARD, Caller, answer, refusal
from tests.imported import SCORES, per_item, per_run, take
from tests.world import GOOD, PERFECT, POOR, variant


@pytest.fixture
def runs(world):
    """Three primary runs, the best by the scorer first."""
    teams.create(world.viewer(world.carol), name="=Gamma")
    sent = [(world.alice, PERFECT), (world.bob, GOOD), (world.carol, POOR)]
    return [world.submit(user, text) for user, text in sent]


def board(world, address=BOARD, caller=None, **query):
    world.work()
    document = answer((caller or Caller()).get(address, **query))
    return document, [row for row in document["rows"] if row["role"] == "run"]


def column(rows, name):
    return [row[name] for row in rows]


def test_columns_join_the_board_and_the_run_and_change_no_verdict(world, runs):
    _, before = board(world)
    text = f"run,cost,human\n{runs[0].pk},12,3.5\n{runs[1].pk},,4\nbaseline,0,1\n"
    told = answer(Caller(world.organizer).form(SCORES, text, "a.csv", lower="cost"), 201)
    assert (told["version"], told["rank_by"], told["warnings"]) == (1, None, [])
    document, after = board(world)
    assert [row["metrics"].pop("cost") for row in after] == [12, None, None]
    assert [row["metrics"].pop("human") for row in after] == [3.5, 4, None]
    assert after == before
    (baseline,) = (row for row in document["rows"] if row["role"] == "baseline")
    assert baseline["metrics"]["human"] == 1
    better = {each["name"]: each["higher_is_better"] for each in document["metric_definitions"]}
    assert (better["cost"], better["human"]) == (False, True)
    assert answer(Caller().get(f"submissions/{runs[0].pk}"))["metrics"]["human"] == 3.5
    assert world.logged()[-1] == "scores-imported"


def test_a_column_of_whole_runs_ranks_with_no_test_and_leaves_the_unrated_unranked(world, runs):
    take(world, per_run({runs[1]: 2, runs[2]: 1}, "errors"), lower=["errors"], rank_by="errors")
    for view in ("primary", "all"):
        document, rows = board(world, runs=view)
        assert (document["metric"], document["significance"]) == ("errors", "none")
        assert column(rows, "id") == [runs[2].pk, runs[1].pk, runs[0].pk]
        assert column(rows, "rank") == [1, 2, None]
        for name in ("interval", "group", "rank_range", "beats_baseline"):
            assert column(rows, name) == [None] * 3
    pair = answer(Caller().get("tasks/cws/compare/test/news", a=runs[1].pk, b=runs[2].pk))
    assert (pair["metric"], pair["significance"]) == ("errors", "none")
    assert not pair["significant"] and pair["interval"] is None


def test_a_column_of_items_gives_groups_that_comparisons_agree_with(world, runs):
    levels = {runs[0]: 50, runs[1]: 70.1, runs[2]: 70, "baseline": 60}
    take(world, per_item(levels), rank_by="rating")
    document, rows = board(world)
    assert document["significance"] == "bootstrap"
    assert [row["metrics"]["rating"] for row in rows] == pytest.approx([70.1, 70, 50])
    assert column(rows, "group") == [1, 1, 2]
    assert column(rows, "beats_baseline") == [True, True, False]
    assert all(row["interval"][0] < row["metrics"]["rating"] < row["interval"][1] for row in rows)
    for other, differs in [(runs[2], False), (runs[0], True)]:
        pair = answer(Caller().get("tasks/cws/compare/test/news", a=runs[1].pk, b=other.pk))
        assert (pair["metric"], pair["significant"]) == ("rating", differs)
        assert pair["signature"] == document["signature"]
    run = answer(Caller().get(f"submissions/{runs[1].pk}"))
    assert run["intervals"]["rating"] == rows[0]["interval"]
    assert "bootstrap" in refusal(Caller().get(BOARD, significance="binomial"), 422)


def test_no_verdict_outlives_the_scores_that_it_rests_on(world, runs):
    def verdicts(levels, **choices):
        take(world, per_item({**dict(zip(runs, levels, strict=True)), "baseline": 55}), **choices)
        primary, every = (board(world, runs=view)[1] for view in ("primary", "all"))
        return column(primary, "group"), column(every, "beats_baseline")

    assert verdicts([70, 60, 50], rank_by="rating") == ([1, 2, 3], [True, True, False])
    assert verdicts([50.2, 50.1, 50]) == ([1, 1, 1], [False] * 3)
    assert verdicts([50.2, 50.1, 50], lower=["rating"]) == ([1, 1, 1], [True] * 3)


def test_primary_runs_stay_those_of_the_scorer(cast):
    world = cast.start({"primary": "best"})
    best, liked = (world.submit(world.alice, variant(errors)) for errors in (1, 30))
    take(world, per_run({best: 1, liked: 5}), rank_by="rating")
    assert world.ranked() == [best.pk]
    assert world.ranked(runs="all") == [liked.pk, best.pk]


def test_a_rating_stays_with_its_run_and_passes_to_no_other(cast):
    world = cast.start({"primary": "latest"})
    first, other = world.submit(world.alice, GOOD), world.submit(world.bob, POOR)
    take(world, per_item({first: 20, other: 10}), rank_by="rating")

    def ranks(address=BOARD):
        return [(row["id"], row["rank"], row["group"]) for row in board(world, address)[1]]

    newer = world.submit(world.alice, PERFECT)
    assert ranks() == [(other.pk, 1, 1), (newer.pk, None, None)]
    acts.withdraw(world.viewer(world.alice), newer)
    assert ranks() == [(first.pk, 1, 1), (other.pk, 2, 2)]
    acts.move(world.viewer(), first, track=world.board("open").track)
    assert ranks() == [(other.pk, 1, 1)]
    assert ranks(BOARD.replace("closed", "open")) == [(first.pk, 1, 1)]


def test_every_change_is_a_version_that_can_be_gone_back_to(world, runs):
    organizer, plain = Caller(world.organizer), board(world)
    first = per_item({runs[0]: 10, runs[1]: 20})
    take(world, first, rank_by="rating")
    ranked = board(world)
    assert "nothing has changed" in take(world, first)[-1]
    assert "before: 2. Now: 1." in take(world, per_run({runs[0]: 1}, "Rating"))[-1]
    assert board(world)[0]["metric"] == "Rating"
    take(world, per_run({runs[0]: 1}, "other"))
    assert answer(organizer.patch(SCORES, rank_by="other"))["rank_by"] == "other"
    told = answer(organizer.send("DELETE", f"{SCORES}?column=other"))
    assert (column(told["columns"], "name"), told["rank_by"]) == (["Rating"], None)
    refusal(organizer.send("DELETE", f"{SCORES}?column=other"), 404)
    refusal(organizer.patch(SCORES, rank_by="other"), 422)
    refusal(organizer.post(f"{SCORES}/restore", version=9), 404)
    for _again in range(2):
        assert answer(organizer.post(f"{SCORES}/restore", version=1))["version"] == 6
    assert board(world) == ranked
    answer(organizer.post(f"{SCORES}/restore", version=0))
    assert board(world) == plain
    assert len(answer(organizer.get(SCORES))["history"]) == 7
    assert sum("import" in action for action in world.logged()) == 7


@pytest.mark.parametrize(
    ("header", "fields", "cause"),
    [
        ("Recall", {}, "its own columns of these names: “Recall”"),
        ("rank", {}, "its own columns of these names: “rank”"),
        ("cost", {"lower": "costs"}, "better in “costs”, but the table's scores are “cost”"),
        ("cost", {"rank_by": "f"}, "no imported column “f”"),
    ],
)
def test_a_refused_table_leaves_nothing_behind(world, header, fields, cause):
    text = per_run({"baseline": 1}, header)
    assert cause in refusal(Caller(world.organizer).form(SCORES, text, "a.csv", **fields), 422)
    test_set = world.board().test_set
    assert not (test_set.editions.exists() or test_set.imported_scores.exists())


def test_a_team_sees_its_rating_only_as_it_sees_its_scores(world, runs):
    take(world, per_run({runs[0]: 71.37}), rank_by="rating")
    address, alice = f"submissions/{runs[0].pk}", Caller(world.alice)
    for results, sees in [("organizers", False), ("team", True)]:
        release.release(world.viewer(), world.phase, results=results)
        assert ("71.37" in alice.get(address).text) == sees
        refusal(alice.get(BOARD), 403)
    refusal(alice.form(SCORES, per_run({runs[0]: 99}), "a.csv"), 403)


def test_a_freeze_makes_them_final_and_later_runs_go_by_the_scorer(world, runs):
    organizer = Caller(world.organizer)
    take(world, per_item({runs[1]: 20, runs[2]: 30}), rank_by="rating")
    assert release.freeze_warnings(world.phase)[-1].endswith("have no rank: 1.")
    _, before = board(world)
    world.freeze()
    refusal(organizer.form(SCORES, per_run({runs[0]: 9}), "a.csv"), 403)
    refusal(organizer.patch(SCORES, rank_by=None), 403)
    refusal(organizer.send("DELETE", f"{SCORES}?column=rating"), 403)
    refusal(organizer.post(f"{SCORES}/restore", version=0), 403)
    late = world.submit(world.alice, variant(3))
    assert board(world)[1] == before
    document, rows = board(world, runs="post-evaluation")
    assert (document["metric"], column(rows, "rank")) == ("f", [1])
    pair = answer(Caller().get("tasks/cws/compare/test/news", a=late.pk, b=runs[2].pk))
    assert (pair["metric"], pair["significant"]) == ("f", True)


def test_the_download_has_the_runs_by_id_and_a_table_that_imports_once_filled_in(world, runs):
    organizer, address = Caller(world.organizer), SCORES.replace("scores", "runs.zip")
    acts.withdraw(world.viewer(world.bob), runs[1])
    refusal(Caller(world.alice).get(address), 403)
    archive = zipfile.ZipFile(io.BytesIO(organizer.get(address).getvalue()))
    rows = list(csv.DictReader(io.StringIO(archive.read("runs.csv").decode("utf-8-sig"))))
    assert column(rows, "run") == [str(runs[0].pk), str(runs[2].pk), "baseline", "topline"]
    assert column(rows, "team")[:2] == ["Alpha", "'=Gamma"]
    assert sorted(archive.namelist()) == sorted(["runs.csv", *column(rows, "file")])
    assert archive.read(f"runs/{runs[2].pk}.txt").decode() == POOR
    filled = archive.read("runs.csv").replace(b",\r\n", b",4\r\n")
    (imported,) = answer(organizer.form(SCORES, filled, "runs.csv"), 201)["columns"]
    assert (imported["name"], imported["runs"]) == ("rating", 4)


def test_the_means_of_the_human_scores_of_wmt22_are_reproduced(cast, real_data):
    folder = real_data / "wmt22" / "de-en"
    expected = json.loads((folder.parent / "expected.json").read_text())["de-en"]["human"]

    def text(pattern):
        return next(folder.glob(pattern)).read_text(encoding="utf-8")

    world = cast.start(
        {"data": {"news": {"gold": "gold.txt", "input": "input.txt"}}},
        {"gold.txt": text("*.ref.A.*"), "input.txt": text("*.src.*")},
        kind="translation",
        corpora=[{"slug": "news"}],
    )
    ids = {}
    for system in expected:
        user = world.user(system)
        teams.create(world.viewer(user), name=system)
        ids[system] = world.upload(user, text(f"runs/*.{system}.*")).pk
    rated = (line.split() for line in text("human-scores.csv").splitlines()[1:])
    table = "run,item,raw,z\n" + "".join(
        f"{ids[system.rpartition('.')[0]]},{item},{raw},{z}\n" for system, item, raw, z, _n in rated
    )
    answer(Caller(world.organizer).form(SCORES, table, "human.csv", rank_by="z"), 201)
    _, rows = board(world)
    assert column(rows, "team") == sorted(expected, key=lambda each: -expected[each]["mean_z"])
    for row in rows:
        published = expected[row["team"]]
        assert row["metrics"]["raw"] == pytest.approx(published["mean_raw"], abs=1e-9)
        assert row["metrics"]["z"] == pytest.approx(published["mean_z"], abs=1e-9)
        assert row["group"] and row["interval"][0] < published["mean_z"] < row["interval"][1]
