"""How the domain writes: under the task's lock, validated, and noted in the audit log."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ObjectDoesNotExist, ValidationError
from django.db import models, transaction
from django.utils import translation
from django.utils.text import Truncator

from bakeoff import zones
from bakeoff.access import Viewer, not_found
from bakeoff.errors import Invalid
from bakeoff.models import Event, Task
from scoring.language import Message, again, capitalized, joined
from scoring.language import gettext as _

M = TypeVar("M", bound=models.Model)

_LONGEST_VALUE = 160
# Controls, direction overrides and half characters: PostgreSQL, XML or LaTeX chokes on each.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@contextmanager
def locked(task_id: int) -> Iterator[None]:
    """A transaction that holds the task's one lock. Read again what you decide on.

    One lock for all of a task's writes cannot deadlock, and makes quotas, version switches and
    freezes exact against each other. Slow work belongs before it. SQLite has a single writer.
    """
    with transaction.atomic():
        list(Task.objects.select_for_update(no_key=True).filter(pk=task_id).values_list("pk"))
        yield


@contextmanager
def acting(viewer: Viewer) -> Iterator[None]:
    """An act under the task's lock, with the task and the viewer's place in it read again.

    The viewer's preconditions are checked here, where nothing can change after them.
    """
    with locked(viewer.task.pk):
        viewer.refresh()
        while viewer.preconditions:
            viewer.preconditions.pop(0)()
        yield


@contextmanager
def organizing(viewer: Viewer) -> Iterator[None]:
    """An organizer's act."""
    viewer.require_organizer()
    with acting(viewer):
        viewer.require_organizer()
        yield


def fresh(row: M) -> M:
    """The row, read again. Someone may have deleted it."""
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        raise not_found() from None
    return row


def record(viewer: Viewer, action: Event.Action, subject: object, note: str = "") -> None:
    """Add a line to the audit log."""
    Event.objects.create(
        task=viewer.task, actor=viewer.user, action=action, subject=str(subject), note=text(note)
    )


def text(value: str) -> str:
    """Users' text, without what cannot be stored or shown."""
    return value.tidied(_printable) if isinstance(value, Message) else _printable(value).strip()


def line(value: str) -> str:
    if isinstance(value, Message):
        return value.tidied(lambda each: re.sub(r"\s+", " ", _printable(each)))
    return " ".join(text(value).split())


def change(label: str, old: str, new: str) -> str:
    """One change, for the audit log."""
    return joined(": ", [label, joined(" → ", [old, new])])


def save(row: M, **changes: Any) -> M:
    """Validate and store these fields alone, so that a stale row overwrites nothing else."""
    assign(row, **changes)
    try:
        row.validate_unique()
        row.validate_constraints()
    except ValidationError as error:
        raise _invalid(row, error) from None
    row.save(update_fields=None if row.pk is None else list(changes))
    return row


def amend(row: models.Model, **changes: Any) -> str:
    """Read the row again and `save` it. Returns what really changed, in words for the audit log."""
    before = copy(fresh(row))
    save(row, **changes)
    changed = [name for name in changes if getattr(before, name) != getattr(row, name)]
    with translation.override(None):  # The labels of fields and choices give their English.
        notes = [change(_label(row, x), _worded(before, x), _worded(row, x)) for x in changed]
    return again(joined("; ", notes))


def in_words(value: object) -> str:
    """A setting's value as people say it, on one short line."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, dict):
        value = ", ".join(f"{name}={each}" for name, each in value.items())
    if isinstance(value, datetime):
        return zones.spell(value, "UTC", seconds=True)
    said = "–" if value in (None, "") else line(str(value))
    return said if len(said) <= _LONGEST_VALUE else Truncator(said).chars(_LONGEST_VALUE)


def assign(row: M, **changes: Any) -> M:
    """Tidy, check and set these fields, without storing them."""
    for name, value in changes.items():
        field = row._meta.get_field(name)
        if isinstance(field, models.CharField):
            value = line(value)
        elif isinstance(field, models.TextField):
            value = text(value)
            if field.max_length and len(value) > field.max_length:
                message = _("Shorten this to at most {count} characters.")
                raise _invalid(row, ValidationError({name: message.format(count=field.max_length)}))
        ours = vars(row).get(name)
        if isinstance(ours, Message) and value == text(ours).strip():
            value = ours  # A form has sent our own words back, which nobody typed.
        setattr(row, name, value)
    try:
        row.clean_fields(exclude={field.name for field in row._meta.fields} - set(changes))
    except ValidationError as error:
        raise _invalid(row, error) from None
    return row


def _printable(value: str) -> str:
    return _UNPRINTABLE.sub("", value.replace("\r\n", "\n").replace("\r", "\n"))


def _invalid(row: models.Model, error: ValidationError) -> Invalid:
    name, messages = next(iter(error.message_dict.items()))
    if name == NON_FIELD_ERRORS:
        return Invalid(messages[0])
    return Invalid(f"{_label(row, name)}: {messages[0]}")


def _label(row: models.Model, name: str) -> str:
    return capitalized(_(str(getattr(row._meta.get_field(name), "verbose_name", name))))


def _worded(row: models.Model, name: str) -> str:
    choice = getattr(row, f"get_{name}_display", None)
    return in_words(_(str(choice() or "")) if choice else getattr(row, name))
