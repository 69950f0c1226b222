"""The public side of a test set: each item's texts, and nothing that gives its label away."""

import re
from collections.abc import Sequence
from typing import Any

from scoring.errors import InputError
from scoring.files import choosing, roles
from scoring.files.choosing import Field
from scoring.files.records_fields import fold, quoted
from scoring.kind import Warn
from scoring.kinds.classification import names
from scoring.kinds.classification.classes import Classes
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.splitting import split
from scoring.kinds.classification.table import Table
from scoring.language import gettext as _

#: Each item's text, by the name of its field.
Texts = dict[str, list[str]]

_CELL_END = re.compile(r"[\s,;|:]+")
_SAMPLED = 500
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
    """Refuse a field that is, begins with or ends in the item's own label."""
    items = range(0, len(gold), len(gold) // _SAMPLED + 1)
    labelled = [at for at in items if gold[at]]
    for column in texts.values():
        shown = sum(_shows(column[at], gold[at], classes) for at in labelled)
        if 10 * shown > 9 * len(labelled):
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
    changes = (gold.codes[1:] != gold.codes[:-1]).sum()
    if changes < used <= len(gold) // 3:
        warn(_("The items are sorted by label, which gives the labels away. Shuffle them."))
    items = range(0, len(gold), len(gold) // _SAMPLED + 1)
    if all(_shows(re.sub(r"[_/.-]", " ", ids[at]), gold[at], classes) for at in items):
        warn(_("The ids hold the labels, and participants can see the ids. Give other ids."))


def _shows(text: str, codes: list[int], classes: Classes) -> bool:
    text = text.strip()
    cells = [text, *split(text[:1000], classes)]
    words = _CELL_END.split(text[:1000])[:1] + _CELL_END.split(text[-1000:])[-1:]
    ends = (*cells[:2], cells[-1], *words)
    return any(classes.find(each.strip('"').removeprefix("__label__")) in codes for each in ends)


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
