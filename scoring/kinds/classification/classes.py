"""The allowed labels, and the spellings that are read as each."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

#: The bootstrap holds three sums for each class and resample.
MAX_CLASSES = 5000
MAX_LENGTH = 200

_NUMBER = re.compile(r"[-+]?\d{1,15}(?:\.\d*)?(?:[eE][-+]?\d{1,2})?", re.ASCII)
_WHOLE = re.compile(r"(-?\d+)\.0+")


class Classes:
    """Distinct labels, in an order that tells nothing of the gold's. A code is a place in it."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = sorted(set(names), key=_order)
        self.codes = {name: code for code, name in enumerate(self.names)}
        self._alike: dict[str, list[int]] = {}
        for code, name in enumerate(self.names):
            self._alike.setdefault(_loose(name), []).append(code)

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, label: str) -> bool:
        return self.find(label) is not None

    def __str__(self) -> str:
        """With commas between, as the option has them."""
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(self.names)
        return line.getvalue()

    @classmethod
    def parse(cls, listed: str) -> "Classes":
        rows = csv.reader(listed.splitlines(), skipinitialspace=True)
        return cls(name for row in rows for cell in row if (name := tidy(cell)))

    def find(self, label: str) -> int | None:
        """The code of the class that is spelled so, or else of the only one that is alike."""
        if label in self.codes or (label := tidy(label)) in self.codes:
            return self.codes[label]
        alike = self._alike.get(_loose(label), [])
        return alike[0] if len(alike) == 1 else None

    def lookalikes(self) -> list[str]:
        """Some classes that differ only in letter case, a full stop or how a number is written."""
        if stopped := [name for name in self.names if f"{name}." in self.codes]:
            return [stopped[0], f"{stopped[0]}."]
        codes = next((each for each in self._alike.values() if len(each) > 1), [])
        return [self.names[code] for code in codes]


def tidy(label: str) -> str:
    """One spelling for labels that look the same, and 1 for a data frame's 1.0."""
    label = unicodedata.normalize("NFC", " ".join(label.split()))
    return whole[1] if (whole := _WHOLE.fullmatch(label)) else label


def is_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def _loose(label: str) -> str:
    label = unicodedata.normalize("NFKC", label)
    if is_number(label) and float(label).is_integer():
        return str(int(float(label)))
    return label.casefold()


def _order(name: str) -> tuple[float, str, str]:
    return (float(name) if is_number(name) else float("inf"), name.casefold(), name)
