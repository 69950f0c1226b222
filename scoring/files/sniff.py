"""Recognises files that are not plain text, so that a refusal can say what they are."""

import re
from collections.abc import Collection

from scoring.errors import InputError
from scoring.language import gettext as _
from scoring.language import gettext_noop

_WORD = gettext_noop(
    "The file seems to be a Word or other word-processor document. Save it as plain text in UTF-8."
)
_EXCEL = gettext_noop(
    "The file seems to be an Excel workbook of a kind that cannot be read here. "
    "Save it as .xlsx, or as CSV in UTF-8."
)
_OFFICE = gettext_noop("The file seems to be an office document. Save it as plain text in UTF-8.")
_ARCHIVE = gettext_noop(
    "The file seems to be a {format} archive, which cannot be opened here. "
    "Send the text file itself, or use zip or gzip."
)
_OTHER = gettext_noop("The file seems to be in {format} format. Send a plain text file instead.")
_PAGE = gettext_noop(
    "The file seems to be an HTML web page, perhaps an error page saved by a failed download. "
    "Open it to check, and fetch the real file again."
)
_POINTER = gettext_noop(
    "The file is a Git LFS pointer, not the data. Run “git lfs pull” and send the real file."
)

_SIGNATURES = (
    (rb"\{\\rtf", _WORD, ""),
    (rb"Rar!\x1a\x07", _ARCHIVE, "RAR"),
    (rb"7z\xbc\xaf\x27\x1c", _ARCHIVE, "7z"),
    (rb"\x28\xb5\x2f\xfd", _ARCHIVE, "Zstandard"),
    (rb"\s*%PDF-\d", _OTHER, "PDF"),
    (rb"\x89PNG\r\n", _OTHER, "PNG"),
    (rb"\xff\xd8\xff", _OTHER, "JPEG"),
    (rb"GIF8[79]a.{0,16}\x00", _OTHER, "GIF"),
    (rb"\x93NUMPY", _OTHER, "NumPy"),
    (rb"\x80[\x02-\x05]", _OTHER, "Python pickle"),
    (rb"PAR1\x15", _OTHER, "Parquet"),
    (rb"SQLite format 3\x00", _OTHER, "SQLite"),
    (rb"version https://git-lfs\.", _POINTER, ""),
)
_COMPOUND_DOCUMENT = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_WEB_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*>\s*+|<!--(?:(?!-->).)*+-->\s*+)*+"
    r"<(?:!doctype\s+html|html[\s>]|head>|body[\s>]|error>\s*<code>)",
    re.IGNORECASE | re.DOTALL,
)
_HEAD = 4096


def refuse_other_formats(data: bytes) -> None:
    """Refuse bytes that open with the signature of something other than text."""
    if data.startswith(_COMPOUND_DOCUMENT):
        streams = {"WordDocument": _WORD, "Workbook": _EXCEL}
        found = (message for name, message in streams.items() if name.encode("utf-16-le") in data)
        raise InputError(_(next(found, _OFFICE)))
    for signature, message, name in _SIGNATURES:
        if re.match(signature, data[:_HEAD], re.DOTALL):
            raise InputError(_(message).format(format=name))


def refuse_stand_ins(data: bytes, *, may_be_packed: bool = False) -> None:
    """Where any format will do, refuse what only points to the data, or holds it out of reach."""
    for signature, message, name in _SIGNATURES:
        is_refused = message == _POINTER or (name in ("RAR", "7z") and not may_be_packed)
        if is_refused and re.match(signature, data[:_HEAD]):
            raise InputError(_(message).format(format=name))


def refuse_zipped_documents(names: Collection[str]) -> None:
    """Refuse a zip whose member names show it to be an office document."""
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= set(names):
        parts = {"word/document.xml": _WORD, "xl/workbook.bin": _EXCEL}
        raise InputError(_(next((parts[name] for name in parts if name in names), _OFFICE)))


def refuse_web_pages(text: str) -> None:
    """Refuse text that opens as an HTML page or a storage service's XML error does."""
    if _WEB_PAGE.match(text, 0, _HEAD):
        raise InputError(_(_PAGE))
