"""Makes a task from a bundle: all of it, or nothing."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.children import on_disk
from bakeoff.domain import files, people
from bakeoff.domain.setup import checklist, parts, tasks, versions
from bakeoff.domain.setup.bundles.sources import Bundle
from bakeoff.domain.setup.bundles.spec import CorpusSpec, PhaseSpec, TrackSpec
from bakeoff.errors import Invalid
from bakeoff.models import Corpus, Page, Phase, StoredFile, Task, Track
from scoring import File
from scoring.files import read_text
from scoring.scorer import naming


@dataclass(frozen=True)
class Imported:
    task: Task
    #: What the organizer should know. These may quote gold.
    notes: list[str]
    #: Those of the notes that say who else became an organizer.
    people: list[str]


def import_task(
    person: access.Person,
    bundle: Bundle,
    *,
    slug: str = "",
    draft: bool = False,
    alone: bool = False,
) -> Imported:
    """`slug` replaces the bundle's own, and `draft` keeps the task unpublished whatever it says.

    With `alone`, the organizers that it lists are only named, for this person to look up and add.
    """
    access.require_task_creator(person)
    spec, slug = bundle.task, slug or bundle.task.slug
    if Task.objects.filter(slug=slug.replace("\0", "")).exists():
        message = _("There is already a task called “{slug}”. Import it under another short name.")
        raise Invalid(message.format(slug=slug))
    task = tasks.unsaved(
        spec.kind, options=spec.options, metric=spec.metric, significance=spec.significance
    )
    training = {c.slug: files.store(bundle.read(c.training)) for c in spec.corpora if c.training}
    usual: dict[str, dict[Any, str]] = {c.slug: c.fields or {} for c in spec.corpora}
    drafts = {
        (phase.slug, corpus): versions.draft(
            task,
            gold=[bundle.read(name) for name in data.gold],
            input=bundle.read(data.input) if data.input else None,
            training=training.get(corpus),
            options=task.options,
            fields=usual[corpus] | (data.fields or {}),
        )
        for phase in spec.phases
        for corpus, data in phase.data.items()
    }
    for each in drafts.values():
        each.version.gold_exposed = each.version.gold.sha256 in bundle.released_gold
    notes = [f"{'/'.join(at)}: {note}" for at, d in drafts.items() for note in d.version.notes]
    with transaction.atomic():
        fields = spec.model_dump(include={"title", "description", "registration"})
        viewer = tasks.create(person, task, slug=slug, **fields)
        _add_parts(viewer, bundle, training)
        for (phase_slug, corpus), each in drafts.items():
            parts.add_data(viewer, viewer.phase(phase_slug), viewer.corpus(corpus), each)
        added = _add_organizers(viewer, spec.organizers, alone=alone)
        if spec.published and not draft:
            tasks.publish(viewer)
    return Imported(task, notes + added + checklist.warnings(task), added)


def _add_parts(viewer: Viewer, bundle: Bundle, training: dict[str, StoredFile]) -> None:
    spec = bundle.task
    for page in spec.pages:
        body = _markdown(on_disk.load(bundle.read(page.file)))
        parts.save_part(viewer, Page(), slug=page.slug, title=page.title, body=body)
    for track in spec.tracks:
        parts.save_part(viewer, Track(), **_fields(track))
    for corpus in spec.corpora:
        stored = files.saved(training.get(corpus.slug))
        parts.save_part(
            viewer,
            Corpus(),
            **_fields(corpus) | {"training": stored, "fields": corpus.fields or {}},
        )
    for phase in spec.phases:
        parts.save_phase(viewer, Phase(), zone=phase.zone, **_fields(phase))


def _markdown(file: File) -> str:
    """Unlike a run, a page may be empty or begin with HTML."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in file.data:
            return file.data.decode("utf-8-sig")
    with naming(file):
        return read_text(file)


def _fields(part: TrackSpec | CorpusSpec | PhaseSpec) -> dict[str, object]:
    return part.model_dump(exclude={"data"}) | {"name": part.name or part.slug.capitalize()}


def _add_organizers(viewer: Viewer, names: list[str], *, alone: bool) -> list[str]:
    notes = []
    for name in names:
        if name.lower() in (viewer.user.username.lower(), viewer.user.email.lower()):
            continue
        if alone:
            message = _("The bundle names “{name}” as an organizer. Add them under Set-up.")
            notes.append(message.format(name=name))
            continue
        try:
            user = people.for_role(name)
        except Invalid as reason:
            notes.append(_("Not made an organizer: {reason}").format(reason=reason))
        else:
            tasks.add_organizer(viewer, user)
            message = _("“{name}” is an organizer, and can read the gold.")
            notes.append(message.format(name=user.username))
    return notes
