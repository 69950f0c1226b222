"""The numbers in a column of a table, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from scoring.errors import InputError
from scoring.files.file import shortened
from scoring.language import gettext as _

#: Sums of larger ones lose their last digits.
LARGEST = 1e15

_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"}
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|[-+]?inf(?:inity)?", re.ASCII)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_LONGEST = 100


def text(cell: object) -> str:
    """A cell's text, or nothing if it stands for a missing value."""
    written = unicodedata.normalize("NFKC", str(cell)).replace("\N{MINUS SIGN}", "-").strip()
    return "" if written.lower() in _BLANKS else written


def is_number(written: str) -> bool:
    return len(written) <= _LONGEST and bool(_NUMBER.fullmatch(written.lower()))


def numbers(name: str, cells: Mapping[int, str], place: Callable[[int], str]) -> dict[int, float]:
    """The values of a column's filled cells, by row. A comma is a decimal one, if that is sure."""

    def refusal(row: int, message: str) -> InputError:
        return InputError(message.format(place=place(row), name=name, cell=shortened(cells[row])))

    for row, cell in cells.items():
        if not is_number(cell):
            message = _("{place}: “{cell}” in the column “{name}” is not a number.")
            raise refusal(row, message + " " + _("Write a plain number, or leave the cell empty."))
    commas = [row for row, cell in cells.items() if "," in cell]
    doubtful = [row for row in commas if _THOUSANDS.fullmatch(cells[row])]
    if doubtful and (doubtful == commas or any("." in cell for cell in cells.values())):
        message = _(
            "{place}: the comma of “{cell}” in the column “{name}” could mark decimals or "
            "thousands. Write decimals with a point, and thousands with no mark."
        )
        raise refusal(doubtful[0], message)
    values = {row: float(cell.replace(",", ".")) for row, cell in cells.items()}
    for row, value in values.items():
        if abs(value) > LARGEST:
            raise refusal(row, _("{place}: “{cell}” in the column “{name}” is too large."))
    return values
