import csv
import io

import numpy as np
import pytest
from django.test import Client

from bakeoff.domain import accounts
from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards import computing, release
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.domain.setup import corrections, parts, subtasks
from bakeoff.domain.submissions import primaries, runs
from bakeoff.domain.teams import teams
from bakeoff.models import Board, OverallRanking, Subtask, Version
from scoring import overall
from tests import campaign, scale
from tests.campaign import enter
from tests.world import TASK, variant

PAGE = "/tasks/cws/overall/test/closed/words/"
API = "/api/v1/tasks/cws/overall/test/closed/words"
EXPORTS = [f"{PAGE}export.{format}" for format in ("csv", "json", "md", "tex")]
EVERY_VIEW = [url + query for url in (PAGE, API, *EXPORTS) for query in ("", "?runs=all")]


@pytest.fixture
def played(cast):
    world = campaign.start(cast)
    world.best = enter(world, world.alice, "Ours", news=2, web=4)
    enter(world, world.bob, "Theirs", news=30, web=36)
    return world


@pytest.fixture
def no_statistics(monkeypatch):
    """Reads as a visitor, and fails if that tests anything."""

    def get(url):
        with monkeypatch.context() as patch:
            patch.delattr(overall, "mean_replicates")
            return Client().get(url)

    return get


def entrants(response):
    return [row for row in response.json()["rows"] if row["role"] == "run"]


def places(response):
    return [(row["name"], row["rank"]) for row in entrants(response)]


def client_of(user):
    client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(user, 'test')}"})
    client.force_login(user)
    return client


def set_counting(world, slug, counts):
    parts.save_corpus(world.viewer(), world.viewer().corpus(slug), overall=counts)


def test_teams_are_ranked_and_tested_by_the_mean_of_their_boards(played, no_statistics):
    response = no_statistics(API)
    first, second = entrants(response)
    scores = {run.board.corpus.slug: run.evaluation.metrics["f"] for run in played.best}
    assert first["corpora"] == scores
    assert first["metrics"] == {"mean": pytest.approx(np.mean([*scores.values()]))}
    replicates = vectors.replicates([run.current_id for run in played.best], "f").values()
    ends = np.percentile(np.mean([*replicates], axis=0), [2.5, 97.5])
    assert first["interval"] == pytest.approx(ends)
    verdicts = [
        (r["team"], r["group"], r["rank_range"], r["beats_baseline"]) for r in (first, second)
    ]
    assert verdicts == [("Alpha", 1, [1, 1], True), ("Beta", 2, [2, 2], True)]
    assert {row["role"] for row in response.json()["rows"]} == {"run", "baseline", "topline"}
    assert Client().get(API, headers={"If-None-Match": response["ETag"]}).status_code == 304

    teams.edit(played.viewer(played.alice), played.alpha, name="=<b>A&B")
    played.work()
    for url in EVERY_VIEW:
        assert "Beta" in no_statistics(url).text, url
    page = no_statistics(PAGE).text
    assert "<b>A&B" not in page and "Group 2" in page and "Which means differ" in page
    table = csv.DictReader(io.StringIO(no_statistics(EXPORTS[0]).content.decode("utf-8-sig")))
    (row,) = (each for each in table if each["Rank"] == "1")
    assert (row["Team"], float(row["Web"])) == ("'=<b>A&B", scores["web"])
    for url, status in {PAGE + "export.xls": 404, API + "?runs=post-evaluation": 422}.items():
        assert no_statistics(url).status_code == status


def test_a_system_stands_by_its_latest_counted_runs_whatever_they_are_called_now(played, client):
    (other,) = enter(played, played.alice, "Other", news=1)
    (latest,) = enter(played, played.alice, "Ours", web=9)
    runs.describe(played.viewer(played.alice), latest, name="Renamed")
    played.work()
    ours, _theirs, apart = entrants(response := client.get(API + "?runs=all"))
    assert places(response) == [("Ours", 1), ("Theirs", 2), ("Other", None)]
    assert ours["run_ids"] == {"news": played.best[0].pk, "web": latest.pk}
    assert (apart["metrics"], apart["corpora"]["web"]) == ({"mean": None}, None)
    assert entrants(client.get(API))[0]["run_ids"] == {"news": other.pk, "web": played.best[1].pk}

    runs.withdraw(played.viewer(played.alice), latest)
    primaries.choose(played.viewer(played.alice), played.best[0])
    played.work()
    for query in ("", "?runs=all"):
        assert [*entrants(client.get(API + query))[0]["run_ids"].values()] == [
            run.pk for run in played.best
        ]


def test_a_corpus_that_nobody_entered_is_named_and_can_be_left_out(cast, client):
    world = campaign.start(cast)
    assert "No run has been scored" in client.get(PAGE).text
    enter(world, world.alice, news=2)
    assert places(client.get(API)) == [("Alpha", None)]
    for url in (PAGE, "/tasks/cws/results/test/", EXPORTS[3]):
        assert "Nobody has entered Web" in client.get(url).text
    for counts, status in [(False, 404), (True, 200)]:
        set_counting(world, "web", counts)
        assert client.get(PAGE).status_code == status
        assert len(client.get(API).json()["corpora"]) == 1 + counts
        assert bool(scopes.beside(world.board(), world.viewer().boards())) == counts
    assert client.get(PAGE.replace("words", "gist")).status_code == 404


def test_hidden_results_stay_hidden_and_aliases_are_those_of_the_boards(played):
    bob = client_of(played.bob)
    for results in ("team", "organizers"):
        release.release(played.viewer(), played.phase, results=results)
        assert {bob.get(url).status_code for url in EVERY_VIEW} == {403}
    assert "Alpha" in client_of(played.organizer).get(PAGE).text
    release.release(played.viewer(), played.phase, results="public", anonymous=True)
    for url in EVERY_VIEW:
        text = bob.get(url).text
        assert "Beta" in text and "Alpha" not in text and "Ours" not in text, url
    board = entrants(bob.get("/api/v1/tasks/cws/leaderboards/test/closed/news"))[0]
    system = entrants(bob.get(API + "?runs=all"))[0]
    assert [system[key] for key in ("team", "name", "team_id")] == [
        board["team"],
        board["name"],
        None,
    ]


def test_while_boards_lag_it_shows_their_scores_untested(played, no_statistics):
    (run,) = enter(played, played.bob, news=0)
    teams.decide(played.viewer(), played.alpha, status="rejected")
    assert places(no_statistics(API)) == [("Alpha", 1), ("Beta", 2)]
    computing.rank(run.board.pk)
    response = no_statistics(API)
    assert response.json()["updating"] and places(response) == [("Beta", 1), ("Alpha", None)]
    assert entrants(response)[0]["group"] is None
    played.work()
    assert [(row["team"], row["group"]) for row in entrants(no_statistics(API))] == [("Beta", 1)]


def test_a_correction_shows_at_the_switch_and_not_before(played, no_statistics):
    before = no_statistics(API).json()
    played.correct(variant(30))
    assert no_statistics(API).json() == before
    corrections.switch(played.viewer())
    after = no_statistics(API)
    assert {row["team"]: row["corpora"]["news"] for row in entrants(after)}["Beta"] == 1
    assert all(row["group"] for row in entrants(after))
    assert after.json()["signature"] != before["signature"]


def test_a_freeze_fixes_all_of_it(played, no_statistics, client):
    played.freeze()
    views = [url for url in EVERY_VIEW if url.split("?")[0] != PAGE]
    before = [no_statistics(url).text for url in views]
    viewer, words = played.viewer(), played.viewer().subtask("words")
    subtasks.set_scoring(viewer, words, options={}, metric="recall", significance="bootstrap")
    subtasks.save_subtask(viewer, words, name="Renamed")
    parts.save_corpus(viewer, viewer.corpus("web"), name="Renamed", overall=False)
    parts.save_part(viewer, played.board().track, name="Renamed")
    teams.edit(played.viewer(played.alice), played.alpha, name="Renamed")
    enter(played, played.bob, "Theirs", news=0, web=0)
    Subtask.objects.update(kind_name="uninstalled")
    assert [no_statistics(url).text for url in views] == before
    assert "Renamed" not in no_statistics(PAGE).text

    # As release 1 left it: nothing stored, and no word on which corpora count.
    OverallRanking.objects.all().delete()
    for board in Board.objects.all():
        del board.terms["overall"]
        board.save()
    assert [client.get(url).text for url in views] == before
    assert OverallRanking.objects.count() == 2


def test_without_definitions_the_boards_tell_which_way_is_better(played, client):
    played.freeze()
    OverallRanking.objects.all().delete()
    Subtask.objects.update(kind_name="uninstalled")
    unknown = {"name": "f", "label": "f", "description": "", "higher_is_better": False}
    Version.objects.update(definitions={"title": "", "metrics": [unknown]})
    assert places(client.get(API)) == [("Alpha", 1), ("Beta", 2)]


def test_it_takes_no_more_queries_with_more_corpora(cast, client):
    counts = []
    for size in (2, 4):
        data = {f"c{number}": {"gold": "gold.txt"} for number in range(size)}
        corpora, tracks = [{"slug": slug} for slug in data], TASK["tracks"][:1]
        world = cast.start({"data": data}, slug=f"t{size}", corpora=corpora, tracks=tracks)
        world.submit(world.alice, variant(1), corpus="c0")
        with scale.queries() as counted:
            page = client.get(f"/tasks/{world.slug}/overall/test/closed/main/")
        assert "Alpha" in page.text and "subtask" not in page.text.lower()
        counts.append(counted.count)
    assert counts[0] == counts[1]
