"""Reads the scores that a program gave, and works out the columns that are computed from them."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from scoring.programs.outcome import Tree
from scoring.programs.settings import Column

#: Past these, only the scores that a column needs are kept.
MOST_SCORES = 1000
_LONGEST_NAME, _LONGEST_LINE = 100, 2000
#: Totals come first or last, and reading millions of lines between them would take minutes.
_LINES_AT_EACH_END = 25_000
#: Means and charts would overflow near the largest float.
_INFINITE = 1e100

_NUMBER = r"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d{1,4})?|nan|inf(?:inity)?)"
_VALUE = rf"""["']?(?:np\.\w+\()?(?P<number>{_NUMBER})\)?(?: ?%)?["']?"""
_ALONE = re.compile(rf"\s*{_VALUE}\s*", re.IGNORECASE | re.ASCII)
#: A name, a separator and a number, perhaps with a remark in brackets, and perhaps more to come.
_PAIR = re.compile(
    rf"(?P<name>(?:[^:=\t]|:(?=[a-z])(?!nan|inf|np\.))++)(?:\t*+[:=]|\t)\s*+{_VALUE}"
    r"(?:\s*+\([^()]*+\))?(?:\s*+[,;|]\s*+|\s++|$)",
    re.IGNORECASE | re.ASCII,
)
_WITH_SEPARATOR = re.compile(r"^[^:=\t\n]*+[:=\t].*", re.MULTILINE)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COMPUTATIONS: dict[str, Callable[[list[float]], float]] = {
    "avg": lambda values: sum(values) / len(values),
    "sum": sum,
    "min": min,
    "max": max,
}

#: Names, and numbers as they were written.
_Pairs = list[tuple[str, str]]


class Score(NamedTuple):
    value: float
    #: What its last printed digit is worth.
    unit: float


def as_text(data: bytes) -> str:
    """What a program wrote, fit to be stored and shown."""
    is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    text = _TERMINAL_CODE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("\ufffd", text)


def read(outputs: Tree, stdout: bytes, columns: Sequence[Column] = ()) -> dict[str, Score]:
    """The finite scores. Of two with one name, the later counts.

    Raises `ValueError` if there is a scores.json that is not a JSON object.
    """
    if "scores.json" in outputs:
        printed = dict(_from_json(as_text(outputs["scores.json"])))
    elif "scores.txt" in outputs:
        printed = dict(_from_text(as_text(outputs["scores.txt"]), _from_line))
    else:
        printed = dict(_from_text(as_text(stdout), _from_printed_line))
    needed = {name for column in columns for name in (column.name, *column.of)}
    scores: dict[str, Score] = {}
    for name, number in printed.items():
        is_name = 0 < len(name) <= _LONGEST_NAME and name.replace("\u3000", " ").isprintable()
        if is_name and (len(scores) < MOST_SCORES or name in needed) and (score := _score(number)):
            scores[name] = score
    return _with_computed(scores, columns)


def _score(number: str) -> Score | None:
    if not abs(value := float(number)) < _INFINITE:
        return None
    exponent = int(Decimal(number).as_tuple().exponent)
    return Score(value, float(f"1e{max(-300, min(exponent, 99))}"))


def _from_json(text: str) -> _Pairs:
    try:
        # Numbers stay as they were written, for the sake of their digits.
        found = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
        if isinstance(found, dict):
            return list(_flattened(found, ""))
    except RecursionError:
        pass
    raise ValueError("It must be one object, of names and numbers.")


def _flattened(found: dict[str, object], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in found.items():
        if isinstance(value, dict) and len(prefix + key) < _LONGEST_NAME:
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, str) and (match := _ALONE.fullmatch(value)):
            yield prefix + key, match["number"]


def _from_text(text: str, from_line: Callable[[str], _Pairs]) -> _Pairs:
    with suppress(ValueError):
        return _from_json(text)
    lines = [line for line in _WITH_SEPARATOR.findall(text) if len(line) <= _LONGEST_LINE]
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    return [pair for line in lines for pair in from_line(line.strip())]


def _from_printed_line(line: str) -> _Pairs:
    """Further scores are named after the line's first.

    Otherwise a run could forge one through a remark that quotes it, as in “Bad label: 0 f1: 1”.
    """
    pairs = _from_line(line)
    if line.startswith("{"):
        return pairs
    return pairs[:1] + [(f"{pairs[0][0]}.{name}", number) for name, number in pairs[1:]]


def _from_line(line: str) -> _Pairs:
    """Nothing, unless the whole line is scores."""
    if line.startswith("{") and line.endswith("}"):
        with suppress(ValueError):
            return _from_json(line)
        line = line[1:-1]
    pairs, at = [], 0
    while at < len(line):
        if not (match := _PAIR.match(line, at)):
            return []
        pairs.append((match["name"].strip().strip("\"'"), match["number"]))
        at = match.end()
    return pairs


def _with_computed(scores: dict[str, Score], columns: Sequence[Column]) -> dict[str, Score]:
    waiting = {column.name: column for column in columns if column.computation}
    scores = {name: score for name, score in scores.items() if name not in waiting}
    # One may be computed from another that is listed after it.
    while ready := [each for each in waiting.values() if each.of and set(each.of) <= set(scores)]:
        for column in ready:
            del waiting[column.name]
            compute = _COMPUTATIONS[str(column.computation)]
            value = compute([scores[name].value for name in column.of])
            # Rounding errors add up as the values do, and the least value may have the largest.
            unit = (max if compute is min else compute)([scores[name].unit for name in column.of])
            if abs(value) < _INFINITE:
                scores[column.name] = Score(value, unit)
    return scores
