"""A sandbox's processes, seen from outside.

The kernel's limit on memory is for each process alone, and its limit on processes spares root.
"""

import mmap
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Process:
    pid: int
    parent: int
    threads: int
    resident: int

    def share(self) -> int:
        """Its memory, where a page that several processes share is divided among them."""
        try:
            rollup = Path(f"/proc/{self.pid}/smaps_rollup").read_bytes()
        except ProcessLookupError:
            return 0
        except OSError:
            return self.resident if Path(f"/proc/{self.pid}").exists() else 0
        return sum(int(size) << 10 for size in re.findall(rb"^Pss: +(\d+)", rollup, re.MULTILINE))


class Census:
    """Make it before the sandbox starts. It never reads the processes that were there already."""

    def __init__(self) -> None:
        self._older = _pids()

    def descendants(self, pid: int) -> list[Process]:
        """Parents come first. No orphan gets away, since the sandbox's first process adopts it."""
        now = _pids()
        self._older &= now
        children: dict[int, list[Process]] = {}
        for each in now - self._older:
            with suppress(OSError, IndexError):
                process = _read(each)
                children.setdefault(process.parent, []).append(process)
        found = children.pop(pid, [])
        for process in found:
            found += children.pop(process.pid, [])
        return found


def _pids() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdecimal()}  # noqa: PTH208


def _read(pid: int) -> Process:
    fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    return Process(pid, int(fields[1]), int(fields[17]), int(fields[21]) * mmap.PAGESIZE)
