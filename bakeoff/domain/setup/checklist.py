"""What a task still lacks, and what about it could go wrong."""

from collections.abc import Iterator
from itertools import permutations

from django.utils.translation import gettext as _

from bakeoff import zones
from bakeoff.errors import Unavailable
from bakeoff.models import Submission, Task, TestSet, Version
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
    return lacks


def warnings(task: Task) -> list[str]:
    checks = (_scoring, _shared_gold, _known_gold, _past_dates, _second_accounts, _gaps)
    return list(dict.fromkeys(warning for check in checks for warning in check(task)))


def _scoring(task: Task) -> Iterator[str]:
    try:
        check_ranking(task.kind, task.ranking_metric, task.significance, task.options)
    except (InputError, Unavailable) as error:
        yield str(error)


def _shared_gold(task: Task) -> Iterator[str]:
    test_sets = TestSet.objects.filter(phase__task=task)
    for first, second in permutations(test_sets.select_related("phase", "active__clean_gold"), 2):
        if first.version.clean_gold.sha256 != second.version.clean_gold.sha256:
            continue
        names = {"hidden": first.phase, "visible": second.phase, "corpus": first.corpus}
        if first.phase.is_blind and not second.phase.is_blind:
            yield _(
                "The blind phase “{hidden}” shares its {corpus} gold with “{visible}”, where "
                "scores are shown. Teams can learn their blind scores there."
            ).format(**names)
        if second.phase.gold_released and not first.phase.gold_released:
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
    for phase in task.phases.filter(test_sets=None):
        yield _("The phase “{phase}” has no data, so it takes no runs.").format(phase=phase)
    for phase in task.phases.filter(gold_released=True, frozen_at=None):
        if not phase.has_closed():
            yield _("“{phase}” still takes runs, yet its gold is released.").format(phase=phase)
    if task.tracks.filter(kind="closed").exists():
        for corpus in task.corpora.filter(training=None):
            yield _("{corpus} has no training data for the closed track.").format(corpus=corpus)
