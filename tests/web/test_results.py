import io
import zipfile

import pytest

from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import subtasks
from bakeoff.domain.teams import teams
from tests import campaign
from tests.world import GOOD, PERFECT, PHASE, POOR, variant

RESULTS = "/tasks/cws/results/"
PAPER = RESULTS + "test/paper.zip"
EXPORT = "/tasks/cws/leaderboards/test/closed/news/export."
FORMATS = ["csv", "json", "md", "tex"]


def test_the_page_shows_the_tables_and_keeps_names_as_text(client, world):
    teams.edit(world.viewer(world.alice), world.alpha, name="<b>Alpha</b>")
    world.submit(world.alice, GOOD)
    page = client.get(RESULTS).text
    assert "&lt;b&gt;Alpha" in page and "<b>Alpha" not in page
    signature = world.board().test_set.version.signature
    for part in ("0.727", "Corpus statistics", "0.200", "Best OOV recall", signature, PAPER):
        assert part in page


def test_without_runs_the_page_shows_the_data_and_offers_no_paper(client, world):
    page = client.get(RESULTS).text
    assert "No run has been scored" in page and "Corpus statistics" in page
    assert PAPER not in page
    assert client.get(PAPER).status_code == 404
    assert [client.get(EXPORT + format).status_code for format in FORMATS] == [200] * 4


def test_a_phase_without_data_says_so(client, cast):
    cast.start(phases=[PHASE, {"slug": "next"}])
    assert "no boards yet" in client.get(RESULTS + "next/").text


def test_the_tab_opens_the_latest_visible_phase_that_has_runs(client, cast):
    phases = [{"slug": "old"}, {}, {"slug": "blind", "results": "organizers"}, {"slug": "next"}]
    world = cast.start(phases=[PHASE | each for each in phases])
    for phase in ("old", "test", "blind"):
        world.submit(world.alice, GOOD, phase=phase)
    response = client.get(RESULTS)
    assert response.context["phase"].slug == "test" and "results/blind" not in response.text
    client.force_login(world.organizer)
    assert client.get(RESULTS).context["phase"].slug == "blind"


@pytest.mark.parametrize("results", ["team", "organizers"])
def test_unreleased_results_are_for_organizers_alone(client, cast, results):
    world = cast.start({"results": results})
    world.submit(world.alice, GOOD)
    urls = [RESULTS + "test/", PAPER, *(EXPORT + format for format in FORMATS)]
    client.force_login(world.alice)
    assert {client.get(url).status_code for url in urls} == {403}
    page = client.get(RESULTS).text
    assert "not made any results public" in page and "0.727" not in page
    client.force_login(world.organizer)
    assert {client.get(url).status_code for url in urls} == {200}


def test_an_anonymous_phase_shows_aliases_on_the_page_and_in_exports(client, cast):
    world = cast.start({"anonymous": True})
    world.submit(world.alice, GOOD, name="Alpha's run")
    for url in (RESULTS, *(EXPORT + format for format in FORMATS)):
        text = client.get(url).text
        assert "0.727" in text and "Alpha" not in text


def test_frozen_results_keep_their_metric_and_names(client, cast):
    world = cast.start(phases=[PHASE, PHASE | {"slug": "next"}])
    world.submit(world.alice, GOOD)
    release.freeze(world.viewer(), world.phase)
    teams.edit(world.viewer(world.alice), world.alpha, name="Renamed")
    subtasks.set_scoring(
        world.viewer(), world.task.main, options={}, metric="recall", significance="bootstrap"
    )
    world.submit(world.bob, PERFECT)
    page = client.get(RESULTS + "test/").text
    assert all(part in page for part in ("Official", "ranked by F", "binomial", "Alpha"))
    assert "Renamed" not in page and "Beta" not in page
    assert "Beta" in client.get(EXPORT + "md?runs=post-evaluation").text


def test_a_previous_edition_goes_from_the_page_into_the_paper(client, world):
    world.submit(world.alice, variant(1))
    page = client.get(RESULTS + "test/?previous-news=0.961&other=1").text
    link = PAPER + "?previous-news=0.961"
    assert "3.9%" in page and f'"{link}"' in page
    archive = zipfile.ZipFile(io.BytesIO(client.get(link).getvalue()))
    assert r"3.9\%" in archive.read("tables/previous-edition.tex").decode()


def test_a_bad_previous_score_is_explained_and_kept(client, world):
    world.submit(world.alice, GOOD)
    advice = {
        "96.1": "For 96.1 per cent, type 0.961",
        "nan": "Give a number",
        "0,9": "Give a number",
    }
    for typed, message in advice.items():
        page = client.get(RESULTS, {"previous-news": typed}).text
        assert message in page and f'value="{typed}"' in page and "Error before" not in page
        assert client.get(PAPER, {"previous-news": typed}).status_code == 422


def test_an_export_follows_the_choice_of_runs_and_method(client, world):
    world.upload(world.alice, POOR, name="first")
    world.submit(world.alice, GOOD, name="second")
    primary = client.get(EXPORT + "csv")
    assert primary["Content-Disposition"].endswith('"cws-test-closed-news-primary.csv"')
    assert "second" in primary.text and "first" not in primary.text
    assert "first" in client.get(EXPORT + "csv?runs=all").text
    assert "binomial" in client.get(EXPORT + "tex").text
    assert "paired bootstrap" in client.get(EXPORT + "tex?significance=bootstrap").text
    assert client.get(EXPORT + "csv?runs=some").status_code == 422
    assert client.get(EXPORT + "xlsx").status_code == 404


def test_the_page_shows_one_subtask_and_keeps_the_previous_scores_of_the_others(client, cast):
    world = campaign.start(cast)
    world.submit(world.alice, campaign.SUMMARY, corpus="press")
    page = client.get(RESULTS, {"previous-news": "0.9", "previous-press": "0.5"}).text
    assert "Press · " in page and "ROUGE" in page and "OOV" not in page
    assert '<input type="hidden" name="previous-news" value="0.9"' in page
    assert "paper.zip?previous-news=0.9&amp;previous-press=0.5" in page
    campaign.enter(world, world.alice, news=2, web=4)
    page = client.get(RESULTS, {"subtask": "words"}).text
    assert "/overall/test/closed/words/" in page and "95% interval" in page and "ROUGE" not in page
    assert client.get(RESULTS, {"subtask": "other"}).status_code == 404


def test_one_subtask_is_never_named_and_many_corpora_are_folded(client, cast):
    slugs = [f"c{number}" for number in range(7)]
    data = {slug: {"gold": "gold.txt"} for slug in slugs}
    world = cast.start({"data": data}, corpora=[{"slug": slug} for slug in slugs])
    world.submit(world.alice, GOOD, corpus="c3")
    page = client.get(RESULTS).text
    assert "subtask" not in page.lower() and "<summary>Signatures" in page
    assert '"/tasks/cws/leaderboards/test/closed/c3/"' in page and "6 of 7 corpora" in page
