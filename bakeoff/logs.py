"""Logs as one JSON object a line."""

import json
import logging
import re
from datetime import UTC, datetime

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
        } | {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return _PASSWORD_IN_URL.sub(r"\1***@", json.dumps(line, default=str))


def _message(record: logging.LogRecord) -> str:
    """Django names a failed request by its path, which may hold an invitation or a reset key."""
    message, request = record.getMessage(), getattr(record, "request", None)
    if request is None or not hasattr(request, "path"):
        return message
    route = request.resolver_match.route if request.resolver_match else "(no route)"
    # Django escapes the path before it logs it.
    return message.replace(request.path.encode("unicode_escape").decode(), route)
