"""A running site, read over HTTP in the same way when a release is pinned and when it is tested."""

import json
import lzma
import re
from pathlib import Path

import httpx

from tests.stack.servers import Site, wait_for

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent for path in FOLDER.glob("*/backup.zip"))
ORGANIZER = "demo-organizer"

_BUSY = re.compile(r'(?m)^bakeoff_(?:evaluations.state="(?:queued|scoring)".|lagging_boards) (.+)')
_SIGN_IN = f"""
    from django.test import Client
    from bakeoff.domain import accounts
    user, client = accounts.named({ORGANIZER!r}), Client()
    client.force_login(user)
    print(accounts.issue_token(user, "releases"), client.cookies["sessionid"].value)
"""


def pinned_answers(release):
    """`boards` by slugs, query and person, and the addresses of `pages`."""
    return json.loads(lzma.decompress((release / "answers.json.xz").read_bytes()))


class ServedSite(Site):
    """Once it serves, `visitor` and `organizer` are HTTP clients for pages and the API."""

    def serve(self, *flags):
        self.start_web(*flags)
        token, session = self.python(_SIGN_IN).split()
        self.visitor = self._client()
        self.organizer = self._client(
            headers={"Authorization": f"Bearer {token}"}, cookies={"sessionid": session}
        )
        self.wait_until_idle()
        return self

    def wait_until_idle(self):
        def is_idle():
            return _BUSY.findall(self.visitor.get("/metrics").text) == ["0.0"] * 3

        wait_for(is_idle, "every run to be scored and ranked", 300)

    def board(self, slugs, query="", person="organizer"):
        """The board at "task/phase/track/corpus". Of a refusal, only the status is kept."""
        task, rest = slugs.split("/", 1)
        answer = getattr(self, person).get(f"/api/v1/tasks/{task}/leaderboards/{rest}?{query}")
        return {"status": answer.status_code, "json": answer.json() if answer.is_success else None}

    def _client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=60, **options)
