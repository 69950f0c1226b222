"""The public side of a test set: each item's texts, and nothing that gives its label away."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from scoring.errors import InputError
from scoring.files import choosing, roles
from scoring.files.choosing import Field
from scoring.files.records_fields import fold, quoted
from scoring.kind import Array, Warn
from scoring.kinds.classification import names
from scoring.kinds.classification.classes import Classes
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.splitting import split
from scoring.kinds.classification.table import Table
from scoring.language import gettext as _

#: Each item's text, by the name of its field.
Texts = dict[str, list[str]]

_CELL_END = re.compile(r"[\s,;|:]+")
_ID_PART_END = re.compile(r"[_/\\.-]|(?<=[^\W\d_])(?=\d)")
_SAMPLED, _CELLS = 500, 8
#: Fewer items than this may lie in the order of their labels by chance.
_FEW = 30


def given_texts(table: Table) -> Texts:
    """Those of an input file, whose ids are taken."""
    if not table.fields:
        return {"text": _strings(table.records.items, table)}
    choices = table.file.choices
    if choices.text or fold(choices.usual) in table.fields.keys() - {""}:
        fields = choosing.choose(table.fields, roles.INPUT, choices)
    else:
        fields = _text_fields(table)
        unlabelled = [each for each in table.rest if not names.GOLD.claim(each.name)]
        if not fields and len(unlabelled) > 1:
            message = _("No field is known to hold the text: the file has {names}.")
            listed = quoted([each.name for each in table.rest], 30)
            raise choosing.refusal(message.format(names=listed), roles.INPUT, table.fields)
        fields = fields or unlabelled
    if len(fields) == 1:
        table.file.found["text"] = fields[0].name
    table.taken += fields
    if table.rest:
        message = _("These fields were left out of the input that participants get: {names}.")
        table.warn(message.format(names=quoted([each.name for each in table.rest], 20)))
    return _texts(table, fields)


def derived_texts(table: Table) -> Texts:
    """Those that a gold file holds beside its labels."""
    if fields := _text_fields(table):
        message = _("The input that participants get was made from these fields: {names}.")
        table.warn(message.format(names=quoted([each.name for each in fields], 20)))
    texts = _texts(table, fields)
    return {name: column for name, column in texts.items() if any(column)}


def refuse_labels(texts: Texts, gold: Labelling, classes: Classes) -> None:
    """Refuse a field that shows the items' own labels, or only spells them another way."""
    for column in texts.values():
        if _shows(column, gold, classes) or _renames(column, gold):
            raise InputError(
                _(
                    "The texts of the input hold the gold's labels, and participants can "
                    "download the input. Remove the labels, or add a first row that names the "
                    "columns, such as “text” and “label”."
                )
            )


def warn_of_clues(ids: Sequence[str], gold: Labelling, classes: Classes, warn: Warn) -> None:
    """The items' ids and their order are public too."""
    used = len(set(gold.codes.tolist()))
    if len(gold) < _FEW or used < 2:
        return
    if is_sorted := _is_sorted(gold.codes, used):
        warn(_("The items are sorted by label, which gives the labels away. Shuffle them."))
    order = sorted(range(len(ids)), key=lambda at: (len(ids[at]), ids[at]))
    by_id = np.array([code for at in order for code in gold[at]])
    parts = [_ID_PART_END.sub(" ", each) for each in ids]
    if (_is_sorted(by_id, used) and not is_sorted) or _shows(parts, gold, classes):
        warn(_("The ids hold the labels, and participants can see the ids. Give other ids."))


def _is_sorted(codes: Array, classes: int) -> bool:
    return bool((codes[1:] != codes[:-1]).sum() < classes <= len(codes) // 3)


def _renames(texts: Sequence[str], gold: Labelling) -> bool:
    distinct = len(set(texts))
    if len(gold) < _FEW or not 1 < distinct <= len(gold) // 3:
        return False
    labels = [tuple(gold[at]) for at in range(len(gold))]
    return distinct == len(set(labels)) == len(set(zip(texts, labels, strict=True)))


def _shows(texts: Sequence[str], gold: Labelling, classes: Classes) -> bool:
    """Whether nearly every text has its label in the same place."""
    items = [at for at in range(0, len(gold), len(gold) // _SAMPLED + 1) if gold[at]]
    places = Counter(place for at in items for place in _places(texts[at], gold[at], classes))
    return 10 * max(places.values(), default=0) > 9 * len(items)


def _places(text: str, codes: list[int], classes: Classes) -> set[int]:
    """Which of its first cells or words are one of these labels. Either end of it counts as 0."""
    text = text.strip()
    cells, words = split(text[:1000], classes), _CELL_END.split(text[:1000])
    ends = (text, *cells[-1:], _CELL_END.split(text[-1000:])[-1])
    parts = [*enumerate(cells[:_CELLS]), *enumerate(words[:_CELLS]), *((0, x) for x in ends)]
    return {at for at, x in parts if classes.find(x.strip('"').removeprefix("__label__")) in codes}


def _text_fields(table: Table) -> list[Field]:
    if table.is_headless:
        prose = [x for x in table.rest if x.is_prose and 2 * len(set(x.texts)) > len(x.texts)]
        return prose if len(prose) == 1 else []
    named = [each for each in table.rest if names.is_text(each.name)]
    # A "source" is often where the text is from, which may go with its label.
    return [x for x in named if x.is_prose or fold(x.name) not in ("source", "document", "doc")]


def _texts(table: Table, fields: list[Field]) -> Texts:
    return {
        each.name if len(fields) > 1 else "text": _strings(table.column(each), table)
        for each in fields
    }


def _strings(values: list[Any], table: Table) -> list[str]:
    texts = []
    for at, value in enumerate(values):
        parts = value if isinstance(value, list) else [] if value is None else [value]
        if not all(isinstance(part, str) for part in parts):
            message = _(
                "{place} has something other than text where the text belongs. Give a string."
            )
            raise InputError(message.format(place=table.records.place(at)))
        texts.append(" ".join(parts).strip())
    return texts
