"""The parts of a task: pages, tracks, corpora and phases."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar

from django.db.models import ProtectedError

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.children import data, on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.setup import corrections, subtasks
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import amend, change, fresh, in_words, organizing, record, save
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Corpus, Event, Page, Phase, Subtask, TestSet, Track
from scoring.language import gettext as _
from scoring.language import joined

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
    viewer: Viewer,
    corpus: Corpus,
    *,
    training: AnyFile | None = None,
    options: Mapping[str, Any] | None = None,
    **changes: Any,
) -> Corpus:
    """New training data or options change scores, so they start a correction and wait with it."""
    viewer.require_organizer()
    subtask = changes.setdefault("subtask", corpus.subtask if corpus.pk else viewer.task.main)
    proposals: dict[str, Any] = {}
    own = corpus.intended.options if corpus.pk else {}
    if options is not None or subtask.pk != corpus.subtask_id:
        checked = subtasks.overriding(subtask.intended, own if options is None else options)
        if checked != own:
            proposals["options"] = checked
    if training is not None:
        checks.run(partial(data.require_one_text, training), on_disk.size(training))
        stored, before = files.store(training), corpus.proposed_training or corpus.training
        if before is None or (before.name, before.sha256) != (stored.name, stored.sha256):
            proposals["training"] = stored

    def propose(future: Corpus) -> None:
        for name, value in proposals.items():
            setattr(future, name, value)

    _require_movable(corpus, subtask)
    test_sets = corrections.unfrozen(viewer.task).filter(corpus=corpus.pk or 0)
    redrafted = corrections.redraft(test_sets, propose) if proposals else None
    with organizing(viewer):
        _require_movable(corpus, fresh(subtask))
        if redrafted:
            redrafted.require_current()
        counted = fresh(corpus).overall if corpus.pk else None
        save_part(viewer, corpus, **changes)
        if counted not in (None, corpus.overall):
            upkeep.rank_again(test_set__corpus=corpus, test_set__phase__frozen_at=None)
        if redrafted:
            files.saved(proposals.get("training"))
            record(viewer, Event.Action.EDITED, corpus, _in_words(corpus.intended, proposals))
            save(corpus, **{f"proposed_{name}": value for name, value in proposals.items()})
            corrections.start(viewer.task, redrafted)
    return fresh(corpus)


def delete(viewer: Viewer, part: Page | Track | Corpus | Phase | Subtask | TestSet) -> None:
    with organizing(viewer):
        if _is_frozen(fresh(part)):
            raise Forbidden(_("This is part of frozen results, so it cannot be deleted."))
        if isinstance(part, Subtask) and not viewer.task.has_subtasks:
            raise Invalid(_("A task needs a subtask. Add another one first."))
        if isinstance(part, Subtask) and part.corpora.exists():
            raise Invalid(_("This subtask has corpora. Delete them first."))
        record(viewer, Event.Action.DELETED, part)
        try:
            part.delete()
        except ProtectedError:
            raise Invalid(_("Teams have sent runs to this, so it cannot be deleted.")) from None
        if isinstance(part, Track):  # Its picks are gone, which had followed runs to other tracks.
            upkeep.rank_again(track__task=viewer.task, test_set__phase__frozen_at=None)
        corrections.switch_over(viewer.task, [])  # A proposal may have waited for this alone.


def _require_movable(corpus: Corpus, subtask: Subtask) -> None:
    if corpus.pk and corpus.test_sets.exclude(corpus__subtask=subtask).exists():
        raise Invalid(_("This corpus has data, so it stays in its subtask. Delete the data first."))


def _in_words(corpus: Corpus, proposals: Mapping[str, Any]) -> str:
    labels = {"training": _("Training data"), "options": _("Options")}
    changes = (
        change(labels[name], in_words(getattr(corpus, name)), in_words(value))
        for name, value in proposals.items()
    )
    return joined("; ", changes)


def _is_frozen(part: Page | Track | Corpus | Phase | Subtask | TestSet) -> bool:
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
