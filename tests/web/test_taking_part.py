import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff.domain.evaluation import workers
from bakeoff.domain.setup import parts, tasks
from bakeoff.domain.teams import teams
from bakeoff.models import Submission
from tests.world import GOOD, POOR, variant

FORM = {"phase": "test", "track": "closed", "corpus": "news", "affirm": "on"}


@pytest.fixture
def alice(client, world):
    client.force_login(world.alice)
    return client


def upload(client, text, **fields):
    file = SimpleUploadedFile("my run.txt", text.encode())
    return client.post("/tasks/cws/upload/", FORM | {"file": file} | fields, follow=True)


def test_an_upload_gets_a_receipt_with_its_digest_and_time(alice):
    assert hashlib.sha256(GOOD.encode()).hexdigest() in upload(alice, GOOD).text
    run = Submission.objects.get()
    assert run.name == "my run"
    assert run.received_at.isoformat() in alice.get(f"/runs/{run.pk}/receipt").text


def test_a_refusal_names_the_line_and_keeps_what_was_typed(alice):
    page = upload(alice, "标题\n" + GOOD, name="third try").text
    assert "ine 1" in page
    assert 'value="third try"' in page
    assert not Submission.objects.exists()


def test_only_a_closed_track_needs_its_rule_affirmed(alice):
    assert "Tick this" in upload(alice, GOOD, affirm="").text
    assert "declares no resources" in upload(alice, GOOD, affirm="", track="open").text


@pytest.mark.parametrize("kilobytes", [1500, 3000])
def test_an_oversize_file_is_refused_by_its_size(alice, monkeypatch, kilobytes):
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "1")
    assert "1 MiB" in upload(alice, "x" * 1024 * kilobytes).text
    assert not Submission.objects.exists()


def test_a_waiting_run_shows_its_place_and_whether_a_worker_is_alive(alice, world):
    _first, second = (world.upload(world.alice, variant(n)) for n in (1, 2))
    page = alice.get(second.get_absolute_url()).text
    assert "place in the queue is 2" in page
    assert "No worker is running" in page
    workers.beat("somewhere", 2)
    assert "No worker is running" not in alice.get(second.get_absolute_url()).text


def test_the_grid_shows_what_is_still_missing(alice, world):
    assert alice.get("/tasks/cws/team/", follow=True).text.count("Missing") == 2
    world.submit(world.alice, GOOD)
    page = alice.get("/tasks/cws/team/", follow=True).text
    assert (page.count("Missing"), "0.727" in page) == (1, True)


def test_a_run_is_picked_renamed_and_withdrawn(alice, world):
    _best, run = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    assert ">Primary<" in alice.post(f"/runs/{run.pk}/primary/", follow=True).text
    alice.post(f"/runs/{run.pk}/edit/", {"name": "renamed", "resources": "none"})
    alice.post(f"/runs/{run.pk}/withdraw/")
    run = world.fresh(run)
    assert (run.name, run.standing) == ("renamed", "withdrawn")


def test_an_invitation_leads_through_signing_in_to_the_team(client, world):
    link = f"/tasks/cws/join/{world.alpha.invitation}/"
    assert client.get(link).url == f"/accounts/login/?next={link}"
    client.force_login(world.carol)
    assert client.post(link).url == world.alpha.get_absolute_url()


def test_users_text_stays_text(alice, world):
    attack = "<script>alert(1)</script> [x](javascript:alert(1)) {{ 7|add:7 }}"
    teams.edit(world.viewer(world.alice), world.alpha, name=attack, description=attack)
    tasks.edit(world.viewer(), title=attack, description=attack)
    parts.save_part(world.viewer(), world.board().track, name=attack, rules=attack)
    run = world.submit(world.alice, GOOD, name=attack, resources=attack)
    pages = ["/", "/tasks/cws/", "/tasks/cws/runs/", "/tasks/cws/upload/", "/account/"]
    for address in [*pages, run.get_absolute_url(), run.team.get_absolute_url()]:
        page = alice.get(address).text
        assert "&lt;script&gt;" in page
        assert "<script>" not in page
        assert 'href="javascript' not in page
