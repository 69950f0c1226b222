"""What one call of a program may use, and what is said when it uses more."""

from dataclasses import dataclass

from scoring.files.file import MIB, _setting
from scoring.language import gettext_noop

TOO_SLOW = gettext_noop("The scoring program was stopped because it took too long.")
TOO_MUCH_MEMORY = gettext_noop("The scoring program was stopped because it used too much memory.")
TOO_MANY_PROCESSES = gettext_noop(
    "The scoring program was stopped because it started too many processes."
)
TOO_MUCH_DISK = gettext_noop("The scoring program was stopped because it filled its disk.")
TOO_MUCH_LOG = gettext_noop("The scoring program was stopped because it printed too much.")
REASONS = (TOO_SLOW, TOO_MUCH_MEMORY, TOO_MANY_PROCESSES, TOO_MUCH_DISK, TOO_MUCH_LOG)


@dataclass(frozen=True)
class Limits:
    """Sizes are in bytes."""

    seconds: int
    memory: int
    processes: int
    disk: int
    log: int

    @property
    def threads(self) -> int:
        return 4 * self.processes

    def figure(self, reason: str) -> str:
        """The limit behind one of `REASONS`, for the log."""
        return {
            TOO_SLOW: f"{self.seconds} s",
            TOO_MUCH_MEMORY: f"{self.memory / MIB:g} MiB",
            TOO_MANY_PROCESSES: f"{self.processes} processes, with {self.threads} threads in all",
            TOO_MUCH_DISK: f"{self.disk / MIB:g} MiB",
            TOO_MUCH_LOG: f"{self.log / MIB:g} MiB",
        }[reason]


def limits(seconds: int) -> Limits:
    """The limits that the operator's settings give now."""
    return Limits(
        seconds=seconds,
        memory=_setting("BAKEOFF_PROGRAM_MEMORY_MB", MIB, 4096 * MIB),
        processes=_setting("BAKEOFF_PROGRAM_PROCESSES", 1, 64),
        disk=_setting("BAKEOFF_PROGRAM_DISK_MB", MIB, 1024 * MIB),
        log=_setting("BAKEOFF_PROGRAM_LOG_MB", MIB, 8 * MIB),
    )
