"""Reads the commonest runs in one pass. Where a file is any less tidy, each gives None."""

import re
from itertools import chain, repeat
from typing import Any

import numpy as np

from scoring.files import File, read_text
from scoring.kinds.classification.classes import Classes
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.layouts import Expected

_HEADER = re.compile(rb"id([,\t])(labels?|prediction)\r?\n")


def id_and_label(file: File, expected: Expected) -> Labelling | None:
    """A table of just these two columns, with every id and label as the test set spells it."""
    header, choices = _HEADER.match(file.data), file.choices
    if header is None or b'"' in file.data:
        return None
    delimiter, field = header[1].decode(), header[2].decode()
    if choices.text not in ("", field) or choices.id not in ("", "id"):
        return None
    doubts: list[str] = []
    body = read_text(file, doubts.append).partition("\n")[2].removesuffix("\n")
    # Each line end becomes a cell, which shows whether every row has two.
    cells, count = (
        body.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter),
        len(expected.ids),
    )
    if doubts or len(cells) != 3 * count - 1 or cells[2::3].count("\n") != count - 1:
        return None
    labels = list(map(dict(zip(cells[::3], cells[1::3], strict=True)).get, expected.ids))
    if not all(labels):
        return None
    file.found.update(text=field, id="id")
    return as_spelled(labels, expected.classes, expected.multilabel)


def as_spelled(values: list[Any], classes: Classes, multilabel: bool) -> Labelling | None:
    """Answers that are just the classes' names, with commas between."""
    codes = classes.codes | {"": -1}
    try:
        if not multilabel:
            return Labelling.of(values, np.ones(len(values), np.int32), codes)
        if isinstance(values[0], tuple):
            labels = list(chain.from_iterable(map(tuple.__iter__, values)))
            sizes = np.fromiter(map(len, values), np.int32)
        elif "," not in "".join(classes.names):
            labels = ",".join(values).replace(", ", ",").split(",")
            sizes = np.fromiter(map(str.count, values, repeat(",")), np.int32) + 1
        else:
            return None
        found = Labelling.of(labels, sizes, codes)
    except (KeyError, TypeError):
        return None
    # A repeated label may be a row of flags.
    return found if len(found.codes) == len(labels) - labels.count("") else None
