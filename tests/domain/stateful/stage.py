"""A task of two phases and three teams, on a clock that moves only when told, and its acts.

Acts take plain values and fetch their rows afresh, as a request does, so each can be repeated.
"""

import io
import zipfile
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bakeoff.domain.leaderboards import release
from bakeoff.domain.leaderboards.imported import editions, tables
from bakeoff.domain.setup import corrections, parts, subtasks, test_sets
from bakeoff.domain.submissions import archives, primaries, runs, systems, uploads
from bakeoff.domain.teams import grants, teams
from bakeoff.models import Submission, Team
from scoring import File
from tests import imported
from tests.world import PHASE, World

TEAMS = ["alice", "bob", "carol"]
PHASES = ["test", "dev"]
TRACKS = ["closed", "open"]
#: For each phase, the runs allowed in total and in 24 hours.
LIMITS = {"test": (3, None), "dev": (3, 2)}
START = datetime(2030, 3, 1, tzinfo=UTC)
DEADLINE = START + timedelta(hours=12)
#: Every history starts with these. The first is picked, though neither the best nor the latest of
#: its team's, and the last is withdrawn.
_FIRST_RUNS = [
    ("alice", "test", "closed", 1),
    ("alice", "test", "closed", 0),
    ("alice", "test", "closed", 4),
    ("bob", "test", "closed", 0),
    ("carol", "test", "closed", 3),
    ("bob", "test", "open", 2),
    ("alice", "dev", "closed", 0),
    ("alice", "dev", "closed", 2),
    ("bob", "dev", "closed", 1),
    ("carol", "dev", "open", 3),
    ("bob", "test", "closed", 5),
]


@dataclass(frozen=True)
class Run:
    """A run as it was sent. Teams go by their one member's name, and files by their number."""

    team: str
    phase: str
    track: str
    file: int
    pk: int = field(repr=False)

    @property
    def entry(self):
        return self.team, self.phase, self.track


def other_track(track):
    return TRACKS[1 - TRACKS.index(track)]


class Stage(World):
    def __init__(self, slot, material):
        super().__init__(slot)
        self.material, self.now = material, START

    def build(self):
        phases = [
            PHASE | {"slug": slug, "runs_total": total, "runs_per_day": per_day}
            for slug, (total, per_day) in LIMITS.items()
        ]
        phases[0]["closes"] = DEADLINE.isoformat()
        material = self.material
        if "categories.txt" in material.files:
            phases[0]["data"] = {"news": {"gold": "gold.txt", "categories": "categories.txt"}}
        self.start(
            files=material.files, kind=material.kind, corpora=[material.corpus], phases=phases
        )
        gamma = teams.create(self.viewer(self.carol), name="Gamma")
        self.teams = dict(zip(TEAMS, [self.alpha, self.beta, gamma], strict=True))
        self.first_runs = [Run(*sent, self.send(*sent).pk) for sent in _FIRST_RUNS]
        self.work()
        self.pick(self.first_runs[0])
        self.withdraw(self.first_runs[-1])

    # Fresh rows

    def member(self, team):
        return self.viewer(getattr(self, team))

    def team_row(self, team):
        return Team.objects.get(pk=self.teams[team].pk)

    def phase_row(self, phase):
        return self.viewer().phase(phase)

    def run_row(self, run):
        return Submission.objects.with_related().get(pk=run.pk)

    def corpus_row(self):
        return self.viewer().corpus("news")

    def named_row(self, what):
        """A team, a track or the corpus."""
        if what in TEAMS:
            return self.team_row(what)
        return self.task.tracks.get(slug=what) if what in TRACKS else self.corpus_row()

    def test_set_row(self, phase):
        return self.viewer().test_set(phase, "news")

    def edition(self, phase):
        return editions.number(self.test_set_row(phase))

    def is_barred(self, team):
        return self.team_row(team).barred_from.exists()

    def has_correction(self):
        return corrections.pending(self.task).exists()

    # What teams do

    def send(self, team, phase, track, file, name=""):
        text = self.material.run(file)
        return self.upload(getattr(self, team), text, track, phase=phase, name=name)

    def send_archive(self, team, phase, files):
        """`files` are pairs of track and file. Returns their outcomes in the same order."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for at, (track, file) in enumerate(files):
                archive.writestr(f"{at:03}/{track}/news/run.txt", self.material.run(file))
        upload = uploads.Upload(self.member(team), self.now)
        return archives.submit(upload, self.phase_row(phase), File("runs.zip", buffer.getvalue()))

    def pick(self, run):
        primaries.choose(self.member(run.team), self.run_row(run))

    def clear_pick(self, run):
        primaries.clear(self.member(run.team), self.run_row(run))

    def pick_system(self, run):
        systems.choose(self.member(run.team), self.run_row(run))

    def clear_system(self, run):
        systems.clear(self.member(run.team), self.run_row(run))

    def withdraw(self, run):
        runs.withdraw(self.member(run.team), self.run_row(run))

    # What organizers do

    def move(self, run, track):
        runs.move(self.viewer(), self.run_row(run), track=self.named_row(track), reason="Misfiled")

    def disqualify(self, run):
        runs.disqualify(self.viewer(), self.run_row(run), reason="Broke the rules")

    def reinstate(self, run):
        runs.reinstate(self.viewer(), self.run_row(run))

    def appoint(self, run):
        primaries.appoint(self.viewer(), self.run_row(run), reason="The team asked")

    def unappoint(self, run):
        primaries.unappoint(self.viewer(), self.run_row(run))

    def bar(self, team, barred):
        row, corpora = self.team_row(team), [self.corpus_row()] if barred else []
        teams.decide(self.viewer(), row, status=row.status, barred_from=corpora)

    def admit(self, team, admitted):
        row = self.team_row(team)
        status = Team.Status.APPROVED if admitted else Team.Status.REJECTED
        teams.decide(self.viewer(), row, status=status, barred_from=list(row.barred_from.all()))

    def grant(self, team, phase, track, **what):
        board = self.board(track, phase=phase)
        return grants.grant(self.viewer(), self.team_row(team), [board], **what)

    def take_back_last_grant(self, team):
        row = self.team_row(team)
        grants.take_back(self.viewer(), row, row.grants.last().pk)

    def rename(self, what, name):
        change = teams.edit if what in TEAMS else parts.save_part
        change(self.viewer(), self.named_row(what), name=name)

    def edit_phase(self, phase, **changes):
        parts.save_phase(self.viewer(), self.phase_row(phase), **changes)

    def rank_by(self, metric, method):
        options = self.task.main.options
        subtasks.set_scoring(
            self.viewer(), self.task.main, options=options, metric=metric, significance=method
        )

    def correct(self, phase, *, gold=None, training=None, own_options=None, **scoring):
        viewer, corpus = self.viewer(), self.corpus_row()
        if gold:
            file = File("gold.txt", gold.encode())
            test_sets.add_or_correct(viewer, self.phase_row(phase), corpus, gold=file, input=None)
        elif own_options:
            parts.save_corpus(viewer, corpus, options=own_options)
        elif training:
            parts.save_corpus(viewer, corpus, training=File("train.txt", training.encode()))
        else:
            subtasks.set_scoring(
                viewer, viewer.task.main, significance=viewer.task.main.significance, **scoring
            )

    def rate(self, phase, step, per_item, ranks):
        """Rate any baseline and all but one of the first runs, each a `step` above the last."""
        test_set = self.test_set_row(phase)
        rated = ["baseline"] * test_set.version.evaluations.filter(role="baseline").count()
        rated += [run for run in self.first_runs if run.phase == phase]
        del rated[-3]
        levels = {run: 50 + at * step for at, run in enumerate(rated)}
        text = imported.per_item(levels, items=40) if per_item else imported.per_run(levels)
        file = File("ratings.csv", text.encode())
        tables.take(self.viewer(), test_set, file, rank_by="rating" if ranks else "")

    def rank_by_rating(self, phase, ranks):
        editions.rank_by(self.viewer(), self.test_set_row(phase), "rating" if ranks else "")

    def remove_ratings(self, phase):
        editions.remove(self.viewer(), self.test_set_row(phase), "rating")

    def restore_ratings(self, phase, edition):
        editions.restore(self.viewer(), self.test_set_row(phase), edition)

    def switch(self):
        corrections.switch(self.viewer())

    def discard(self):
        corrections.discard(self.viewer())

    def release(self, phase, **switches):
        release.release(self.viewer(), self.phase_row(phase), **switches)

    def freeze(self, phase):
        release.freeze(self.viewer(), self.phase_row(phase))
