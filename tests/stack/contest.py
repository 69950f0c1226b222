"""A site with a task of the trial kind, used over HTTP as participants would."""

import json
import re
from pathlib import Path

import httpx

from tests.stack.servers import Site, wait_for

PLUGIN = Path(__file__).with_name("plugin")
PASSWORD = "a long password"
BOARD = "/api/v1/tasks/trial/leaderboards/{phase}/closed/main"
UPLOADS = "/api/v1/tasks/trial/submissions"


def run_file(right, **orders):
    return json.dumps({"right": right, **orders}, default=str).encode()


def send_form(client, path, **fields):
    """Fill in the page's form, as a browser would."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return client.post(path, data={"csrfmiddlewaretoken": token, **fields})


class Gate:
    """Holds the scorer inside a run, so that a fault strikes at a known moment."""

    def __init__(self, path):
        self.path = path
        self.orders = {"act": "wait", "gate": path}
        path.touch()

    def arrivals(self):
        """The id of each process that has begun such a run."""
        log = self.path.with_suffix(".arrivals")
        return [int(pid) for pid in log.read_text().split()] if log.exists() else []

    def reached(self, times=1):
        wait_for(lambda: len(self.arrivals()) >= times, "the scorer to reach the gate")

    def open(self):
        self.path.unlink()


class Contest(Site):
    """`user0`, `user1` and so on have a team each; `user0` has a password too."""

    def __init__(self, folder, *, env=None, **servers):
        # A gate may be shut for longer than a scorer is usually given.
        defaults = {"PYTHONPATH": str(PLUGIN), "BAKEOFF_SCORING_SECONDS": "120"}
        super().__init__(folder, env=defaults | (env or {}), **servers)
        self.http = self.client()
        self.tokens = []

    def seed(self, teams=3, **phase):
        code = f"from tests.stack import seed; print(*seed.trial({teams}, {PASSWORD!r}, {phase!r}))"
        self.tokens = self.python(code).split()
        return self

    def start(self, env=None):
        """Start the web server, and a worker if there is a Redis. `scorer` is whichever scores."""
        web = self.start_web(env=env)
        self.scorer = self.start_worker(env) if "REDIS_URL" in self.env else web
        return self

    def client(self, **headers):
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def gate(self):
        return Gate(self.folder / "gate")

    def as_team(self, team):
        return {"Authorization": f"Bearer {self.tokens[team]}"}

    def send(self, right, *, team=0, phase="test", headers=None, **orders):
        return self.http.post(
            UPLOADS,
            headers=self.as_team(team) | (headers or {}),
            data={"phase": phase, "track": "closed", "corpus": "main"},
            files={"file": ("run.json", run_file(right, **orders))},
        )

    def upload(self, right, **details):
        """The id of a run that was accepted."""
        response = self.send(right, **details)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def read(self, run, team=0):
        return self.http.get(f"/api/v1/submissions/{run}", headers=self.as_team(team)).json()

    def finished(self, run, team=0):
        def look():
            found = self.read(run, team)
            return found if found.get("state") in ("scored", "failed") else None

        return wait_for(look, f"run {run} to finish")

    def board(self, phase="test", runs="all"):
        return self.http.get(BOARD.format(phase=phase), params={"runs": runs}).json()

    def scores(self, phase="test"):
        return {row["id"]: row["metrics"]["score"] for row in self.board(phase)["rows"]}

    def assert_scored_once(self, expected):
        """Within a minute the board holds exactly these runs and scores, each charged once."""
        wait_for(lambda: self.scores().keys() >= expected.keys(), "the runs to be ranked")
        assert self.scores() == expected
        rows = self.query(
            "SELECT s.id FROM bakeoff_submission s JOIN bakeoff_evaluation e ON e.submission_id = "
            "s.id WHERE e.state = 'scored' AND s.charged_to_id IS NOT NULL ORDER BY s.id"
        )
        assert [run for (run,) in rows] == sorted(expected)
        told = [line["run"] for line in self.logs() if line["message"] == "scored"]
        assert len(told) == len(set(told))

    def signs_in(self, name="user0", password=PASSWORD):
        with self.client() as browser:
            answer = send_form(browser, "/accounts/login/", login=name, password=password)
        return answer.status_code == 302

    def logs(self):
        lines = (line for each in self.processes for line in each.output.split("\n")[:-1])
        return [json.loads(line) for line in lines if line.startswith("{")]

    def stop(self):
        self.http.close()
        super().stop()
