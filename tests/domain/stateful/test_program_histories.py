"""Seeded random histories of a task that programs score. Halves are scored only when a step says.

The other histories do all waiting work after each act, which would cost 20 calls for each run.
"""

import os
import random
from contextlib import suppress

import pytest

from bakeoff.domain.evaluation import evaluations, halvings, trials
from bakeoff.domain.leaderboards import computing, reading, release
from bakeoff.domain.setup import corrections, programs, trying
from bakeoff.domain.submissions import runs
from bakeoff.errors import Refusal
from bakeoff.jobs import programs as jobs
from bakeoff.jobs import work
from bakeoff.models import Program
from scoring import File
from tests import programs as given
from tests.domain.stateful.reader import runs_of, tables

pytestmark = given.needs_sandbox

SEEDS = range(int(os.environ.get("BAKEOFF_TEST_SEEDS", 1)))
#: A program is known by what it gives a perfect run. A shell starts sooner than Python does.
SCALES = (1000, 2000, 3000)
SCRIPT = """
count=$(wc -l < "$1")
[ "$count" = "$(wc -l < "$2")" ] || exit 1
right=$(paste -d ' ' "$1" "$2" | grep -cxE 'yes yes|no no')
echo "accuracy: $((right * SCALE / count))"
"""
METADATA = "command: sh score.sh $gold $run\nmetrics: [accuracy]\nitems: lines\n"
ACTS = ["upload", "try_out", "adopt", "adopt_and_undo", "delete", "send", "send_bad", "disqualify"]


def scorer(scale):
    return given.program("", METADATA, score_sh=SCRIPT.replace("SCALE", str(scale)))


class History:
    """Its acts, and what they should have led to."""

    def __init__(self, world, seed):
        self.world, self.random = given.start(world, scorer(SCALES[0])), random.Random(seed)
        self.programs = {SCALES[0]: Program.objects.get()}
        self.on_board = self.intended = SCALES[0]
        self.scored_by = {SCALES[0]}
        self.wrong, self.official = {}, None
        self.unsent = self.random.sample(range(60), 60)

    def pick(self):
        others = [scale for scale in self.programs if scale != self.intended]
        return self.random.choice(others or [self.intended])

    def board(self, view="all"):
        document = reading.leaderboard(self.world.viewer(), self.world.board(), runs=view)
        return document | {"updating": None}

    # What teams and workers do

    def send(self):
        user, wrong = self.random.choice([self.world.alice, self.world.bob]), self.unsent.pop()
        self.wrong[self.world.upload(user, given.answers(wrong)).pk] = wrong

    def send_bad(self):
        self.world.upload(self.world.alice, f"line {self.unsent.pop()}\n")

    def disqualify(self):
        run = self.world.viewer().runs().get(pk=self.random.choice(list(self.wrong)))
        runs.disqualify(self.world.viewer(), run, reason="Late")
        if not self.official or run.post_evaluation:
            self.wrong[run.pk] = None

    def halve(self):
        self.world.work()

    def score_wholes(self):
        while evaluations.unfinished().exists() or trials.unfinished().exists():
            (jobs.urgent() or jobs.patient())(self.world.slot)
        work.drain(self.world.slot)

    # What organizers do

    def upload(self):
        scale, world = self.random.choice(SCALES[1:]), self.world
        program = programs.upload(world.viewer(), world.task.main, scorer(scale))
        assert self.programs.setdefault(scale, program) == program

    def try_out(self):
        scale, world, before = self.pick(), self.world, self.board()
        sample = [File("sample.txt", given.answers(10).encode())]
        trial = trying.start(
            world.viewer(), self.programs[scale], world.board().test_set, sample, {}
        )
        self.score_wholes()
        trial.refresh_from_db()
        assert trial.outcome.scores == {"accuracy": 0.9 * scale} and self.board() == before

    def adopt(self, scale=None):
        scale = scale or self.pick()
        program = Program.objects.get(pk=self.programs[scale].pk)
        programs.adopt(self.world.viewer(), program, trying.suggested(program))
        self.intended = scale

    def adopt_and_undo(self):
        before, present = (self.board(), self.world.task.main.intended.scoring), self.intended
        self.adopt()
        self.score_wholes()
        if present == self.on_board != self.intended and self.random.random() < 0.5:
            with suppress(Refusal):  # After a freeze there is no correction to discard.
                self.discard()
        self.adopt(present)
        assert (self.board(), self.world.task.main.intended.scoring) == before

    def delete(self):
        scale = self.pick()
        is_needed = scale in self.scored_by or scale == self.intended
        try:
            programs.delete(self.world.viewer(), Program.objects.get(pk=self.programs[scale].pk))
        except Refusal:
            assert is_needed
            raise
        assert not is_needed
        del self.programs[scale]

    def switch(self):
        corrections.switch(self.world.viewer())
        self.on_board = self.intended
        self.scored_by.add(self.intended)

    def discard(self):
        corrections.discard(self.world.viewer())
        self.intended = self.on_board

    def freeze(self):
        self.world.freeze()
        assert self.intended == self.on_board
        self.official = [self.board(view) for view in ("primary", "all")]
        assert all(row["group"] for row in runs_of(self.official[0]))
        release.release(self.world.viewer(), self.world.phase, post_evaluation=True)

    # What must hold

    def take(self, act):
        """Whether it was done. A refused act changes nothing."""
        before = tables()
        try:
            getattr(self, act)()
        except Refusal:
            assert tables() == before, f"a refused {act} changed something"
            return False
        self.score_wholes()
        self.check()
        return True

    def check(self):
        board = self.world.board()
        assert programs.in_use(self.world.task.main.intended) == self.programs[self.intended]
        shown = runs_of(self.board())
        if self.official:
            assert [self.board(view) for view in ("primary", "all")] == self.official
            shown += runs_of(self.board("post-evaluation"))
        else:
            for fresh in computing.compute(computing.Plan.as_it_stands(board), []).rankings:
                which = {"runs": fresh.runs, "method": fresh.method, "category": fresh.category}
                assert board.rankings.get(**which).document == fresh.document
        assert {row["id"]: row["metrics"]["accuracy"] for row in shown} == {
            run: (100 - wrong) * self.on_board / 100
            for run, wrong in self.wrong.items()
            if wrong is not None
        }


@pytest.mark.parametrize("seed", SEEDS)
def test_no_act_on_programs_has_a_hidden_effect(cast, seed):
    history = History(cast, seed)

    def play(acts, count):
        for act in history.random.sample(acts, count):
            print(act, history.take(act))

    def must(*acts):
        for act in acts:
            assert history.take(act), act

    must("send", "upload")
    # Left to chance, a short history would freeze early, and seldom end a correction.
    for ending in history.random.sample(["switch", "discard"], 2):
        play([*ACTS, "halve"], 5)
        while history.intended == history.on_board:
            must("upload", "adopt")
        assert not history.take("freeze")
        must(ending)
    must("send")
    assert halvings.unfinished().exists() and not history.take("freeze")
    must("halve", "freeze")
    play([*ACTS, "switch", "discard", "freeze"], len(ACTS) + 3)
    must("halve")
