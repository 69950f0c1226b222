"""Tells plain lines of text from what would pass for them: bare tables, logs and chat replies."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from scoring.errors import InputError
from scoring.files import choosing
from scoring.files.file import Choices
from scoring.files.records import Records
from scoring.files.records_fields import quoted
from scoring.files.roles import Role
from scoring.language import gettext as _

_ID_CELL = re.compile(r'"?([\w.:/-]{1,100})"?(?:\t|[,;|](?!\d))', re.ASCII)
_LOG_LINE = re.compile(r"[HD]-\d+\t-?[\d.]+(?:e-?\d+)?\t|(?:\[[^\]]*\] *)?PRED \d+: ")
_LOG_HEAD = 500
#: This share of the lines, with the same number of tabs in each, makes a table.
_REGULAR = 0.8


def checked(
    records: Records,
    role: Role,
    choices: Choices,
    known: Sequence[str],
    warn: Callable[[str], None],
) -> Records:
    """The lines as they are or, once one of their columns is chosen, as records."""
    lines = [line for line in records.items if line.strip()]
    width = _width(lines)
    if width > 1 and any(each.isdecimal() for each in (choices.text, choices.usual)):
        return _numbered(records, width)
    if choices.is_accepted:
        return records
    _refuse_what_is_no_data(records)
    cells = {found[1] for line in lines if (found := _ID_CELL.match(line))}
    numbered = {cell for cell in cells if any(map(str.isdigit, cell))}
    if len(numbered | cells.intersection(known)) > max(1, len(lines) // 2):
        raise InputError(
            _(
                "The lines seem to begin with ids, but there is no header. "
                "Add a first row that names the columns “id” and “text”."
            )
        )
    if width > 1:
        rows = [row for line in lines[:100] if len(row := line.split("\t")) >= width][:3]
        fields = {
            str(at + 1): choosing.Field([str(at + 1)], [row[at] for row in rows])
            for at in range(min(width, 30))
        }
        message = _(
            "The lines hold {count} columns with tabs between them, and no known header. "
            "Numbered from 1, the columns begin {cells}."
        )
        cause = message.format(count=width, cells=quoted(lines[0].split("\t")))
        raise choosing.refusal(cause, role, fields)
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        warn(
            _(
                "Most lines hold tabs, and each line was read as one text. "
                "If the tabs set columns apart, add a first row that names them."
            )
        )
    return records


def _width(lines: Sequence[str]) -> int:
    """How many cells nearly every line has. Tabs at the ends of a line set nothing apart."""
    tabs = Counter(line.count("\t") if "\t" in line.strip() else 0 for line in lines)
    ((usual, count),) = tabs.most_common(1)
    return usual + 1 if count >= _REGULAR * len(lines) else 1


def _numbered(records: Records, width: int) -> Records:
    names = [str(number + 1) for number in range(width)]
    rows = records.only([at for at, line in enumerate(records.items) if line.strip(" ")])
    for at, line in enumerate(rows.items):
        if line.count("\t") != width - 1:
            message = _("{place} does not have {count} columns, as the other lines do. Mend it.")
            raise InputError(message.format(place=rows.place(at), count=width))
    items = [dict(zip(names, line.split("\t"), strict=True)) for line in rows.items]
    return Records(items, rows.lines)


def _refuse_what_is_no_data(records: Records) -> None:
    for at, line in enumerate(records.items[:_LOG_HEAD]):
        if _LOG_LINE.match(line):
            message = _(
                "{place} shows the file to be a decoder's log, as fairseq and OpenNMT write. "
                "Send only the hypotheses, one a line, in the order of the input. For fairseq: "
                "grep ^D- LOG | sort -V | cut -f3"
            )
            raise InputError(message.format(place=records.place(at)))
    first = next(at for at, line in enumerate(records.items) if line.strip())
    if re.fullmatch(r"```\w*", records.items[first].strip()):
        message = _("{place} is a Markdown code fence, not data. Remove it and the closing one.")
        raise InputError(message.format(place=records.place(first)))
