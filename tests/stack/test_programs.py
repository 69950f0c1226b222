"""Organizers' programs on real workers: slow ones, lost ones, and workers with no sandbox."""

import os

from tests import programs
from tests.programs import answers, needs_sandbox
from tests.stack.servers import wait_for

pytestmark = needs_sandbox

#: It takes ten minutes on each half of a run that says so, and no time on the whole.
SLOW_HALVES = programs.ACCURACY + "time.sleep(600 * (len(run) < 100 and 'slow' in run))\n"
#: One run has its score and no halves, another is queued, and a trial is held by a lost worker.
UNFINISHED_WORK = """
    from bakeoff.access import Viewer
    from bakeoff.domain.setup import trying
    from bakeoff.domain.submissions import uploads
    from bakeoff.jobs import programs
    from bakeoff.jobs.slot import Slot
    from bakeoff.models import Program, User
    from scoring import File
    from tests.programs import answers

    own = Program.objects.get()
    for name, wrong in (("member0", 5), ("member1", 50)):
        viewer = Viewer(User.objects.get(username=name), own.subtask.task)
        board = viewer.board("test", "closed", "news")
        uploads.submit(viewer, board, File("run.txt", answers(wrong).encode()))
    programs.urgent()(Slot())
    owner = Viewer(User.objects.get(username="owner"), own.subtask.task)
    trying.start(owner, own, board.test_set, [File("sample.txt", answers(30).encode())], {})
    programs.urgent()
"""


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


def test_a_restored_site_goes_on_with_its_runs_halves_and_trials(new_site, tmp_path):
    source, copy = new_site("embedded").seed(), new_site("celery")
    members = Members(source)
    source.python(UNFINISHED_WORK)
    source.command("backup", tmp_path / "backup.zip")
    copy.command("restore", tmp_path / "backup.zip")
    members.site = copy.start()
    members.upload(2, answers(95))
    wait_for(lambda: members.groups() == [1, 2, 3], "the groups", 120)
    tried = "from bakeoff.models import Trial; print(Trial.objects.get().outcome.scores)"
    assert copy.python(tried).strip() == "{'accuracy': 0.7, 'right': 70.0}"
