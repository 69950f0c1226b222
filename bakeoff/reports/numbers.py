"""How numbers are written, in every medium. Commands import it, so it imports nothing heavy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring import Metric

MINUS, DASH = "\N{MINUS SIGN}", "\N{EN DASH}"
#: From here on, a float's last digits are noise.
HUGE = 1e15


def fixed(
    value: float | None, digits: int = 0, *, signed: bool = False, plain: bool = False
) -> str:
    """A `plain` number is for scripts to read: it has a hyphen for a minus, and no commas."""
    if value is None:
        return DASH
    sign = "+" if signed and round(value, digits) else ""
    text = f"{value:{sign}z,.{digits}f}" if abs(value) < HUGE else f"{value:{sign}.6g}"
    return text.replace(",", "") if plain else text.replace("-", MINUS)


def score(value: float | None, metric: "Metric", *, plain: bool = False) -> str:
    """A value at its metric's precision."""
    return fixed(value, 0 if metric.count else metric.digits, plain=plain)


def interval(ends: Sequence[float] | None, metric: "Metric", *, plain: bool = False) -> str:
    return f"[{', '.join(score(end, metric, plain=plain) for end in ends)}]" if ends else DASH
