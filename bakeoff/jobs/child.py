"""The process that runs scorers. It has no database, so killing it can lose nothing."""

import os
import signal
import sys
import threading
import traceback
from collections import OrderedDict
from dataclasses import dataclass
from multiprocessing import parent_process
from multiprocessing.connection import Connection

from scoring import File, InputError, Scorer
from scoring.registry import installed_kind

_PREPARED = 8

# What the child sends back, each with a value.
READY = "ready"
NEEDS_DATA = "needs data"
SCORED = "scored"
REFUSED = "refused"
OUTDATED = "outdated"
NOT_INSTALLED = "not installed"
OUT_OF_MEMORY = "out of memory"
CRASHED = "crashed"


@dataclass(frozen=True)
class Request:
    kind: str
    signature: str
    #: The run's file, or the role of a reference run to make.
    run: File | str
    seconds: float


def serve(pipe: Connection, memory_mb: int) -> None:
    """Answer requests until the parent goes away."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    prepared: OrderedDict[str, Scorer] = OrderedDict()
    try:
        pipe.send((READY, None))
        while request := pipe.recv():
            # The parent enforces the limit. This is for a scorer that hangs and outlives it.
            signal.alarm(int(request.seconds) + 30)
            try:
                pipe.send(_answer(pipe, request, prepared))
            except MemoryError:
                prepared.clear()
                pipe.send((OUT_OF_MEMORY, None))
            except Exception:
                pipe.send((CRASHED, traceback.format_exc()))
            signal.alarm(0)
    except (EOFError, OSError):
        return


def _answer(
    pipe: Connection, request: Request, prepared: OrderedDict[str, Scorer]
) -> tuple[str, object]:
    scorer = prepared.pop(request.signature, None)
    if scorer is None:
        kind = installed_kind(request.kind)
        if kind is None:
            return NOT_INSTALLED, None
        if not request.signature.endswith(f"|version:{kind.version}"):
            return OUTDATED, f"version:{kind.version}"  # It might not even read this data.
        pipe.send((NEEDS_DATA, None))
        scorer = Scorer(kind, pipe.recv())
    if scorer.signature != request.signature:
        return OUTDATED, scorer.signature
    prepared[request.signature] = scorer
    while len(prepared) > _PREPARED:
        prepared.popitem(last=False)
    file, output = request.run, None
    if isinstance(file, str):
        file = output = scorer.kind.reference_run(file, scorer.gold)
    try:
        run, _warnings = scorer.validator.read(file)
    except InputError as error:  # Only the validator's words are sure to hold no gold.
        return REFUSED, str(error)
    result = scorer.score_parsed(run)
    return SCORED, (result.metrics, result.statistics, result.replicates, output)


def _follow_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
