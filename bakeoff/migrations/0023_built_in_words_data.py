"""Release 1 stored the built-in tasks' words as plain English. Each reader now sees their own.

Elsewhere, a default name cannot be told from a typed one, so it stays as it is.
"""

import json
import re
from typing import Any

from django.db import migrations
from django.utils import translation

_TITLES = (
    "Chinese word segmentation (demo)",
    "News summarization (demo)",
    "SIGHAN 2005 Chinese word segmentation",
)
_NAMES = ("Closed", "Open", "Test", "Local news", "Home cooking")
_WRAP = re.compile(r"(?<![\n|])\n(?![\n|])")


def _message(source: str) -> str:
    """As `bakeoff.models.worded` stores one."""
    return "\x1e" + json.dumps([source, None], ensure_ascii=False, separators=(",", ":"))


def _name(name: Any) -> Any:
    return _message(name) if name in _NAMES else name


def _prose(text: str) -> str:
    """It is still ours if the catalog knows it."""
    source = _WRAP.sub(" ", text)
    with translation.override("zh-hans"):
        return _message(source) if source and translation.gettext(source) != source else text


def word(apps: Any, schema_editor: Any) -> None:
    for task in apps.get_model("bakeoff", "Task").objects.filter(title__in=_TITLES):
        task.title, task.description = _message(task.title), _prose(task.description)
        task.save(update_fields=["title", "description"])
        for part in (*task.tracks.all(), *task.phases.all(), *task.corpora.all()):
            part.name = _name(part.name)
            part.save(update_fields=["name"])
        for track in task.tracks.all():
            track.rules = _prose(track.rules)
            track.save(update_fields=["rules"])
            for board in track.boards.all():
                named = board.terms.keys() & {"phase", "track", "corpus"}
                board.terms |= {key: _name(board.terms[key]) for key in named}
                board.save(update_fields=["terms"])


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0022_mail_worded_late")]

    operations = [migrations.RunPython(word, migrations.RunPython.noop)]
