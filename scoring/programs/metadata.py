"""Reads an organizer's program, and the settings in its metadata and requirements.txt."""

import hashlib
from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import ValidationError

from scoring.errors import InputError
from scoring.files import File, read_text
from scoring.files.file import shortened
from scoring.files.records_fields import quoted
from scoring.kind import Warn
from scoring.language import gettext as _
from scoring.programs import trees
from scoring.programs.outcome import Tree
from scoring.programs.requirements import read_requirements
from scoring.programs.settings import Settings
from scoring.scorer import naming

#: The first that a program has is read.
NAMES = ("metadata.yaml", "metadata.yml", "metadata", "metadata.txt")
_REQUIREMENTS = "requirements.txt"
_KEYS = ("command", "metrics", "items", "whole", "seconds", "environment", "log")
_LISTS = ("metrics", "whole")
#: Other platforms' programs have these, and they change nothing.
_REMARKS = ("description", "name", "title", "author", "version")
_NULLS = ("", "~", "null", "Null", "NULL")
_LARGEST = 64 * 1024


def read_program(file: File, warn: Warn) -> tuple[Tree, Settings]:
    """Its files, out of any folder around them. With no metadata, the command is empty."""
    sent = trees.read_tree(file)
    tree = trees.unwrapped(sent) or sent
    given: dict[str, Any] = {"program": hashlib.sha256(trees.pack(tree)).hexdigest()}
    names = [name for name in NAMES if name in tree]
    if len(names) > 1:
        message = _("The program has {names}. Only the first is read.")
        warn(message.format(names=quoted(names)))
    if names:
        with naming(names[0]):
            given |= _metadata(_text(tree[names[0]]), warn)
            _settings(given)
    elif deeper := [path for path in tree if path.rpartition("/")[2] in NAMES]:
        message = _("{names} is not read, because it is not in the program's top folder.")
        warn(message.format(names=quoted(deeper[:1])))
    if scripts := [path for path, data in tree.items() if _has_crlf(path, data, given)]:
        message = _("{names} has Windows line ends, which a shell cannot read. Save it with LF.")
        warn(message.format(names=quoted(scripts[:1])))
    with naming(_REQUIREMENTS):
        if _REQUIREMENTS in tree and not given.get("environment"):
            given["requirements"] = read_requirements(_text(tree[_REQUIREMENTS]))
        return tree, _settings(given)


def overridden(settings: Settings, typed: Mapping[str, str]) -> Settings:
    """With other values, as typed, for some keys of the metadata. A blank is the key's default."""
    if unknown := [key for key in typed if key not in _KEYS]:
        message = _("“{name}” is not an option here. Choose from: {known}.")
        raise InputError(message.format(name=shortened(unknown[0]), known=", ".join(_KEYS)))
    lists = (key for key in _LISTS if typed.get(key, "").startswith("["))
    given = _filled({**typed, **{key: _parsed(typed[key]) for key in lists}})
    return _settings(settings.model_dump(exclude=set(typed)) | _with_lists(given))


def _has_crlf(path: str, data: bytes, given: Mapping[str, Any]) -> bool:
    """Where it does harm: in a shell script, or in any that the command starts by its own name."""
    is_started = given.get("command", "").partition(" ")[0].endswith(f"/{path}")
    return (path.endswith(".sh") or is_started) and data.partition(b"\n")[0].endswith(b"\r")


def _text(data: bytes) -> str:
    if len(data) > _LARGEST:
        message = _("The file is larger than {limit} KiB. Check that it is the right one.")
        raise InputError(message.format(limit=_LARGEST // 1024))
    # An empty file may still have a byte order mark, and line ends in UTF-16.
    return read_text(File("", data)) if data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe") else ""


def _metadata(text: str, warn: Warn) -> dict[str, Any]:
    given = _filled(_parsed(text))
    if not isinstance(given, dict) or "command" not in given:
        message = _("It has no “command”. Add a line such as “{example}”.")
        raise InputError(message.format(example="command: python3 $program/score.py $gold $run"))
    if unknown := [key for key in given if key not in (*_KEYS, *_REMARKS)]:
        message = _("These keys of the metadata are not used: {names}. The keys are: {known}.")
        warn(message.format(names=quoted(unknown), known=", ".join(_KEYS)))
    return _with_lists({key: value for key, value in given.items() if key in _KEYS})


def _with_lists(given: dict[str, Any]) -> dict[str, Any]:
    """A list may be written as “a, b”, and a score as its name alone."""
    for key in _LISTS:
        if isinstance(given.get(key), str):
            given[key] = [name.strip() for name in given[key].split(",")]
    if isinstance(columns := given.get("metrics"), list):
        given["metrics"] = [{"name": x} if isinstance(x, str) else _filled(x) for x in columns]
    return given


def _parsed(text: str) -> Any:
    try:
        # Every value stays a string for the schema to read, so a score may be called “no” or “1”.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        message = _(
            "Line {line} is not valid YAML: {problem}. "
            "Indent with spaces, and put quotation marks around a value that holds “: ”."
        )
        problem = shortened(error.problem or "", 100)
        raise InputError(message.format(line=line, problem=problem)) from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(_("This is not valid YAML. Save it as plain UTF-8 text.")) from None


def _filled(given: Any) -> Any:
    """A key with no value is as good as none."""
    if not isinstance(given, dict):
        return given
    return {key: value for key, value in given.items() if value not in _NULLS}


def _settings(given: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
    reasons = {
        "extra_forbidden": _("there is no such setting"),
        "tuple_type": _("it must be a list"),
        "model_type": _("it must be a score's name, or settings such as “{name: f1, label: F}”"),
    }
    reason = reasons.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    key = ".".join(str(x + 1) if isinstance(x, int) else shortened(x) for x in problem["loc"])
    raise InputError(f"{key}: {reason.rstrip('.')}.")
