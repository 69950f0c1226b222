"""A board in a terminal. Scripts may read it, so its headings and its numbers keep their form."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bakeoff.cli.output import printable
from bakeoff.reports import numbers
from bakeoff.reports.numbers import DASH, MINUS
from bakeoff.reports.tables import answers, board_rows, fields
from bakeoff.reports.tables.sheet import Band, Cell, Column, Line, Sheet, words
from scoring import Metric
from scoring.document import Document, Row
from scoring.rubric import Rubric
from scoring.significance.methods import METHODS

#: How many of the top rows are set side by side in the categories.
_COMPARED = 12


def print_leaderboard(board: Document, metrics: Sequence[Metric] | None) -> None:
    """Print Leaderboard JSON as a table. Without the kind's `metrics`, all are shown by name."""
    rubric = Rubric(title="", metrics=tuple(metrics or _guess_metrics(board["rows"])))
    metric = rubric.metric(board.get("metric", ""))
    table = fields.lay_out(_fields(board, rubric, metric), board["rows"]).printed()
    # So wide that Rich never cuts or folds a cell; the table takes only the room it needs.
    console = Console(width=100_000, markup=False, highlight=False, emoji=False)
    dash = "-" if console.options.ascii_only else DASH
    console.print(_drawn(table, dash) if table.rows else "This board has no runs yet.")
    if any(row.get("categories") for row in board["rows"]):
        console.print(f"{printable(metric.label)} by category:")
        console.print(_drawn(_by_category(board, metric), dash))
    for line in _legend(board, metric):
        console.print(printable(line))


def _fields(board: Document, rubric: Rubric, metric: Metric) -> list[fields.Field]:
    runs, shown = board_rows.runs(board), board_rows.shown_metrics(rubric, metric)
    first, *others = (fields.score(each, runs, plain=not each.count) for each in shown)
    return [
        fields.rank(metric),
        fields.group(),
        fields.rank_range().but(label="Range"),
        fields.stored("team", words("Team")),
        fields.stored("name", words("Run")),
        first,
        fields.interval(metric, plain=True),
        *others,
        fields.beats_baseline(metric),
        *answers.columns(board),
    ]


def _by_category(board: Document, metric: Metric) -> Sheet:
    """A line for each category, since there may be many more of those than fit across."""
    rows = [row for row in board["rows"] if row.get("categories")][:_COMPARED]
    lines = [
        Line(
            [Cell(name), Cell(str(size))]
            + [
                Cell(numbers.score(row["categories"][name].get(metric.name), metric, plain=True))
                for row in rows
            ]
        )
        for name, size in board["categories"].items()
    ]
    columns = [
        words("Category"),
        Column("Items"),
        *(Column(r.get("team", r["name"])) for r in rows),
    ]
    return Sheet("categories", "", columns, [Band(lines)])


def _drawn(table: Sheet, dash: str) -> Table:
    def text(column: Column, cell: Cell) -> Text:
        shown = cell.text.replace(MINUS, "-").replace(DASH, dash) if column.numeric else cell.text
        return Text(printable(shown), "bold" if cell.best else "")

    drawn = Table(box=box.HORIZONTALS, collapse_padding=True, pad_edge=False)
    for each in table.columns:
        drawn.add_column(Text(printable(each.label)), justify="right" if each.numeric else "left")
    for row in table.rows:
        drawn.add_row(*map(text, table.columns, row.cells), style="dim italic" if row.quiet else "")
    return drawn


def _guess_metrics(rows: Sequence[Row]) -> list[Metric]:
    """Columns for a kind that is not installed. Which way is better is unknown."""
    scores = {name for row in rows for name, x in row["metrics"].items() if isinstance(x, float)}
    names = dict.fromkeys(name for row in rows for name in row["metrics"])
    return [Metric(name, name, "", ranks=False, count=name not in scores) for name in names]


def _legend(board: Document, metric: Metric) -> list[str]:
    lines = [answers.filter_note(board)] if board.get("filters") else []
    if metric.name:
        lower = "" if metric.higher_is_better else ", lowest first"
        method = METHODS.get(board.get("significance", ""))
        legend = method.wording.legend if method else ""
        tested = f"; differences tested by {legend}" if legend else ""
        lines.append(f"Ranked by {metric.label}{lower}{tested}.")
        if method and not legend:
            lines.append(method.wording.rule.format(metric=metric.label))
        elif method and "category" not in board and board_rows.untested(board):
            lines.append("A row with no interval keeps its place, and is not tested.")
    if any(row.get("group") for row in board["rows"]):
        lines.append("Every run in a group differs significantly from every run in another group.")
        lines.append("Range: the ranks a run could hold, by uncorrected pairwise tests.")
    if board.get("signature"):
        lines.append(f"Signature: {board['signature']}")
    lines += [f"{label}: {each}" for label, each in board.get("signatures", {}).items()]
    return lines
