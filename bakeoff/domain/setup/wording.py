"""A subtask's options as people read them: on its pages, in a correction and in the audit log."""

from collections.abc import Mapping
from typing import Any

from django.utils.functional import lazy

from bakeoff.models import Subtask
from scoring.language import gettext as _
from scoring.language import joined
from scoring.programs.settings import Column, Settings

#: Unlike Django's, it gives a message that the audit log can word for each reader.
gettext_lazy = lazy(_, str)

ITEMS = {
    "": gettext_lazy("Nothing: the files are only scored whole"),
    "lines": gettext_lazy("A line"),
    "table": gettext_lazy("A row of a table with a header"),
    "blocks": gettext_lazy("A block between blank lines"),
    "records": gettext_lazy("A JSON record"),
}
LOG = {
    "organizers": gettext_lazy("Organizers only"),
    "team": gettext_lazy("The team too, where it sees its scores"),
}


def options(subtask: Subtask) -> dict[str, Any]:
    """By label."""
    if not subtask.runs_program:
        return subtask.options
    return program_and_columns(subtask) | settings(subtask.options)


def settings(chosen: Mapping[str, Any]) -> dict[str, str]:
    """Those of a program's other settings that are among the `chosen`."""
    given = Settings.model_validate(chosen)
    worded = {
        "command": (_("Command"), given.command),
        "items": (_("An item is"), str(ITEMS[given.items or ""])),
        "whole": (_("Whole files"), ", ".join(given.whole)),
        "seconds": (_("Time limit in seconds"), str(given.seconds)),
        "environment": (_("Environment"), given.environment),
        "log": (_("Who sees the log"), str(LOG[given.log])),
    }
    return dict(pair for name, pair in worded.items() if name in chosen)


def program_and_columns(subtask: Subtask) -> dict[str, str]:
    given, named = Settings.model_validate(subtask.options), _("Column {name}")
    return {
        _("Program"): given.program[:12],
        _("Packages"): ", ".join(given.packages or given.requirements),
        _("Columns"): ", ".join(each.name for each in given.metrics),
        **{named.format(name=each.name): _column(each) for each in given.metrics},
    }


def _column(column: Column) -> str:
    parts = [
        column.metric.label,
        _("higher is better") if column.higher_is_better else _("lower is better"),
        _("decimals: {count}").format(count=column.digits),
        "" if column.ranks else _("no interval"),
        "" if column.headline else _("among the further columns"),
        f"{column.computation}({', '.join(column.of)})" if column.computation else "",
    ]
    return joined(" · ", filter(None, parts))
