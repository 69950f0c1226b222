"""Organizers' programs on real workers: slow ones, lost ones, and workers with no sandbox."""

import os

from tests import programs
from tests.programs import answers, needs_sandbox
from tests.stack.servers import wait_for

pytestmark = needs_sandbox

#: It takes ten minutes on each half of a run that says so, and no time on the whole.
SLOW_HALVES = programs.ACCURACY + "time.sleep(600 * (len(run) < 100 and 'slow' in run))\n"


class Members:
    """The teams of a second task on the site, which a program scores."""

    def __init__(self, site, **scorer):
        code = f"from tests.stack import seed; print(*seed.with_program(**{scorer!r}))"
        self.site, self.tokens = site, site.python(code).split()

    def upload(self, team, text):
        answer = self.site.http.post(
            "/api/v1/tasks/cws/submissions",
            headers={"Authorization": f"Bearer {self.tokens[team]}"},
            data={"phase": "test", "track": "closed", "corpus": "news"},
            files={"file": ("run.txt", text)},
        )
        assert answer.status_code == 202, answer.text
        return team, answer.json()["id"]

    def read(self, run):
        headers = {"Authorization": f"Bearer {self.tokens[run[0]]}"}
        return self.site.http.get(f"/api/v1/submissions/{run[1]}", headers=headers).json()

    def reaches(self, run, state):
        wait_for(lambda: self.read(run)["state"] == state, f"run {run[1]} to be {state}")

    def groups(self):
        board = self.site.http.get("/api/v1/tasks/cws/leaderboards/test/closed/news").json()
        return [row["group"] for row in board["rows"]]


def sleeping(seconds, wrong):
    return answers(wrong).replace("yes", f"sleep {seconds}", 1)


def test_a_slow_program_holds_up_no_built_in_kind_and_no_other_team(new_site, mode):
    site = new_site(mode).seed()
    members = Members(site, source=SLOW_HALVES)
    site.start()
    members.reaches(members.upload(0, "slow\n" * 100), "scored")
    many = [members.upload(0, sleeping(590, wrong)) for wrong in range(4)]
    other = members.upload(1, sleeping(590, 0))
    members.reaches(many[0], "scoring")
    members.reaches(other, "scoring")

    members.reaches(members.upload(2, answers(10)), "scored")
    assert site.finished(site.upload(7))["state"] == "scored"
    assert [members.read(run)["state"] for run in many] == ["scoring", *["queued"] * 3]

    site.scorer.stop()
    left = site.query("SELECT state, attempts FROM bakeoff_evaluation WHERE finished_at IS NULL")
    assert left == [("queued", 0)] * 5


def test_a_worker_with_no_sandbox_leaves_programs_to_one_that_has_it(new_site, tmp_path):
    site = new_site("celery").seed()
    members = Members(site)
    site.start_web()
    without = {"PATH": os.fspath(tmp_path)}
    refused = site.run("worker", "--queue", "programs", env=without)
    assert refused.returncode and "bubblewrap" in refused.stderr.lower()
    site.start_worker(without)
    run = members.upload(0, sleeping(2, 5))
    assert site.finished(site.upload(7))["state"] == "scored"
    assert (members.read(run)["state"], members.read(run)["worker_alive"]) == ("queued", False)

    first = site.start_worker(flags=["--queue", "programs"])
    members.reaches(run, "scoring")
    first.kill()
    members.upload(1, answers(60))
    site.start_worker(flags=["--queue", "programs"])
    wait_for(lambda: members.groups() == [1, 2], "the groups", 120)
