"""Makes a task from a bundle: all of it, or nothing."""

from collections.abc import Collection, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.children import on_disk
from bakeoff.domain import files, people
from bakeoff.domain.leaderboards import release
from bakeoff.domain.questions import questions
from bakeoff.domain.setup import (
    attachments,
    checklist,
    given_inputs,
    images,
    parts,
    programs,
    subtasks,
    tasks,
    test_sets,
    versions,
)
from bakeoff.domain.setup.bundles import defaults
from bakeoff.domain.setup.bundles import images as pictured
from bakeoff.domain.setup.bundles import programs as bundled
from bakeoff.domain.setup.bundles.report import keep
from bakeoff.domain.setup.bundles.sources import Bundle
from bakeoff.domain.setup.bundles.spec import (
    CorpusSpec,
    DataSpec,
    PhaseSpec,
    SubtaskSpec,
    TaskSpec,
    TrackSpec,
)
from bakeoff.errors import Invalid
from bakeoff.models import (
    Attachment,
    Corpus,
    Page,
    Phase,
    Program,
    Question,
    StoredFile,
    Subtask,
    Task,
    Track,
)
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
    report = list(bundle.notes)
    scorers = {each.slug: bundled.read(bundle, each, report) for each in spec.each_subtask}
    samples = bundled.samples(bundle, report)
    scored = {each.slug: _subtask(spec, each, scorers[each.slug]) for each in spec.each_subtask}
    first = next(iter(scored.values()))
    corpora = {
        each.slug: _corpus(bundle, each, scored.get(each.subtask or "", first))
        for each in spec.corpora
    }
    drafts = _drafts(bundle, corpora)
    notes = [f"{'/'.join(at)}: {note}" for at, d in drafts.items() for note in d.version.notes]
    attached = [
        (corpora[corpus.slug], each, _stored(bundle, each.file) if each.file else None)
        for corpus in spec.corpora
        for each in corpus.attachments or ()
    ]
    bodies = {page.file: _markdown(on_disk.load(bundle.read(page.file))) for page in spec.pages}
    pictures = pictured.read(bundle, bodies, report)
    with transaction.atomic():
        fields = spec.model_dump(include={"title", "description", "registration"})
        fields["require_verified_email"] = bool(spec.require_verified_email)
        fields["unlisted"] = bool(spec.unlisted)
        viewer = tasks.create(person, first, slug=slug, **fields)
        _add_subtasks(viewer, scored, scorers)
        _add_parts(viewer, spec, corpora, bodies)
        images.add(viewer, pictures)
        for (phase_slug, corpus), each in drafts.items():
            test_sets.add(viewer, viewer.phase(phase_slug), corpora[corpus], each)
        for row, given, file in attached:
            new = Attachment(corpus=row)
            attachments.save(viewer, new, name=given.name, file=file, url=given.url or "")
        for phase in spec.phases:
            _release(viewer, phase)
        added = _add_organizers(viewer, spec.organizers, alone=alone)
        if spec.published and not draft:
            tasks.publish(viewer)
        report += bundled.start_trials(viewer, samples)
        keep(viewer, report)
    notes = report + notes + added + checklist.warnings(viewer.task)
    return Imported(viewer.task, notes, added)


def _add_subtasks(
    viewer: Viewer, scored: Mapping[str, Subtask], scorers: Mapping[str, Program | None]
) -> None:
    for slug, subtask in scored.items():
        if subtask.pk is None:
            subtasks.save_subtask(viewer, subtask, slug=subtask.slug, name=subtask.name)
        if program := scorers[slug]:
            programs.add(viewer, subtask, program)


def _subtask(task: TaskSpec, spec: SubtaskSpec, program: Program | None) -> Subtask:
    options, is_named = bundled.options(spec, program), bool(task.subtasks)
    with naming(spec.slug) if is_named else nullcontext():
        subtask = subtasks.unsaved(
            spec.kind, options=options, metric=spec.metric, significance=spec.significance
        )
    if is_named:
        subtask.slug, subtask.name = spec.slug, spec.name or defaults.name(spec.slug)
    return subtask


def _corpus(bundle: Bundle, spec: CorpusSpec, subtask: Subtask) -> Corpus:
    """With all that its data is read by, unsaved."""
    with naming(spec.slug):
        options = subtasks.overriding(subtask, spec.options or {})
    training = files.store(bundle.read(spec.training)) if spec.training else None
    return Corpus(subtask=subtask, options=options, training=training, fields=spec.fields or {})


def _drafts(bundle: Bundle, corpora: Mapping[str, Corpus]) -> dict[tuple[str, str], versions.Draft]:
    """By the slugs of a phase and a corpus."""
    chosen = {each.slug for each in bundle.task.each_subtask if each.metric}
    return {
        (phase.slug, corpus): _draft(bundle, corpora[corpus], data, chosen)
        for phase in bundle.task.phases
        for corpus, data in phase.data.items()
    }


def _draft(
    bundle: Bundle, corpus: Corpus, data: DataSpec, with_metric: Collection[str]
) -> versions.Draft:
    named = {role: getattr(data, role) for role in ("input", *versions.EXTRAS)}
    draft = versions.draft(
        corpus,
        gold=[bundle.read(name) for name in data.gold],
        fields=corpus.fields | (data.fields or {}),
        may_choose_metric=corpus.subtask.slug not in with_metric,
        **{role: bundle.read(name) for role, name in named.items() if name},
    )
    draft.version.gold_exposed = draft.version.gold.sha256 in bundle.released_gold
    return draft


def _stored(bundle: Bundle, name: str) -> StoredFile:
    with bundle.stream(name) as stream:
        return files.store_attachment(name, stream)


def _release(viewer: Viewer, phase: PhaseSpec) -> None:
    if phase.gold_released:
        release.release(viewer, viewer.phase(phase.slug), gold_released=True)
    for corpus, data in phase.data.items():
        if data.input and data.input_as_given is not None:
            test_set = viewer.test_set(phase.slug, corpus)
            given_inputs.decide(viewer, test_set, offered=data.input_as_given)


def _add_parts(
    viewer: Viewer, spec: TaskSpec, corpora: Mapping[str, Corpus], bodies: Mapping[str, str]
) -> None:
    for page in spec.pages:
        parts.save_part(viewer, Page(), slug=page.slug, title=page.title, body=bodies[page.file])
    for question in spec.questions or ():
        questions.save(viewer, Question(), **question.model_dump())
    for track in spec.tracks:
        parts.save_part(viewer, Track(), **_fields(track))
    for corpus in spec.corpora:
        row = corpora[corpus.slug]
        known = {"subtask": row.subtask, "options": row.options, "fields": row.fields}
        parts.save_part(viewer, row, **_fields(corpus) | known, training=files.saved(row.training))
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
    apart = {"attachments", "data", "gold_released", "training"}
    given = part.model_dump(exclude=apart, exclude_none=True)
    return given | {"name": part.name or defaults.name(part.slug)}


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
