"""Turns YAML's nodes into plain data, of a bounded size whatever its aliases do."""

from dataclasses import dataclass
from typing import Any

import yaml
from django.utils.translation import gettext as _

from bakeoff.errors import Invalid

MOST_VALUES = 100_000
MOST_CHARACTERS = 10_000_000
MOST_LEVELS = 50
#: A name is repeated in the report of every fault beneath it.
LONGEST_NAME = 200


def settings(root: yaml.Node | None, *, is_foreign: bool = False) -> dict[str, Any]:
    """Every scalar stays a string for the schema to read, so `slug: no` is no surprise.

    In another platform's file, a name may be set twice, and a null is kept for what it may mean.
    """
    if not isinstance(root, yaml.MappingNode):
        raise refusal(0, _("It should be a list of settings, such as “slug: my-task”."))
    return _Reader(is_foreign).read(root, 0)


def refusal(line: int, message: str) -> Invalid:
    """`line` counts from 0."""
    return Invalid(_("Task file, line {line}: {message}").format(line=line + 1, message=message))


def too_much(line: int) -> Invalid:
    return refusal(line, _("The file holds too many values."))


@dataclass
class _Reader:
    """Counts what it has read, and an alias as all that it stands for."""

    is_foreign: bool
    values: int = 0
    characters: int = 0

    def read(self, node: yaml.Node, level: int) -> Any:
        self.values += 1
        self.characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self.values > MOST_VALUES or self.characters > MOST_CHARACTERS or level > MOST_LEVELS:
            raise too_much(node.start_mark.line)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, level + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, level)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, level: int) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        for key, item in node.value:
            name, value = self._name(key), self.read(item, level + 1)
            if name in own and not self.is_foreign:
                raise refusal(key.start_mark.line, _("“{name}” is set twice.").format(name=name))
            parts = value if isinstance(value, list) else [value]
            if name == "<<" and all(isinstance(part, dict) for part in parts):
                for part in reversed(parts):
                    merged |= part
            else:
                own[name] = value
        pairs = (merged | own).items()
        return {name: value for name, value in pairs if self.is_foreign or value is not None}

    def _name(self, key: yaml.Node) -> str:
        if not isinstance(key, yaml.ScalarNode):
            message = _("A list or mapping cannot name a setting. Put one word before the colon.")
            raise refusal(key.start_mark.line, message)
        if len(key.value) > LONGEST_NAME:
            message = _("Shorten this to at most {count} characters.")
            raise refusal(key.start_mark.line, message.format(count=LONGEST_NAME))
        self.characters += len(key.value)
        return key.value
