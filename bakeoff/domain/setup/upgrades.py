"""Follows a kind whose scorer has a higher version, or a metric more, than stored scores have."""

import logging

from django.db.models import Exists, OuterRef, Q

from bakeoff.domain.setup import corrections, versions
from bakeoff.domain.writes import fresh, locked
from bakeoff.models import Submission, TestSet, Version
from scoring.kind import AnyKind
from scoring.registry import configure, installed_kind, kind_names
from scoring.rubric import rubric_of

log = logging.getLogger(__name__)


def follow_scorers() -> None:
    """Rescore all that is not frozen: whole boards before a freeze, later runs after it."""
    later_runs = Submission.objects.filter(
        entry__board__test_set=OuterRef("pk"), post_evaluation=True
    )
    living = TestSet.objects.filter(Q(phase__frozen_at=None) | Exists(later_runs))
    for name in kind_names():
        test_sets = living.filter(corpus__subtask__kind_name=name)
        for test_set in test_sets.select_related(
            "phase__task", "corpus__subtask", "active", "pending", "later"
        ):
            kind = installed_kind(name)
            if kind and _is_behind(test_set.later or test_set.version, kind):
                try:
                    (_follow_frozen if test_set.phase.is_frozen else _follow)(test_set, kind)
                except Exception:
                    log.exception("following a scorer failed", extra={"test_set": test_set.pk})


def _is_behind(version: Version, kind: AnyKind) -> bool:
    if version.scorer_version != kind.version:
        return version.scorer_version < kind.version
    return not rubric_of(configure(kind, version.options)).names <= version.rubric.names


def _follow(test_set: TestSet, kind: AnyKind) -> None:
    """Start a correction that needs no organizer, and switch when it is scored."""
    task, waiting = test_set.phase.task, test_set.pending
    only = corrections.unfrozen(task).filter(pk=test_set.pk)
    if waiting is None or _is_behind(waiting, kind):
        redrafted = corrections.redraft(only)
        is_proposed = test_set.corpus.has_proposal
        for draft in redrafted.drafts.values():
            draft.version.automatic = not is_proposed and (waiting is None or waiting.automatic)
        with locked(task.pk):
            if redrafted.is_current():
                corrections.start(fresh(task), redrafted)
    else:
        corrections.switch_automatically(test_set)


def _follow_frozen(test_set: TestSet, kind: AnyKind) -> None:
    """Score the post-evaluation runs on the frozen data, under the new scorer's signature."""
    frozen, old = test_set.version, test_set.version_for(post_evaluation=True)
    corpus = test_set.corpus.intended
    corpus.training, corpus.options, corpus.subtask.options = (
        frozen.training,
        frozen.given_options,
        {},
    )
    corpus.subtask.ranking_metric = test_set.boards.all()[0].as_scored.metric.name
    draft = versions.draft(corpus, **versions.own_files(frozen))
    with locked(corpus.task_id):
        if fresh(test_set).version_for(post_evaluation=True) == old:
            test_set.later = versions.store(test_set, draft)
            test_set.save(update_fields=["later"])
            corrections.hand_over(old, test_set.later)
