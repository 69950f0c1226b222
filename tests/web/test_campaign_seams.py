"""Where subtasks, categories, systems and the overall ranking meet each other and older acts."""

import html
import re

import pytest
from django.urls import reverse

from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup import corrections, parts, subtasks, test_sets
from bakeoff.domain.submissions import runs
from bakeoff.domain.submissions.directory import Directory
from scoring import File
from tests import campaign, scale
from tests.api.calls import Caller, answer, zipped
from tests.web.tabs import Tab, signed_in
from tests.world import GOOD, POOR, variant


def send(world, texts, file_name="runs.zip", **fields):
    sent = Caller(world.alice).form(
        "tasks/cws/archives", zipped(texts), file_name, phase="test", **fields
    )
    return answer(sent, 202)["files"]


def test_every_switch_of_a_board_leads_to_a_page_whatever_its_method(cast, client):
    campaign.start(cast)
    board = "/tasks/cws/leaderboards/test/closed/news/"
    page = client.get(board, {"significance": "binomial", "runs": "all"}).text
    switches = page.partition('class="switches"')[2].partition("</div>")[0]
    links = {html.unescape(link) for link in re.findall(r'href="([^"]+)"', switches)}
    assert {client.get(link).status_code for link in links} == {200}
    assert links >= {
        "/tasks/cws/leaderboards/test/closed/press/?runs=all",
        "/tasks/cws/leaderboards/test/closed/web/?significance=binomial&runs=all",
        "/tasks/cws/overall/test/closed/words/?runs=all",
    }


@pytest.mark.parametrize("decide", [corrections.discard, corrections.switch])
def test_a_corpuss_options_wait_for_the_subtasks_that_they_lean_on(cast, decide):
    data = {"input": "sources.txt", "gold": "summaries.txt"}
    world = cast.start(
        {"data": {"news": data, "web": data}},
        campaign.FILES,
        kind="summarization",
        corpora=[{"slug": "news"}, {"slug": "web", "options": {"stem": True}}],
    )
    world.submit(world.alice, campaign.SUMMARY)
    main = world.task.main
    ranked = {"metric": main.ranking_metric, "significance": main.significance}
    subtasks.set_scoring(world.viewer(), main, options={"stem": True}, **ranked)
    parts.save_corpus(world.viewer(), world.viewer().corpus("web"), options={})
    world.work()
    decide(world.viewer())
    for test_set in world.viewer().test_sets():
        assert test_set.corpus.all_options == test_set.version.given_options
        assert not test_set.corpus.has_proposal


def test_a_category_keeps_its_name_through_a_correction_that_adds_others(cast):
    data = {"news": {"gold": "gold.txt", "categories": "kinds.txt"}}
    world = cast.start({"data": data}, {"kinds.txt": "web\n" * 80})
    world.submit(world.alice, GOOD)
    world.submit(world.bob, POOR)
    board, file = world.board(), File("kinds.txt", b"news\n" * 40 + b"web\n" * 40)
    test_sets.add_or_correct(world.viewer(), board.phase, board.corpus, categories=file)
    world.work()
    corrections.switch(world.viewer())
    rows = reading.leaderboard(world.viewer(), world.board(), category="web")["rows"]
    assert [row["rank_range"] for row in rows if row["role"] == "run"] == [[1, 1], [2, 2]]


@pytest.mark.parametrize("ruling", ["disqualified", "moved"])
def test_a_new_system_name_does_not_undo_an_organizers_ruling(world, ruling):
    run = world.submit(world.alice, GOOD)
    if ruling == "moved":
        runs.move(world.viewer(), run, track=world.board("open").track, reason="Outside data")
    else:
        runs.disqualify(world.viewer(), run, reason="Outside data")
    (outcome,) = send(world, {"closed/news.txt": GOOD}, name="Afresh")
    assert outcome["run"]["id"] == run.pk
    assert ruling in outcome["run"]["warnings"][0]
    assert "give a name" not in " ".join(outcome["run"]["warnings"])


def test_a_sole_track_need_not_be_named_and_an_archives_endings_are_no_part_of_its_system(cast):
    world = cast.start(tracks=[{"slug": "closed", "kind": "closed"}])
    (outcome,) = send(world, {"news.txt": GOOD}, "big.v2.tar.gz")
    assert (outcome["run"]["corpus"], outcome["run"]["system"]) == ("news", "big.v2")


def test_the_api_ranks_a_subtask_of_one_corpus_too(cast):
    world = campaign.start(cast)
    run = world.submit(world.alice, campaign.SUMMARY, corpus="press")
    for _reading in ("made", "stored"):
        document = answer(Caller().get("tasks/cws/overall/test/closed/gist"))
        (row,) = (each for each in document["rows"] if each["role"] == "run")
        assert (row["rank"], row["group"], row["run_ids"]) == (1, 1, {"press": run.pk})
        assert row["metrics"] == {"mean": 1.0}


def test_a_missing_plug_in_holds_up_only_its_own_scoring(cast):
    world = campaign.start(cast)
    parts.save_corpus(world.viewer(), world.viewer().corpus("press"), options={"stem": True})
    world.submit(world.alice, campaign.SUMMARY, corpus="press")
    world.task.subtasks.filter(slug="gist").update(kind_name="gone")
    assert world.submit(world.bob, variant(1)).state == "scored"
    client = signed_in(world.organizer)
    for name in ("task", "results", "setup", "data", "manage", "export", "correction", "release"):
        assert client.get(reverse(name, args=["cws"])).status_code == 200, name
    assert client.get("/tasks/cws/results/test/?subtask=gist").status_code == 200
    assert client.get("/api/v1/tasks/cws").status_code == 200
    assert signed_in(world.alice).get("/tasks/cws/upload/").status_code == 200
    press = world.viewer().corpus("press")
    Tab(client, reverse("edit-part", args=["cws", "corpora", press.pk])).send(licence="Research")
    press.refresh_from_db()
    assert (press.licence, press.options) == ("Research", {"stem": True})


def test_results_and_data_take_no_more_queries_with_more_corpora(cast):
    client, counts = signed_in(cast.organizer), []
    for corpora in (2, 3):
        scale.load(cast, corpora)
        for page in ("results/closed-0/", "manage/data/"):
            with scale.queries() as counted:
                assert client.get(f"/tasks/{cast.slug}/{page}").status_code == 200
            counts.append(counted.count)
    assert counts[:2] == counts[2:]


def test_a_refused_name_lists_only_some_of_many_boards(cast):
    world = cast.start(tracks=[{"slug": f"t{number}", "kind": "open"} for number in range(14)])
    error = Directory(list(world.viewer().boards())).refusal("README")
    assert "t11/news, …" in error and "t12" not in error


def test_a_teams_grid_sets_its_corpora_under_their_subtasks(cast):
    world = campaign.start(cast)
    page = signed_in(world.alice).get(world.alpha.get_absolute_url()).text
    headings = re.findall(r'<th scope="row(?:group)?"[^>]*>(\w+)', page)
    assert headings == ["Words", "News", "Web", "Gist", "Press"]


def test_a_switch_left_open_notices_a_change_to_either_of_two_namesakes(cast):
    world = campaign.start(cast)
    world.task.corpora.update(name="English")
    campaign.enter(world, world.alice, news=1)

    def categorize(corpus, text):
        board, file = world.board(corpus=corpus), File("kinds.txt", text.encode())
        test_sets.add_or_correct(world.viewer(), board.phase, board.corpus, categories=file)
        world.work()

    categorize("news", "a\n" * 80)
    categorize("web", "a\n" * 81)
    tab = Tab(signed_in(world.organizer), reverse("correction", args=["cws"]), action="switch/")
    categorize("news", "b\n" * 80)
    tab.send()
    assert corrections.pending(world.task).count() == 2
