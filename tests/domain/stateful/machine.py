"""The steps of a history, and what must hold after each."""

from contextlib import ExitStack, suppress
from datetime import timedelta
from functools import partial
from itertools import count

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bakeoff.domain.leaderboards import computing
from bakeoff.errors import Refusal
from bakeoff.models import Phase
from tests.domain.stateful import frozen
from tests.domain.stateful.ledger import Ledger
from tests.domain.stateful.materials import ERRORS
from tests.domain.stateful.reader import runs_of, tables
from tests.domain.stateful.stage import DEADLINE, PHASES, START, TEAMS, TRACKS, other_track
from tests.domain.stateful.steps import next_steps, one_of_its, step
from tests.domain.stateful.undoings import UNDOINGS
from tests.domain.stateful.verdicts import Verdicts

teams, phases, tracks = map(st.sampled_from, [TEAMS, PHASES, TRACKS])
entries = st.tuples(teams, phases, tracks)
files = st.sampled_from(range(len(ERRORS)))
runs = one_of_its(lambda machine: machine.ledger.runs)


class Machine(RuleBasedStateMachine):
    """`tally` counts the acts of all histories, by name and by whether they were done."""

    def __init__(self, stage, reader, tally):
        super().__init__()
        self.transaction = ExitStack()
        self.transaction.enter_context(transaction.atomic())
        self.transaction.callback(transaction.set_rollback, True)
        stage.now = START
        self.stage, self.reader, self.ledger = stage, reader, Ledger(stage)
        self.tally = tally
        self.numbers = count(1)
        self.results, self.verdicts = [], Verdicts(reader)
        self.look()

    def teardown(self):
        self.transaction.close()

    # How a step is taken

    @rule(step=next_steps())
    def take(self, step):
        name, arguments = step
        getattr(self, name)(**arguments)

    def look(self):
        self.stage.work()
        self.tables, self.boards = tables(), self.reader.boards()

    def attempt(self, act):
        """Whether the act was done. One that is refused changes nothing."""
        try:
            act()
        except Refusal:
            self.check_unchanged("a refused act")
            return False
        self.look()
        return True

    def check_unchanged(self, by):
        self.stage.work()
        assert tables() == self.tables, f"{by} changed something"

    def check_idle(self, act, what):
        """The act is refused, or does nothing."""
        with suppress(Refusal):
            act()
        self.check_unchanged(what)

    def do(self, act, *args, repeat=True, **kwargs):
        """Attempt an act, and then request it again. Returns whether it was done."""
        self.stage.now += timedelta(minutes=1)
        done = self.attempt(partial(act, *args, **kwargs))
        self.tally[act.__name__, done] += 1
        if done and repeat:
            self.check_idle(partial(act, *args, **kwargs), f"a repeated {act.__name__}")
        return done

    def send(self, entry, file, name=""):
        try:
            run = self.stage.send(*entry, file, name)
        except Refusal:
            self.ledger.enter(entry, file, None)
            raise
        self.ledger.enter(entry, file, run)

    def send_archive(self, team, phase, members):
        outcomes = self.stage.send_archive(team, phase, members)
        for (track, file), outcome in zip(members, outcomes, strict=True):
            self.ledger.enter((team, phase, track), file, outcome.receipt and outcome.receipt.run)

    # The start, and time

    @initialize(
        primary=st.sampled_from(Phase.Primary.values),
        start=st.sampled_from(["open", "closed", "open", "frozen"]),
    )
    def begin(self, primary, start):
        self.stage.edit_phase("test", primary=primary)
        self.look()
        if start != "open":
            self.stage.now = DEADLINE + timedelta(hours=1)
        if start == "frozen":
            self.freeze("test")

    @step(hours=st.sampled_from([13, 24]))
    def wait(self, hours):
        self.stage.now += timedelta(hours=hours)

    # What teams do

    @step(entry=entries, file=files, weight=2)
    def upload(self, entry, file):
        self.do(self.send, entry, file)

    @step(run=runs, more=st.lists(st.tuples(tracks, files), min_size=1, max_size=3))
    def upload_archive(self, run, more):
        self.do(self.send_archive, run.team, run.phase, [(run.track, run.file), *more])

    def displaced(self):
        """The runs that no longer count on the board that they were sent to, or else all."""
        counted = self.stage.viewer().runs().filter(standing="counted")
        tracks = {row.pk: row.board.track.slug for row in counted}
        every = self.ledger.runs
        return [run for run in every if tracks.get(run.pk) != run.track] or every

    @step(run=one_of_its(displaced), named=st.booleans(), weight=2)
    def resend(self, run, named):
        name = f"Try {next(self.numbers)}" if named else ""
        self.do(self.send, run.entry, run.file, name)

    @step(team=teams, phase=phases)
    def resend_archive(self, team, phase):
        sent = [run for run in self.ledger.runs if (run.team, run.phase) == (team, phase)]
        members = [(run.track, run.file) for run in sent]
        self.check_idle(partial(self.send_archive, team, phase, members), "a resent archive")

    @step(run=runs, weight=2)
    def pick(self, run):
        self.do(self.stage.pick, run)

    @step(run=runs)
    def clear_pick(self, run):
        self.do(self.stage.clear_pick, run)

    @step(run=runs, picks=st.booleans())
    def pick_or_clear_system(self, run, picks):
        self.do(self.stage.pick_system if picks else self.stage.clear_system, run)

    @step(run=runs)
    def withdraw(self, run):
        self.do(self.stage.withdraw, run)

    # What organizers do

    @step(run=runs, weight=2)
    def move(self, run):
        self.do(self.stage.move, run, other_track(self.stage.run_row(run).board.track.slug))

    @step(run=runs)
    def disqualify(self, run):
        self.do(self.stage.disqualify, run)

    @step(run=runs)
    def appoint_or_take_back(self, run):
        is_appointed = self.stage.run_row(run).entry.appointed_id == run.pk
        self.do(self.stage.unappoint if is_appointed else self.stage.appoint, run)

    def disqualified(self):
        """The runs that were disqualified, except by a bar."""
        rows = self.stage.viewer().runs().filter(standing="disqualified")
        found = {row.pk for row in rows.filter(entry__team__barred_from=None)}
        return [run for run in self.ledger.runs if run.pk in found]

    @step(when=disqualified, run=one_of_its(disqualified), weight=3)
    def reinstate(self, run):
        self.do(self.stage.reinstate, run)

    @step(team=teams)
    def bar_or_lift(self, team):
        self.do(self.stage.bar, team, not self.stage.is_barred(team))

    @step(team=teams)
    def turn_away_or_admit(self, team):
        self.do(self.stage.admit, team, not self.stage.team_row(team).is_approved)

    @step(entry=entries, extra=st.sampled_from([1, 2]))
    def grant_runs(self, entry, extra):
        if self.do(self.stage.grant, *entry, extra_runs=extra, repeat=False):
            self.ledger.extra_runs[entry] += extra

    @step(team=teams, track=tracks)
    def grant_time(self, team, track):
        entry = (team, "test", track)
        until = max(self.stage.now, self.ledger.extensions.get(entry, DEADLINE))
        until += timedelta(hours=20)
        if self.do(self.stage.grant, *entry, until=until, repeat=False):
            self.ledger.extensions[entry] = until

    @step(what=st.sampled_from([*TEAMS, *TRACKS, "news"]), weight=2)
    def rename(self, what):
        self.do(self.stage.rename, what, f"{frozen.RENAMED}{next(self.numbers)}")

    @step(ranking=one_of_its(lambda machine: machine.stage.material.rankings))
    def rank_by(self, ranking):
        self.do(self.stage.rank_by, *ranking)

    @step(phase=phases, primary=st.sampled_from(Phase.Primary.values), postpone=st.booleans())
    def edit_phase(self, phase, primary, postpone):
        dates = {"closes": self.stage.now + timedelta(hours=6)} if postpone else {}
        self.do(self.stage.edit_phase, phase, primary=primary, **dates)

    @step(phase=phases, of_gold=st.booleans(), size=st.sampled_from([3, 8]), weight=2)
    def correct(self, phase, of_gold, size):
        self.do(self.stage.correct, phase, **self.stage.material.correction(of_gold, size))

    @step(when=lambda machine: machine.stage.has_correction(), weight=5)
    def switch(self):
        self.do(self.stage.switch)

    @step(when=lambda machine: machine.stage.has_correction(), weight=3)
    def discard(self):
        self.do(self.stage.discard)

    @step(phase=phases, by=st.sampled_from([0.5, -0.5, 4]), per_item=st.booleans(), weight=3)
    def rate(self, phase, by, per_item):
        self.do(self.stage.rate, phase, by, per_item, ranks=by < 4 or per_item)

    def rated(self):
        return [phase for phase in PHASES if self.stage.edition(phase)]

    @step(when=rated, phase=one_of_its(rated), ranks=st.booleans())
    def rank_by_rating(self, phase, ranks):
        self.do(self.stage.rank_by_rating, phase, ranks)

    @step(when=rated, phase=one_of_its(rated), edition=st.sampled_from([None, 0, 1]))
    def remove_or_restore_ratings(self, phase, edition):
        if edition is None:
            self.do(self.stage.remove_ratings, phase)
        else:
            self.do(self.stage.restore_ratings, phase, edition)

    @step(phase=phases, results=st.sampled_from(Phase.Results.values), gold=st.booleans())
    def release(self, phase, results, gold):
        self.do(self.stage.release, phase, results=results, gold_released=gold)

    @step(phase=phases)
    def freeze(self, phase):
        before = self.boards
        if self.do(self.stage.freeze, phase):
            assert all(self.boards[view]["rows"] == before[view]["rows"] for view in before)
            self.ledger.start_afresh(phase)
            self.results.append(frozen.Results(self.reader, phase, self.tables, self.boards))

    # Undoing

    @step(
        acts=st.lists(st.tuples(st.sampled_from(UNDOINGS), runs), min_size=1, max_size=3), weight=4
    )
    def do_and_undo(self, acts):
        """Do the first act, do and undo the rest in the same way, and undo the first."""
        if not acts:
            return
        (undoing, run), *between = acts
        before = self.shown()
        act, undo = undoing(self.stage, self.ledger, run) or (None, None)
        done = act is not None and self.attempt(act)
        self.tally[f"{undoing.__name__} and undo", done] += 1
        self.frozen_results_are_unchanged()
        self.do_and_undo(between)
        if done:
            undo()
            self.look()
        assert self.shown() == before, f"undoing {undoing.__name__}"

    def shown(self):
        return self.boards, self.reader.downloads(), self.reader.quotas(), self.reader.notices()

    # What holds after every step

    @invariant()
    def frozen_results_are_unchanged(self):
        for results in self.results:
            results.check(self.tables, self.boards)

    @invariant()
    def stored_rankings_are_those_from_scratch(self):
        for board in self.stage.viewer().boards().filter(test_set__phase__frozen_at=None):
            for ranking in computing.compute(computing.Plan.as_it_stands(board), []).rankings:
                stored = board.rankings.get(
                    runs=ranking.runs, method=ranking.method, category=ranking.category
                )
                assert stored.document == ranking.document, board

    @invariant()
    def quotas_are_exact(self):
        for entry, left in self.reader.quotas().items():
            assert left == self.ledger.quota(entry), entry

    @invariant()
    def every_page_gives_the_boards_verdict(self):
        self.verdicts.check(self.boards)

    @invariant()
    def unfrozen_boards_list_the_runs_that_count(self):
        expected = {
            (row.board.phase.slug, row.board.track.slug, row.pk)
            for row in self.stage.viewer().runs()
            if row.is_counted and row.team.is_approved and not row.board.phase.is_frozen
        }
        assert expected == {
            (phase, track, row["id"])
            for (phase, track, view), document in self.boards.items()
            if view == "all" and not document["frozen"]
            for row in runs_of(document)
        }
