"""Corrections: a new version is scored beside the active one, and then all switch at once."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain import boards, evaluations, leaderboards, primaries, rankings, versions
from bakeoff.domain.versions import Draft
from bakeoff.domain.writes import locked, organizing, record
from bakeoff.errors import Invalid
from bakeoff.models import Board, Corpus, Evaluation, Event, Submission, Task, TestSet, Version
from scoring.registry import get_kind, kind_names

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    total: int
    finished: int
    failed: int

    @property
    def is_complete(self) -> bool:
        return self.finished == self.total


@dataclass(frozen=True)
class Shift:
    """One leaderboard row before and after the switch. Either may be missing."""

    before: Mapping[str, Any] | None
    after: Mapping[str, Any] | None

    @property
    def row(self) -> Mapping[str, Any]:
        return self.after or self.before or {}

    @property
    def moves(self) -> bool:
        return (self.before or {}).get("rank") != (self.after or {}).get("rank")


def unfrozen(task: Task) -> QuerySet[TestSet]:
    rows = TestSet.objects.filter(phase__task=task, phase__frozen_at=None)
    return rows.select_related("phase__task", "corpus", "active", "pending")


def pending(task: Task) -> QuerySet[TestSet]:
    return unfrozen(task).exclude(pending=None)


def redraft(test_sets: Iterable[TestSet], **changes: Any) -> dict[int, Draft]:
    """A draft for each test set, like its newest version but for `changes`."""
    drafts = {}
    for test_set in test_sets:
        newest = test_set.pending or test_set.version
        same = {"gold": newest.gold, "input": newest.input, "training": newest.training}
        same |= {"options": newest.given_options}
        drafts[test_set.pk] = versions.draft(test_set.phase.task, **same | changes)
    return drafts


def start(task: Task, drafts: Mapping[int, Draft]) -> None:
    """Begin rescoring, under the task's lock. With no runs to disturb, switch at once."""
    for test_set in unfrozen(task).filter(pk__in=drafts):
        draft = drafts[test_set.pk]
        if test_set.pending and test_set.pending.signature == draft.version.signature:
            continue
        if test_set.pending:
            test_set.pending.delete()
        test_set.pending = None
        if draft.version.signature != test_set.version.signature:
            test_set.pending = versions.store(test_set, draft)
        test_set.save(update_fields=["pending"])
    if not Submission.objects.filter(entry__board__test_set__in=pending(task)).exists():
        _switch(task, list(pending(task)))


def progress(test_sets: Iterable[TestSet]) -> Progress:
    rows = Evaluation.objects.filter(version__in=[each.pending_id for each in test_sets])
    return Progress(
        **rows.aggregate(
            total=Count("pk"),
            finished=Count("pk", filter=~Q(state__in=Evaluation.UNFINISHED)),
            failed=Count("pk", filter=Q(state=Evaluation.State.FAILED)),
        )
    )


def shifts(viewer: Viewer, board: Board) -> list[Shift]:
    """How the board would change, in its new order."""
    viewer.require_organizer()
    assert board.test_set.pending is not None
    before, after = (
        {row.get("team_id") or row["role"]: row for row in document["rows"]}
        for document in (
            leaderboards.read(viewer, board),
            rankings.preview(board, board.test_set.pending),
        )
    )
    return [Shift(before.get(key), after.get(key)) for key in after | before]


def switch(viewer: Viewer) -> None:
    with organizing(viewer):
        test_sets = list(pending(viewer.task))
        if not test_sets:
            raise Invalid(_("No correction is waiting."))
        if not _is_ready(test_sets):
            raise Invalid(_("Runs are still being scored. Switch when they have finished."))
        record(viewer, Event.Action.SWITCHED, "; ".join(map(str, test_sets)))
        _switch(viewer.task, test_sets)


def discard(viewer: Viewer) -> None:
    """Drop the waiting versions, and put back the options and training data that boards use."""
    with organizing(viewer):
        for test_set in pending(viewer.task):
            active = test_set.version
            Task.objects.filter(pk=viewer.task.pk).update(options=active.given_options)
            Corpus.objects.filter(pk=test_set.corpus_id).update(training=active.training)
            Version.objects.filter(pk=test_set.pending_id or 0).delete()
            record(viewer, Event.Action.DISCARDED, test_set)


def follow_scorers() -> None:
    """Rescore the unfrozen boards of a kind whose scorer is newer, and switch when done."""
    for name in kind_names():
        outdated = TestSet.objects.filter(
            phase__task__kind_name=name,
            phase__frozen_at=None,
            active__scorer_version__lt=get_kind(name).version,
        )
        for test_set in outdated.select_related("phase__task", "active", "pending"):
            try:
                _follow_scorer(test_set)
            except Exception:
                log.exception("rescoring for a new scorer failed", extra={"test_set": test_set.pk})


def _follow_scorer(test_set: TestSet) -> None:
    task, waiting = test_set.phase.task, test_set.pending
    if waiting is None or waiting.scorer_version < task.kind.version:
        drafts = redraft([test_set])
        drafts[test_set.pk].version.automatic = waiting is None or waiting.automatic
        with locked(task.pk):
            start(task, drafts)
        return
    with locked(task.pk):
        automatic = list(pending(task).filter(pk=test_set.pk, pending__automatic=True))
        if _is_ready(automatic):
            _switch(task, automatic)


def _is_ready(test_sets: Iterable[TestSet]) -> bool:
    return not evaluations.awaited().filter(version__test_set__in=test_sets).exists()


def _switch(task: Task, test_sets: list[TestSet]) -> None:
    """Boards are ranked inside the transaction, so none is ever seen to mix versions."""
    if test_sets:
        primaries.settle(task)
    for test_set in test_sets:
        new = Evaluation.objects.filter(version=test_set.pending_id)
        Submission.objects.filter(entry__board__test_set=test_set).update(
            current=Subquery(new.filter(submission=OuterRef("pk")).values("pk"))
        )
        evaluations.unfinished().filter(version=test_set.version).delete()
        TestSet.objects.filter(pk=test_set.pk).update(active=test_set.pending_id, pending=None)
        boards.touch(test_set=test_set)
        for board in test_set.boards.all():
            rankings.rank(board.pk)
