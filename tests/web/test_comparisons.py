import re

import pytest

from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import downloads
from bakeoff.jobs import building
from bakeoff.reports.comparison import analysis
from tests.world import GOOD, POOR, TASK, variant

COMPARE = "/tasks/cws/compare/test/news/"
ANALYSIS = "/tasks/cws/analysis/test/news/{}/"
ERRORS = "/tasks/cws/leaderboards/test/closed/news/errors/"
MARKED = '<mark class="missed">喜欢</mark>'
# The good run gains most on the sentence that it gets wholly right.
GAINED = '<mark class="missed">今天</mark>'


def with_runs(world):
    world.good = world.submit(world.alice, GOOD, name="good")
    world.poor = world.submit(world.bob, POOR, name="poor")
    world.pair = f"{COMPARE}?a={world.good.pk}&b={world.poor.pk}"
    world.pages = [world.pair, ANALYSIS.format(world.good.pk), ERRORS]
    return world


def offered(response):
    return {key for runs in response.context["choices"].values() for key in runs}


def test_anyone_can_compare_public_runs_in_a_sentence(world, client):
    text = client.get(with_runs(world).pair).text
    assert "Alpha · good is better than Beta · poor by 0.584 in F" in text
    assert "p = 0.002" in text and "By the 2005 rule, the two runs differ." in text
    text = client.get(COMPARE, {"a": world.poor.pk, "b": "baseline"}).text
    assert "Baseline is better than Beta · poor" in text


def test_the_picker_offers_the_runs_of_every_track(world, client):
    other = with_runs(world).submit(world.bob, variant(3), "open")
    response = client.get(COMPARE, {"a": other.pk})
    runs = {str(run.pk) for run in (world.good, world.poor, other)}
    assert offered(response) == {*runs, "baseline", "topline"}
    assert f'value="{other.pk}" selected' in response.text


def test_a_team_that_sees_only_its_own_scores_compares_only_its_own_runs(cast, client):
    world = with_runs(cast.start({"results": "team"}))
    client.force_login(world.alice)
    assert "needs two scored runs" in client.get(COMPARE).text
    second = world.submit(world.alice, variant(1), name="second")
    assert offered(client.get(COMPARE)) == {str(world.good.pk), str(second.pk)}
    own = client.get(COMPARE, {"a": world.good.pk, "b": second.pk})
    assert "Alpha · second is better than Alpha · good" in own.text
    assert client.get(world.pair).status_code == 404
    assert client.get(COMPARE, {"a": second.pk, "b": "baseline"}).status_code == 403


def test_a_blind_phase_offers_nothing(cast, client):
    world = with_runs(cast.start({"results": "organizers"}))
    client.force_login(world.alice)
    assert offered(client.get(COMPARE)) == set()
    assert client.get(ANALYSIS.format(world.good.pk)).status_code == 404


@pytest.mark.parametrize("key", ["run", "999999", "-1", "9" * 30, "\0"])
def test_a_key_that_names_no_score_is_not_found(world, client, key):
    assert client.get(COMPARE, {"a": key, "b": "baseline"}).status_code == 404


def test_what_an_organizer_has_seen_stays_shut_to_others_until_the_gold_is_released(world, client):
    client.force_login(with_runs(world).organizer)
    for address, word in zip(world.pages, ["今天", "喜欢", "喜欢"], strict=True):
        assert word in client.get(address).text
    client.force_login(world.alice)
    for address in world.pages:
        text = client.get(address).text
        assert not re.search("[喜今]", text) and "when the organizers release the gold" in text
    release.release(world.viewer(), world.phase, gold_released=True)
    pair, run, board = (client.get(address).text for address in world.pages)
    assert GAINED in pair and "Where A gains most" in pair
    assert MARKED in run and "Kinds of error" in run
    assert "喜欢" in board and "北京" not in board


def test_released_gold_still_waits_for_the_licence(cast, client):
    world = with_runs(cast.start(corpora=[TASK["corpora"][0] | {"licence": "Research only."}]))
    release.release(world.viewer(), world.phase, gold_released=True)
    assert "Sign in and accept" in client.get(world.pair).text
    client.force_login(world.carol)
    for address in world.pages:
        text = client.get(address).text
        assert not re.search("[喜今]", text) and "/tasks/cws/corpora/news/licence/" in text
    downloads.accept_licence(world.viewer(world.carol), world.board().corpus)
    assert GAINED in client.get(world.pair).text


def test_a_cached_analysis_is_not_repeated_and_holds_no_names(world, client, monkeypatch):
    release.release(world.viewer(), world.phase, gold_released=True, anonymous=True)
    client.force_login(with_runs(world).organizer)
    assert "Alpha · good" in client.get(world.pair).text
    monkeypatch.setattr(building, "build", lambda *_: pytest.fail("built again"))
    client.logout()
    text = client.get(world.pair).text
    assert GAINED in text and "Alpha" not in text and "Beta" not in text


def test_what_all_miss_is_bounded_and_says_so(world, client, monkeypatch):
    client.force_login(world.organizer)
    assert "No run has been scored here yet" in client.get(ERRORS).text
    world.submit(world.alice, variant(2))
    world.submit(world.bob, variant(40).replace("喜 欢", "喜欢", 1))
    assert "every run misses 1 in" in client.get(ERRORS).text
    monkeypatch.setattr(analysis, "MOST_RUNS", 1)
    text = client.get(ERRORS).text
    assert "Among the top 1 of 2 primary runs" in text and "every run misses 2 in" in text


def test_the_baseline_is_explained_and_analysed_like_a_run(world, client):
    client.force_login(world.organizer)
    text = client.get(ANALYSIS.format("baseline")).text
    assert "maximal matching" in text and '<mark class="missed">北京</mark>' in text
