"""What goes into a call of a program, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

#: Files by their relative paths, none of which leads outside the folder.
Tree = Mapping[str, bytes]


@dataclass(frozen=True)
class Outcome:
    """It is plain data, which JSON can hold."""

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
