"""Chooses the field that holds a file's texts: as told, or when it is certain."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.errors import FieldNeeded
from scoring.files.file import Choices, shortened
from scoring.files.records_fields import fold, quoted
from scoring.files.roles import GOLD, INPUT, VAGUE, Claim, Role
from scoring.language import gettext as _

#: How many records tell what a field holds.
SAMPLED = 200
NUMBERED = re.compile(r"(?:reference|ref|summary|gold|target)\d{1,2}")
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
#: Two words, or a few letters of a script that needs no spaces.
_PROSE = re.compile(r"[^\W\d]\S{0,40}\s+\S|[\u0e00-\u0eff\u1000-\u17ff\u3040-\u9fff]{4}")
_SHOWN_FIELDS, _SHOWN_ROWS, _SHOWN_WIDTH = 30, 3, 200


@dataclass(frozen=True)
class Field:
    #: The ways in which the file writes its name.
    spellings: list[str]
    #: Its first values, and some from all over the file.
    sample: list[Any]

    @property
    def name(self) -> str:
        return self.spellings[0]

    @property
    def texts(self) -> list[str]:
        return [_text(value)[:1000].strip() for value in self.sample]

    @property
    def size(self) -> int:
        return sum(map(len, self.texts))

    @property
    def is_prose(self) -> bool:
        filled = [text for text in self.texts if text]
        return 2 * sum(bool(_PROSE.search(text)) for text in filled) > len(filled)

    def claim(self, role: Role) -> Claim | None:
        claim = role.claim(self.name)
        if claim is None or claim.is_sure:
            return claim
        if fold(self.name) in VAGUE:
            return claim if self.is_prose and len(set(self.texts)) > 1 else None
        strings = [each for each in self.sample if each is None or isinstance(each, str | list)]
        is_numeric = all(_NUMBER.fullmatch(text.partition(" ")[0]) for text in self.texts)
        return claim if strings and (self.is_prose or not is_numeric) else None


def choose(fields: Mapping[str, Field], role: Role, choices: Choices) -> list[Field]:
    """Of these fields, by their folded names, those to read: one, but for numbered gold."""
    if choices.text or fold(choices.usual) in fields.keys() - {""}:
        name = choices.text or choices.usual
        if fold(name) not in fields:
            message = _("The file has no field {name}. It has {names}.")
            names = quoted([each.name for each in fields.values()], _SHOWN_FIELDS)
            raise refusal(message.format(name=quoted([name]), names=names), role, fields)
        return [fields[fold(name)]]
    claims = {name: claim for name, each in fields.items() if (claim := each.claim(role))}
    if role is GOLD and (numbered := [name for name in fields if NUMBERED.fullmatch(name)]):
        return _numbered(numbered, fields, is_accepted=choices.is_accepted)
    if choices.is_accepted:
        claims = {name: claim for name, claim in claims.items() if claim.is_sure} or claims
    ranked = sorted(claims, key=lambda name: claims[name].tier)
    if not ranked:
        message = _("No field is known to hold the text: the file has {names}.")
        names = quoted([each.name for each in fields.values()], _SHOWN_FIELDS)
        raise refusal(message.format(names=names), role, fields)
    best, *rest = ranked
    rivals = [name for name in rest if claims[name].tier == claims[best].tier]
    # A "source" is often the newspaper, beside the article under a plainer name.
    is_slight = role is INPUT and (
        not fields[best].is_prose or any(fields[name].size > 3 * fields[best].size for name in rest)
    )
    if not claims[best].is_sure or is_slight:
        rivals = [name for name in rest if claims[name].is_sure or fields[name].is_prose] or rivals
    if rivals and not choices.is_accepted:
        doubtful = [each.name for name, each in fields.items() if name in (best, *rivals)]
        message = _("Any of the fields {names} could hold the text.").format(names=quoted(doubtful))
        if others := [each.name for each in fields.values() if each.name not in doubtful]:
            message += " " + _("The file also has {names}.").format(names=quoted(others))
        raise refusal(message, role, fields)
    return [fields[best]]


def _numbered(
    numbered: list[str], fields: Mapping[str, Field], *, is_accepted: bool
) -> list[Field]:
    """Numbered fields of gold go together, unless another has as good a claim as one of them."""
    chosen = [name for name in GOLD.tiers[0].names.split() if name in fields] + numbered
    claims = {name: GOLD.claim(name.rstrip("0123456789")) for name in fields}
    tiers = {name: claim.tier for name, claim in claims.items() if claim and claim.is_sure}
    weakest = max(tiers[name] for name in chosen)
    doubtful = [name for name, tier in tiers.items() if tier <= weakest]
    if is_accepted or (len(doubtful) == len(chosen) and len(set(map(tiers.get, chosen))) == 1):
        return [fields[name] for name in chosen]
    message = _(
        "Any of the fields {names} could hold references. "
        "If several do, name them “reference1”, “reference2” and so on."
    )
    names = quoted([fields[name].name for name in doubtful], _SHOWN_FIELDS)
    raise refusal(message.format(names=names), GOLD, fields)


def refusal(cause: str, role: Role, fields: Mapping[str, Field]) -> FieldNeeded:
    shown = [each for name, each in fields.items() if name][:_SHOWN_FIELDS]
    rows = {each.name: _first_values(each.sample) for each in shown}
    return FieldNeeded(cause, role.name, rows)


def _first_values(sample: Sequence[Any]) -> list[str]:
    texts = (_text(value)[: 2 * _SHOWN_WIDTH].replace("\n", " ") for value in sample[:_SHOWN_ROWS])
    return [shortened(text, _SHOWN_WIDTH) for text in texts]


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(each for each in value[:100] if isinstance(each, str))
    return value if isinstance(value, str) else ""
