"""Gives a demo site the states that later releases must carry. It runs with the site open.

Each state is a task of its own. All but `programmed` copy a demo task, and its runs.
"""

from datetime import UTC, datetime
from pathlib import Path

from django.utils import timezone

from bakeoff.access import Viewer
from bakeoff.domain import accounts, files
from bakeoff.domain.evaluation import evaluations, halvings
from bakeoff.domain.leaderboards import claims, release
from bakeoff.domain.leaderboards.imported import tables
from bakeoff.domain.loads import loads
from bakeoff.domain.notices import letters
from bakeoff.domain.questions import answers, questions
from bakeoff.domain.setup import (
    attachments,
    corrections,
    downloads,
    images,
    parts,
    subtasks,
    tasks,
    test_sets,
)
from bakeoff.domain.setup.bundles import importing, sources
from bakeoff.domain.submissions import primaries, runs
from bakeoff.domain.submissions.uploads import Upload
from bakeoff.domain.teams import grants, teams
from bakeoff.models import Attachment, Board, Page, Phase, Question, Submission, Team, User
from scoring import File
from tests import programs
from tests.api.calls import zipped
from tests.pictures import picture
from tests.releases.served import ORGANIZER
from tests.stack.servers import wait_for


class Copy:
    """A demo task under another slug, with no teams at first."""

    def __init__(self, folder, slug, of="demo-segmentation"):
        organizer, bundle = accounts.named(ORGANIZER), sources.from_path(folder / f"{of}.zip")
        self.task = importing.import_task(organizer, bundle, slug=slug).task
        self.organizer = Viewer(organizer, self.task)
        self._demo_runs = Submission.objects.filter(entry__team__task__slug=of)

    @property
    def phase(self):
        return self.organizer.phase("test")

    def send(self, name, track="closed", corpus="news"):
        """Upload the demo's run of this name, as the same person and team."""
        original = self._demo_runs.get(
            name=name, entry__board__track__slug=track, entry__board__test_set__corpus__slug=corpus
        )
        if Viewer(original.uploader, self.task).team is None:
            teams.create(Viewer(original.uploader, self.task), name=original.team.name)
        upload = Upload(Viewer(original.uploader, self.task), timezone.now(), original.resources)
        board = self.organizer.board("test", track, corpus)
        return upload.accept(board, files.get(original.file), name).run

    def member(self, run):
        return Viewer(run.uploader, self.task)


def frozen(copy):
    first = copy.send("backward-matching")
    copy.send("fewest-words")
    copy.send("character-hmm")
    _wait_until_idle()
    release.freeze(copy.organizer, copy.phase)
    copy.send("unigram")
    teams.edit(copy.member(first), first.team, name="Renamed After Freeze")
    subtasks.set_scoring(
        copy.organizer,
        copy.organizer.task.main,
        options={},
        metric="recall",
        significance="binomial",
    )


def blind(copy):
    parts.save_phase(
        copy.organizer, copy.phase, results="organizers", anonymous=True, primary="latest"
    )
    for name in ("backward-matching", "unigram", "fewest-words"):
        copy.send(name)


def released(copy):
    blind(copy)
    _wait_until_idle()
    release.release(copy.organizer, copy.phase, results="public", gold_released=True)


def closed(copy):
    parts.save_phase(copy.organizer, copy.phase, runs_total=2, runs_per_day=2)
    copy.send("backward-matching")
    pair = [copy.send("fewest-words"), copy.send("unigram")]
    late = copy.send("character-hmm")
    _wait_until_idle()
    worse = min(pair, key=lambda run: Submission.objects.get(pk=run.pk).current.metrics["f"])
    primaries.choose(copy.member(worse), worse)
    parts.save_phase(copy.organizer, copy.phase, closes=timezone.now())
    until = datetime(2100, 1, 1, tzinfo=UTC)
    grants.grant(copy.organizer, late.team, [late.board], extra_runs=3, until=until)
    primaries.settle(copy.task)


def moderated(copy):
    copy.send("fewest-words")
    withdrawn, disqualified = copy.send("unigram"), copy.send("backward-matching")
    moved, barred = copy.send("character-hmm"), copy.send("averaged-perceptron")
    copy.send("averaged-perceptron", corpus="cooking")
    _wait_until_idle()
    runs.withdraw(copy.member(withdrawn), withdrawn)
    runs.disqualify(copy.organizer, disqualified, reason="Trained on the test set.")
    track = copy.task.tracks.get(slug="open")
    runs.move(copy.organizer, moved, track=track, reason="Uses a dictionary.")
    teams.decide(copy.organizer, barred.team, status="approved", barred_from=[barred.board.corpus])


def not_admitted(copy):
    copy.send("backward-matching")
    run = copy.send("averaged-perceptron")
    _wait_until_idle()
    teams.decide(copy.organizer, run.team, status=Team.Status.REJECTED, barred_from=[])


def licensed(copy):
    organizer = copy.organizer
    corpus = parts.save_part(organizer, organizer.corpus("news"), licence="For research only.")
    downloads.accept_licence(copy.member(copy.send("backward-matching")), corpus)
    tasks.edit(organizer, registration="approval")
    copy.task.refresh_from_db()
    newcomer = accounts.create("newcomer", email="newcomer@example.org", password=None)
    teams.create(Viewer(newcomer, copy.task), name="Newcomers", affiliation="Example University")
    parts.save_part(organizer, Page(), slug="rules", title="Rules", body="Be *fair*.")
    tasks.announce(organizer, title="Welcome", body="The data is out.")


def corrected(copy):
    copy.send("backward-matching")
    test_set = copy.organizer.test_set("test", "news")
    gold = files.get(test_set.version.gold)
    joined = File(gold.name, gold.data.replace(b" ", b"", 1))
    test_sets.add_or_correct(copy.organizer, copy.phase, test_set.corpus, gold=joined, input=None)
    _wait_until_idle()
    corrections.switch(copy.organizer)


def new_training(copy):
    """Replacing a training file is what writes "StoredFile object (N)" into the audit log."""
    copy.send("backward-matching")
    corpus = copy.organizer.corpus("news")
    half = files.get(corpus.training).data.splitlines(keepends=True)[::2]
    parts.save_corpus(copy.organizer, corpus, training=File("half.txt", b"".join(half)))


def new_options(copy):
    copy.send("textrank", track="open")
    subtasks.set_scoring(
        copy.organizer,
        copy.organizer.task.main,
        options={"stem": True},
        metric="rouge2_f",
        significance="bootstrap",
    )


def community(copy):
    organizer, run = copy.organizer, copy.send("backward-matching")
    questions.save(organizer, Question(), slug="lab", label="Lab", about="team", shown=True)
    answers.store(run.team, {"lab": "Example Lab"})
    images.upload(organizer, [picture()])
    parts.save_part(organizer, Page(), slug="rules", title="Rules", body="![A plot](plot.png)")
    attachments.save(
        organizer, Attachment(corpus=run.board.corpus), name="Kit", file=File("kit.txt", b"Tools")
    )
    letters.send(organizer, letters.Audience(), subject="Papers", body="They are due in May.")
    past = File("past.zip", zipped({"Last Year/open/news.txt": files.get(run.file).data}))
    load = loads.begin(organizer, file=past)
    wait_for(lambda: not loads.unchecked(), "the check of the archive", 300)
    loads.carry_out(organizer, load.pk)
    _wait_until_idle()
    ratings = File("ratings.csv", f"run,rating\n{run.pk},4.5\n".encode())
    tables.take(organizer, run.board.test_set, ratings)


def programmed():
    owner = accounts.named(ORGANIZER)
    task = importing.import_task(owner, programs.bundle(), slug="programmed").task
    for name, wrong in (("demo-participant", 5), (ORGANIZER, 40)):
        person = accounts.named(name)
        teams.create(Viewer(person, task), name=f"{wrong} wrong")
        viewer, file = Viewer(person, task), File("run.txt", programs.answers(wrong).encode())
        Upload(viewer, timezone.now(), "").accept(viewer.board("test", "open", "news"), file, "run")
    _wait_until_idle()
    wait_for(lambda: not halvings.unfinished(), "the halves", 300)


def add(folder):
    """`folder` holds the demo's bundles."""
    for state in (
        *(frozen, blind, released, closed, moderated, not_admitted),
        *(licensed, corrected, new_training, community),
    ):
        state(Copy(Path(folder), state.__name__.replace("_", "-")))
    new_options(Copy(Path(folder), "new-options", of="demo-summarization"))
    programmed()
    _drop_secrets()


def addresses():
    """Each board's slugs with its significance methods, and the pages that show results."""
    boards = Board.objects.with_related()
    pages = [
        f"{board.get_absolute_url()}?runs={view}"
        for board in boards
        for view in ("primary", "all", *["post-evaluation"] * board.phase.is_frozen)
    ]
    pages += [f"/tasks/{phase.task.slug}/results/{phase.slug}/" for phase in Phase.objects.all()]
    pages += [run.get_absolute_url() for run in Submission.objects.order_by("pk")]
    pages += [f"/tasks/{page.task.slug}/pages/{page.slug}/" for page in Page.objects.all()]
    methods = {"/".join(each.slugs): each.corpus.subtask.kind.significance for each in boards}
    return methods, pages


def _drop_secrets():
    User.objects.update(password="!")
    for team in Team.objects.all():
        Team.objects.filter(pk=team.pk).update(invitation=f"invitation-{team.pk}")
    Phase.objects.update(salt="no-secret")


def _wait_until_idle():
    wait_for(lambda: not (evaluations.unfinished() or claims.lagging()), "the worker", 300)
