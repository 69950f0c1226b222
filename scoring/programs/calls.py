"""One call of a program: its files, its variables and what it left, with a sandbox or without."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path, PurePath

from scoring.files.file import MIB
from scoring.programs.limits import Limits
from scoring.programs.outcome import Tree

OUTPUTS = ("scores.json", "scores.txt", "message.txt")
#: The most that is read of each.
MOST_OUTPUT = 4 * MIB
TICK_SECONDS = 0.05

_FOLDERS = {
    "program": "program",
    "input": "input",
    "hidden": "input/ref",
    "predictions": "input/res",
    "output": "output",
    "tmp": "output",
}
#: Libraries tell these formats by a file's name, so a fixed name keeps them.
_SUFFIXES = (".bz2", ".gz", ".npy", ".npz", ".parquet", ".xlsx", ".xz", ".zip")
#: The same files should get the same score on any machine, and a killed program keep its log.
_STEADY = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "USER": "scorer",
}


class BadNames(Exception):
    """The files cannot all be written under their names."""


@dataclass(frozen=True)
class Call:
    command: str
    program: Tree
    gold: Tree
    run: Tree
    limits: Limits

    @property
    def single(self) -> dict[str, str]:
        """The fixed names of the gold and of the run, each if it is one file."""
        trees = {"gold": self.gold, "run": self.run}
        lone = {role: min(tree).lower() for role, tree in trees.items() if len(tree) == 1}
        return {
            role: role + next(filter(name.endswith, _SUFFIXES), "") for role, name in lone.items()
        }

    @property
    def files(self) -> Tree:
        trees = {"program": self.program, "input/ref": self.gold, "input/res": self.run}
        copies = {name: min(getattr(self, role).values()) for role, name in self.single.items()}
        return copies | {
            f"{folder}/{name}": data
            for folder, tree in trees.items()
            for name, data in tree.items()
        }

    def variables(self, app: PurePath, scratch: PurePath) -> dict[str, str]:
        places = _FOLDERS | self.single
        paths = {name: str(app / place) for name, place in places.items()}
        return _STEADY | paths | {"HOME": str(scratch), "TMPDIR": str(scratch)}

    def lay_out(self, app: Path) -> None:
        """Write the files into an empty folder. Raises `BadNames`."""
        for folder in _FOLDERS.values():
            (app / folder).mkdir(exist_ok=True)
        for name, data in self.files.items():
            path = app / name
            if ".." in PurePath(name).parts or len(os.fsencode(name)) > 1000:
                raise BadNames(name)
            if any(len(os.fsencode(part)) > 255 or "\0" in part for part in path.parts):
                raise BadNames(name)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                raise BadNames(name) from None
            if name.startswith("program/"):  # A zip does not reliably say which are executable.
                path.chmod(0o755)


@dataclass(frozen=True)
class Ended:
    code: int
    #: One of `limits.REASONS`, if it went past a limit.
    reason: str
    stdout: bytes
    stderr: bytes
    #: Those of `OUTPUTS` that it wrote.
    outputs: Tree


def read_outputs(folder: Path) -> Tree:
    """Only plain files are read: a link could lead anywhere, and a pipe might never end."""
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    found = {}
    for name in OUTPUTS:
        try:
            with open(folder / name, "rb", opener=lambda p, f: os.open(p, f | flags)) as stream:
                if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                    found[name] = stream.read(MOST_OUTPUT + 1)
        except OSError:
            continue
    return found
