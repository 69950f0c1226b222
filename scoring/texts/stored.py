"""A test set's clean form: JSON Lines of ids and sources, and of ids and references."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_ID = re.compile(rb'\{"id": ("(?:[^"\\]++|\\.)*+")([,}]).*')


def dump(records: Iterable[dict[str, Any]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    text = "".join(f"{encode(record)}\n" for record in records)
    # Python's splitlines, in a participant's script, would cut a record at these.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode()


def dump_field(ids: Sequence[str], name: str, values: Iterable[Any] | None) -> bytes:
    """A record for each id, with its value under this name if there are values."""
    if values is None:
        return dump({"id": id} for id in ids)
    return dump({"id": id, name: value} for id, value in zip(ids, values, strict=True))


def load(data: bytes, count: int | None = None) -> list[dict[str, Any]]:
    """All the records, or the first few."""
    if count is not None:
        data = b"\n".join(data.split(b"\n", count)[:count])
    return json.loads(b"[%s]" % data.rstrip().replace(b"\n", b","))


def load_ids(input: bytes) -> list[str]:
    """The ids of a clean input, found without parsing its sources."""
    return json.loads(b"[%s]" % b",".join(found[1] for found in _ID.finditer(input)))


def has_sources(input: bytes) -> bool:
    first = _ID.match(input)
    return first is not None and first[2] == b","
