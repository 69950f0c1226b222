"""What was accepted stays readable, in the encoding that its warnings say it was read in."""

import re
from typing import Any

from django.db import migrations

_CODECS = {
    "GB18030": "gb18030",
    "Big5-HKSCS": "cp951",
    "Big5": "cp950",
    "Shift-JIS": "cp932",
    "EUC-JP": "euc_jp",
    "EUC-KR": "euc_kr",
    "KOI8-R": "koi8-r",
    "Mac Roman": "mac-roman",
} | {f"Windows-{page}": f"cp{page}" for page in (874, 949, *range(1250, 1258))}
_NAMES = "|".join(_CODECS)
#: The warning, in either language, after the file's name if it has one.
_WARNING = re.compile(
    rf"(?:(?P<file>.*): )?(?:The file is not in UTF-8 and was read as |文件不是 UTF-8 编码，已按 )"
    rf"(?P<name>{_NAMES})"
)


def mark(apps: Any, schema_editor: Any) -> None:
    files = apps.get_model("bakeoff", "StoredFile").objects
    files.update(choices={"is_accepted": True})

    def settle(pk: int, warning: re.Match[str]) -> None:
        choices = {"is_accepted": True, "encoding": _CODECS[warning["name"]]}
        files.filter(pk=pk).update(choices=choices)

    runs = apps.get_model("bakeoff", "Submission").objects
    for pk, warnings in list(runs.values_list("file", "warnings")):
        for warning in filter(None, map(_WARNING.match, warnings)):
            settle(pk, warning)
    versions = apps.get_model("bakeoff", "Version").objects
    for version in versions.select_related("gold", "input", "training"):
        given = [each for each in (version.gold, version.input, version.training) if each]
        for warning in filter(None, map(_WARNING.match, version.notes)):
            named = [each for each in given if _is_named(each.name, warning["file"] or "")]
            if len(named) == 1:
                settle(named[0].pk, warning)


def _is_named(stored: str, warned: str) -> bool:
    """A warning names a file with its folders, and without the ending of its compression."""
    return warned.rpartition("/")[2] in (stored, stored.rpartition(".")[0])


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0007_readings")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
