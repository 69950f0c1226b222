"""What goes into a call of a program, and what comes out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

#: Files by their relative paths, none of which leads outside the folder.
Tree = Mapping[str, bytes]


@dataclass(frozen=True)
class Outcome:
    #: Every finite score that was found, in the order printed.
    scores: dict[str, float] = field(default_factory=dict)
    #: For each score, what its last printed digit is worth.
    units: dict[str, float] = field(default_factory=dict)
    #: Why the call failed, in our own words, which are safe to show to the team.
    failure: str = ""
    #: What the program printed. It may quote gold and scores.
    log: str = ""
    #: What the program wrote for the team, in `message.txt`.
    message: str = ""
    seconds: float = 0
    #: The run was scored without the folder that it was wrapped in.
    is_unwrapped: bool = False

    def as_json(self) -> dict[str, Any]:
        """The scores are pairs, since a database may sort an object's keys."""
        return asdict(self) | {"scores": list(self.scores.items())}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Outcome":
        return cls(**{**stored, "scores": dict(stored.get("scores", ()))})
