"""Finds kinds by entry point, and checks a task's settings against its kind."""

import json
import logging
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.metadata import entry_points
from typing import Any

from pydantic import ValidationError

from scoring.errors import InputError
from scoring.files.file import shortened
from scoring.kind import AnyKind, Options
from scoring.language import gettext as _

_GROUP = "bakeoff.kinds"

log = logging.getLogger(__name__)


def kind_names() -> list[str]:
    """The names of the installed kinds."""
    return sorted(entry_points(group=_GROUP).names)


@cache
def get_kind(name: str) -> AnyKind:
    """The installed kind of that name."""
    for entry in entry_points(group=_GROUP, name=name):
        return entry.load()()
    raise _unknown(_("“{name}” is not a kind of task. Choose from: {known}."), name, kind_names())


@cache
def installed_kind(name: str) -> AnyKind | None:
    """Like `get_kind`, but None if its plug-in is missing or cannot be loaded."""
    try:
        return get_kind(name)
    except Exception as error:
        log.error("a kind cannot be loaded", extra={"kind": name, "error": repr(error)})
        return None


def configure(kind: AnyKind, options: Mapping[str, Any]) -> AnyKind:
    """`Kind.configured`, with one copy for equal options."""
    return _configured(kind, json.dumps(dict(options), sort_keys=True))


@lru_cache(maxsize=256)
def _configured(kind: AnyKind, options: str) -> AnyKind:
    return kind.configured(json.loads(options))


def parse_options(kind: AnyKind, options: Mapping[str, Any]) -> Options:
    """The kind's options with defaults filled in. Values may be strings, as typed."""
    known = list(kind.options.model_fields)
    for name in options:
        if not known:
            raise InputError(_("This kind has no options. Remove “{name}”.").format(name=name))
        if name not in known:
            raise _unknown(_("“{name}” is not an option here. Choose from: {known}."), name, known)
    try:
        return kind.options.model_validate(dict(options))
    except ValidationError as error:
        problem = error.errors()[0]
        option, value = next(iter(problem["loc"]), ""), shortened(str(problem["input"]))
        message = _("The option {name} cannot be “{value}”: {reason}.")
        raise InputError(message.format(name=option, value=value, reason=problem["msg"])) from None


def check_ranking(kind: AnyKind, metric: str, method: str, options: Mapping[str, Any]) -> None:
    """Refuse a ranking metric or significance method that does not suit the kind and options.

    The kind is one that has been configured.
    """
    rankable = [each.name for each in kind.metrics if each.ranks]
    if metric not in rankable:
        raise _unknown(
            _("Runs cannot be ranked by “{name}”. Choose from: {known}."), metric, rankable
        )
    if method not in kind.significance:
        raise _unknown(
            _("“{name}” is not a significance method of this kind. Choose from: {known}."),
            method,
            list(kind.significance),
        )
    kind.check_ranking(metric, parse_options(kind, options).model_dump())


def _unknown(message: str, name: str, known: list[str]) -> InputError:
    return InputError(message.format(name=shortened(name), known=", ".join(known) or "–"))
