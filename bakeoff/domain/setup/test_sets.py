"""Adding a corpus's data to a phase, and correcting it."""

from collections.abc import Collection, Sequence
from typing import Any

from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.setup import corrections, versions
from bakeoff.domain.writes import fresh, organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Corpus, Event, Phase, Subtask, TestSet
from scoring.scorer import Fields


def add_or_correct(
    viewer: Viewer,
    phase: Phase,
    corpus: Corpus,
    *,
    fields: Fields | None = None,
    without: Collection[str] = (),
    **sent: AnyFile | Sequence[AnyFile] | None,
) -> TestSet:
    """`sent` are some of `versions.OWN_FILES`. `fields` go over the corpus's.

    A file that is left out of a correction stays, and is read again if a field is named for it.
    Those of `versions.EXTRAS` that are named in `without` go.
    """
    viewer.require_organizer()
    require_unfrozen(phase)
    existing = corrections.unfrozen(viewer.task).filter(phase=phase, corpus=corpus)
    given: dict[str, Any] = {role: file for role, file in sent.items() if file}
    fields = fields or {}
    if (test_set := existing.first()) and (given or fields or without):
        for role in {"gold", "input"} - given.keys():
            stored = getattr(test_set.pending or test_set.version, role)
            if stored and fields.keys() & {role, "id"}:
                given[role] = on_disk.choosing(files.get(stored), is_accepted=False)
                fields = {role: stored.choices.get("text", "")} | dict(fields)
        given = dict.fromkeys(without) | given
        redrafted = corrections.redraft(existing, fields=corpus.fields | fields, **given)
        with organizing(viewer):
            require_unfrozen(fresh(phase))
            redrafted.require_current()
            if corrections.start(viewer.task, redrafted):
                record(viewer, Event.Action.DATA_CORRECTED, test_set)
        return test_set
    if "gold" not in given:
        raise Invalid(_("Choose a gold file."))
    return _add_beside_proposals(viewer, phase, corpus, fields=corpus.fields | fields, **given)


def add(viewer: Viewer, phase: Phase, corpus: Corpus, draft: versions.Draft) -> TestSet:
    with organizing(viewer):
        require_unfrozen(fresh(phase))
        _adopt_metric(fresh(corpus), draft.metric)
        test_set, created = TestSet.objects.get_or_create(phase=phase, corpus=corpus)
        if not created:
            raise Invalid(_("Someone has just added this data. Reload the page."))
        test_set.active = versions.store(test_set, draft)
        test_set.save()
        upkeep.add_missing_boards(viewer.task, pk=test_set.pk)
        record(viewer, Event.Action.DATA_ADDED, test_set)
    return test_set


def _adopt_metric(corpus: Corpus, metric: str) -> None:
    """A subtask's first data may call for another metric, as tags with no spans do."""
    subtask = corpus.subtask
    if metric != subtask.ranking_metric:
        if _has_data(subtask):
            message = _("{corpus} cannot be ranked by {metric}. Give it a subtask of its own.")
            raise Invalid(message.format(corpus=corpus, metric=_(subtask.metric.label)))
        save(subtask, ranking_metric=metric)


def _has_data(subtask: Subtask) -> bool:
    return TestSet.objects.filter(corpus__subtask=subtask).exists()


def _add_beside_proposals(viewer: Viewer, phase: Phase, corpus: Corpus, **given: Any) -> TestSet:
    """New data is scored as the boards are now, and joins any correction of its settings."""
    settings = _settings(fresh(corpus))
    present = versions.draft(corpus, may_choose_metric=not _has_data(corpus.subtask), **given)
    proposed = versions.draft(corpus.intended, **given) if corpus.has_proposal else None
    with organizing(viewer):
        if _settings(fresh(corpus)) != settings:
            raise corrections.overtaken()
        test_set = add(viewer, phase, corpus, present)
        if proposed and not proposed.repeats(test_set.version):
            test_set.pending = versions.store(test_set, proposed)
            test_set.save(update_fields=["pending"])
    return test_set


def _settings(corpus: Corpus) -> list[object]:
    return [
        (each.subtask_id, each.subtask.scoring, each.options, each.training_id)
        for each in (corpus, corpus.intended)
    ]
