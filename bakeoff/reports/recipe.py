"""What a report is made from, read as one viewer, so that a child process can write it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.db.models import Model
from django.utils.translation import get_language

from bakeoff.models.job import Job

M = TypeVar("M")

_LEASE = {field.attname for field in Job._meta.fields}


@dataclass(frozen=True)
class Recipe(Generic[M]):
    #: Writes the report to a path. It has no database, only the materials.
    write: Callable[[M, Path], None]
    materials: M
    #: About how many bytes it has to work through.
    size: int

    @cached_property
    def key(self) -> str:
        """Equal for two recipes only if they give the same report."""
        facts = [_release(), get_language(), self.write.__module__, self.materials]
        return hashlib.sha256(json.dumps(facts, default=_plain).encode()).hexdigest()

    def gathered(self, scratch: Path, tick: Callable[[], object]) -> "Recipe[Any]":
        """With all its materials. A subclass may leave those to its job, and read them here.

        `tick` is called now and then, and may raise to give up.
        """
        return self


@cache
def _release() -> str:
    return version("bakeoff")


def _plain(value: object) -> object:
    """A row stands for its fields, and for the rows that were read with it."""
    if isinstance(value, Model):
        kept = [each for each in value._meta.fields if each.attname not in _LEASE]
        related = value._state.fields_cache
        return [related.get(each.name) or getattr(value, each.attname) for each in kept]
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    return str(value)
