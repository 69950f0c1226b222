"""Reads a text of one JSON value or many: on a line each, or spread over several."""

import json
import re
from collections import Counter
from typing import Any

from scoring.errors import InputError
from scoring.files.records_fields import check_count, quoted
from scoring.language import gettext as _

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_HEAD = 1 << 16
# A bracket alone is not enough: a line of prose may begin with "[CLS]" or "{name}".
_OPENING = re.compile(r"""[\s\[]*+\{\s*+["'}]|\s*+\[[\s\[]*+(?:["']|\]\s*+\Z)""")
_RECORD_LINE = re.compile(r'^[ \t]*+\{[ \t]*+"[^"\n]*+"[ \t]*+:', re.MULTILINE)
#: Indented JSON, or JSON in a code fence, after whatever a chat model said first.
_BLOCK = re.compile(r"""^(?:\[\n[ \t]*+[{"]|\{\n[ \t]*+"|```(?:jsonl?\n|\n[\[{]))""", re.MULTILINE)
_STRING_LINES = re.compile(r'(?:\s*+"(?:[^"\\\n]++|\\["\\/bfnrtu])*+"[ \t]*+(?:\n|\Z))++\s*+')
_BETWEEN = re.compile(r"[\s,]*")
_SUSPECT = re.compile(r"\\u(?:[dD][89a-fA-F]|0000)")
_ESCAPE = re.compile(
    r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F][0-9a-fA-F]{2}|\\u0000)"
)


def recognise(text: str, suffix: str) -> bool:
    """Whether the text is meant as JSON. Broken JSON must be refused, not taken for prose."""
    return bool(
        _OPENING.match(text)
        or _RECORD_LINE.search(text, 0, _HEAD)
        or _BLOCK.search(text, 0, _HEAD)
        or (suffix in _SUFFIXES and text.lstrip().startswith(("{", "[")))
        or _STRING_LINES.fullmatch(text)
    )


def read(text: str) -> tuple[list[Any], list[int]]:
    """The top-level values, and the line that each starts on."""
    text = _without_lone_surrogates(text)
    decode = json.JSONDecoder(
        object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=lambda _: None
    ).raw_decode
    values, lines = [], []
    line, start, end = 1, 0, 0
    while (following := _BETWEEN.match(text, end)) and following.end() < len(text):
        line += text.count("\n", start, following.end())
        start = following.end()
        try:
            value, end = decode(text, start)
        except json.JSONDecodeError as error:
            if text.startswith("```", start):
                message = _("Line {line} is not JSON, but a Markdown code fence. Remove it.")
                raise InputError(message.format(line=line)) from None
            message = _(
                "Line {line} is not valid JSON at column {column} ({reason}). Write the file "
                "with a JSON library, and check that nothing was cut off or added."
            )
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InputError(
                message.format(line=error.lineno, column=error.colno, reason=reason)
            ) from None
        except RecursionError:
            message = _("The JSON on line {line} is nested too deeply. Send flat records.")
            raise InputError(message.format(line=line)) from None
        except KeyError as error:
            message = _("The JSON that starts on line {line} repeats {names}. Keep one of each.")
            raise InputError(message.format(line=line, names=quoted(error.args))) from None
        values.append(value)
        lines.append(line)
        check_count(len(lines))
    return values, lines


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Left alone, the parser would keep the last of two equal keys and say nothing."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        counts = Counter(name for name, _value in pairs)
        raise KeyError(*(name for name, count in counts.items() if count > 1))
    return fields


def _without_lone_surrogates(text: str) -> str:
    """JSON can escape half a character, or a NUL, which no page or database will take."""
    if not _SUSPECT.search(text):
        return text
    return _ESCAPE.sub(lambda found: r"\ufffd" if found[1] else found[0], text)
