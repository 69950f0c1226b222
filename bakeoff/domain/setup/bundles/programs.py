"""The scoring programs of a bundle that is being imported, and their first trials."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from bakeoff.access import Viewer
from bakeoff.domain import files
from bakeoff.domain.evaluation import trials
from bakeoff.domain.setup import programs
from bakeoff.domain.setup.bundles.sources import Bundle
from bakeoff.domain.setup.bundles.spec import NO_ITEMS, SubtaskSpec
from bakeoff.errors import Invalid, TooLarge, TooMany
from bakeoff.models import Program, StoredFile, TestSet
from scoring import InputError
from scoring.language import gettext as _
from scoring.registry import get_kind
from scoring.scorer import naming

#: By the slugs of a phase and a corpus.
Samples = Mapping[tuple[str, str], list[StoredFile]]


def read(bundle: Bundle, spec: SubtaskSpec, notes: list[str]) -> Program | None:
    if not get_kind(spec.kind).runs_program:
        if spec.program:
            raise Invalid(_("Only the kind “program” is scored by a program of your own."))
        return None
    if "program" in spec.options:
        raise Invalid(_("“program” is not an option. Give its folder or zip beside “kind”."))
    if not spec.program:
        return None
    file = bundle.read(spec.program)
    with naming(spec.program):
        return programs.unsaved(file, lambda note: notes.append(f"{spec.program}: {note}"))


def options(spec: SubtaskSpec, program: Program | None) -> dict[str, Any]:
    """The task file's go over the program's own. The column that ranks comes first."""
    if not get_kind(spec.kind).runs_program:
        return spec.options
    merged = (program.options if program else {}) | spec.options
    if merged.get("items") == NO_ITEMS:
        merged["items"] = None
    if isinstance(columns := merged.get("metrics"), list):
        merged["metrics"] = sorted(
            columns, key=lambda each: not isinstance(each, dict) or each.get("name") != spec.metric
        )
    return merged


def samples(bundle: Bundle, notes: list[str]) -> Samples:
    """One that cannot be read is left out."""
    found: dict[tuple[str, str], list[StoredFile]] = {}
    for place, paths in bundle.samples.items():
        for path in paths:
            try:
                found.setdefault(place, []).append(files.store(bundle.read(path)))
            except (InputError, Invalid, TooLarge) as error:
                message = _("The sample run “{name}” was not tried: {reason}")
                notes.append(message.format(name=path, reason=error))
    return found


def start_trials(viewer: Viewer, samples: Samples) -> list[str]:
    """With no sample, the gold is tried if that builds the environment ahead of the first run."""
    started = []
    for subtask in viewer.task.subtasks.all():
        program, given = programs.in_use(subtask), subtask.options
        if program is None or not given["command"]:
            continue
        test_sets = list(viewer.test_sets().filter(corpus__subtask=subtask))
        wanted: list[tuple[TestSet, StoredFile | None]] = [
            (each, sample)
            for each in test_sets
            for sample in samples.get((each.phase.slug, each.corpus.slug), ())
        ]
        if not wanted and given["requirements"] and not given["environment"]:
            wanted = [(each, None) for each in test_sets[:1]]
        for each, sample in wanted:
            with suppress(TooMany):
                trials.start(viewer, program, each.version, sample, each.corpus.all_options)
                started.append(sample)
    return list(_about_trials(started))


def _about_trials(samples: Sequence[StoredFile | None]) -> Iterator[str]:
    if count := sum(each is not None for each in samples):
        message = _("Trials of the scoring program started: {count}. See them under Set-up.")
        yield message.format(count=count)
    if None in samples:
        yield _(
            "The scoring program is tried on the gold itself, only to install its packages. That "
            "trial may fail or give a meaningless score, so try a real run too."
        )
