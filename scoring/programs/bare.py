"""Calls a program with no sandbox, for one's own program on one's own machine. Never on a site."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from string import Template

from scoring.programs import limits
from scoring.programs.calls import TICK_SECONDS, Call, Ended, read_outputs
from scoring.programs.environments import SCRIPTS, Environment

_APP = re.compile(r"(?<![\w./$}-])/app(?=/(program|input|output)\b)")


def call(what: Call, environment: Environment) -> Ended:
    """Only the time and the log are limited. Raises `BadNames`."""
    with tempfile.TemporaryDirectory(prefix="bakeoff-", ignore_cleanup_errors=True) as name:
        app, scratch = Path(name, "app"), Path(name, "tmp")
        app.mkdir()
        scratch.mkdir()
        what.lay_out(app)
        variables = what.variables(app, scratch) | {"PATH": _path(environment)}
        command = _APP.sub(lambda _: app.as_posix(), what.command)
        if sys.platform == "win32":  # Its shell knows no $name.
            command = Template(command).safe_substitute(variables)
            variables["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
        logs = Path(name, "stdout"), Path(name, "stderr")
        with logs[0].open("w+b") as stdout, logs[1].open("w+b") as stderr:
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=app / "program",
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
            try:
                reason = _wait(process, what.limits, logs)
            finally:
                _end(process)
            stdout.seek(0)
            stderr.seek(0)
            printed = stdout.read(what.limits.log), stderr.read(what.limits.log)
        return Ended(process.returncode, reason, *printed, read_outputs(app / "output"))


def _path(environment: Environment) -> str:
    named = [environment.named / SCRIPTS] if environment.named else []
    folders = [*named, environment.built / SCRIPTS, os.environ.get("PATH", os.defpath)]
    return os.pathsep.join(map(str, folders))


def _wait(process: subprocess.Popen[bytes], most: limits.Limits, logs: tuple[Path, Path]) -> str:
    deadline = time.monotonic() + most.seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            process.wait(TICK_SECONDS)
        if sum(log.stat().st_size for log in logs) > most.log:
            return limits.TOO_MUCH_LOG
        if process.returncode is not None:
            return ""
    return limits.TOO_SLOW


def _end(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.terminate()
    process.wait()
