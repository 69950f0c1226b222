"""Scores shared-task runs and says which differences are real.

The names listed here are the public API. Every submodule is private and may change.
"""

from scoring.analysis import Example, Examples, Passage, Span, Table
from scoring.errors import InputError
from scoring.files import File, read_lines
from scoring.kind import Dataset, Kind, Metric, Options
from scoring.leaderboards import compare, leaderboard
from scoring.ranking import Comparison
from scoring.scorer import Result, Scorer, prepare

__all__ = [
    "Comparison",
    "Dataset",
    "Example",
    "Examples",
    "File",
    "InputError",
    "Kind",
    "Metric",
    "Options",
    "Passage",
    "Result",
    "Scorer",
    "Span",
    "Table",
    "compare",
    "leaderboard",
    "prepare",
    "read_lines",
]
