"""From bytes to text, whatever the encoding and the line ends."""

import io
import re
from collections.abc import Callable

from scoring.errors import InputError
from scoring.files import sniff
from scoring.files.encodings import ENCODINGS, WITH_EUROS, decode, detect
from scoring.files.file import File
from scoring.language import gettext as _

_HEAD = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
#: The bytes leave no doubt of these. UTF-16 and UTF-32 go by these names only with their mark.
_CERTAIN = ("utf-8", "utf-16", "utf-32")


def read_text(file: File, warn: Callable[[str], None] | None = None) -> str:
    """The file's text, with every line end as LF. An encoding that may be wrong goes to `warn`."""
    encoding = file.found["encoding"] = as_text(file).choices.encoding
    text = _tidy(_decoded(file, encoding))
    if "\0" in text:
        message = _(
            "Line {line} holds a zero byte, so the file is binary data, damaged, "
            "or a mix of encodings. Save it as plain text in UTF-8."
        )
        raise InputError(message.format(line=_line_after(text[: text.index("\0")])))
    _check(text)
    if warn and (doubt := encoding_doubt(file)):
        warn(doubt)
    return text


def read_lines(file: File, warn: Callable[[str], None] | None = None) -> list[str]:
    """The file's lines, blank ones included, without their ends. Only CR, LF and CRLF end lines."""
    lines = read_text(file, warn).split("\n")
    return lines if lines[-1] else lines[:-1]


def encoding_doubt(file: File) -> str | None:
    """What to tell the owner of a file about the encoding that it was read in, if anything."""
    encoding = file.found.get("encoding", "utf-8")
    is_wide = encoding.startswith("utf")
    if encoding in _CERTAIN or (not is_wide and file.data.isascii()):
        return None
    message = _(
        "The file is not in UTF-8 and was read as {encoding}. If that is wrong, save it as UTF-8."
    ).format(encoding=ENCODINGS.get(encoding, encoding))
    if is_wide or not (line := _first_line_not_utf8(file.data)):
        return message
    return message + " " + _("If it is meant to be UTF-8, mend line {line}.").format(line=line)


def as_text(file: File) -> File:
    """The file with its encoding settled. Refuses what is plainly not text."""
    sniff.refuse_other_formats(file.data)
    if not file.choices.encoding:
        file = file.choosing(encoding=detect(file.data))
    _check_head(file.data, file.choices.encoding)
    return file


def decode_name(name: bytes) -> str:
    """A member's name, from an archive that does not say how it is encoded."""
    return decode(name, detect(name), "replace")


def _check_head(data: bytes, encoding: str) -> None:
    text = _tidy(decode(data[:_HEAD], encoding, "replace"))
    if len(data) <= _HEAD or text.strip():
        _check(text)


def _decoded(file: File, encoding: str) -> str:
    try:
        return decode(file.data, encoding, WITH_EUROS if file.choices.is_accepted else "strict")
    except UnicodeDecodeError as error:
        line = _line_after(decode(file.data[: error.start], encoding, "replace"))
    message = _(
        "The file seems to be in {encoding}, but line {line} holds bytes that are not valid in it. "
        "A character may have been cut in half, or two encodings mixed. "
        "Mend that line and save the file as UTF-8."
    )
    raise InputError(message.format(encoding=ENCODINGS.get(encoding, encoding), line=line))


def _first_line_not_utf8(data: bytes) -> int | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return _line_after(data[: error.start].decode())
    return None


def _line_after(text: str) -> int:
    return _tidy(text).count("\n") + 1


def _tidy(text: str) -> str:
    if "\r" in text:
        decoder = io.IncrementalNewlineDecoder(None, translate=True)
        translated = decoder.decode(text, final=True)
        # Writing CRLF through a text-mode file on Windows gives CR CR LF.
        if decoder.newlines != "\r\n" and "\r\r\n" in text:
            translated = decoder.decode(text.replace("\r\r\n", "\n"), final=True)
        text = translated
    # Joining files leaves a byte order mark at the start of each part; DOS ends a file with Ctrl-Z.
    if "\ufeff" in text:
        text = text.replace("\ufeff", "")
    return text.removesuffix("\x1a")


def _check(text: str) -> None:
    head = text[:_HEAD]
    if not text or text.isspace():
        raise InputError(_("The file is empty. Check that it is the right one and was saved."))
    if len(_CONTROL.findall(head)) > 2 + len(head) // 50:
        raise InputError(_("The file seems to be binary data, not text. Send a plain text file."))
    sniff.refuse_web_pages(head)
