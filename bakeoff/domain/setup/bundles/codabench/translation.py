"""Makes a task of a competition, with a report of all that was changed or left out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bakeoff.children.on_disk import AnyFile
from bakeoff.domain.setup.bundles.codabench import fact_sheet, handouts, phases, reading, scored
from bakeoff.domain.setup.bundles.codabench.schema import Competition, Part
from bakeoff.domain.setup.bundles.codabench.work import Work, new_slug, quoted, short
from bakeoff.domain.setup.bundles.places import Place
from bakeoff.domain.setup.bundles.spec import FORMAT, PhaseSpec, TaskSpec, TrackSpec
from scoring.language import gettext as _

Samples = dict[tuple[str, str], list[str]]


@dataclass(frozen=True)
class Translation:
    task: TaskSpec
    notes: list[str]
    samples: Samples
    #: Reads a file by its path in `task`.
    read: Callable[[str], AnyFile]


def translate(source: str, place: Place) -> Translation:
    """`source` is the text of competition.yaml, which lies in `place`."""
    work = Work(place)
    given = reading.parse(source, work.tell)
    given.phases.sort(key=lambda each: each.index)
    subtasks, tasks = scored.translate(work, given)
    schedule = phases.translate(work, given, tasks)
    corpora = {each.corpus.slug: each.corpus for each in tasks.values()}
    licence = handouts.licence(work, given)
    for corpus in corpora.values():
        corpus.licence = licence
    task = TaskSpec(
        format=FORMAT,
        slug=new_slug(given.title, "competition", set()),
        title=short(given.title, 200),
        description=handouts.description(work, given.description),
        registration="open" if given.registration_auto_approve else "approval",
        published=not work.holds,
        pages=handouts.translate_pages(work, given),
        questions=fact_sheet.translate(work, given.fact_sheet) or None,
        images=list(work.images.values()) or None,  # After the texts, which find them.
        subtasks=subtasks,
        tracks=[TrackSpec(slug="open", kind="open")],
        corpora=list(corpora.values()),
        phases=schedule,
    )
    samples = _samples(work, given, schedule, tasks)
    holds = [_("Before you publish: {reason}").format(reason=each) for each in work.holds]
    notes = [*holds, *work.notes, *_the_rest(given)]
    return Translation(task, list(dict.fromkeys(notes)), samples, work.read)


def _samples(
    work: Work,
    given: Competition,
    schedule: Sequence[PhaseSpec],
    tasks: Mapping[str, scored.Scored],
) -> Samples:
    """Each solution is tried on each of its tasks, in the first phase that has the task."""
    samples: Samples = {}
    for solution in given.solutions:
        name = solution.path or solution.key
        with work.optional(_("the solution “{name}”").format(name=name)):
            path = work.find(name) if name else ""
            for index in dict.fromkeys(each for each in solution.tasks if path and each in tasks):
                at = next(at for at, phase in enumerate(given.phases) if index in phase.tasks)
                samples.setdefault((schedule[at].slug, tasks[index].corpus.slug), []).append(path)
    if samples:
        work.tell(
            _(
                "Solutions are tried as sample runs, and are not attached. One that is code fails "
                "its trial or gets a meaningless score, which blocks nothing."
            )
        )
    else:
        work.tell(_("There is no solution to try. Try the program on a sample run under Set-up."))
    return samples


def _the_rest(given: Competition) -> Iterator[str]:
    yield _("Dates are in UTC, 1-2-2027 is 2 January, and a date alone is the start of that day.")
    yield _("Quotas count each team's runs, and a day is any 24 hours.")
    if others := [short(each.title or each.key) for each in given.leaderboards[1:]]:
        yield _("Left out: every leaderboard but the first: {names}.").format(names=quoted(others))
    board = given.leaderboards[0]
    parts: list[Part] = [given, *given.tasks, *given.phases, board, *board.columns]
    if unused := sorted({short(key) for part in parts for key in part.unused}):
        yield _("Left out: the settings {names}.").format(names=quoted(unused))
