"""A competition's phases, with their rules and their data."""

from collections.abc import Mapping
from datetime import datetime

from django.utils import timezone

from bakeoff.domain.setup.bundles.codabench import columns, handouts
from bakeoff.domain.setup.bundles.codabench.schema import Competition, Phase, Task
from bakeoff.domain.setup.bundles.codabench.scored import Scored
from bakeoff.domain.setup.bundles.codabench.work import Work, new_slug, quoted, short
from bakeoff.domain.setup.bundles.spec import DataSpec, PhaseSpec
from bakeoff.models.phase import MOST_RUNS
from scoring.language import gettext as _


def translate(work: Work, given: Competition, tasks: Mapping[str, Scored]) -> list[PhaseSpec]:
    """Their descriptions and downloads go to their corpora."""
    downloads, made, slugs = handouts.Downloads(work), [], set[str]()
    for number, phase in enumerate(given.phases, 1):
        phase.name = short(phase.name) or f"Phase {number}"
        spec = _rules(work, given, phase, new_slug(phase.name, "phase", slugs))
        own = [tasks[index] for index in dict.fromkeys(phase.tasks) if index in tasks]
        for each in own:
            source = _input(downloads, given, each.task)
            spec.data[each.corpus.slug] = DataSpec(gold=[each.gold], input=source)
            _describe(work, phase, each)
        attached = downloads.attach(phase, own[0].corpus) if own else []
        if own[1:]:
            message = _("Each task of “{name}” is a corpus, with its own runs, quota and board.")
            work.tell(message.format(name=phase.name))
        if attached and phase.start and phase.start > timezone.now():
            message = _(
                "Teams can download {names} before “{name}” opens. To keep a test set back until "
                "then, delete its attachment under Set-up, and add it as the input under Data."
            )
            work.tell(message.format(name=phase.name, names=quoted(attached)))
        made.append(spec)
    return made


def _rules(work: Work, given: Competition, phase: Phase, slug: str) -> PhaseSpec:
    board = given.leaderboards[0]
    is_blind = phase.hide_output or phase.hide_score_output or columns.is_hidden(board)
    is_best = board.submission_rule == "Force_Best" or phase.force_best_submission_to_leaderboard
    if is_blind:
        work.tell(_("Only organizers see the results of “{name}”.").format(name=phase.name))
    if not is_best and board.submission_rule != "Force_Last":
        work.tell(_("A team's latest run is on the board, unless the team picks another."))
    if not (phase.max_submissions and phase.max_submissions_per_day):
        message = _("“{name}” has a quota of 0 or a blank one, which is no limit, as on Codabench.")
        work.tell(message.format(name=phase.name))
    if phase.auto_migrate_to_this_phase:
        message = _("Runs are not carried over to “{name}”. Teams upload to it themselves.")
        work.tell(message.format(name=phase.name))
    return PhaseSpec(
        slug=slug,
        name=phase.name,
        opens=phase.start,
        closes=_closes(work, phase),
        results="organizers" if is_blind else "public",
        anonymous=given.anonymous_leaderboard,
        primary="best" if is_best else "latest",
        runs_total=min(phase.max_submissions, MOST_RUNS) or None,
        runs_per_day=min(phase.max_submissions_per_day, MOST_RUNS) or None,
    )


def _closes(work: Work, phase: Phase) -> datetime | None:
    if phase.start and phase.end and phase.end <= phase.start:
        message = _("“{name}” does not end after it starts, so it has no deadline. Give it one.")
        work.hold(message.format(name=phase.name))
        return None
    return phase.end


def _input(downloads: handouts.Downloads, given: Competition, task: Task) -> str | None:
    """Codabench shows it only to participants' code, unless the competition says otherwise."""
    if task.ingestion_program:
        message = _(
            "Left out: the ingestion program “{name}”. No code of participants is run, so they "
            "upload the results that it would have written."
        )
        downloads.work.tell(message.format(name=task.ingestion_program))
    if task.input_data and given.make_input_data_available:
        return downloads.without_gold(task.input_data)
    public = {each.public_data.rstrip("/") for each in given.phases}
    if task.input_data and task.input_data.rstrip("/") not in public:
        message = _(
            "Left out: the input data “{name}”, which participants could not download. If they "
            "need it to make their results, add it as the input under Data."
        )
        downloads.work.tell(message.format(name=task.input_data))
    return None


def _describe(work: Work, phase: Phase, scored: Scored) -> None:
    texts = dict.fromkeys(each.strip() for each in (phase.description, scored.task.description))
    if text := handouts.description(work, "\n\n".join(filter(None, texts))):
        named = text if text.startswith(phase.name) else f"{phase.name}: {text}"
        scored.corpus.description = f"{scored.corpus.description}\n\n{named}".strip()
