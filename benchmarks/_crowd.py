"""A closed phase of the PKU task with thousands of teams, whose scores are stored without scoring.

Import it only in a process that has the site open.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from django.db import transaction
from django.utils import timezone

from bakeoff import access
from bakeoff.domain import accounts, files
from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.setup import parts, test_sets
from bakeoff.jobs import work
from bakeoff.jobs.slot import Slot
from bakeoff.models import Board, Entry, Evaluation, Phase, Submission, Team, Vector, Version
from benchmarks._site import FILES
from scoring import File, prepare
from scoring.kind import Array, Metrics
from scoring.significance import bootstrap

_BLOCK = 250


class Crowd:
    """Each team's run takes the share `own` of its sentences from one of five real segmenters,
    and the rest from any of them."""

    def __init__(self, data: Path, own: float = 0.95) -> None:
        self.viewer = access.task(accounts.named("organizer"), "pku")
        self._data, self._own, self._random = data, own, np.random.default_rng(1)
        scorer = prepare("segmentation", **{name: data / path for name, path in FILES.items()})
        paths = sorted(data.glob("icwb2-runs/pku/*"))
        self._kind, self._real = scorer.kind, np.stack([scorer.score(p).statistics for p in paths])

    @property
    def board(self) -> Board:
        return self.viewer.board("crowd", "closed", "pku")

    def gather(self, count: int) -> None:
        """Make the phase, with a scored run for each of so many new teams."""
        task = self.viewer.task
        phase = Phase(task=task)
        parts.save_phase(self.viewer, phase, slug="crowd", name="Crowd", closes=timezone.now())
        gold, text = (File.read(self._data / FILES[name]) for name in ("gold", "input"))
        test_sets.add_or_correct(self.viewer, phase, task.corpora.get(), gold=gold, input=text)
        slot = Slot()
        work.drain(slot)  # The baseline and the topline.
        slot.process.stop()
        teams = Team.objects.bulk_create(
            Team(task=task, name=f"Crowd {n}", status=Team.Status.APPROVED) for n in range(count)
        )
        board = self.board
        self.submit(Entry.objects.bulk_create(Entry(team=team, board=board) for team in teams))

    def submit(self, entries: Sequence[Entry]) -> list[Submission]:
        """A scored run for each entry. The board is left to be ranked."""
        file, now = files.saved(files.store(File("run.txt", b""))), timezone.now()
        runs = Submission.objects.bulk_create(
            Submission(entry=entry, file=file, name="run", received_at=now) for entry in entries
        )
        board = self.board
        for run, evaluation in zip(runs, self._score(board.test_set.version, runs), strict=True):
            run.current = evaluation
        Submission.objects.bulk_update(runs, ["current"], batch_size=_BLOCK)
        upkeep.rank_again(pk=board.pk)
        return runs

    @transaction.atomic
    def correct(self, joins: int) -> None:
        """Start a correction that joins so many pairs of words, with the runs scored already."""
        board, gold = self.board, (self._data / FILES["gold"]).read_text()
        file = File("gold.txt", gold.replace("  ", "", joins).encode())
        test_sets.add_or_correct(self.viewer, board.phase, board.corpus, gold=file, input=None)
        version = self.board.test_set.pending
        assert version is not None
        version.evaluations.exclude(submission=None).delete()
        self._score(version, list(Submission.objects.filter(entry__board=board)))

    def _score(self, version: Version, runs: Sequence[Submission]) -> list[Evaluation]:
        metric, made, rows = self._kind.ranking_metric, [], []
        for run, (metrics, replicates) in zip(runs, self._simulate(len(runs)), strict=True):
            intervals = {name: bootstrap.interval(each) for name, each in replicates.items()}
            scored = {"state": Evaluation.State.SCORED, "metrics": metrics, "intervals": intervals}
            made.append(Evaluation(version=version, submission=run, **scored))
            rows += vectors.encode(made[-1], np.empty(0), {metric: replicates[metric]})
        Evaluation.objects.bulk_create(made)
        Vector.objects.bulk_create(rows, batch_size=_BLOCK)
        return made

    def _simulate(self, count: int) -> Iterator[tuple[Metrics, dict[str, Array]]]:
        kind, random, (systems, items) = self._kind, self._random, self._real.shape[:2]
        for start in range(0, count, _BLOCK):
            shape = min(_BLOCK, count - start), items
            usual, other = (random.integers(systems, size=size) for size in ((shape[0], 1), shape))
            picks = np.where(random.random(shape) < self._own, usual, other)
            runs = self._real[picks, np.arange(items)]
            totals = np.hsplit(bootstrap.resampled_totals(np.hstack(list(runs))), len(runs))
            for run, sums in zip(runs, totals, strict=True):
                measured = kind.measure(sums)
                names = (each.name for each in kind.metrics if each.ranks)
                yield kind.summarise(run), {name: bootstrap.tidy(measured[name]) for name in names}
