"""Any task, scored by the organizers' own program."""

from scoring.kinds.program.kind import Program

__all__ = ["Program"]
