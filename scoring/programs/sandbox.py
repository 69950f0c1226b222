"""Calls a program inside Bubblewrap.

All that it can write is in memory and belongs to the sandbox, so nothing is left to clean up,
however this process ends. A shell in the sandbox waits before the command and after it. Meanwhile
this process opens the sandbox's folders through /proc, and takes a last look at what was used.
"""

import mmap
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from scoring.files.file import MIB
from scoring.language import gettext as _
from scoring.programs import limits, mounts
from scoring.programs.calls import TICK_SECONDS, Call, Ended, read_outputs
from scoring.programs.environments import PYTHON, Environment
from scoring.programs.processes import Census

_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--hostname", "sandbox"),
)
_SHELL = """
echo >&0; read _ || exit
(cd /app/program && exec /bin/sh -c "$0") </dev/null >>/log/stdout 2>>/log/stderr
echo $? >&0; read _
"""
_DISKS = ("/app", "/tmp", "/dev/shm")
_PATH = "/usr/local/bin:/usr/bin:/bin"
_START_SECONDS = 30
#: A shell's exit code after SIGKILL.
_KILLED = 137
#: Bubblewrap's first process and the two shells are not the program's.
_OWN_PROCESSES = 3


class Unavailable(RuntimeError):
    """The sandbox did not start. Neither the program nor the run is to blame."""


def problem() -> str:
    """Nothing if programs can run here, or else what to install or change."""
    if sys.platform != "linux":
        return _("Scoring programs need Linux, where Bubblewrap gives them a sandbox.")
    if not shutil.which("bwrap"):
        return _(
            "Scoring programs need Bubblewrap 0.8 or later. "
            "On Debian or Ubuntu, install it with “apt install bubblewrap”."
        )
    if said := _probe():
        return _(
            "Bubblewrap is installed, but could not start a sandbox: “{said}”. It must be 0.8 or "
            "later, and be allowed to make user namespaces, which Docker and Ubuntu 24.04 forbid "
            "at first. docs/sandbox.md says what to change."
        ).format(said=said)
    return ""


@cache
def _probe() -> str:
    plenty = limits.Limits(_START_SECONDS, 1024 * MIB, 64, MIB, MIB)
    try:
        ended = call(Call(shlex.join([str(PYTHON), "-ISc", "pass"]), {}, {}, {}, plenty), None)
    except Unavailable as error:
        return str(error)
    if ended.code or ended.reason:
        return ended.reason or _last_line(ended.stderr) or f"exit {ended.code}"
    return ""


def call(what: Call, environment: Environment | None) -> Ended:
    """Raises `Unavailable` or `BadNames`."""
    census = Census()
    with _started(what, environment) as (bwrap, line), ExitStack() as stack:
        try:
            first, *_others, shell = (process.pid for process in census.descendants(bwrap.pid))
            # If the machine runs short of memory, the program should go before the site.
            with suppress(OSError):
                Path(f"/proc/{shell}/oom_score_adj").write_text("1000")
            disks = [stack.enter_context(_held(shell, place)) for place in _DISKS]
            log = stack.enter_context(_held(shell, "/log"))
        except (OSError, ValueError) as error:
            raise Unavailable(f"/proc does not show the sandbox: {error}") from error
        what.lay_out(disks[0])
        output = stack.enter_context(_held(shell, "/app/output"))
        streams = [stack.enter_context((log / name).open("x+b")) for name in ("stdout", "stderr")]
        watch = _Watch(what.limits, census, bwrap.pid, disks, log)
        code, reason = watch.until_done(line)
        # The end of the first process is the end of all, and Bubblewrap waits for that.
        if bwrap.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(first, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            bwrap.wait(_START_SECONDS)
        stdout, stderr = (stream.read(what.limits.log) for stream in streams)
        return Ended(code, reason, stdout, stderr, read_outputs(output))


@contextmanager
def _started(
    what: Call, environment: Environment | None
) -> Iterator[tuple[subprocess.Popen[bytes], socket.socket]]:
    """Bubblewrap, and a line to the shell that is waiting inside it."""
    line, theirs = socket.socketpair()
    with line, theirs:
        try:
            bwrap = subprocess.Popen(
                _command(what, environment),
                env={},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the site, which lets its jobs finish.
            )
        except OSError as error:
            raise Unavailable(str(error)) from error
        theirs.close()
        with bwrap:
            try:
                line.settimeout(_START_SECONDS)
                try:
                    is_ready = line.recv(1)
                except TimeoutError:
                    raise Unavailable("no answer") from None
                if not is_ready:
                    raise Unavailable(_last_line(bwrap.communicate()[1]) or "no answer")
                yield bwrap, line
            finally:
                bwrap.kill()


def _command(what: Call, environment: Environment | None) -> list[str]:
    if not (bwrap := shutil.which("bwrap")):
        raise Unavailable("Bubblewrap is not installed.")
    most = what.limits
    # Each is a little larger than its limit, so that passing the limit can be seen.
    sizes = dict.fromkeys(_DISKS, most.disk + MIB) | {"/log": most.log + MIB}
    sizes["/app"] += sum(len(data) + mmap.PAGESIZE for data in what.files.values())
    named = environment.named if environment else None
    variables = what.variables(Path("/app"), Path("/tmp")) | {
        "PATH": f"{named}/bin:" * bool(named) + f"{mounts.BUILT}/bin:{_PATH}",
        # Without /proc, the loader cannot tell where a program that keeps its own libraries is.
        "LD_ORIGIN_PATH": str(named / "bin" if named else PYTHON.parent),
    }
    return [
        # The caller may ignore signals, and a program must be able to end its own children.
        *("/usr/bin/env", "--default-signal", bwrap, *_ISOLATION),
        *("--dev", "/dev"),
        *(word for at, size in sizes.items() for word in ("--size", str(size), "--tmpfs", at)),
        *mounts.arguments(environment),
        *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"),
        *(word for name, value in variables.items() for word in ("--setenv", name, value)),
        *("/usr/bin/prlimit", *_kernel_limits(most), "/bin/sh", "-c", _SHELL, what.command),
    ]


def _kernel_limits(most: limits.Limits) -> Iterator[str]:
    import resource

    for name, number, value in (
        ("data", resource.RLIMIT_DATA, most.memory),
        ("nproc", resource.RLIMIT_NPROC, 2 * most.threads + _OWN_PROCESSES),
        ("nofile", resource.RLIMIT_NOFILE, 1024),
        ("core", resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(number)[1]
        yield f"--{name}={value if hard == resource.RLIM_INFINITY else min(value, hard)}"


@contextmanager
def _held(pid: int, place: str) -> Iterator[Path]:
    """A path to a folder of the sandbox, which outlasts it and which no program can redirect."""
    descriptor = os.open(f"/proc/{pid}/root{place}", os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield Path(f"/proc/self/fd/{descriptor}")
    finally:
        os.close(descriptor)


class _Watch:
    def __init__(
        self, most: limits.Limits, census: Census, pid: int, disks: list[Path], log: Path
    ) -> None:
        self._most, self._census, self._pid, self._disks, self._log = most, census, pid, disks, log
        self._given = sum(map(_used, disks))

    def until_done(self, line: socket.socket) -> tuple[int, str]:
        """Start the command, and wait for its exit code or for a reason to stop it."""
        deadline = time.monotonic() + self._most.seconds
        line.settimeout(TICK_SECONDS)
        line.sendall(b"\n")
        while time.monotonic() < deadline:
            with suppress(TimeoutError):
                return _exit_code(line), self._excess()
            if reason := self._excess():
                return _KILLED, reason
        return _KILLED, limits.TOO_SLOW

    def _excess(self) -> str:
        most, family = self._most, self._census.descendants(self._pid)
        threads = sum(process.threads for process in family)
        if len(family) > most.processes + _OWN_PROCESSES or threads > most.threads + _OWN_PROCESSES:
            return limits.TOO_MANY_PROCESSES
        # The first sum is quick, but counts shared pages many times.
        might = sum(process.resident for process in family) > most.memory
        if might and sum(process.share() for process in family) > most.memory:
            return limits.TOO_MUCH_MEMORY
        if _used(self._log) > most.log:
            return limits.TOO_MUCH_LOG
        if sum(map(_used, self._disks)) - self._given > most.disk:
            return limits.TOO_MUCH_DISK
        return ""


def _exit_code(line: socket.socket) -> int:
    try:
        return int(line.recv(16))
    except (ConnectionError, ValueError):  # The shell itself was killed.
        return _KILLED


def _used(disk: Path) -> int:
    """An empty file takes about a kilobyte of the kernel's memory."""
    state = os.statvfs(disk)
    return (state.f_blocks - state.f_bfree) * state.f_frsize + (
        state.f_files - state.f_ffree
    ) * 1024


def _last_line(said: bytes) -> str:
    return said.decode(errors="replace").strip().rpartition("\n")[2]
