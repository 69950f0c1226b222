"""The upload pages' curl line, run by a real shell and a real curl."""

import html
import os
import re
import subprocess
from urllib.parse import urlsplit

import pytest

from bakeoff.domain import accounts
from bakeoff.models import Submission
from tests.api.calls import zipped
from tests.stack.servers import program
from tests.world import GOOD

AWKWARD = """@run.txt;type=x 'a' "b" $(touch made) `touch made` \\ ! 北京"""


def line(client, path, *, typing=False, **fields):
    page = client.get(path, fields, headers={"HX-Request": "true"} if typing else {})
    return html.unescape(re.search(r'<pre class="command">(.*?)</pre>', page.text, re.DOTALL)[1])


def test_the_lines_upload_what_the_forms_hold(cast, client, live_server, tmp_path):
    def run(user, command):
        env = {"PATH": os.environ["PATH"], "TOKEN": accounts.issue_token(user, "curl")}
        done = subprocess.run(
            ["sh", "-c", command], cwd=tmp_path, env=env, capture_output=True, timeout=120
        )
        assert b'"sha256"' in done.stdout, done
        return Submission.objects.latest("pk")

    program("curl")
    cast.start().task.questions.create(slug="size", label="Size", required=True)
    (tmp_path / "run.txt").write_text(GOOD, "utf-8")
    (tmp_path / "runs.zip").write_bytes(zipped({"news.txt": GOOD}))
    client.defaults["HTTP_HOST"] = urlsplit(live_server.url).netloc
    client.force_login(cast.alice)
    typed = {"name": AWKWARD, "resources": "<run.txt", "answer-size": "it's 7B; *"}
    sent = run(cast.alice, line(client, "/tasks/cws/upload/", typing=True, track="open", **typed))
    assert (sent.board, sent.name, sent.resources) == (cast.board("open"), AWKWARD, "<run.txt")
    assert sent.answers.get().value == "it's 7B; *" and not (tmp_path / "made").exists()

    packed = line(client, "/tasks/cws/upload/archive/", typing=True, track="closed")
    assert run(cast.alice, packed.replace("YOUR-SIZE", "1B")).board == cast.board("closed")

    client.force_login(cast.organizer)
    for_beta = line(client, f"/tasks/cws/manage/teams/{cast.beta.pk}/upload/", track="open")
    assert run(cast.organizer, for_beta).team == cast.beta


@pytest.mark.parametrize("track", ["", "x; touch made"])
def test_a_track_is_never_guessed_and_a_link_adds_no_words(world, client, track):
    client.force_login(world.alice)
    shown = line(client, "/tasks/cws/upload/", track=track, name="planted")
    assert shown.endswith("-F phase=test -F track=TRACK -F corpus=news -F file=@run.txt")
    assert "one of these: closed, open." in client.get("/tasks/cws/upload/").text
