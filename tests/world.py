"""A small task with a fixed cast, built through the domain."""

from django.utils import timezone

from bakeoff.access import Viewer
from bakeoff.domain import accounts
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.leaderboards import reading, release
from bakeoff.domain.setup import parts, test_sets
from bakeoff.domain.setup.bundles import importing, sources, spec
from bakeoff.domain.submissions import uploads
from bakeoff.domain.teams import teams
from bakeoff.jobs import programs, work
from bakeoff.models import Submission, Task
from scoring import File

PASSWORD = "a long password"
GOLD = "我们 喜欢 北京\n今天 下雨\n" * 40
PERFECT = GOLD
GOOD = "我们 喜 欢 北京\n今天 下雨\n" * 40  # R 4/5, P 4/6
POOR = "我 们 喜 欢 北京\n今 天 下 雨\n" * 40  # R 1/5, P 1/9

TASK = {
    "slug": "cws",
    "title": "Word segmentation",
    "kind": "segmentation",
    "tracks": [{"slug": "closed", "kind": "closed"}, {"slug": "open", "kind": "open"}],
    "corpora": [{"slug": "news", "name": "News", "training": "train.txt"}],
}
PHASE = {"slug": "test", "data": {"news": {"gold": "gold.txt"}}}
FILES = {"gold.txt": GOLD, "train.txt": "我们 喜欢\n今天 下雨\n"}


def variant(number):
    """One of 40 runs, each with one more error than the last."""
    return GOLD.replace("喜欢", "喜 欢", number)


def claim_next():
    """The most urgent evaluation, claimed as a worker would claim it."""
    return next(filter(None, map(evaluations.claim, evaluations.next_up())), None)


class World:
    """`organizer` runs the task; `alice` is team Alpha, `bob` team Beta; `carol` has no team."""

    def __init__(self, slot):
        self.slot = slot
        self.organizer = self.user("organizer", organizer=True)
        self.alice, self.bob, self.carol = map(self.user, ["alice", "bob", "carol"])

    def user(self, name, **roles):
        return accounts.create(name, email=f"{name}@example.org", password=PASSWORD, **roles)

    def start(self, phase=None, files=None, **settings):
        """Import the task and register both teams. Arguments override the task file."""
        described = TASK | {"phases": [PHASE | (phase or {})]} | settings
        contents = FILES | (files or {})
        bundle = sources.Bundle(
            spec.TaskSpec.model_validate(described),
            lambda name: File(name, contents[name].encode()),
        )
        self.slug = importing.import_task(self.organizer, bundle).task.slug
        self.alpha = teams.create(self.viewer(self.alice), name="Alpha")
        self.beta = teams.create(self.viewer(self.bob), name="Beta")
        self.work()
        return self

    @property
    def task(self):
        return Task.objects.get(slug=self.slug)

    @property
    def phase(self):
        return self.task.phases.first()

    def viewer(self, user=None):
        """A fresh view of the task; the organizer's by default."""
        return Viewer(user or self.organizer, self.task)

    def board(self, track="closed", corpus="news", phase="test"):
        return self.viewer().board(phase, track, corpus)

    def upload(self, user, text, track="closed", *, corpus="news", phase="test", **details):
        """A run that is queued. `work` scores it."""
        board, file = self.board(track, corpus, phase), File("run.txt", text.encode())
        return uploads.submit(self.viewer(user), board, file, **details).run

    def submit(self, *args, **kwargs):
        """A run that is scored and ranked."""
        run = self.upload(*args, **kwargs)
        self.work()
        return self.fresh(run)

    def fresh(self, run):
        return Submission.objects.with_related().get(pk=run.pk)

    def work(self):
        """Do what a worker would, in a real child process, until nothing is left."""
        programs.drain(self.slot)
        work.drain(self.slot)

    def close(self):
        """Let the phase's deadline pass."""
        parts.save_phase(self.viewer(), self.phase, closes=timezone.now())
        self.work()

    def correct(self, gold):
        """Start a correction of the gold, and let it be scored."""
        board, file = self.board(), File("gold.txt", gold.encode())
        test_sets.add_or_correct(self.viewer(), board.phase, board.corpus, gold=file, input=None)
        self.work()

    def freeze(self):
        release.freeze(self.viewer(), self.phase)

    def ranked(self, track="closed", **view):
        """The ids of a board's runs, best first, once all is scored."""
        self.work()
        rows = reading.leaderboard(self.viewer(), self.board(track), **view)["rows"]
        return [row["id"] for row in rows if row["role"] == "run"]

    def logged(self):
        """The audit log's actions, oldest first."""
        return [event.action for event in self.task.events.reverse()]
