"""The rules of uploading as the participant's guide gives them, kept apart from the code."""

from collections import Counter
from datetime import timedelta

from tests.domain.stateful.stage import LIMITS, START, Run


class Ledger:
    """An `entry` is a team, a phase and a track."""

    def __init__(self, stage):
        self.stage = stage
        self.runs = list(stage.first_runs)
        self.charges = [(run.entry, START) for run in self.runs]
        self.extra_runs = Counter()
        self.extensions = {}

    def start_afresh(self, phase):
        self.charges = [(entry, at) for entry, at in self.charges if entry[1] != phase]

    def quota(self, entry):
        """The runs left in total and in these 24 hours. None is no limit."""
        times = [at for charged, at in self.charges if charged == entry]
        recent = [at for at in times if self.stage.now - at < timedelta(hours=24)]
        return tuple(
            None if limit is None else max(0, limit + self.extra_runs[entry] - len(used))
            for limit, used in zip(LIMITS[entry[1]], [times, recent], strict=True)
        )

    def twins(self, entry, file):
        """The team's runs of this file that were sent to the board or are on it now."""
        team, phase, track = entry
        return [
            run
            for run in self.runs
            if (run.team, run.phase, run.file) == (team, phase, file)
            and track in (run.track, self.stage.run_row(run).board.track.slug)
        ]

    def is_open(self, entry):
        """Whether the team may upload to the board now, quota aside."""
        stage, (team, phase_slug, _track) = self.stage, entry
        phase = stage.phase_row(phase_slug)
        if stage.is_barred(team) or not stage.team_row(team).is_approved:
            return False
        if phase.is_frozen:
            return phase.post_evaluation
        if phase.closes is None or stage.now <= phase.closes:
            return True
        return stage.now <= self.extensions.get(entry, phase.closes) and not phase.gold_out_since

    def expects(self, entry, file):
        """What sending this file should come to."""
        if not self.is_open(entry):
            return "refused"
        if self.twins(entry, file):
            return "repeat"
        return "refused" if 0 in self.quota(entry) else "new"

    def enter(self, entry, file, run):
        """Check what came of sending a file, which is a run or None, and charge for it."""
        known = run and any(run.pk == each.pk for each in self.runs)
        outcome = "repeat" if known else "new" if run else "refused"
        assert outcome == self.expects(entry, file), f"file {file} to {entry}"
        if outcome == "new":
            self.runs.append(Run(*entry, file, run.pk))
            self.charges.append((entry, self.stage.now))
