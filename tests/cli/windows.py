"""Runs `bakeoff` in this interpreter, after taking from it what Windows lacks.

Our own code is told that the platform is win32. Libraries are not, since they would then ask for
what only Windows has.
"""

import multiprocessing
import os
import re
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from types import ModuleType

MODULES = "fcntl grp pty pwd readline resource syslog termios tty"
#: `os.getuid` and `os.geteuid` stay, since platformdirs asks for them wherever it finds Linux.
ATTRIBUTES = {
    os: "O_CLOEXEC O_DIRECTORY O_NOFOLLOW O_NONBLOCK chown fchmod fchown fork forkpty getegid "
    "getgid getloadavg getpgid killpg mkfifo nice pread register_at_fork "
    "sched_getaffinity setsid statvfs sysconf wait wait4",
    signal: "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGWINCH alarm setitimer",
}
BAD_NAME = re.compile(r'[<>:"|?*\\]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
OURS = r"(bakeoff|scoring)\b"


class Sys(ModuleType):
    @property
    def platform(self):
        asker = sys._getframe(1).f_globals.get("__name__", "")
        return "win32" if re.match(OURS, asker) else vars(self)["platform"]


def open_files():
    for link in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):
            yield link.readlink()


def keep_the_rules_for_files(event, arguments):
    made = []
    if event == "os.mkdir" or (event == "open" and arguments[2] & os.O_CREAT):
        made = arguments[:1]
    elif event == "os.rename":
        made = arguments[1:2]
        if {Path(path).resolve() for path in arguments[:2]} & set(open_files()):
            raise PermissionError(13, "The file is being used by another process", arguments[0])
    for path in made:
        if not isinstance(path, int) and BAD_NAME.search(Path(os.fsdecode(path)).name):
            raise OSError(22, "Invalid argument", path)


if __name__ == "__main__":
    sys.modules.update(dict.fromkeys(MODULES.split()))
    for module, names in ATTRIBUTES.items():
        for name in names.split():
            vars(module).pop(name, None)
    multiprocessing.set_start_method("spawn")
    for method in ("fork", "forkserver"):
        del multiprocessing.context._concrete_contexts[method]
    sys.__class__ = Sys
    sys.addaudithook(keep_the_rules_for_files)
    warnings.simplefilter("ignore", EncodingWarning)
    warnings.filterwarnings("error", category=EncodingWarning, module=OURS)

    from bakeoff.cli import main

    main()
