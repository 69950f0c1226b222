"""Fields whose text is worded for each reader, where it is ours and not something typed.

A `scoring.language.Message` is stored as its English source and its values. Any other string is
stored as it is, as all were in release 1.
"""

import json
from collections.abc import Callable
from typing import Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute

from scoring.language import Message, again, message

#: It begins a stored message, as it begins each JSON text in RFC 7464. No other text may have it.
_MARK = "\x1e"


def pack(value: Any) -> Any:
    """A string, or JSON data, as it is stored."""
    return _each_text(_pack, value)


def unpack(value: Any) -> Any:
    """What `pack` was given, in the language now in use."""
    return _each_text(_unpack, value)


def _pack(text: str) -> str:
    if isinstance(text, Message):
        return _MARK + json.dumps(_parts(text), ensure_ascii=False, separators=(",", ":"))
    return text.lstrip(_MARK)


def _unpack(text: str) -> str:
    return _whole(json.loads(text[1:])) if text.startswith(_MARK) else text


def _parts(text: str) -> Any:
    if not isinstance(text, Message):
        return text
    return [text.source, text.values and {key: _parts(each) for key, each in text.values.items()}]


def _whole(parts: Any) -> str:
    if isinstance(parts, str):
        return parts
    source, values = parts
    return message(source, values and {key: _whole(each) for key, each in values.items()})


def _each_text(change: Callable[[str], str], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(change, each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(change, each) for each in value]
    return change(value) if isinstance(value, str) else value


class _Reworded(DeferredAttribute):
    """A row may be read in one language and shown in another, as in a mail."""

    def __get__(self, row: Any, cls: Any = None) -> Any:
        return again(super().__get__(row, cls))

    def __set__(self, row: models.Model, value: object) -> None:
        row.__dict__[self.field.attname] = value


class _Worded(models.Field):
    def get_prep_value(self, value: Any) -> Any:
        return pack(super().get_prep_value(value))

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return unpack(value)

    def deconstruct(self) -> Any:
        """Its column is the plain field's, and migrations see what is stored."""
        name, _path, args, kwargs = super().deconstruct()
        return name, f"django.db.models.{self.get_internal_type()}", args, kwargs

    def clone(self) -> Any:
        _name, _path, args, kwargs = self.deconstruct()
        return getattr(models, self.get_internal_type())(*args, **kwargs)


class WordedLine(_Worded, models.CharField):
    descriptor_class = _Reworded


class WordedText(_Worded, models.TextField):
    descriptor_class = _Reworded


class WordedJSON(_Worded, models.JSONField):
    """Its messages are in the language in which the row was read."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return unpack(models.JSONField.from_db_value(self, value, expression, connection))
