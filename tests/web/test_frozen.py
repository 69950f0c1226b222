"""Frozen results outlive new settings, new names, a new scorer and the scorer itself."""

import csv
import io

import pytest
from django.db.models import Value
from django.db.models.functions import Replace
from django.utils import timezone

from bakeoff.domain.leaderboards import reading, release
from bakeoff.domain.setup import corrections, parts, subtasks, upgrades
from bakeoff.domain.teams import teams
from bakeoff.errors import Forbidden, Invalid, Unavailable
from bakeoff.models import Evaluation, Ranking, Subtask, Version
from tests.api.calls import Caller, answer, refusal
from tests.web.tabs import signed_in, words
from tests.world import GOOD, PERFECT, POOR, variant

BOARD = "/tasks/cws/leaderboards/test/closed/news/"
COMPARE = "tasks/cws/compare/test/news"


@pytest.fixture
def frozen(world):
    world.good, world.poor = world.submit(world.alice, GOOD), world.submit(world.bob, POOR)
    release.release(world.viewer(), world.phase, gold_released=True)
    world.freeze()
    world.later = world.submit(world.bob, variant(5))
    return world


def pages_of(world):
    return [
        BOARD,
        f"{BOARD}?runs=all",
        f"{BOARD}?runs=post-evaluation",
        f"{BOARD}errors/",
        f"{BOARD}export.csv",
        f"{BOARD}export.md?runs=post-evaluation",
        f"/{COMPARE}/?a={world.good.pk}&b={world.poor.pk}",
        f"/{COMPARE}/?a={world.later.pk}&b=baseline",
        f"/tasks/cws/analysis/test/news/{world.good.pk}/",
        f"/runs/{world.poor.pk}/",
        f"/runs/{world.later.pk}/",
        "/tasks/cws/results/test/",
        "/tasks/cws/runs/",
        f"/api/v1/submissions/{world.poor.pk}",
        f"/api/v1/{COMPARE}?a={world.good.pk}&b={world.poor.pk}",
    ]


def as_stored_by_an_older_scorer(change):
    for version in Version.objects.all():
        change(version)
        version.save()


def lower_the_version(version):
    version.scorer_version = 0
    version.signature = version.signature.replace("version:1", "version:0")
    Ranking.objects.update(document=Replace("document", Value("version:1"), Value("version:0")))


def drop_a_metric(version):
    metrics = version.definitions["metrics"]
    version.definitions["metrics"] = [each for each in metrics if each["name"] != "iv_recall"]
    for evaluation in version.evaluations.all():
        del evaluation.metrics["iv_recall"]
        evaluation.save()


def test_nothing_shown_of_them_follows_a_new_metric_or_name(frozen):
    bob, viewer = signed_in(frozen.bob), frozen.viewer()

    def shown():
        team = words(bob.get(frozen.beta.get_absolute_url()))
        grid = team[team.index("Test Frozen") : team.index("System description")]
        return {page: words(bob.get(page)) for page in pages_of(frozen)} | {"grid": grid}

    before = shown()
    subtasks.set_scoring(
        viewer, viewer.task.main, options={}, metric="recall", significance="bootstrap"
    )
    teams.edit(viewer, frozen.beta, name="Renamed team")
    parts.save_part(viewer, frozen.board().track, name="Renamed track", kind="open")
    parts.save_part(viewer, frozen.board().corpus, name="Renamed corpus")
    parts.save_phase(viewer, frozen.phase, name="Renamed phase")
    frozen.work()
    assert shown() == before


def test_a_later_run_on_another_board_has_the_teams_frozen_name(frozen):
    teams.edit(frozen.viewer(), frozen.alpha, name="Renamed")
    frozen.submit(frozen.alice, PERFECT, "open")
    rows = reading.leaderboard(frozen.viewer(), frozen.board("open"), runs="post-evaluation")[
        "rows"
    ]
    assert [row["team"] for row in rows if "team" in row] == ["Alpha"]
    with pytest.raises(Invalid, match="Another team has that name"):
        teams.create(frozen.viewer(frozen.carol), name="Alpha")


def test_turning_a_team_away_later_leaves_its_official_runs_in_sight(frozen, client):
    teams.decide(
        frozen.viewer(), frozen.beta, status="rejected", barred_from=[frozen.board().corpus]
    )
    assert frozen.ranked() == [frozen.good.pk, frozen.poor.pk]
    assert frozen.ranked(runs="post-evaluation") == []
    assert client.get(frozen.poor.get_absolute_url()).status_code == 200
    assert client.get(frozen.later.get_absolute_url()).status_code == 404


def test_no_part_of_them_can_be_deleted_even_with_no_runs(world):
    world.freeze()
    board = world.board()
    for part in (board.test_set, board.phase, board.track, board.corpus):
        with pytest.raises(Forbidden, match="frozen results"):
            parts.delete(world.viewer(), part)
    with pytest.raises(Forbidden, match="frozen"):
        parts.save_phase(world.viewer(), world.phase, closes=timezone.now())


def test_they_open_without_the_plug_in_and_so_does_the_rest_of_the_site(frozen, client):
    board = words(client.get(BOARD))
    Subtask.objects.update(kind_name="uninstalled")
    assert words(client.get(BOARD)) == board
    assert "Word segmentation" in words(client.get("/")).partition("Kind")[2]
    organizer, bob = signed_in(frozen.organizer), signed_in(frozen.bob)
    for page in [*pages_of(frozen), "/tasks/cws/", "/tasks/cws/upload/", "/api/v1/tasks/cws"]:
        assert bob.get(page).status_code == 200, page
    for page in (
        "results/test/paper.zip",
        "data/test/news/input",
        "manage/setup/",
        "manage/export",
    ):
        assert organizer.get(f"/tasks/cws/{page}").status_code == 200, page
    assert "is not installed" in organizer.get("/tasks/cws/manage/").text
    assert "not installed on this site" in client.get(f"{BOARD}errors/").text
    assert "“uninstalled”, is not installed" in refusal(Caller(frozen.bob).upload(PERFECT), 503)


def test_a_board_is_still_ranked_and_frozen_without_the_plug_in(world):
    world.submit(world.alice, GOOD), world.submit(world.bob, POOR)
    Subtask.objects.update(kind_name="uninstalled")
    teams.decide(world.viewer(), world.alpha, status="rejected")
    world.freeze()
    assert len(world.ranked()) == 1
    with pytest.raises(Unavailable):
        subtasks.set_scoring(
            world.viewer(), world.task.main, options={}, metric="recall", significance="bootstrap"
        )


def test_runs_from_before_a_new_metric_are_compared_without_it(frozen, client):
    as_stored_by_an_older_scorer(drop_a_metric)
    for page in pages_of(frozen)[:-3]:
        response = client.get(page)
        assert response.status_code == 200 and ">IV recall" not in response.text, page


def test_a_new_metric_fills_the_boards_that_are_not_frozen(world):
    run = world.submit(world.alice, GOOD)
    as_stored_by_an_older_scorer(drop_a_metric)
    for _turn in range(2):
        upgrades.follow_scorers()
        world.work()
    assert world.fresh(run).evaluation.metrics["iv_recall"] == 3 / 4
    assert not corrections.pending(world.task) and Version.objects.count() == 2


def test_after_a_new_scorer_later_runs_are_scored_under_their_own_signature(frozen, client):
    as_stored_by_an_older_scorer(lower_the_version)
    official = frozen.ranked(runs="all")
    newest = frozen.upload(frozen.alice, PERFECT)
    for _turn in range(2):
        upgrades.follow_scorers()
        frozen.work()

    assert Version.objects.count() == 2
    assert not Evaluation.objects.exclude(state="scored").exists()
    assert frozen.ranked(runs="post-evaluation") == [newest.pk, frozen.later.pk]
    assert frozen.ranked(runs="all") == official
    signatures = {
        run: frozen.fresh(run).evaluation.version.signature[-9:] for run in (frozen.good, newest)
    }
    assert signatures == {frozen.good: "version:0", newest: "version:1"}
    assert "cannot be compared with the official ones" in client.get(BOARD).text
    assert answer(Caller().get(COMPARE, a=newest.pk, b="baseline"))["signature"][-1] == "1"
    mixed = {"a": newest.pk, "b": frozen.good.pk}
    assert "different versions of the scorer" in refusal(Caller().get(COMPARE, **mixed), 422)
    assert "different versions of the scorer" in client.get(f"/{COMPARE}/", mixed).text
    assert frozen.submit(frozen.alice, variant(9)).state == "scored"


def test_exports_hold_the_phase_the_verdict_on_the_baseline_and_the_primary_mark(world, client):
    world.submit(world.alice, PERFECT), world.submit(world.alice, POOR)
    text = client.get(f"{BOARD}export.csv?runs=all").content.decode("utf-8-sig")
    rows = [row for row in csv.DictReader(io.StringIO(text)) if row["Team"] == "Alpha"]
    assert [(row["Phase"], row["Beats the baseline"], row["Primary"]) for row in rows] == [
        ("Test", "yes", "yes"),
        ("Test", "no", "no"),
    ]
    markdown = client.get(f"{BOARD}export.md?runs=all").text
    assert markdown.startswith("### Test · News · Closed · All runs")
    assert "| Beats the baseline | Primary |" in markdown and "| yes | yes |" in markdown
    latex = client.get(f"{BOARD}export.tex?runs=all").text
    assert "Test · News" in latex and r"& yes & yes \\" in latex
    assert client.get(f"{BOARD}export.json").json()["names"]["phase"] == "Test"
