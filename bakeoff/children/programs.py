"""What a child does with an organizer's program. A sandbox ends with the child that made it."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.conf import settings as site

from bakeoff.children.child import fetch
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.programs import cutting, environments, parts, running, trees
from scoring.programs.outcome import Outcome, Tree
from scoring.programs.settings import Settings

#: Parts are scored for about this long before their outcomes are stored.
_TURN_SECONDS = 2
_LOG_OF_A_PART = 500


@dataclass(frozen=True)
class Call:
    """A program and a run, with the digests of a version's clean files."""

    settings: Settings
    gold: str
    categories: str
    #: With none, the gold stands in for it.
    run: File | None


@dataclass(frozen=True)
class Called:
    outcome: Outcome
    packages: tuple[str, ...] = ()
    #: What stands in the way of intervals, as far as a trial can tell.
    doubts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Turn:
    """The parts that are done so far, and what follows from them."""

    outcomes: list[Outcome]
    assessment: parts.Assessment
    is_last: bool


class NotInstallable(Invalid):
    """The program's environment cannot be had. The message is for organizers."""


def score(call: Call) -> Called:
    if not call.settings.program:  # A baseline may be given before any program is.
        return Called(Outcome(failure=running.NO_COMMAND))
    environment = _environment(call.settings)
    program, gold = _tree(call.settings.program), _tree(call.gold)
    outcome = running.score_run(program, call.settings, environment, gold, _run(call))
    return Called(outcome, environment.packages)


def try_out(call: Call) -> Called:
    """Score the run, and then one half of it."""
    called = score(call)
    whole, settings = called.outcome, call.settings
    if whole.failure or not settings.items:
        return called
    try:
        count = len(_items(call.gold, settings).ids)
    except InputError as error:
        return replace(called, doubts=[str(error)])
    half = next(_scored(call, whole, parts.plan(count)), whole)
    metrics = settings.settled(whole, called.packages).definitions
    return replace(called, doubts=parts.trial_doubts(metrics, count, whole, half))


def score_parts(whole: Outcome, done: Sequence[Outcome], call: Call) -> Turn:
    """Go on with the parts of a run that has been scored whole."""
    categories = json.loads(fetch(call.categories)) if call.categories else ()
    plan = parts.plan(len(_items(call.gold, call.settings).ids), categories)
    outcomes, until = list(done), time.monotonic() + _TURN_SECONDS
    for outcome in _scored(call, whole, plan[len(done) :], *done[-1:]):
        outcomes.append(outcome)
        if time.monotonic() > until:
            break
    assessment = parts.assess(call.settings.definitions, whole, plan, outcomes)
    return Turn(outcomes, assessment, len(outcomes) == len(plan))


def _scored(
    call: Call, whole: Outcome, plan: Sequence[parts.Part], last: Outcome | None = None
) -> Iterator[Outcome]:
    """Each part's outcome, without its log. `last` is that of the part before the first."""
    settings, run = call.settings, _run(call)
    run = (whole.is_unwrapped and trees.unwrapped(run)) or run
    try:
        paired = _items(call.gold, settings).pair(run)
    except InputError as error:
        yield from [Outcome(failure=str(error))] * len(plan)
        return
    program, environment = _tree(settings.program), _environment(settings)
    for part in plan:
        # After one failed half there is no interval, so the others are not tried.
        if not (part.half and last and last.failure):
            own = running.run_program(program, settings, environment, *paired.part(part.rows))
            failure = own.failure and f"{own.failure} {own.log[-_LOG_OF_A_PART:]}".strip()
            last = Outcome(own.scores, own.units, failure)
        yield last


@lru_cache(maxsize=2)
def _items(gold: str, settings: Settings) -> cutting.Items:
    return cutting.Items(_tree(gold), settings)


@lru_cache(maxsize=4)
def _tree(sha256: str) -> Tree:
    return trees.unpack(fetch(sha256))


def _run(call: Call) -> Tree:
    return _tree(call.gold) if call.run is None else trees.read_tree(call.run)


def _environment(settings: Settings) -> environments.Environment:
    try:
        return environments.provide(settings, site.DATA_DIR / "environments")
    except environments.Unbuildable as error:
        raise NotInstallable(str(error)) from None
