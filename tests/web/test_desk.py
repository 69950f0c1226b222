"""The organizers' desk, through its pages and the API."""

import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff.domain.leaderboards import release
from bakeoff.domain.loads import loads
from bakeoff.domain.teams import invitations, teams
from bakeoff.models import Question
from tests import routes
from tests.api.calls import Caller, answer, refusal, zipped
from tests.loads import check_all, checked, loaded
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, POOR

MANAGE = "/tasks/cws/manage/"
PAST = {"Gamma/closed/news.txt": GOOD, "Delta/closed/news.txt": POOR}


@pytest.fixture
def waiting(world):
    world.task.teams.update(status="waiting")
    return world


def statuses(world):
    return list(world.task.teams.values_list("status", flat=True))


def test_the_teams_download_has_contacts_and_answers_and_no_formula(world):
    Question.objects.create(task=world.task, slug="paper", label="Paper", about="team")
    teams.edit(
        world.viewer(), world.alpha, name="=1+1", affiliation="北大", answers={"paper": "@x;=y"}
    )
    teams.add_member(world.viewer(), world.alpha, world.carol)
    world.upload(world.alice, GOOD)
    data = signed_in(world.organizer).get(f"{MANAGE}teams.csv").content
    assert (
        data.startswith(b"\xef\xbb\xbf")
        and data == Caller(world.organizer).get("tasks/cws/teams.csv").content
    )
    alpha, beta = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (alpha["team"], alpha["affiliation"], alpha["answer:paper"]) == (
        "'=1+1",
        "北大",
        "'@x;'=y",
    )
    assert (alpha["emails"], alpha["runs"], beta["runs"]) == (
        "alice@example.org, carol@example.org",
        "1",
        "0",
    )
    refusal(Caller(world.alice).get("tasks/cws/teams.csv"), 403)
    assert checked(world, data, name="cws-teams.csv").plan["teams"][0]["name"] == "=1+1"


def test_every_waiting_team_is_the_ones_that_the_page_showed(waiting):
    tab = Tab(signed_in(waiting.organizer), f"{MANAGE}teams/", action="teams/status/")
    teams.create(waiting.viewer(waiting.carol), name="Late")
    waiting.task.teams.update(status="waiting")
    assert "Tick some teams" in words(tab.send(status="approved"))
    assert "Teams approved: 2." in words(tab.send(teams=True, status="approved"))
    assert "Teams approved: 0." in words(tab.send(teams=True, status="approved"))
    assert statuses(waiting) == ["approved", "approved", "waiting"]
    assert waiting.logged().count("team-changed") == 2


def test_a_stale_page_decides_nothing(waiting):
    tab = Tab(signed_in(waiting.organizer), f"{MANAGE}teams/", action="teams/status/")
    teams.decide(waiting.viewer(), waiting.beta, status="approved")
    assert "has changed: Beta (Approved)" in words(tab.send(teams=True, status="rejected"))
    assert statuses(waiting) == ["waiting", "approved"]
    teams.remove_member(waiting.viewer(), waiting.beta, waiting.bob.pk)
    assert "not in the task now" in words(tab.send(teams=True, status="approved"))
    assert statuses(waiting) == ["waiting"]


def test_the_api_decides_on_many_teams(waiting):
    api, ids, route = (
        Caller(waiting.organizer),
        [waiting.alpha.pk, waiting.beta.pk],
        "tasks/cws/teams/status",
    )
    assert answer(api.post(route, teams=ids[:1], status="rejected")) == {"changed": 1}
    assert "Alpha" in refusal(api.post(route, teams=ids, status="approved", was="waiting"), 409)
    refusal(api.post(route, teams=[*ids, 10**30], status="approved"), 409)
    refusal(api.post(route, teams=[], status="approved"), 422)
    assert answer(api.post(route, teams=ids, status="approved")) == {"changed": 2}


def test_an_archive_is_shown_then_loaded_then_undone(world):
    client = signed_in(world.organizer)
    archive = SimpleUploadedFile("past.zip", zipped(PAST | {"<b>/closed/news.txt": "不对\n"}))
    sent = Tab(client, f"{MANAGE}loads/").send(file=archive)
    assert "A worker is checking" in words(sent)
    address, polling = sent.request["PATH_INFO"], {"HX-Request": "true"}
    assert client.get(address, headers=polling).status_code == 204
    check_all()
    tab = Tab(client, address, response=client.get(address, headers=polling))
    assert (
        "New teams2" in words(tab.response) and "&lt;b&gt;/closed/news.txt: " in tab.response.text
    )
    assert "required" in words(tab.send()) and world.task.teams.count() == 2
    for _twice in range(2):
        assert "The archive is loaded" in words(tab.send(skip_faults=True))
    assert len(world.ranked(runs="all")) == 2
    assert "This load was undone" in words(Tab(client, f"{address}undo/").send())
    assert world.ranked() == []


def test_a_stranger_who_takes_a_past_teams_name_meanwhile_stops_the_load(world):
    tab = Tab(signed_in(world.organizer), checked(world, PAST).get_absolute_url())
    teams.create(world.viewer(world.carol), name="gamma")
    answered = tab.send()
    assert "Nothing was done" in words(answered) and "Its members (carol)" in words(answered)
    assert not world.viewer().runs().exists()
    assert "The archive is loaded" in words(tab.again(answered).send())


def test_the_api_loads_downloads_and_undoes(world):
    api = Caller(world.organizer)
    refusal(Caller(world.alice).form("tasks/cws/loads", zipped(PAST)), 403)
    refusal(api.form("tasks/cws/loads", zipped(PAST), phase="none"), 404)
    begun = answer(
        api.form("tasks/cws/loads", zipped({"G/news.txt": GOOD}), "p.zip", track="open"), 202
    )
    route = f"tasks/cws/loads/{begun['id']}"
    refusal(api.post(f"{route}/confirm"), 409)
    check_all()
    (team,) = answer(api.get(route))["teams"]
    assert (team["name"], team["is_new"], team["runs"][0]["track"]) == ("G", True, "open")
    assert answer(api.post(f"{route}/confirm"))["teams"] == [team]
    refusal(api.send("DELETE", route), 409)
    again = answer(api.form("tasks/cws/loads", b"".join(api.get("tasks/cws/runs.zip"))), 202)
    check_all()
    assert answer(api.get(f"tasks/cws/loads/{again['id']}"))["present"] == 1
    assert api.send("DELETE", f"tasks/cws/loads/{again['id']}").status_code == 204
    assert api.post(f"{route}/undo").status_code == 204
    assert [each["state"] for each in answer(api.get("tasks/cws/loads"))["items"]] == ["undone"]


def test_pages_work_for_teams_with_no_members_and_while_an_undoing_is_ranked(world):
    load = loaded(world, PAST)
    run, other = world.viewer().runs()
    wanted = re.compile(
        r"team|board|results$|overall|^runs?$|compare|member|upload-for|grant|^load|^paper"
    )
    addresses = [
        at
        for name, at in routes.addresses(world, run, other)
        if wanted.search(name) and "?" not in at
    ]
    client = signed_in(world.organizer)
    for address in addresses:
        assert client.get(address).status_code < 500, address
    assert "No members" in words(client.get(run.team.get_absolute_url()))
    loads.undo(world.viewer(), load.pk)
    for address in addresses:
        assert client.get(address).status_code < 500, address


def test_a_person_is_invited_into_a_loaded_team_and_then_has_its_runs(world):
    run = loaded(world, PAST).runs.first()
    release.release(world.viewer(), world.phase, anonymous=True)
    client = signed_in(world.carol)
    assert run.team.name not in words(client.get(run.get_absolute_url()))
    invitations.accept(
        world.carol, invitations.invite(world.viewer(), run.team, invitee="C").secret
    )
    assert client.get(f"/runs/{run.pk}/file").status_code == 200
    assert run.name in words(client.get("/tasks/cws/runs/"))
