"""A freeze against uploads that are under way, and forms sent twice at once, on real servers."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.utils import timezone
from waitress.adjustments import Adjustments

from bakeoff import server
from bakeoff.domain.submissions import arrivals
from tests.stack.contest import UPLOADS, run_file
from tests.stack.servers import BAKEOFF, free_port, wait_for

ORGANIZER = """
from django.test import Client
from django.utils import timezone
from bakeoff import access
from bakeoff.domain import accounts
from bakeoff.domain.setup import parts
viewer = access.task(accounts.named("organizer"), "trial")
"""
TOKEN = ORGANIZER + "print(accounts.issue_token(viewer.user, 'tests'))"
CLOSE = ORGANIZER + "parts.save_phase(viewer, viewer.phase('test'), closes=timezone.now())"
FREEZE = "/api/v1/tasks/trial/phases/test/freeze"


def second_server(site):
    port = free_port()
    web = site.spawn("web", [BAKEOFF, "serve", "--port", port])
    web.wait_until(lambda: "Bakeoff is at" in web.output)
    return f"http://127.0.0.1:{port}"


@pytest.mark.parametrize("servers", [1, 2])
def test_runs_that_came_in_time_are_official_however_long_they_wait(new_site, mode, servers):
    site = new_site(mode).seed().start()
    organizer, gate = {"Authorization": f"Bearer {site.python(TOKEN).strip()}"}, site.gate()
    url = site.url if servers == 1 else second_server(site)

    def freeze():
        return httpx.post(url + FREEZE, headers=organizer, timeout=60, trust_env=False)

    with ThreadPoolExecutor(2) as pool:
        # With two servers, both uploads are one sender's, so the second is not yet begun.
        phase, team = ("test", 1) if servers == 1 else ("past", 0)
        sent = [pool.submit(site.upload, 0, phase=phase, on_arrival="wait", gate=gate.path)]
        gate.reached()
        sent.append(pool.submit(site.upload, 99, team=team))
        site.python(CLOSE)
        assert "still being checked" in freeze().json()["detail"]
        gate.open()
        runs = [each.result() for each in sent]
    wait_for(lambda: freeze().is_success, "the freeze")

    official = site.board()
    assert official["frozen"]
    assert {row["id"] for row in official["rows"]} == set(runs if servers == 1 else runs[-1:])


def test_the_server_knows_of_an_upload_before_any_thread_takes_it(db):
    pages = ["upload/", "upload/archive/", "manage/teams/1/upload/"]
    paths = [UPLOADS, "/api/v1/tasks/trial/archives", *(f"/tasks/trial/{page}" for page in pages)]
    for path, is_upload in {**dict.fromkeys(paths, True), FREEZE: False, "/nowhere": False}.items():
        request, body = server._Parser(Adjustments()), run_file(1)
        request.received(f"POST {path} HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n".encode())
        assert arrivals.are_checked("trial", timezone.now())
        request.received(body)
        assert arrivals.are_checked("trial", timezone.now()) != is_upload, path
        request.close()
        assert arrivals.are_checked("trial", timezone.now())


def test_a_grant_form_sent_many_times_at_once_grants_once(new_site, mode):
    site = new_site(mode).seed(runs_total=1).start()
    sign_in = (
        "client = Client(); client.force_login(viewer.user); print(client.session.session_key)"
    )
    site.http.cookies["sessionid"] = site.python(ORGANIZER + sign_in).strip()
    page = "/tasks/trial/manage/teams/1/grant/"
    site.http.get(page)
    fields = {"csrfmiddlewaretoken": site.http.cookies["csrftoken"], "once": "a double click"}
    fields |= {"seen": json.dumps({}), "extra_runs": "2", "zone": "UTC", "chosen": "1"}

    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda _: site.http.post(page, data=fields).status_code, range(6))
        assert set(answers) == {302}
    assert site.query("SELECT extra_runs FROM bakeoff_entry") == [(2,)]
