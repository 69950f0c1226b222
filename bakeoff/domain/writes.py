"""How the domain writes: under the task's lock, validated, and noted in the audit log."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models, transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.errors import Invalid
from bakeoff.models import Event, Task

M = TypeVar("M", bound=models.Model)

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
def organizing(viewer: Viewer) -> Iterator[None]:
    """An organizer's act."""
    viewer.require_organizer()
    with locked(viewer.task.pk):
        yield


def record(viewer: Viewer, action: Event.Action, subject: object, note: str = "") -> None:
    """Add a line to the audit log."""
    Event.objects.create(
        task=viewer.task, actor=viewer.user, action=action, subject=str(subject), note=text(note)
    )


def text(value: str) -> str:
    """Users' text, without what cannot be stored or shown."""
    return _UNPRINTABLE.sub("", value.replace("\r\n", "\n").replace("\r", "\n")).strip()


def line(value: str) -> str:
    return " ".join(text(value).split())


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
        setattr(row, name, value)
    try:
        row.clean_fields(exclude={field.name for field in row._meta.fields} - set(changes))
    except ValidationError as error:
        raise _invalid(row, error) from None
    return row


def _invalid(row: models.Model, error: ValidationError) -> Invalid:
    name, messages = next(iter(error.message_dict.items()))
    if name == NON_FIELD_ERRORS:
        return Invalid(messages[0])
    label = getattr(row._meta.get_field(name), "verbose_name", name)
    return Invalid(f"{capfirst(label)}: {messages[0]}")
