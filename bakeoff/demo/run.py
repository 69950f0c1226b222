"""What the demo's systems hand in."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class DemoRun:
    """One upload: a team's file for a track and corpus, both named by their slugs."""

    team: str
    name: str
    track: str
    corpus: str
    resources: str
    description: str
    data: bytes
    #: To the task's questions, by their short names.
    answers: dict[str, str] = field(default_factory=dict)
