import html
import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bakeoff.domain.leaderboards import release
from bakeoff.domain.teams import teams
from tests.world import GOOD, PERFECT, PHASE, POOR, variant

BOARDS = "/tasks/cws/leaderboards/"
BOARD = f"{BOARDS}test/closed/news/"


def lines(response, table="table"):
    return response.context[table].rows


def teams_on(response):
    return [line.cells[1].text for line in lines(response) if line.row["role"] == "run"]


def link(response, text):
    return html.unescape(re.search(rf'href="([^"]*)"[^>]*>{text}</a>', response.text)[1])


@pytest.fixture
def ranked(world):
    world.first = world.submit(world.alice, GOOD, name="early")
    world.submit(world.alice, variant(1), name="late")
    world.submit(world.bob, POOR, name="only")
    return world


def test_a_visitor_sees_ranks_groups_charts_and_the_signature(ranked, client):
    response = client.get(BOARD)
    assert [line.cells[1].text for line in lines(response)] == [
        "Topline",
        "Alpha",
        "Baseline",
        "Beta",
    ]
    assert [band.group for band in response.context["table"].bands] == [None, 1, None, 2]
    for text in (
        "<strong>0.993</strong>",
        ranked.board().test_set.version.signature,
        "method binomial, 1000 resamples, seed 2005",
        'aria-label="OOV recall against F"',
        'aria-label="Best F over time"',
        'aria-label="Alpha is better than Beta"',
    ):
        assert text in response.text
    assert "Only organizers" not in response.text and "hx-get" not in response.text


def test_each_view_has_an_address_that_the_other_controls_keep(ranked, client):
    everything = client.get(BOARD + link(client.get(BOARD), "All metrics"))
    assert "Gold words</a>" in everything.text
    assert "Gold words</a>" not in client.get(BOARD).text
    tested = client.get(BOARD + link(everything, "Bootstrap"))
    assert "paired bootstrap test of F" in tested.text and "Gold words</a>" in tested.text
    assert link(tested, "CSV") == f"{BOARD}export.csv?significance=bootstrap"
    assert link(tested, "Open") == f"{BOARDS}test/open/news/?significance=bootstrap&columns=all"
    assert teams_on(client.get(BOARD + link(tested, "All runs"))) == ["Alpha", "Alpha", "Beta"]
    assert teams_on(client.get(BOARD + link(tested, "Rank"))) == ["Beta", "Alpha"]


def test_search_finds_teams_and_runs(ranked, client):
    assert teams_on(client.get(BOARD, {"q": "BET"})) == ["Beta"]
    found = client.get(BOARD, {"q": "early", "runs": "all"})
    assert [line.row["id"] for line in lines(found)] == [ranked.first.pk]
    assert "No team or run on this board matches" in client.get(BOARD, {"q": "nobody"}).text


def test_odd_parameters_are_ignored_or_refused_plainly(ranked, client):
    odd = {"sort": "--\0", "page": "-9e9", "columns": '"><i>', "q": " "}
    response = client.get(BOARD, odd)
    assert teams_on(response) == ["Alpha", "Beta"] and "<i>" not in response.text
    assert client.get(BOARD, {"runs": "some"}).status_code == 422
    assert client.get(BOARD, {"significance": "t-test"}).status_code == 422


def test_hidden_names_decide_neither_search_nor_order(ranked, client):
    release.release(ranked.viewer(), ranked.phase, anonymous=True)
    response = client.get(BOARD, {"sort": "team"})
    assert not re.search(r"Alpha|Beta|\bearly|\blate\b", response.text)
    aliases = teams_on(response)
    assert aliases == sorted(aliases)
    for team, name in [(ranked.alpha, "Zulu"), (ranked.beta, "Able")]:
        teams.edit(ranked.viewer(), team, name=name)
    ranked.work()
    assert teams_on(client.get(BOARD, {"sort": "team"})) == aliases
    assert teams_on(client.get(BOARD, {"q": "Zulu"})) == []
    client.force_login(ranked.alice)
    assert teams_on(client.get(BOARD, {"q": "Zulu"})) == ["Zulu"]


def test_hostile_names_stay_text_on_every_page(world, client):
    teams.edit(world.viewer(world.alice), world.alpha, name='"><script>{x}</script>%s')
    run = world.submit(world.alice, GOOD, name="</text><script>{0}")
    world.submit(world.bob, POOR)
    client.force_login(world.organizer)
    for address in (
        BOARD,
        f"{BOARD}?runs=all&q=<script>",
        f"/tasks/cws/compare/test/news/?a={run.pk}&b=baseline",
        f"/tasks/cws/analysis/test/news/{run.pk}/",
    ):
        text = client.get(address).text
        assert "&lt;script&gt;{x}" in text and "<script>" not in text


@pytest.mark.parametrize("results", ["team", "organizers"])
@pytest.mark.parametrize("address", [BOARD, f"{BOARD}errors/"])
def test_a_hidden_board_refuses_within_the_task_and_points_on(cast, client, results, address):
    world = cast.start({"results": results})
    world.submit(world.bob, GOOD)
    client.force_login(world.alice)
    response = client.get(address)
    assert response.status_code == 403
    assert link(response, "Open") == f"{BOARDS}test/open/news/"
    assert link(response, "See your team's runs") == "/tasks/cws/runs/"
    assert "Beta" not in response.text and "0.727" not in response.text
    assert "when the organizers make results public" in client.get(BOARDS).text
    client.force_login(world.organizer)
    assert "Only organizers can see this board" in client.get(BOARD).text


def test_the_tab_leads_to_a_visible_board_that_has_runs(cast, client):
    world = cast.start(phases=[PHASE, PHASE | {"slug": "final", "results": "organizers"}])
    assert client.get(BOARDS).url == BOARD
    assert "No run has been scored here yet" in client.get(BOARD).text
    world.submit(world.alice, GOOD, "open")
    world.submit(world.alice, GOOD, phase="final")
    assert client.get(BOARDS).url == f"{BOARDS}test/open/news/"
    client.force_login(world.organizer)
    assert client.get(BOARDS).url == f"{BOARDS}final/closed/news/"


def test_a_frozen_board_shows_later_runs_apart(ranked, client):
    release.freeze(ranked.viewer(), ranked.phase)
    later = ranked.submit(ranked.bob, PERFECT, name="afterwards")
    response = client.get(BOARD)
    assert "These are the official results" in response.text
    assert teams_on(response) == ["Alpha", "Beta"]
    assert [line.row["id"] for line in lines(response, "later")] == [later.pk]
    assert teams_on(client.get(BOARD + link(response, "Post-evaluation"))) == ["Beta"]


def test_an_updating_board_asks_again_until_it_is_ranked(ranked, client):
    teams.edit(ranked.viewer(ranked.bob), ranked.beta, name="Gamma")
    poller = re.search(r'id="([^"]*)" hx-get', client.get(BOARD).text)[1]
    assert client.get(BOARD, headers={"HX-Trigger": poller}).status_code == 204
    ranked.work()
    response = client.get(BOARD, headers={"HX-Trigger": poller})
    assert teams_on(response) == ["Alpha", "Gamma"] and "hx-get" not in response.text


def test_a_thousand_teams_are_paged_and_cost_no_more_queries_than_two(ranked, client):
    def get(**query):
        with CaptureQueriesContext(connection) as queries:
            return client.get(BOARD, query), len(queries)

    few = get()[1]
    for ranking in ranked.board().rankings.all():
        document = json.loads(ranking.document)
        last = document["rows"][-1]
        more = range(len(document["rows"]), 1002)
        document["rows"] += [last | {"team": f"Extra {n}", "id": 1000 + n} for n in more]
        ranking.document = json.dumps(document)
        ranking.save()
    response, many = get()
    assert many == few <= 8
    assert len(lines(response)) == 50 and "Extra 999" not in response.text
    assert "The top 30 runs are shown." in response.text
    assert teams_on(get(page=21)[0]) == ["Extra 1000", "Extra 1001"]
