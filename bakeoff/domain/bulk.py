"""Gives thousands of rows a value each, quickly enough for the task's lock."""

from collections.abc import Mapping
from typing import Any, cast

from django.db import connection, models
from django.db.models.expressions import RawSQL

_BATCH = 250


def update_each(
    model: type[models.Model], name: str, values: Mapping[int, object], **shared: object
) -> None:
    """Set a field to the `values` by id, and on the same rows the `shared` ones.

    `bulk_update` sends much the same SQL, but is slow to build an expression for each row.
    """
    field = cast("models.Field[Any, Any]", model._meta.get_field(name))
    pairs = [(pk, field.get_db_prep_save(value, connection)) for pk, value in values.items()]
    for start in range(0, len(pairs), _BATCH):
        batch = pairs[start : start + _BATCH]
        case = f"CAST(CASE id {'WHEN %s THEN %s ' * len(batch)}END AS {field.db_type(connection)})"
        value = RawSQL(case, [part for pair in batch for part in pair])
        model._default_manager.filter(pk__in=dict(batch)).update(**{name: value}, **shared)
