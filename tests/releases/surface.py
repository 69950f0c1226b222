"""What people and their programs rely on, as facts that two releases can be compared by.

A fact is a path such as "command > bakeoff serve > --port", with whether its user must supply it.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import typer
from django.urls import URLResolver
from pydantic import BaseModel

import bakeoff
import scoring
from bakeoff import cli
from bakeoff.domain.setup.bundles.spec import TaskSpec
from bakeoff.web import urls
from scoring.registry import get_kind
from tests.releases import schemas

_KINDS = ("classification", "segmentation", "summarization", "tagging", "translation")
_VARIABLE = re.compile(r'"(BAKEOFF_[A-Z0-9_]+|DATABASE_URL|REDIS_URL)"')
_ATTRIBUTE = re.compile(r"\bself\.([a-z]\w*)(?::[^=\n]+)? = ")


def breaks(old, new):
    """What is gone, and what must be supplied now where it need not have been."""
    gone = [f"gone: {fact}" for fact in old if fact not in new]
    return gone + [
        f"now required: {fact}"
        for fact, required in new.items()
        if required and not old.get(fact) and fact.rpartition(" > ")[0] in old
    ]


def current():
    """Every fact but the API's, which `schemas.of_api` reads from the OpenAPI document."""
    return dict(
        [
            *_pages(urls.urlpatterns),
            *_commands(typer.main.get_command(cli.app), "bakeoff"),
            *_settings(),
            *_task_file(),
            *(fact for name in scoring.__all__ for fact in _public(name)),
        ]
    )


def _pages(routes, prefix=""):
    for route in routes:
        if isinstance(route, URLResolver):
            yield from _pages(route.url_patterns, f"{prefix}{route.pattern}")
        else:
            yield f"page > {route.name} > {prefix}{route.pattern}", False


def _commands(command, name):
    path = f"command > {name}"
    yield path, False
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            spellings = [f"argument {arguments.index(each) + 1}"]
        else:
            spellings = [*each.opts, *each.secondary_opts]
        for at in (f"{path} > {spelling}" for spelling in spellings):
            yield at, each.required
            if each.multiple or each.nargs == -1:
                yield f"{at} > repeats", False
            if getattr(each, "is_flag", False):
                yield f"{at} > takes no value", False
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _settings():
    for package in (bakeoff, scoring):
        for source in Path(package.__file__).parent.rglob("*.py"):
            for name in _VARIABLE.findall(source.read_text()):
                yield f"setting > {name}", False


def _task_file():
    yield from schemas.of_model(TaskSpec, "task file")
    for kind in map(get_kind, _KINDS):
        path = f"kind > {kind.name}"
        yield from schemas.of_model(kind.options, f"{path} > options")
        for metric in kind.metrics:
            yield f"{path} > metric {metric.name}", False
            if metric.ranks:
                yield f"{path} > metric {metric.name} > ranks", False
        for method in kind.significance:
            yield f"{path} > significance {method}", False


def _public(name):
    path, value = f"scoring > {name}", getattr(scoring, name)
    yield path, False
    if not inspect.isclass(value):
        yield from _signature(value, path)
        return
    if inspect.isfunction(value.__init__) and not issubclass(value, BaseModel):
        yield from _signature(value, f"{path} > constructor")
    for member in _members(value):
        found = getattr(value, member, None)
        yield f"{path} > {member}", getattr(found, "__isabstractmethod__", False)
        if inspect.isfunction(found) or inspect.ismethod(found):
            yield from _parameters(found, f"{path} > {member}")


def _members(cls):
    """Methods, properties, fields and attributes, but not those of other packages' classes."""
    names = set()
    for own in (base for base in cls.__mro__ if base.__module__.startswith("scoring.")):
        names |= {*vars(own), *inspect.get_annotations(own)}
        if not dataclasses.is_dataclass(own):
            names |= set(_ATTRIBUTE.findall(inspect.getsource(own)))
    return sorted(name for name in names if not name.startswith("_"))


def _signature(function, path):
    yield path, False
    yield from _parameters(function, path)


def _parameters(function, path):
    for place, each in enumerate(inspect.signature(function).parameters.values(), 1):
        at = f"{path} > parameter {each.name}"
        is_rest = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        yield at, each.default is each.empty and not is_rest
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{at} > in place {place}", False
        if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{at} > by name", False
