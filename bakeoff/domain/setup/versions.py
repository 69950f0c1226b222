"""Checks an organizer's data and makes a version of a test set from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _

import scoring
from bakeoff.domain import files
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.writes import text
from bakeoff.errors import Invalid
from bakeoff.models import StoredFile, Task, TestSet, Version
from scoring import File, Scorer
from scoring.rubric import rubric_of

FILE_FIELDS = ("gold", "input", "training", "clean_gold", "clean_input", "clean_training")

#: A file just received, or one that is already stored.
Source = File | StoredFile


@dataclass(frozen=True)
class Draft:
    """A version whose files are checked and stored, but whose rows are not yet saved."""

    version: Version
    roles: Sequence[str]

    def repeats(self, version: Version) -> bool:
        """Whether that version gives every score that this one would."""
        ours = self.version
        return ours.signature == version.signature and ours.rubric.names <= version.rubric.names


def draft(
    task: Task,
    *,
    gold: Source,
    input: Source | None,
    training: Source | None,
    options: Mapping[str, Any],
) -> Draft:
    """The slow half of adding data, done before any lock is taken."""
    scorer = scoring.prepare(
        task.kind.name,
        _read(gold),
        input=_read(input) if input else None,
        training=_read(training) if training else None,
        options=options,
    )
    _check(scorer, task)
    kind, data = scorer.kind, scorer.dataset
    version = Version(
        gold=_store(gold),
        input=_store(input) if input else None,
        training=_store(training) if training else None,
        given_options=dict(options),
        clean_gold=files.store(File("gold", data.gold)),
        clean_input=files.store(File("input", data.input)),
        clean_training=files.store(File("training", data.training)),
        options=dict(data.options),
        scorer_version=kind.version,
        signature=scorer.signature,
        definitions=rubric_of(kind).model_dump(mode="json"),
        statistics=[list(pair) for pair in kind.describe(scorer.gold).items()],
        notes=[text(note) for note in scorer.notes],
    )
    return Draft(version, kind.roles(data))


def store(test_set: TestSet, draft: Draft) -> Version:
    """Save the version, and queue all that must be scored against it."""
    version = draft.version
    for name in FILE_FIELDS:
        files.saved(getattr(version, name))
    version.test_set = test_set
    version.gold_exposed |= test_set.phase.gold_released and test_set.active_id is None
    version.number = 1 + (test_set.versions.aggregate(last=Max("number"))["last"] or 0)
    version.save()
    evaluations.enqueue_version(version, draft.roles, is_rescore=test_set.active_id is not None)
    return version


def _check(scorer: Scorer, task: Task) -> None:
    """The gold, taken as a run, must get a perfect score on the ranking metric."""
    metric = task.metric
    score = scorer.score_parsed(scorer.kind.perfect_run(scorer.gold)).metrics.get(metric.name)
    if score is None:
        message = _("This data gives no {metric}, so it cannot rank runs. Rank by another metric.")
        raise Invalid(message.format(metric=_(metric.label)))
    if not math.isclose(score, metric.higher_is_better, abs_tol=1e-9):
        message = _("The gold scores {score:.4f} on {metric} against itself, not a perfect score.")
        scorer.notes.append(message.format(score=score, metric=_(metric.label)))
    else:
        scorer.notes.append(_("The gold scores perfectly against itself."))


def _read(source: Source) -> File:
    return source if isinstance(source, File) else files.get(source)


def _store(source: Source) -> StoredFile:
    return files.store(source) if isinstance(source, File) else source
