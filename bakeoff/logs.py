"""Logs: one JSON object a line for programs, or plain text for a person at a terminal."""

import json
import logging
import re
from datetime import UTC, datetime

from bakeoff.text import without_controls

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "request"}
_PASSWORD_IN_URL = re.compile(r"""(://[^\s:/@"]*:)[^\s/"\\]+@""")


class JsonFormatter(logging.Formatter):
    """Whatever a call passes as `extra` becomes a field."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
        } | _fields(record)
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return _PASSWORD_IN_URL.sub(r"\1***@", json.dumps(line, default=str))


class TextFormatter(logging.Formatter):
    """The time, the message and its fields on one line, with any traceback indented beneath."""

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        fields = "; ".join(f"{name}: {_spelled(x)}" for name, x in _fields(record).items())
        lines = [f"{time:%H:%M:%S} {level}{_message(record)}" + (f" ({fields})" if fields else "")]
        if record.exc_info:
            lines += self.formatException(record.exc_info).split("\n")
        text = "\n  ".join(without_controls(line, " ") for line in lines)
        return _PASSWORD_IN_URL.sub(r"\1***@", text)


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return {name: value for name, value in vars(record).items() if name not in _STANDARD}


def _spelled(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _message(record: logging.LogRecord) -> str:
    """Django names a failed request by its path, which may hold an invitation or a reset key."""
    message, request = record.getMessage(), getattr(record, "request", None)
    if request is None or not hasattr(request, "path"):
        return message
    route = request.resolver_match.route if request.resolver_match else "(no route)"
    # Django escapes the path before it logs it.
    return message.replace(request.path.encode("unicode_escape").decode(), route)
