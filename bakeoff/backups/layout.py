"""The layout of a backup, and how rows are spelled in it.

`manifest.json` lists the rest: `tables/APP.MODEL.jsonl` with one row a line, and `files/SHA256`.
"""

import base64
import json
from collections.abc import Iterable
from datetime import date, datetime

from django.db.migrations.state import ProjectState
from django.db.models import Model
from pydantic import BaseModel

FORMAT = 1
MANIFEST = "manifest.json"

# Sessions are signed with a key that is no part of a backup, heartbeats are soon stale, and
# builds are made again. Mail that was waiting has most likely gone by the time of a restore.
_LEFT_OUT = {
    "sessions.session",
    "bakeoff.server",
    "bakeoff.worker",
    "bakeoff.build",
    "bakeoff.mail",
    "bakeoff.mail_notices",
}


class TableListing(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int = FORMAT
    release: str
    created_at: datetime
    #: The tables are as these migrations left them, whichever release reads them.
    migrations: list[tuple[str, str]]
    tables: dict[str, TableListing]
    files: list[str]


def models(state: ProjectState) -> dict[str, type[Model]]:
    """The tables that a backup holds, by label."""
    found = state.apps.get_models(include_auto_created=True)
    labelled = {each._meta.label_lower: each for each in found if not each._meta.proxy}
    return {label: each for label, each in labelled.items() if label not in _LEFT_OUT}


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_member(sha256: str) -> str:
    return f"files/{sha256}"


def encode(row: Iterable[object]) -> bytes:
    """A line whose values each field's `to_python` reads back exactly."""
    return json.dumps(row, default=_spelled, separators=(",", ":")).encode() + b"\n"


def _spelled(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    # Django's own encoder would cut times to milliseconds, and deadlines are finer than that.
    return value.isoformat() if isinstance(value, date) else str(value)
