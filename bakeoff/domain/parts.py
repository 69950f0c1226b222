"""The parts of a task: pages, tracks, corpora, phases and their data."""

from typing import Any, TypeVar

from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.domain import boards, corrections, files, primaries, versions
from bakeoff.domain.writes import organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Corpus, Event, Page, Phase, TestSet, Track
from scoring import File
from scoring.files import single

Part = TypeVar("Part", Page, Track, Corpus, Phase)


def put(viewer: Viewer, part: Part, **changes: Any) -> Part:
    """Create a part of the viewer's task, or change one."""
    with organizing(viewer):
        action = Event.Action.EDITED if part.pk else Event.Action.CREATED
        part.task = viewer.task
        note = "; ".join(
            f"{name}: {getattr(part, name)} → {value}"[:200]
            for name, value in changes.items()
            if part.pk and getattr(part, name) != value
        )
        record(viewer, action, save(part, **changes), note)
        boards.complete(viewer.task)
    return part


def put_phase(viewer: Viewer, phase: Phase, **changes: Any) -> Phase:
    """A phase's default primary run is fixed when it is made, so that no release changes it."""
    if not changes.get("primary", phase.primary):
        blind = changes.get("results", phase.results) == Phase.Results.ORGANIZERS
        changes["primary"] = Phase.Primary.LATEST if blind else Phase.Primary.BEST
    with organizing(viewer):
        primaries.settle(viewer.task)
        put(viewer, phase, **changes)
        boards.touch(test_set__phase=phase)
    return phase


def put_corpus(viewer: Viewer, corpus: Corpus, *, training: File | None, **changes: Any) -> Corpus:
    """New training data changes the vocabulary, so it starts a correction."""
    viewer.require_organizer()
    if training is None:
        return put(viewer, corpus, **changes)
    single(training)
    stored = files.put(training)
    test_sets = corrections.unfrozen(viewer.task).filter(corpus=corpus.pk or 0)
    drafts = corrections.redraft(test_sets, training=stored)
    with organizing(viewer):
        put(viewer, corpus, training=files.saved(stored), **changes)
        corrections.start(viewer.task, drafts)
    return corpus


def put_data(
    viewer: Viewer, phase: Phase, corpus: Corpus, *, gold: File | None, input: File | None
) -> TestSet:
    """Add a test set, or correct one. A file that is left out of a correction stays as it is."""
    viewer.require_organizer()
    require_unfrozen(phase)
    existing = viewer.test_sets().filter(phase=phase, corpus=corpus).first()
    if existing and (gold or input):
        given = {name: file for name, file in [("gold", gold), ("input", input)] if file}
        drafts = corrections.redraft([existing], **given)
        with organizing(viewer):
            corrections.start(viewer.task, drafts)
            record(viewer, Event.Action.DATA_CORRECTED, existing)
        return existing
    if gold is None:
        raise Invalid(_("Choose a gold file."))
    draft = versions.draft(
        viewer.task, gold=gold, input=input, training=corpus.training, options=viewer.task.options
    )
    return add_data(viewer, phase, corpus, draft)


def add_data(viewer: Viewer, phase: Phase, corpus: Corpus, draft: versions.Draft) -> TestSet:
    with organizing(viewer):
        test_set, created = TestSet.objects.get_or_create(phase=phase, corpus=corpus)
        if not created:
            raise Invalid(_("Someone has just added this data. Reload the page."))
        test_set.active = versions.store(test_set, draft)
        test_set.save()
        boards.complete(viewer.task)
        record(viewer, Event.Action.DATA_ADDED, test_set)
    return test_set


def delete(viewer: Viewer, part: Page | Track | Corpus | Phase | TestSet) -> None:
    with organizing(viewer):
        record(viewer, Event.Action.DELETED, part)
        try:
            part.delete()
        except ProtectedError:
            raise Invalid(_("Teams have sent runs to this, so it cannot be deleted.")) from None
