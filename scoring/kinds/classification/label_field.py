"""Finds the labels among a table's fields: as told, or when it is certain."""

from typing import Any

from scoring.files import choosing
from scoring.files.choosing import Field
from scoring.files.records_fields import fold, quoted
from scoring.files.roles import Role
from scoring.kinds.classification import names
from scoring.kinds.classification.splitting import split
from scoring.kinds.classification.table import Table
from scoring.language import gettext as _

_FLAGS = {"0": False, "0.0": False, "false": False, "1": True, "1.0": True, "true": True}


def take_labels(table: Table, role: Role) -> list[Any]:
    """Each record's label or labels, as the file has them."""
    if not table.fields:
        return table.records.items
    choices = table.file.choices
    if choices.text or fold(choices.usual) in table.fields.keys() - {""}:
        (field,) = choosing.choose(table.fields, role, choices)
    elif table.is_headless:
        field = _by_content(table, role)
    elif flags := _flag_fields(table):
        table.taken += flags
        rows = zip(*map(table.column, flags), strict=True)
        return [_flagged(flags, row) for row in rows]
    else:
        field = _by_name(table, role)
    table.taken.append(field)
    table.file.found["text"] = field.name
    return table.column(field)


def _unspoken(table: Table) -> list[Field]:
    """The fields that are neither the id nor known for a text."""
    name = table.file.choices.id or names.id_among([each.name for each in table.rest]) or ""
    return [x for x in table.rest if fold(x.name) != fold(name) and not names.is_text(x.name)]


def _by_name(table: Table, role: Role) -> Field:
    # Other kinds' runs name their answers "text", and so does their advice.
    texts = [each for each in table.rest if fold(each.name) == "text"]
    others = _unspoken(table) + [each for each in texts if _fits(each, table)]
    tiers = {each.name: claim.tier for each in table.rest if (claim := role.claim(each.name))}
    if not tiers:
        found = others or texts
        if len(found) > 1:
            found = [each for each in found if _fits(each, table)]
        # Beside other fields, one that is named as gold is not the run's own answer.
        if len(found) == 1 and (len(others) < 2 or not names.GOLD.claim(found[0].name)):
            return found[0]
        message = _("No field is known to hold the labels: the file has {names}.")
        listed = quoted([each.name for each in table.rest], 30)
        raise choosing.refusal(message.format(names=listed), role, table.fields)
    tier = min(tiers.values())
    best = [table.fields[fold(name)] for name in tiers if tiers[name] == tier]
    unnamed: list[Field] = []
    if role is names.RUN and (tier or fold(best[0].name) == "output"):
        # Beside a system's answers under some other name, "label" is a copy of the gold.
        unnamed = [x for x in others if not _is_gold(x.name) and tiers.get(x.name) != tier]
        best += [x for x in unnamed if (tier or x.name not in tiers) and _fits(x, table)]
    if len(best) > 1 and not table.file.choices.is_accepted:
        message = _("Any of the fields {names} could hold the labels.")
        listed = quoted([each.name for each in best], 30)
        raise choosing.refusal(message.format(names=listed), role, table.fields)
    doubtful = [x.name for x in unnamed if not names.is_remark(x.name) and not table.are_ids(x)]
    if unread := [name for name in dict.fromkeys([*tiers, *doubtful]) if name != best[0].name]:
        message = _("The labels were taken from the field {name}, not from {others}.")
        table.warn(message.format(name=quoted([best[0].name]), others=quoted(unread, 20)))
    return best[0]


def _is_gold(name: str) -> bool:
    return (claim := names.GOLD.claim(name)) is not None and claim.tier == 0


def _by_content(table: Table, role: Role) -> Field:
    fields = [each for each in table.rest if each.name != table.file.choices.id]
    found = [each for each in fields if _fits(each, table)]
    found = found or [each for each in fields if _repeats(each)]
    if len(found := found or fields) > 1 and found[0].name == "1":
        firsts = table.column(found[0])
        if len(set(firsts)) == len(firsts):  # They are ids or texts.
            found = found[1:]
    if len(found) > 1 and not any(map(_repeats, found)):
        found = [each for each in found if not each.is_prose]
    if len(found) == 1:
        return found[0]
    message = _(
        "The lines hold {count} columns and no known header, and it is not certain which has the "
        "labels. Numbered from 1, the columns begin {cells}."
    )
    cells = quoted([each.texts[0] for each in table.rest])
    raise choosing.refusal(message.format(count=len(table.rest), cells=cells), role, table.fields)


def _repeats(field: Field) -> bool:
    return any(field.texts) and 2 * len(set(field.texts)) <= len(field.texts)


def _fits(field: Field, table: Table) -> bool:
    """Whether most of its values are allowed labels."""
    classes, filled = table.expected.classes, [text for text in field.texts if text]
    answers = (split(text, classes) if table.expected.multilabel else [text] for text in filled)
    return 2 * sum(all(label in classes for label in each) for each in answers) > len(filled)


def _flag_fields(table: Table) -> list[Field]:
    """A column of 0 and 1 for each class, if that is how sets of labels are given."""
    if not table.expected.multilabel:
        return []
    unspoken = {each.name for each in _unspoken(table)}
    fields = [x for x in table.rest if x.name in unspoken or x.name in table.expected.classes]
    is_flags = all(str(x).strip().casefold() in _FLAGS for each in fields for x in each.sample)
    return fields if len(fields) > 1 and is_flags else []


def _flagged(flags: list[Field], row: tuple[Any, ...]) -> list[str] | dict[str, Any]:
    """The names of the columns that hold 1. Any other value makes the row no answer at all."""
    values = [_FLAGS.get(str(cell).strip().casefold()) for cell in row]
    return {} if None in values else [x.name for x, on in zip(flags, values, strict=True) if on]
