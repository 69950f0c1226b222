"""Scores a run with a program, and says why if that fails."""

import re
import time
from dataclasses import replace

from scoring.files.file import MIB, shortened
from scoring.language import gettext_noop
from scoring.programs import bare, limits, sandbox, scores, trees
from scoring.programs.calls import MOST_OUTPUT, BadNames, Call, Ended
from scoring.programs.environments import Environment
from scoring.programs.outcome import Outcome, Tree
from scoring.programs.settings import Settings, is_column_name

#: Characters that are kept of a log and of a message.
MOST_LOG, MOST_MESSAGE = 64_000, 4_000

NO_COMMAND = gettext_noop("The scoring program has no command to start it.")
NOT_ONE_RUN = gettext_noop("The scoring program takes a run of exactly one file.")
NOT_ONE_GOLD = gettext_noop("The scoring program takes a gold of exactly one file.")
BAD_NAMES = gettext_noop("A file's name is too long, or is also the name of a folder.")
CRASHED = gettext_noop("The scoring program ended with an error.")
UNREADABLE = gettext_noop("The scoring program wrote scores that cannot be read.")
NO_SCORES = gettext_noop("The scoring program gave no scores.")
NO_RANKING_SCORE = gettext_noop("The scoring program gave no number for the score that ranks.")

#: The kernel refuses one large request without stopping the program, which then says so itself.
_LAST_WORDS = {
    limits.TOO_MUCH_MEMORY: re.compile(
        rb"MemoryError|bad_alloc|[Oo]ut of memory|[Cc]annot allocate (memory|vector)"
    ),
    limits.TOO_MUCH_DISK: re.compile(rb"No space left on device"),
}
#: Bash's <(…) needs /proc. A pipeline goes on without the file, and may well print a score of 0.
_NO_DESCRIPTOR = re.compile(rb"/dev/fd/\d+.{0,20}No such file")


def score_run(
    program: Tree,
    settings: Settings,
    environment: Environment,
    gold: Tree,
    run: Tree,
    *,
    sandboxed: bool = True,
) -> Outcome:
    """Try the run as it was sent, and then without the folder that it is wrapped in."""
    first = run_program(program, settings, environment, gold, run, sandboxed=sandboxed)
    if not first.failure or first.failure in limits.REASONS:
        return first
    if (inner := trees.unwrapped(run)) is None:
        return first
    second = run_program(program, settings, environment, gold, inner, sandboxed=sandboxed)
    seconds = first.seconds + second.seconds
    if not second.failure:
        return replace(second, is_unwrapped=True, seconds=seconds)
    # Either try may be the one that got as far as the real fault.
    log = f"{first.log}\n\n[Again, without the run's outer folder]\n{second.log}"
    messages = dict.fromkeys(each.message for each in (first, second) if each.message)
    return replace(
        second if second.failure in limits.REASONS else first,
        log=_abridged(log.strip(), MOST_LOG),
        message=_abridged("\n".join(messages), MOST_MESSAGE),
        seconds=seconds,
    )


def run_program(
    program: Tree,
    settings: Settings,
    environment: Environment,
    gold: Tree,
    run: Tree,
    *,
    sandboxed: bool = True,
) -> Outcome:
    """One call. Raises `sandbox.Unavailable`; any fault of the program or the run is an outcome."""
    call = Call(settings.command, program, gold, run, limits.limits(settings.seconds))
    if failure := _unfit(call, settings):
        return Outcome(failure=failure)
    started = time.monotonic()
    try:
        ended = (sandbox.call if sandboxed else bare.call)(call, environment)
    except BadNames as error:
        return Outcome(failure=BAD_NAMES, log=f"[{shortened(str(error), 300)}]")
    seconds = time.monotonic() - started
    found, failure, note = _judge(ended, settings, call.limits)
    printed = [scores.as_text(stream).rstrip() for stream in (ended.stdout, ended.stderr)]
    message = scores.as_text(ended.outputs.get("message.txt", b"")).strip()
    return Outcome(
        scores={name: score.value for name, score in found.items()},
        units={name: score.unit for name, score in found.items()},
        failure=failure,
        log=_abridged("\n".join(filter(None, [*printed, note and f"[{note}]"])), MOST_LOG),
        message=_abridged(message, MOST_MESSAGE),
        seconds=seconds,
    )


def _unfit(call: Call, settings: Settings) -> str:
    if not call.command.strip() or "\0" in call.command:
        return NO_COMMAND
    for name, failure in (("gold", NOT_ONE_GOLD), ("run", NOT_ONE_RUN)):
        if name not in call.single and settings.uses(name):
            return failure
    return ""


def _judge(
    ended: Ended, settings: Settings, most: limits.Limits
) -> tuple[dict[str, scores.Score], str, str]:
    """The scores, the failure if there is one, and its figures for the log."""
    if reason := ended.reason or _refused(ended):
        return {}, reason, f"Stopped. The limit is {most.figure(reason)}."
    if _NO_DESCRIPTOR.search(ended.stderr):
        return {}, CRASHED, "The sandbox has no /dev/fd. In place of <(…), use a temporary file."
    if ended.code:
        return {}, CRASHED, f"Exit code {ended.code}."
    written = ended.outputs.get("scores.json", ended.outputs.get("scores.txt", b""))
    if len(written) > MOST_OUTPUT:
        return {}, UNREADABLE, f"The file of scores is larger than {MOST_OUTPUT // MIB} MiB."
    try:
        found = scores.read(ended.outputs, ended.stdout, settings.metrics)
    except ValueError as error:
        return {}, UNREADABLE, f"scores.json: {error}"
    if not found:
        return {}, NO_SCORES, "No finite score in scores.json, else scores.txt, else the output."
    if settings.metrics and (name := settings.metrics[0].name) not in found:
        names = shortened(", ".join(found), 500)
        return found, NO_RANKING_SCORE, f"No finite “{name}” among the scores: {names}."
    if not any(map(is_column_name, found)):
        return {}, NO_SCORES, "A score's name cannot begin with “*”, or a number and a colon."
    return found, "", ""


def _refused(ended: Ended) -> str:
    last = b"\n".join(ended.stderr[-2000:].strip().splitlines()[-2:]) if ended.code else b""
    return next((reason for reason, words in _LAST_WORDS.items() if words.search(last)), "")


def _abridged(text: str, most: int) -> str:
    """Its start and its end, which is where the error is."""
    gap = "\n[…]\n"
    half = (most - len(gap)) // 2
    return text if len(text) <= most else text[:half] + gap + text[-half:]
