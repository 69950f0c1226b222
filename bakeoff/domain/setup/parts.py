"""The parts of a task: pages, tracks, corpora, phases and their data."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.children import data, on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.setup import corrections, versions
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import amend, fresh, organizing, record, save
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Corpus, Event, Page, Phase, Task, TestSet, Track
from scoring.scorer import Fields

Part = TypeVar("Part", Page, Track, Corpus, Phase)

#: What a freeze fixes of a phase's own settings: they decided which runs are official.
FROZEN_SETTINGS = ("opens", "closes", "primary")


def save_part(viewer: Viewer, part: Part, **changes: Any) -> Part:
    """Create a part of the viewer's task, or change one."""
    with organizing(viewer):
        if part.pk is None:
            part.task = viewer.task
            record(viewer, Event.Action.CREATED, save(part, **changes))
            if isinstance(part, Track):
                upkeep.add_missing_boards(viewer.task)
        elif note := amend(part, **changes):
            record(viewer, Event.Action.EDITED, part, note)
    return part


def save_phase(viewer: Viewer, phase: Phase, **changes: Any) -> Phase:
    """A phase's default primary run is fixed when it is made, so that no release changes it."""
    if not changes.get("primary", phase.primary):
        blind = changes.get("results", phase.results) == Phase.Results.ORGANIZERS
        changes["primary"] = Phase.Primary.LATEST if blind else Phase.Primary.BEST
    with organizing(viewer):
        if phase.pk is None:
            return save_part(viewer, phase, **changes)
        fresh(phase)
        if any(changes[key] != getattr(phase, key) for key in FROZEN_SETTINGS if key in changes):
            require_unfrozen(phase)
        primaries.settle(viewer.task)
        save_part(viewer, phase, **changes)
        upkeep.rank_again(test_set__phase=phase)
    return phase


def save_corpus(
    viewer: Viewer, corpus: Corpus, *, training: AnyFile | None, **changes: Any
) -> Corpus:
    """New training data changes the vocabulary, so it starts a correction and waits with it."""
    viewer.require_organizer()
    if training is None:
        return save_part(viewer, corpus, **changes)
    checks.run(partial(data.require_one_text, training), on_disk.size(training))
    stored = files.store(training)
    test_sets = corrections.unfrozen(viewer.task).filter(corpus=corpus.pk or 0)
    redrafted = corrections.redraft(test_sets, training=stored)
    with organizing(viewer):
        redrafted.require_current()
        save_part(viewer, corpus, **changes)
        before = corpus.proposed_training or corpus.training
        if before is None or (before.name, before.sha256) != (stored.name, stored.sha256):
            save(corpus, proposed_training=files.saved(stored))
            note = _("Training data: {old} → {new}").format(old=before or "–", new=stored)
            record(viewer, Event.Action.EDITED, corpus, note)
            corrections.start(viewer.task, redrafted)
    return fresh(corpus)


def add_or_correct_data(
    viewer: Viewer,
    phase: Phase,
    corpus: Corpus,
    *,
    gold: AnyFile | Sequence[AnyFile] | None,
    input: AnyFile | None,
    fields: Fields | None = None,
) -> TestSet:
    """Add a test set, or correct one. `fields` go over the corpus's.

    A file that is left out of a correction stays, and is read again if a field is named for it.
    """
    viewer.require_organizer()
    require_unfrozen(phase)
    existing = corrections.unfrozen(viewer.task).filter(phase=phase, corpus=corpus)
    fields = fields or {}
    if (test_set := existing.first()) and (gold or input or fields):
        given: dict[str, Any] = {"gold": gold, "input": input}
        for role, file in given.items():
            stored = getattr(test_set.pending or test_set.version, role)
            if not file and stored and fields.keys() & {role, "id"}:
                given[role] = on_disk.choosing(files.get(stored), is_accepted=False)
                fields = {role: stored.choices.get("text", "")} | dict(fields)
        given = {role: file for role, file in given.items() if file}
        redrafted = corrections.redraft(existing, fields=corpus.fields | fields, **given)
        with organizing(viewer):
            require_unfrozen(fresh(phase))
            redrafted.require_current()
            if corrections.start(viewer.task, redrafted):
                record(viewer, Event.Action.DATA_CORRECTED, test_set)
        return test_set
    if gold is None:
        raise Invalid(_("Choose a gold file."))
    draft = partial(versions.draft, gold=gold, input=input, fields=corpus.fields | fields)
    return _add_data_beside_proposals(viewer, phase, corpus, draft)


def add_data(viewer: Viewer, phase: Phase, corpus: Corpus, draft: versions.Draft) -> TestSet:
    with organizing(viewer):
        require_unfrozen(fresh(phase))
        test_set, created = TestSet.objects.get_or_create(phase=phase, corpus=fresh(corpus))
        if not created:
            raise Invalid(_("Someone has just added this data. Reload the page."))
        test_set.active = versions.store(test_set, draft)
        test_set.save()
        upkeep.add_missing_boards(viewer.task, pk=test_set.pk)
        record(viewer, Event.Action.DATA_ADDED, test_set)
    return test_set


def delete(viewer: Viewer, part: Page | Track | Corpus | Phase | TestSet) -> None:
    with organizing(viewer):
        if _is_frozen(fresh(part)):
            raise Forbidden(_("This is part of frozen results, so it cannot be deleted."))
        record(viewer, Event.Action.DELETED, part)
        try:
            part.delete()
        except ProtectedError:
            raise Invalid(_("Teams have sent runs to this, so it cannot be deleted.")) from None
        if isinstance(part, Track):  # Its picks are gone, which had followed runs to other tracks.
            upkeep.rank_again(track__task=viewer.task, test_set__phase__frozen_at=None)
        corrections.switch_over(viewer.task, [])  # A proposal may have waited for this alone.


def _add_data_beside_proposals(
    viewer: Viewer, phase: Phase, corpus: Corpus, draft: Callable[..., versions.Draft]
) -> TestSet:
    """New data is scored as the boards are now, and joins any correction of its settings."""
    task, settings = viewer.task, _settings(viewer.task, corpus)
    present = draft(task, training=corpus.training, options=task.options)
    future, proposed = corrections.intended(task), None
    if task.proposed_scoring or corpus.proposed_training:
        training = corpus.proposed_training or corpus.training
        proposed = draft(future, training=training, options=future.options)
    with organizing(viewer):
        if _settings(task, fresh(corpus)) != settings:
            raise corrections.overtaken()
        test_set = add_data(viewer, phase, corpus, present)
        if proposed and not proposed.repeats(test_set.version):
            test_set.pending = versions.store(test_set, proposed)
            test_set.save(update_fields=["pending"])
    return test_set


def _settings(task: Task, corpus: Corpus) -> list[object]:
    return [task.options, task.proposed_scoring, corpus.training_id, corpus.proposed_training_id]


def _is_frozen(part: Page | Track | Corpus | Phase | TestSet) -> bool:
    match part:
        case Phase():
            return part.is_frozen
        case TestSet():
            return part.phase.is_frozen
        case Corpus():
            return part.test_sets.filter(phase__frozen_at__isnull=False).exists()
        case Track():
            return part.boards.filter(test_set__phase__frozen_at__isnull=False).exists()
    return False
