"""A board, its matrix, its comparisons and the API all give one verdict."""

from html import unescape
from itertools import permutations

import pytest

from bakeoff.access import Viewer
from bakeoff.demo import loading
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup import subtasks
from bakeoff.domain.setup.bundles import importing, sources
from bakeoff.domain.submissions import uploads
from bakeoff.domain.teams import teams
from bakeoff.models import Board, Evaluation, Vector
from scoring import File
from tests.api.calls import Caller, answer, refusal
from tests.web.tabs import signed_in, words
from tests.world import GOOD, POOR, variant

COMPARE = "tasks/cws/compare/test/news"


@pytest.fixture
def close_pair(world):
    """Two runs that the bootstrap tells apart, and the 2005 rule does not."""
    return {
        "a": world.submit(world.alice, variant(2)).pk,
        "b": world.submit(world.bob, variant(7)).pk,
    }


def claims(document):
    """Every cell of the matrix and every "Beats baseline", as a, b and whether they differ."""
    runs, metric = [row for row in document["rows"] if row["role"] == "run"], document["metric"]
    for a, b in permutations(range(len(document["matrix"])), 2):
        yield runs[a]["id"], runs[b]["id"], document["matrix"][a][b]
    for baseline in (row for row in document["rows"] if row["role"] == "baseline"):
        for run in runs:
            if run["metrics"][metric] > baseline["metrics"][metric]:
                yield run["id"], "baseline", run["beats_baseline"]
            else:
                assert run["beats_baseline"] is False


def check_every_claim(client, organizer, board):
    """Returns the claims on which the board's methods disagree."""
    task, phase, _track, corpus = board.slugs
    viewer, route = Viewer(organizer, board.phase.task), f"tasks/{task}/compare/{phase}/{corpus}"
    made = []
    for method in board.rubric.significance:
        query = {} if method == board.method else {"significance": method}
        made.append(set(claims(reading.leaderboard(viewer, board, method=method))))
        for a, b, differ in made[-1]:
            found = answer(Caller().get(route, a=a, b=b, **query))
            assert (found["significance"], found["significant"]) == (method, differ), (a, b)
            if b == "baseline" or a < b:
                page = client.get(f"/{route}/", {"a": a, "b": b, **query})
                assert ("Not significant" not in page.text) == differ, (a, b)
    return made[0] - made[-1]


def test_every_verdict_of_the_demo_is_that_of_its_comparison(cast, client):
    loading.load()
    cast.work()
    for board in Board.objects.with_related():
        disputed = check_every_claim(client, board.phase.task.organizers.get(), board)
        says_so = "methods disagree" in client.get(board.get_absolute_url()).text
        assert says_so == bool(disputed), board
        if board.slugs == ["demo-segmentation", "test", "closed", "news"]:
            assert any(b == "baseline" for _a, b, _differ in disputed)


def test_every_verdict_on_the_2005_data_is_that_of_its_comparison(cast, client, real_data):
    bundle = sources.from_path(real_data / "icwb2")
    (phase,) = bundle.task.phases
    phase.data = {"pku": phase.data["pku"]}
    cast.slug = importing.import_task(cast.organizer, bundle).task.slug
    for path in sorted(real_data.glob("icwb2-runs/pku/*.utf8")):
        user = cast.user(path.stem)
        teams.create(cast.viewer(user), name=path.stem)
        uploads.submit(cast.viewer(user), cast.board(corpus="pku"), File.read(path))
    cast.work()
    assert check_every_claim(client, cast.organizer, cast.board(corpus="pku"))


def test_a_comparison_shows_the_other_method_beside_the_boards(close_pair, client):
    said = words(client.get(f"/{COMPARE}/", close_pair))
    assert "Not significant 2005 rule · the board's own method" in said
    assert "The other method disagrees Bootstrap: Alpha · run is better than Beta · run" in said
    said = words(client.get(f"/{COMPARE}/", close_pair | {"significance": "bootstrap"}))
    assert "Significant Bootstrap · not the board's own method" in said


def test_the_api_compares_by_the_boards_metric_and_method(world, close_pair):
    found = answer(Caller().get(COMPARE, **close_pair))
    assert (found["metric"], found["significance"]) == ("f", "binomial")
    assert (found["significant"], found["p_value"]) == (False, None)
    assert found["others"][0]["significant"] and found["others"][0]["p_value"] < 0.05

    subtasks.set_scoring(
        world.viewer(), world.task.main, options={}, metric="recall", significance="bootstrap"
    )
    assert answer(Caller().get(COMPARE, **close_pair))["metric"] == "f"  # As the board, until:
    world.work()
    found = answer(Caller().get(COMPARE, a=close_pair["b"], b=close_pair["a"]))
    assert (found["metric"], found["significance"]) == ("recall", "bootstrap")
    assert found["significant"] and found["difference"] == pytest.approx(-5 / 200)
    assert found["interval"][0] < found["difference"] < found["interval"][1] < 0


def test_the_api_refuses_what_it_cannot_compare(cast):
    world = cast.start({"results": "team"})
    ours, theirs = world.submit(world.alice, GOOD).pk, world.submit(world.bob, POOR).pk
    alice = Caller(world.alice)
    refusal(alice.get(COMPARE, a=ours, b=theirs), 404)
    refusal(alice.get(COMPARE, a=ours, b="baseline"), 403)
    assert "binomial, bootstrap" in refusal(
        alice.get(COMPARE, a=ours, b=ours, significance="t"), 422
    )
    assert answer(alice.get(COMPARE, a=ours, b=ours))["difference"] == 0


def test_a_board_says_when_its_methods_disagree_and_only_then(world, close_pair, client):
    board = world.board().get_absolute_url()
    assert "disagree about 2 of these runs. The method shown" in words(client.get(board))
    assert "The other method is the board's own" in words(
        client.get(board, {"significance": "bootstrap"})
    )
    world.submit(world.bob, variant(2) + "\n")
    assert "methods disagree" not in client.get(board).text


def test_the_matrix_leads_to_comparisons_by_the_method_shown_and_back(world, close_pair, client):
    board = world.board().get_absolute_url()
    cell = client.get(board, {"significance": "bootstrap"}).context["matrix"][0][2][1]
    page = client.get(cell.link)
    assert cell.outcome == "better" and page.context["finding"].significant
    assert f'href="{board}?significance=bootstrap">← Back to the leaderboard' in unescape(page.text)


def test_the_scoring_form_recommends_the_bootstrap(world):
    said = words(signed_in(world.organizer).get("/tasks/cws/manage/scoring/"))
    assert "Paired bootstrap, p &lt; 0.05 (recommended)" in said


def test_a_run_with_no_score_stands_last_and_merges_no_groups(cast, client):
    world = cast.start(significance="bootstrap", metric="precision")
    teams.create(world.viewer(world.carol), name="Gamma")
    undefined = world.upload(world.carol, variant(1))
    world.upload(world.alice, GOOD), world.submit(world.bob, POOR)
    metrics = world.fresh(undefined).evaluation.metrics | {"precision": None}
    Evaluation.objects.filter(submission=undefined).update(metrics=metrics, intervals={})
    Vector.objects.filter(evaluation__submission=undefined, name="precision").delete()
    teams.edit(world.viewer(), undefined.team, name="Silent")
    world.work()

    document = reading.leaderboard(world.viewer(), world.board())
    assert [
        (row["team"], row["rank"], row["group"], row["rank_range"])
        for row in document["rows"]
        if row["role"] == "run"
    ] == [("Alpha", 1, 1, [1, 1]), ("Beta", 2, 2, [2, 2]), ("Silent", 3, None, None)]
    assert (len(document["matrix"]), document["rows"][-1]["beats_baseline"]) == (2, None)
    found = answer(Caller().get(COMPARE, a=undefined.pk, b="baseline"))
    assert (found["significant"], found["difference"], found["p_value"]) == (False, None, None)
    assert "stands last and is not tested" in client.get(undefined.get_absolute_url()).text
    for page in ("leaderboards/test/closed/news/", "results/test/", "results/test/paper.zip"):
        assert client.get(f"/tasks/cws/{page}").status_code == 200
