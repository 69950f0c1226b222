"""What a task still lacks, and what about it could go wrong."""

from collections import defaultdict
from collections.abc import Iterator

from django.conf import settings
from django.utils.translation import gettext as _

from bakeoff import zones
from bakeoff.domain.evaluation import workers
from bakeoff.domain.setup import attachments, doubts, given_inputs, images, programs, trying
from bakeoff.errors import Unavailable
from bakeoff.models import Phase, Submission, Subtask, Task, TestSet, Version
from scoring import InputError
from scoring.registry import check_ranking


def missing(task: Task) -> list[str]:
    """What keeps the task from being published."""
    lacks = [
        message
        for exists, message in [
            (task.tracks.exists(), _("Add a track.")),
            (task.corpora.exists(), _("Add a corpus.")),
            (task.phases.exists(), _("Add a phase.")),
        ]
        if not exists
    ]
    if task.phases.exists() and not TestSet.objects.filter(phase__task=task).exists():
        lacks.append(_("Add data: a gold file for a corpus in a phase."))
    for subtask in _by_program(task):
        if not subtask.options["program"]:
            lacks.append(_about(subtask, _("Upload a scoring program, and choose to use it.")))
        elif not subtask.options["command"]:
            lacks.append(_about(subtask, _("Give the command that runs the program.")))
    return lacks


def warnings(task: Task) -> list[str]:
    leaks = (_shared_gold, _known_gold, attachments.warnings, given_inputs.warnings)
    checks = (_scoring, _programs, *leaks, _past_dates, _second_accounts, _gaps, images.warnings)
    return list(dict.fromkeys(warning for check in checks for warning in check(task)))


def _scoring(task: Task) -> Iterator[str]:
    for subtask in task.subtasks.all():
        try:
            check_ranking(
                subtask.kind, subtask.ranking_metric, subtask.significance, subtask.options
            )
        except (InputError, Unavailable) as error:
            yield str(error)


def _programs(task: Task) -> Iterator[str]:
    if not (subtasks := _by_program(task)):
        return
    if problem := workers.sandbox_problem():
        yield problem
    for subtask in subtasks:
        program = programs.in_use(subtask)
        if program and not trying.has_worked(program, subtask.options["command"]):
            message = _(
                "The scoring program has not been tried with success on a sample run. Try it "
                "under Set-up."
            )
            yield _about(subtask, message)
    if count := doubts.count(task):
        message = _("Runs with no interval, or a doubtful one: {count}. See why under Queue.")
        yield message.format(count=count)


def _by_program(task: Task) -> list[Subtask]:
    return [each for each in task.subtasks.all() if each.runs_program]


def _about(subtask: Subtask, message: str) -> str:
    return f"{subtask}: {message}" if subtask.task.has_subtasks else message


def _shared_gold(task: Task) -> Iterator[str]:
    rows = TestSet.objects.filter(phase__task=task)
    test_sets = rows.select_related("phase", "corpus", "active__clean_gold")
    # By the gold's digest, the phases that show its scores, and those that have released it.
    showing: dict[str, set[Phase]] = defaultdict(set)
    releasing: dict[str, set[Phase]] = defaultdict(set)
    for each in test_sets:
        if not each.phase.is_blind:
            showing[each.version.clean_gold.sha256].add(each.phase)
        if each.phase.gold_released:
            releasing[each.version.clean_gold.sha256].add(each.phase)
    for each in test_sets:
        hidden, digest = each.phase, each.version.clean_gold.sha256
        shown = showing[digest] if hidden.is_blind else set()
        released = set() if hidden.gold_released else releasing[digest]
        for visible in sorted(shown | released, key=lambda phase: phase.pk):
            names = {"hidden": hidden, "visible": visible, "corpus": each.corpus}
            if visible in shown:
                yield _(
                    "The blind phase “{hidden}” shares its {corpus} gold with “{visible}”, where "
                    "scores are shown. Teams can learn their blind scores there."
                ).format(**names)
            if visible in released:
                yield _(
                    "“{visible}” has released the {corpus} gold that “{hidden}” keeps secret."
                ).format(**names)


def _known_gold(task: Task) -> Iterator[str]:
    exposed = Version.objects.filter(gold_exposed=True).values("clean_gold__sha256")
    secret = TestSet.objects.filter(phase__task=task, phase__gold_released=False)
    known = secret.filter(phase__frozen_at=None, active__clean_gold__sha256__in=exposed)
    for test_set in known.select_related("phase", "corpus"):
        yield _(
            "The {corpus} gold of “{phase}” has already been released, so teams may have it. "
            "Replace it under Data."
        ).format(corpus=test_set.corpus, phase=test_set.phase)


def _past_dates(task: Task) -> Iterator[str]:
    """Dates that passed with no run were most likely left over from another edition."""
    with_runs = Submission.objects.values("entry__board__test_set__phase")
    for phase in task.phases.filter(frozen_at=None).exclude(pk__in=with_runs):
        if phase.closes and phase.has_closed():
            message, time = (
                _("“{phase}” closed in the past, at {time}, and has no runs."),
                phase.closes,
            )
        elif phase.opens and phase.opens < task.created_at:
            message, time = _("“{phase}” opened in the past, at {time}."), phase.opens
        else:
            continue
        yield message.format(phase=phase, time=zones.spell(time, phase.zone))


def _second_accounts(task: Task) -> Iterator[str]:
    if task.registration == Task.Registration.OPEN:
        for phase in task.phases.exclude(runs_total=None, runs_per_day=None):
            yield _(
                "Registration is open, so anyone can beat the quota of “{phase}” with a second "
                "account. Registration by approval prevents that."
            ).format(phase=phase)


def _gaps(task: Task) -> Iterator[str]:
    if not task.description:
        yield _("The task has no description.")
    if task.require_verified_email and not settings.HAS_MAIL:
        yield _("This site sends no mail, so people can take part without a verified address.")
    for subtask in task.subtasks.filter(corpora=None) if task.has_subtasks else ():
        yield _("The subtask “{subtask}” has no corpus.").format(subtask=subtask)
    for phase in task.phases.filter(test_sets=None):
        yield _("The phase “{phase}” has no data, so it takes no runs.").format(phase=phase)
    for phase in task.phases.filter(gold_released=True, frozen_at=None):
        if not phase.has_closed():
            yield _("“{phase}” still takes runs, yet its gold is released.").format(phase=phase)
    if task.tracks.filter(kind="closed").exists():
        for corpus in task.corpora.filter(training=None):
            yield _("{corpus} has no training data for the closed track.").format(corpus=corpus)
