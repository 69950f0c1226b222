"""A competition's tasks as corpora, and its distinct scoring programs as subtasks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from bakeoff.children.competitions import copies, scorers
from bakeoff.domain.setup.bundles.codabench import columns, packages
from bakeoff.domain.setup.bundles.codabench.reading import refusal
from bakeoff.domain.setup.bundles.codabench.schema import Competition, Phase, Task
from bakeoff.domain.setup.bundles.codabench.work import (
    Work,
    in_child,
    new_slug,
    on_their_server,
    quoted,
    short,
)
from bakeoff.domain.setup.bundles.spec import CorpusSpec, SubtaskSpec
from bakeoff.errors import Invalid
from bakeoff.models import Subtask
from scoring import InputError
from scoring.language import gettext as _
from scoring.programs.settings import MOST_SECONDS, Column


@dataclass
class Scored:
    """A task whose results can be uploaded."""

    task: Task
    gold: str
    corpus: CorpusSpec = field(init=False)


@dataclass
class _Program:
    path: str
    survey: scorers.Survey
    tasks: list[Scored] = field(default_factory=list)

    @property
    def name(self) -> str:
        first, *others = self.tasks
        return short(PurePosixPath(self.path).stem if others else str(first.task))

    def tasks_in(self, phase: Phase) -> int:
        return sum(each.task.index in phase.tasks for each in self.tasks)


def translate(work: Work, given: Competition) -> tuple[list[SubtaskSpec], dict[str, Scored]]:
    """The subtasks, and the tasks by their indexes. `work` learns here what is secret."""
    programs = _programs(work, given)
    shown = columns.shown(work, given.leaderboards[0])
    spelled = {key for each in programs for key in each.survey.keys}
    subtasks, slugs, corpora = [], set[str](), set[str]()
    for program in programs:
        slug = new_slug(program.name, "subtask", slugs) if programs[1:] else Subtask.MAIN
        # All share one leaderboard, where each fills the columns that it has scores for.
        own = columns.without(shown, spelled - program.survey.keys)
        if own != shown:
            message = _("“{name}” does not name every column, so its boards have only {names}.")
            work.tell(message.format(name=program.path, names=quoted([x.name for x in own])))
        name, options = program.name if programs[1:] else "", _options(work, given, program, own)
        subtasks.append(
            SubtaskSpec(slug=slug, name=name, kind="program", program=program.path, options=options)
        )
        _give_corpora(program, subtasks[-1], given.phases, corpora)
    return subtasks, {each.task.index: each for program in programs for each in program.tasks}


def _programs(work: Work, given: Competition) -> list[_Program]:
    keys = [each.key.strip() for each in given.leaderboards[0].columns]
    surveys: dict[str, scorers.Survey] = {}
    programs: dict[str, _Program] = {}
    for task in _tasks(work, given):
        with _needed(task, "scoring_program"):
            path = work.find(task.scoring_program)
            if path not in surveys:
                surveys[path] = in_child(scorers.survey, work.read(path), keys)
            if not surveys[path].settings.command:
                message = _("“{name}” has no metadata.yaml or metadata to give its command.")
                raise Invalid(message.format(name=path))
        with _needed(task, "reference_data"):
            gold = _gold(work, task)
        program = programs.setdefault(surveys[path].settings.program, _Program(path, surveys[path]))
        program.tasks.append(Scored(task, gold))
    return list(programs.values())


def _tasks(work: Work, given: Competition) -> list[Task]:
    """Those that a phase lists, and whose results can be scored without participants' code."""
    tasks = {each.index: each for each in given.tasks}
    if len(tasks) < len(given.tasks):
        raise refusal(_("Two tasks have the same index."))
    listed = dict.fromkeys(index for phase in given.phases for index in phase.tasks)
    if unknown := [index for index in listed if index not in tasks]:
        message = _("A phase lists the task “{index}”, but no task has that index.")
        raise refusal(message.format(index=short(unknown[0])))
    reasons = {index: reason for index in listed if (reason := _needs_code(tasks[index]))}
    if len(reasons) == len(listed):
        message = _(
            "This competition can only run participants' code, and Bakeoff scores the results "
            "that they upload. {reason}"
        )
        raise Invalid(message.format(reason=next(iter(reasons.values()))))
    # A dump lists a task once for each of its phases, which then all name the last.
    used = {(tasks[index].scoring_program, tasks[index].reference_data) for index in listed}
    for task in given.tasks:
        if task.index in reasons:
            message = _("Left out: a task that can only run participants' code. {reason}")
            work.hold(message.format(reason=reasons[task.index]))
        elif (task.scoring_program, task.reference_data) in used:
            continue
        elif task.scoring_program:
            work.tell(_("Left out: the task “{name}”, which is in no phase.").format(name=task))
        if task.reference_data:  # It is secret all the same.
            with work.optional(f"“{task.reference_data}”"):
                _gold(work, task)
    return [tasks[index] for index in listed if index not in reasons]


def _needs_code(task: Task) -> str:
    if task.ingestion_program and task.ingestion_only_during_scoring:
        return _("In “{name}”, the scoring program talks to the running code.").format(name=task)
    if task.ingestion_program and not task.reference_data:
        return _("“{name}” has an ingestion program and no reference data.").format(name=task)
    return ""


@contextmanager
def _needed(task: Task, key: str) -> Iterator[None]:
    try:
        if task.key and not task.scoring_program:
            raise Invalid(on_their_server(task.key))
        if not task.scoring_program:
            raise Invalid(_("It is missing."))
        yield
    except (Invalid, InputError) as error:
        message = _("The {key} of “{name}” cannot be imported. {reason}")
        raise Invalid(message.format(key=key, name=short(str(task)), reason=error)) from None


def _gold(work: Work, task: Task) -> str:
    if not task.reference_data:
        message = _("“{name}” has no reference data, so a note stands in as its gold.")
        work.tell(message.format(name=task))
        return work.make("README.txt", b"The scoring program needs no reference data.\n")
    path = work.find(task.reference_data)
    work.secret |= in_child(copies.marks, work.read(path))
    return path


def _options(
    work: Work, given: Competition, program: _Program, shown: Sequence[Column]
) -> dict[str, Any]:
    survey, path = program.survey, program.path
    options: dict[str, Any] = {"metrics": [each.model_dump(mode="json") for each in shown]}
    if wanted := packages.requirements(work, path, survey, given.docker_image):
        options["requirements"] = wanted
    limits = {each.execution_time_limit for each in given.phases if program.tasks_in(each)}
    limits = {each or survey.settings.seconds for each in limits}
    options["seconds"] = min(max(limits), MOST_SECONDS)
    if limits != {options["seconds"]}:
        message = _("“{name}” may take {seconds} seconds in every phase.")
        work.tell(message.format(name=path, seconds=options["seconds"]))
    if survey.absent_folders:
        message = _("“{name}” mentions {folders}. A program here has only /app/input to read.")
        work.tell(message.format(name=path, folders=quoted(survey.absent_folders)))
    if not survey.settings.items:
        work.tell(
            _(
                "Boards have no intervals or significance groups until you say what one item of "
                "the data is, such as a line. Choose that with the scoring program, under Set-up."
            )
        )
    return options


def _give_corpora(
    program: _Program, subtask: SubtaskSpec, phases: Sequence[Phase], taken: set[str]
) -> None:
    """Tasks that follow each other are one corpus, with other data in each phase."""
    is_one = all(program.tasks_in(phase) < 2 for phase in phases)
    for scored in program.tasks:
        if is_one and scored is not program.tasks[0]:
            scored.corpus = program.tasks[0].corpus
            continue
        name = subtask.name or "Main" if is_one else short(str(scored.task))
        slug = new_slug(name, "corpus", taken)
        scored.corpus = CorpusSpec(slug=slug, name=name, subtask=subtask.slug)
