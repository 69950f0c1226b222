from datetime import timedelta

import pytest
from django.utils import timezone

from bakeoff.domain.submissions import primaries, runs, systems
from bakeoff.domain.teams import grants
from bakeoff.errors import Forbidden
from bakeoff.models import Corpus, Submission
from tests.api.calls import Caller, answer, refusal, zipped
from tests.domain import patterned
from tests.domain.patterned import SUMMARIES
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, POOR, variant


@pytest.fixture
def campaign(cast):
    return patterned.start(cast)


def send(world, texts, status=202, **fields):
    route, data = "tasks/cws/archives", zipped(texts)
    sent = Caller(world.alice).form(route, data, "entry.zip", phase="test", **fields)
    return answer(sent, status).get("files")


def system(world, name, news, blogs):
    files = send(world, {"a.blogs.txt": blogs, "a.news.txt": news}, track="closed", name=name)
    world.work()
    return [Submission.objects.with_related().get(pk=each["run"]["id"]) for each in files]


def primary_systems(world):
    world.work()
    boards = (world.board(corpus=corpus) for corpus in ("news", "blogs"))
    chosen = [pk for board in boards for pk in primaries.of_board(board).values()]
    return [Submission.objects.get(pk=pk).system for pk in chosen]


def test_files_find_their_boards_by_pattern_and_say_why_not(campaign):
    names = {
        "out/Test.NEWS.hyp": ("closed", "news"),
        "all/wire/mine.txt": ("closed", "wire"),
        "blogs.txt": ("closed", "blogs"),
        "open/x.news.txt": "another track",
        "x.news.blogs.txt": "several corpora: news, blogs",
        "README": "fits none of: *.news.*, *.blogs.*, wire/*",
    }
    texts = {name: SUMMARIES if "wire" in name else GOOD for name in names}
    for each in send(campaign, texts, track="closed"):
        if run := each["run"]:
            assert (run["track"], run["corpus"], run["system"]) == (*names[each["file"]], "entry")
        else:
            assert names[each["file"]] in each["error"]
    in_folder, loose = send(campaign, {"open/x.news.txt": POOR, "x.news.txt": POOR})
    assert in_folder["run"]["track"] == "open" and "on which track?" in loose["error"]
    send(campaign, texts, 404, track="nowhere")
    send(campaign, texts, 422, name="long" * 30)


def test_a_folder_that_names_the_board_goes_before_a_pattern(campaign):
    Corpus.objects.update(pattern="*")
    (only,) = send(campaign, {"open/blogs/run.txt": GOOD})
    assert (only["run"]["track"], only["run"]["corpus"]) == ("open", "blogs")


def test_two_systems_may_share_a_file_and_a_resent_one_adds_nothing(campaign):
    first = system(campaign, "Big", GOOD, GOOD)
    assert system(campaign, "Big", GOOD, GOOD) == first
    assert not set(system(campaign, "Small", POOR, GOOD)) & set(first)
    (unnamed,) = send(campaign, {"a.news.txt": POOR}, track="closed")
    assert "It stays in the system “Small”" in " ".join(unnamed["run"]["warnings"])
    assert Submission.objects.count() == 4


def test_one_act_picks_a_system_everywhere_and_one_undoes_it(campaign):
    big, _news = system(campaign, "Big", POOR, GOOD)
    system(campaign, "Small", GOOD, POOR)
    campaign.submit(campaign.alice, SUMMARIES, corpus="wire")
    runs.describe(campaign.viewer(campaign.alice), big, name="Renamed")
    assert primary_systems(campaign) == ["Small", "Big"]
    route = f"submissions/{big.pk}/system/primary"
    refusal(Caller(campaign.bob).post(route), 403)
    for _repeat in range(2):
        picks = answer(Caller(campaign.alice).post(route))
        assert len(picks["runs"]) == 2 and "Wire" in picks["warnings"][0]
        assert primary_systems(campaign) == ["Big", "Big"]
    assert Caller(campaign.alice).send("DELETE", route).status_code == 204
    assert primary_systems(campaign) == ["Small", "Big"]


def test_a_page_left_open_picks_no_run_that_it_did_not_show(campaign):
    big, _news = system(campaign, "Big", POOR, POOR)
    system(campaign, "Small", GOOD, GOOD)
    client = signed_in(campaign.alice)
    assert "Pick its system on every board" in words(client.get(big.get_absolute_url()))
    tab = Tab(client, f"/runs/{big.pk}/system/primary/")
    latest = campaign.submit(campaign.alice, variant(39).replace("北京", "北 京"), name="Big")
    refused = tab.send()
    assert "Nothing was done" in words(refused) and primary_systems(campaign) == ["Small"] * 2
    tab.again(refused).send()
    assert campaign.ranked() == [latest.pk]


def test_boards_that_are_fixed_stay_as_they_are(campaign):
    blogs, news = system(campaign, "Big", POOR, POOR)
    system(campaign, "Small", GOOD, GOOD)
    campaign.close()
    with pytest.raises(Forbidden, match="deadline"):
        systems.choose(campaign.viewer(campaign.alice), news)
    later = timezone.now() + timedelta(days=1)
    grants.grant(campaign.viewer(), campaign.alpha, [blogs.board], until=later)
    picks = systems.choose(campaign.viewer(campaign.alice), blogs)
    assert "fixed your primary run" in picks.warnings[0]
    assert primary_systems(campaign) == ["Small", "Big"]
    campaign.freeze()
    with pytest.raises(Forbidden, match="frozen"):
        systems.clear(campaign.viewer(campaign.alice), blogs)
