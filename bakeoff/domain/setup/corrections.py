"""Corrections: a new version is scored beside the active one, and then all switch at once.

Scoring settings and training data that need such a version wait with it as proposals. Until the
switch nothing else reads them, so discarding a correction has nothing to put back.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.evaluation import evaluations, halvings
from bakeoff.domain.leaderboards import computing, reading, swapping, upkeep
from bakeoff.domain.leaderboards.computing import Outcome, Plan
from bakeoff.domain.notices import telling
from bakeoff.domain.setup import versions
from bakeoff.domain.setup.versions import Draft
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import organizing, record
from bakeoff.errors import Conflict, Invalid
from bakeoff.models import Board, Corpus, Evaluation, Event, Submission, Task, TestSet, Version
from scoring.language import joined


@dataclass(frozen=True)
class Redraft:
    """New versions of some test sets, which hold only while those stay as they were."""

    test_sets: QuerySet[TestSet]
    drafts: Mapping[int, Draft]
    state: list[tuple[Any, ...]]

    def is_current(self) -> bool:
        return _state(self.test_sets) == self.state

    def require_current(self) -> None:
        """Drafting is slow and takes no lock, so call this under the lock, before any change."""
        if not self.is_current():
            raise overtaken()


@dataclass(frozen=True)
class Progress:
    total: int
    finished: int
    #: Leaving out the runs that had failed already, which are on no board.
    failed: int
    #: How many runs' intervals are still to come. The switch does not wait for them.
    halving: int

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

    @property
    def regroups(self) -> bool:
        """A program's run has no group until its halves are scored, which may be later."""
        old, new = ((row or {}).get("group") for row in (self.before, self.after))
        return new is not None and old != new


def overtaken() -> Conflict:
    return Conflict(_("Someone has just changed this data or its scoring. Check, and try again."))


def unfrozen(task: Task) -> QuerySet[TestSet]:
    rows = TestSet.objects.filter(phase__task=task, phase__frozen_at=None)
    return rows.select_related("phase__task", "corpus__subtask", "active", "pending")


def pending(task: Task) -> QuerySet[TestSet]:
    return unfrozen(task).exclude(pending=None)


def redraft(
    test_sets: QuerySet[TestSet], change: Callable[[Corpus], None] | None = None, /, **files: Any
) -> Redraft:
    """Draft each test set as it will be after the switch, but for these files and this `change`."""
    state, drafts = _state(test_sets), {}
    for test_set in test_sets.all():
        future = test_set.corpus.intended
        if change:
            change(future)
        same = versions.own_files(test_set.pending or test_set.version)
        drafts[test_set.pk] = versions.draft(future, **same | files)
    return Redraft(test_sets, drafts, state)


def start(task: Task, redrafted: Redraft) -> bool:
    """Begin rescoring, under the task's lock. With no runs to disturb, switch at once.

    Returns whether any draft was new.
    """
    is_new = False
    for test_set in redrafted.test_sets.all():
        draft = redrafted.drafts[test_set.pk]
        if draft.repeats(test_set.pending or test_set.version):
            continue
        if test_set.pending:
            test_set.pending.delete()
        is_new, goes_back = True, draft.repeats(test_set.version)
        test_set.pending = None if goes_back else versions.store(test_set, draft)
        test_set.save(update_fields=["pending"])
    waiting = list(pending(task))
    disturbs = Submission.objects.filter(entry__board__test_set__in=waiting).exists()
    switch_over(task, [] if disturbs else waiting)
    return is_new


def progress(test_sets: Iterable[TestSet]) -> Progress:
    rows = Evaluation.objects.filter(version__in=[each.pending_id for each in test_sets])
    failed = Evaluation.State.FAILED
    return Progress(
        halving=halvings.unfinished().filter(evaluation__in=rows).count(),
        failed=rows.filter(state=failed).exclude(submission__current__state=failed).count(),
        **rows.aggregate(
            total=Count("pk"),
            finished=Count("pk", filter=~Q(state__in=Evaluation.UNFINISHED)),
        ),
    )


def shifts(viewer: Viewer, board: Board) -> list[Shift]:
    """How the board would change, in its new order."""
    viewer.require_organizer()
    future, test_set = board.corpus.subtask.intended, board.test_set
    terms = {"metric": future.ranking_metric, "method": future.significance}
    before, after = (
        {row.get("team_id") or row["role"]: row for row in document["rows"]}
        for document in (
            reading.leaderboard(viewer, board),
            computing.preview(board, test_set.pending or test_set.version, **terms),
        )
    )
    return [Shift(before.get(key), after.get(key)) for key in after | before]


def switch(viewer: Viewer) -> None:
    viewer.require_organizer()

    def plan() -> list[Plan]:
        viewer.require_organizer()
        test_sets = _require_waiting(viewer.task)
        if not is_ready(test_sets):
            raise Invalid(_("Runs are still being scored. Switch when they have finished."))
        computing.require_rankable(each.pending or each.version for each in test_sets)
        return _plans(viewer.task, test_sets)

    with swapping.ranked_ahead(viewer, plan) as outcomes:
        test_sets = list(pending(viewer.task))
        record(viewer, Event.Action.SWITCHED, joined("; ", test_sets))
        _swap(viewer.task, test_sets, outcomes)


def switch_automatically(test_set: TestSet) -> None:
    """Switch to a version that needs no organizer, if one waits and is scored."""
    task = test_set.phase.task
    automatic = pending(task).filter(pk=test_set.pk, pending__automatic=True)

    def plan() -> list[Plan]:
        test_sets = list(automatic.all())
        if not test_sets or not is_ready(test_sets):
            raise overtaken()
        return _plans(task, test_sets)

    with suppress(Conflict), swapping.ranked_ahead(Viewer(AnonymousUser(), task), plan) as outcomes:
        _swap(task, list(automatic), outcomes)


def discard(viewer: Viewer) -> None:
    """Drop the waiting versions, and the settings and training data that wait with them."""
    with organizing(viewer):
        test_sets = _require_waiting(viewer.task)
        Version.objects.filter(pk__in=[each.pending_id for each in test_sets]).delete()
        viewer.task.subtasks.update(proposed_scoring=None)
        viewer.task.corpora.update(proposed_training=None, proposed_options=None)
        record(viewer, Event.Action.DISCARDED, joined("; ", test_sets))


def is_ready(test_sets: Iterable[TestSet]) -> bool:
    return not evaluations.awaited().filter(version__test_set__in=test_sets).exists()


def switch_over(task: Task, test_sets: list[TestSet]) -> None:
    """Under the task's lock, switch test sets that have no runs, and so are ranked in no time."""
    _swap(task, test_sets, [computing.compute(plan) for plan in _plans(task, test_sets)])


def hand_over(old: Version, new: Version) -> None:
    """Give each run that is not frozen its evaluation against the new version."""
    # The sum keeps PostgreSQL off the version's index. Until its statistics know the new version,
    # it would read all of that version's evaluations for each run.
    own = Evaluation.objects.filter(submission=OuterRef("pk"))
    scored = own.alias(against=F("version") + 0).filter(against=new.pk)
    evaluations.unfrozen_runs(new.test_set).update(current=Subquery(scored.values("pk")))
    evaluations.unfinished().filter(version=old).delete()
    telling.of_rescoring(old, new)
    upkeep.rank_again(test_set=new.test_set)


def _plans(task: Task, test_sets: list[TestSet]) -> list[Plan]:
    """How their boards will be ranked once these test sets have switched."""
    others = pending(task).exclude(pk__in=[each.pk for each in test_sets])
    still_waiting = set(others.values_list("corpus__subtask", flat=True))
    boards = Board.objects.with_related().select_related("test_set__pending")
    plans = []
    for board in boards.filter(test_set__in=test_sets):
        subtask = board.corpus.subtask
        future = subtask if subtask.pk in still_waiting else subtask.intended
        scoring = {"metric": future.ranking_metric, "significance": future.significance}
        if version := board.test_set.pending:
            plans.append(Plan(board, version, board.current_terms() | scoring, switches=True))
    return plans


def _swap(task: Task, test_sets: list[TestSet], outcomes: list[Outcome]) -> None:
    """Make their waiting versions active, and adopt the proposals that then wait for nothing.

    The rankings are stored in the same transaction, so no board is ever seen to mix versions.
    """
    primaries.note(entry for outcome in outcomes for entry in outcome.notes)
    if task.subtasks.filter(proposed_scoring__isnull=False).exists():
        primaries.settle(task)
    for test_set in test_sets:
        assert test_set.pending is not None
        hand_over(test_set.version, test_set.pending)
        TestSet.objects.filter(pk=test_set.pk).update(active=test_set.pending, pending=None)
        if test_set.phase.gold_released:
            Version.objects.filter(pk=test_set.pending.pk).update(gold_exposed=True)
    _adopt_proposals(task)
    for outcome in outcomes:
        computing.store(outcome)
    # A switch does not wait for halves, so one may have been finished since the ranking.
    upkeep.rank_again(test_set__in=[each for each in test_sets if each.corpus.subtask.runs_program])


def _adopt_proposals(task: Task) -> None:
    waiting = pending(task)
    proposing = task.subtasks.filter(proposed_scoring__isnull=False)
    for subtask in proposing.exclude(pk__in=waiting.values("corpus__subtask")):
        task.subtasks.filter(pk=subtask.pk).update(
            **subtask.intended.scoring, proposed_scoring=None
        )
        upkeep.rank_again(test_set__corpus__subtask=subtask)
    ready = task.corpora.exclude(pk__in=waiting.values("corpus"))
    ready.exclude(proposed_training=None).update(
        training=F("proposed_training"), proposed_training=None
    )
    # They were checked over the subtask's proposed options, which may yet be discarded.
    ready.filter(proposed_options__isnull=False).exclude(subtask__in=proposing).update(
        options=F("proposed_options"), proposed_options=None
    )


def _require_waiting(task: Task) -> list[TestSet]:
    if test_sets := list(pending(task)):
        return test_sets
    raise Invalid(_("No correction is waiting."))


def _state(test_sets: QuerySet[TestSet]) -> list[tuple[Any, ...]]:
    """All that `redraft` reads."""
    return list(
        test_sets.values_list(
            *("pk", "active", "pending", "corpus__training", "corpus__proposed_training"),
            *("corpus__options", "corpus__proposed_options"),
            *("corpus__subtask__options", "corpus__subtask__proposed_scoring"),
        )
    )
