"""What sending a file or an archive again does, and says."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff.domain.submissions import runs
from bakeoff.models import Submission
from tests.api.calls import Caller, answer, zipped
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, POOR, variant

BOTH = {"closed/news/a.txt": GOOD, "open/news/b.txt": POOR}


def send_archive(world, members, **fields):
    """The runs that it gave, by their files' names."""
    route, data = "tasks/cws/archives", zipped(members)
    files = answer(Caller(world.alice).form(route, data, "runs.zip", phase="test", **fields), 202)
    world.work()
    return {each["file"]: each["run"] for each in files["files"]}


def send(world, text, **fields):
    return answer(Caller(world.alice).upload(text, **fields), 202)


def test_an_archive_sent_again_leaves_a_withdrawn_run_withdrawn(world):
    run = Submission.objects.get(pk=send_archive(world, BOTH)["closed/news/a.txt"]["id"])
    runs.withdraw(world.viewer(world.alice), run)
    again = send_archive(world, BOTH | {"closed/news/c.txt": variant(1)})
    assert "has withdrawn. It stays so" in again["closed/news/a.txt"]["warnings"][0]
    assert world.ranked(runs="all") == [again["closed/news/c.txt"]["id"]]


def test_one_file_sent_again_restores_its_run_and_says_so(world):
    run = world.submit(world.alice, GOOD)
    runs.withdraw(world.viewer(world.alice), run)
    assert "It is back on its board" in send(world, GOOD)["warnings"][0]
    assert world.ranked() == [run.pk]
    assert "adds no run" in send(world, GOOD)["warnings"][0]


def test_a_moved_run_is_not_sent_to_its_old_board_again(world):
    run = world.submit(world.alice, GOOD)
    runs.move(world.viewer(), run, track=world.board("open").track)
    in_archive = send_archive(world, {"closed/news/a.txt": GOOD})["closed/news/a.txt"]
    for repeat in (in_archive, send(world, GOOD)):
        assert (repeat["id"], repeat["track"]) == (run.pk, "open")
        assert "has moved to the track Open" in repeat["warnings"][0]
    assert (world.ranked(), world.ranked("open")) == ([], [run.pk])


def test_a_name_and_resources_sent_with_a_repeated_file_are_taken(world):
    world.submit(world.alice, GOOD, "open", name="first")
    assert send(world, GOOD, track="open")["name"] == "first"
    run = send(world, GOOD, track="open", name="second", resources="A dictionary")
    assert (run["name"], run["resources"]) == ("second", "A dictionary")
    assert run["warnings"][1:] == [
        "The run now has the name that you sent.",
        "The run now has the resources that you sent.",
    ]


def test_a_frozen_run_keeps_its_name_and_standing_and_the_sender_is_told(world):
    run = world.submit(world.alice, GOOD, name="first")
    runs.withdraw(world.viewer(world.alice), run)
    world.freeze()
    again = send(world, GOOD, name="second")
    assert (again["name"], again["standing"]) == ("first", "withdrawn")
    assert "came before the freeze" in again["warnings"][0] and "not used" in again["warnings"][1]


def test_an_archive_fills_in_missing_resources_and_replaces_none(world):
    send_archive(world, BOTH)
    assert send_archive(world, BOTH, resources="First")["open/news/b.txt"]["resources"] == "First"
    run = send_archive(world, BOTH, resources="Second")["open/news/b.txt"]
    assert run["resources"] == "First" and "were not used" in run["warnings"][1]


def test_an_archives_resources_go_to_its_open_runs_alone(world):
    sent = send_archive(world, BOTH, resources="A dictionary").values()
    assert [run["resources"] for run in sent] == ["", "A dictionary"]
    (run,) = send_archive(world, {"closed/news/c.txt": POOR}, resources="A dictionary").values()
    assert run["warnings"] == ["The resources were not used: they are for open-track runs."]


@pytest.fixture
def form(world):
    return Tab(signed_in(world.alice), "/tasks/cws/upload/archive/")


def test_only_an_archive_with_a_closed_run_needs_the_affirmation(form):
    refused = form.send(file=SimpleUploadedFile("runs.zip", zipped(BOTH)), resources="Kept")
    assert "“closed/news/a.txt” is for a closed track" in words(refused)
    assert form.again(refused)["resources"] == "Kept" and not Submission.objects.exists()
    form.send(file=SimpleUploadedFile("runs.zip", zipped({"open/news/b.txt": POOR})))
    assert Submission.objects.get().board.track.slug == "open"


def test_reloading_an_archives_outcomes_sends_nothing(form):
    sent = form.send(file=SimpleUploadedFile("runs.zip", zipped(BOTH | {"x": "?"})), affirm=True)
    ((address, _status),) = sent.redirect_chain
    assert words(form.client.get(address)) == words(sent)
    assert sent.text.count(">Received<") == 2 and sent.text.count(">Refused<") == 1
