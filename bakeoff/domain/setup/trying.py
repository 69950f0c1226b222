"""Trying a program, and the settings that its forms open with."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django.db.models import F, QuerySet

from bakeoff.access import Viewer
from bakeoff.children import on_disk, scorers
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files
from bakeoff.domain.evaluation import trials
from bakeoff.domain.setup import programs, versions
from bakeoff.models import Evaluation, Program, StoredFile, TestSet, Trial
from scoring.programs.outcome import Outcome
from scoring.programs.settings import Settings
from scoring.registry import parse_options

#: The settings that say how a program is called, which a trial puts to the test.
CALL = ("command", "items", "whole", "seconds", "environment")


def suggested(program: Program) -> dict[str, Any]:
    """The settings that it last had, or else the present ones with what its own files change."""
    subtask, digest = program.subtask.intended, program.file.sha256
    if subtask.options["program"] == digest:
        return subtask.options
    present, own = subtask.options, program.options
    before = programs.in_use(subtask)
    blank = Settings().model_dump(mode="json")
    old = before.options if before else blank
    news = {name: value for name, value in own.items() if value not in (blank[name], old[name])}
    merged = present | news | {"program": digest, "requirements": own["requirements"]}
    if own["requirements"] != old["requirements"]:
        merged["packages"] = None
    else:
        merged["requirements"] = present["requirements"]
    if last := programs.versions_of(program).select_related("test_set__corpus").last():
        of_corpus = last.test_set.corpus.options
        merged |= {name: x for name, x in last.given_options.items() if name not in of_corpus}
    return merged


def overridden(test_set: TestSet) -> dict[str, Any]:
    """What its corpus sets for itself, which goes over whatever call is typed."""
    return {name: x for name, x in test_set.corpus.intended.options.items() if name in CALL}


def after(trial: Trial) -> dict[str, Any]:
    """The suggested settings, with the call that was tried and the packages that it got."""
    own = overridden(trial.version.test_set)
    call = {name: trial.options[name] for name in CALL if name not in own}
    options = suggested(trial.program) | call
    is_alike = options["requirements"] == trial.options["requirements"]
    if options["requirements"] and is_alike and trial.packages and not options["environment"]:
        options["packages"] = trial.packages
    return options


def start(
    viewer: Viewer,
    program: Program,
    test_set: TestSet,
    sample: Sequence[AnyFile] | StoredFile | None,
    call: Mapping[str, Any],
) -> Trial:
    """Try it on the newest data, as this `call` says. With no sample, the gold stands in."""
    viewer.require_organizer()
    subtask, version = program.subtask.intended, test_set.pending or test_set.version
    options = suggested(program) | dict(call) | overridden(test_set)
    if subtask.options["program"] != program.file.sha256:  # It may print other scores.
        options["metrics"] = program.options["metrics"]
    checked = parse_options(subtask.kind, options).model_dump(mode="json")
    if isinstance(sample, Sequence):
        sample = _stored(sample)
    return trials.start(viewer, program, version, sample, checked)


def _stored(sent: Sequence[AnyFile]) -> StoredFile:
    with checks.scratch() as folder:
        file = versions.as_tree(sent, "run.zip", folder)
        checks.run(partial(scorers.check_run, file), on_disk.size(file))
        return files.store(file)


def samples(program: Program) -> list[StoredFile]:
    """The runs that its subtask's programs were last tried on, newest first."""
    rows = Trial.objects.filter(program__subtask=program.subtask_id).exclude(sample=None)
    ids = rows.order_by("-id").values_list("sample", flat=True)[:50]
    found: dict[tuple[str, str], StoredFile] = {}
    for each in StoredFile.objects.filter(pk__in=list(ids)).order_by("-id"):
        found.setdefault((each.name, each.sha256), each)
    return list(found.values())


def last_outcome(program: Program) -> Outcome:
    """Of a call that worked, if there has been one."""
    found = _working(program).last() or _scored(program).order_by("id").last()
    return found.outcome if found else Outcome()


def has_worked(program: Program, command: str) -> bool:
    """On a run. Given the gold in its place, a scorer may find nothing and still print a score."""
    on_boards = _scored(program).filter(version__test_set__active=F("version"))
    corpora = program.subtask.corpora.all()
    commands = [each.options.get("command", command) for each in corpora]
    tried = _working(program).filter(options__command__in=commands).exclude(sample=None)
    return tried.exists() or on_boards.exists()


def _working(program: Program) -> QuerySet[Trial]:
    return program.trials.filter(report__failure="")


def _scored(program: Program) -> QuerySet[Evaluation]:
    versions = programs.versions_of(program)
    return Evaluation.objects.filter(version__in=versions, state=Evaluation.State.SCORED)
