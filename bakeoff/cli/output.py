"""What commands print. Users' text is shown as text, never as markup or terminal escapes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bakeoff.text import without_controls

if TYPE_CHECKING:
    from scoring import Metric
    from scoring.document import Document, Row


class _Column(NamedTuple):
    header: str
    cell: Callable[[Row], str]
    words: bool = False
    best: str | None = None


def printable(text: object) -> str:
    """The text on one line, with anything that a terminal would act on spelled out."""
    return without_controls(str(text), lambda found: ascii(found[0])[1:-1])


def tell(message: str) -> None:
    """Write a note, warning or refusal to standard error, after any results so far."""
    try:
        sys.stdout.flush()
    except OSError:
        # Drop what cannot be written, or Python would fail on it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    print(*map(printable, message.split("\n")), sep="\n  ", file=sys.stderr)


def print_leaderboard(board: Document, metrics: Sequence[Metric] | None) -> None:
    """Print Leaderboard JSON as a table. Without the kind's `metrics`, all are shown by name."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # So wide that Rich never cuts or folds a cell; the table takes only the room it needs.
    console = Console(width=100_000, markup=False, highlight=False, emoji=False)
    ascii_only = console.options.ascii_only
    rows = board["rows"]
    columns = _columns(board, metrics, "-" if ascii_only else "–")
    table = Table(box=box.HORIZONTALS, collapse_padding=True, pad_edge=False)
    for column in columns:
        table.add_column(
            Text(printable(column.header)), justify="left" if column.words else "right"
        )
    for row in rows:
        quiet = row["role"] != "run"
        cells = ((printable(column.cell(row)), column.best) for column in columns)
        table.add_row(
            *(Text(text, "bold" if text == best and not quiet else "") for text, best in cells),
            style="dim italic" if quiet else "",
        )
    console.print(table if rows else "This board has no runs yet.")
    for line in _legend(board, metrics):
        console.print(printable(line))


def _columns(board: Document, metrics: Sequence[Metric] | None, dash: str) -> list[_Column]:
    rows, ranking = board["rows"], board.get("metric")
    shown = [
        metric
        for metric in metrics or _guess_metrics(rows)
        if (metric.headline or metric.name == ranking)
        and any(row["metrics"].get(metric.name) is not None for row in rows)
    ]
    # The interval is the ranking metric's, so the two stand together, first.
    shown.sort(key=lambda metric: metric.name != ranking)
    scores = [_metric_column(metric, rows, dash) for metric in shown]
    digits = 0 if not shown or shown[0].count else shown[0].digits

    def column(key: str, header: str, show: Callable[[Any], str] = str) -> list[_Column]:
        """A column for `key`, unless no row has a value for it."""
        if all(row.get(key) is None for row in rows):
            return []
        words = key in ("team", "name", "beats_baseline")
        return [
            _Column(header, lambda row: "" if row.get(key) is None else show(row.get(key)), words)
        ]

    return [
        *column("rank", "Rank"),
        *column("group", "Group"),
        *column("rank_range", "Range", lambda ends: dash.join(map(str, dict.fromkeys(ends)))),
        *column("team", "Team"),
        *column("name", "Run"),
        *scores[:1],
        *column(
            "interval",
            "95% interval",
            lambda ends: "[{:z.{n}f}, {:z.{n}f}]".format(*ends, n=digits),
        ),
        *scores[1:],
        *column("beats_baseline", "Beats baseline", lambda beats: "yes" if beats else "no"),
    ]


def _metric_column(metric: Metric, rows: Sequence[Row], dash: str) -> _Column:
    def show(value: float | None) -> str:
        if value is None:
            return dash
        return f"{value:z,.0f}" if metric.count else f"{value:z.{metric.digits}f}"

    values = [row["metrics"].get(metric.name) for row in rows if row["role"] == "run"]
    known = [value for value in values if value is not None]
    choose = max if metric.higher_is_better else min
    best = show(choose(known)) if known and metric.ranks else None
    return _Column(metric.label, lambda row: show(row["metrics"].get(metric.name)), best=best)


def _guess_metrics(rows: Sequence[Row]) -> list[Metric]:
    """Columns for a kind that is not installed. Which way is better is unknown."""
    from scoring import Metric

    scores = {name for row in rows for name, x in row["metrics"].items() if isinstance(x, float)}
    names = dict.fromkeys(name for row in rows for name in row["metrics"])
    return [Metric(name, name, "", ranks=False, count=name not in scores) for name in names]


def _legend(board: Document, metrics: Sequence[Metric] | None) -> list[str]:
    from scoring.significance.methods import METHODS

    lines = []
    if name := board.get("metric"):
        metric = next((each for each in metrics or () if each.name == name), None)
        lower = ", lowest first" if metric and not metric.higher_is_better else ""
        method = METHODS.get(board.get("significance", ""))
        tested = f"; differences tested by {method.wording.legend}" if method else ""
        lines.append(f"Ranked by {metric.label if metric else name}{lower}{tested}.")
    if any(row.get("group") for row in board["rows"]):
        lines.append("Every run in a group differs significantly from every run in another group.")
        lines.append("Range: the ranks a run could hold, by uncorrected pairwise tests.")
    if board.get("signature"):
        lines.append(f"Signature: {board['signature']}")
    return lines
