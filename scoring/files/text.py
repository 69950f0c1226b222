"""From bytes to text, whatever the encoding and the line ends."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress

from scoring.errors import InputError
from scoring.files import sniff
from scoring.files.encodings import (
    BIG5,
    CONTROL,
    NAMES,
    decode,
    is_broken_utf8,
    legacy_encodings,
    wide_encodings,
)
from scoring.files.file import File
from scoring.language import gettext as _

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_HEAD = 4096


def read_text(file: File, warn: Callable[[str], None] | None = None) -> str:
    """The file's text, with every line end as LF. A guessed legacy encoding goes to `warn`."""
    encoding, text = next(decodings(file))
    if warn and (message := guessed_encoding_message(encoding)):
        warn(message)
    return text


def guessed_encoding_message(encoding: str) -> str | None:
    """What to tell the owner of a file that was read in this encoding, if anything."""
    if encoding.startswith("UTF"):
        return None
    return _(
        "The file is not in UTF-8 and was read as {encoding}. If that is wrong, save it as UTF-8."
    ).format(encoding=encoding)


def read_lines(file: File, warn: Callable[[str], None] | None = None) -> list[str]:
    """The file's lines, blank ones included, without their ends. Only CR, LF and CRLF end lines."""
    lines = read_text(file, warn).split("\n")
    return lines if lines[-1] else lines[:-1]


def decodings(file: File) -> Iterator[tuple[str, str]]:
    """Each plausible encoding's name and text, likeliest first. Yields at least one, or refuses."""
    sniff.refuse_other_formats(file.data)
    readings = _readings(file.data)
    encoding, text = next(readings)
    text = _tidy(text)
    _check(text)
    yield NAMES[encoding], text
    for encoding, text in readings:
        yield NAMES[encoding], _tidy(text)


def check_text(file: File) -> None:
    """Refuse what is plainly not text, at a cost that does not grow with the file."""
    sniff.refuse_other_formats(file.data)
    head = file.data[:_HEAD]
    wide = wide_encodings(head) if b"\0" in head else []
    encoding = _marked_encoding(head) or next(iter(wide), "utf-8")
    text = _tidy(head.decode(encoding, "replace"))
    if len(head) == len(file.data) or text.strip():
        _check(text)


def decode_name(name: bytes) -> str:
    """A member's name, from an archive that does not say how it is encoded."""
    with suppress(UnicodeDecodeError):
        return name.decode()
    for encoding in legacy_encodings(name):
        if not encoding.startswith("utf"):
            with suppress(UnicodeDecodeError):
                return name.decode(encoding)
    return name.decode("cp437")


def _marked_encoding(data: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)


def _readings(data: bytes) -> Iterator[tuple[str, str]]:
    declared = _marked_encoding(data)
    if declared or b"\0" in data:
        encoding = declared or next(iter(wide_encodings(data)), None)
        text = _decode_or_refuse(data, encoding) if encoding else data.decode("latin-1")
        if not encoding or "\0" in text:
            message = _(
                "Line {line} holds a zero byte, so the file is binary data, damaged, "
                "or a mix of encodings. Save it as plain text in UTF-8."
            )
            raise InputError(message.format(line=_line_after(text[: text.index("\0")])))
        yield encoding, text
        return
    try:
        text = data.decode()
    except UnicodeDecodeError:
        encodings = ["utf-8"] if is_broken_utf8(data) else legacy_encodings(data)
        yield from _legacy_readings(data, encodings)
    else:
        yield "utf-8", text
        # A few words of Chinese in a legacy encoding can be valid UTF-8 by chance.
        if len(data) < _HEAD and not data.isascii():
            yield from _each_valid(data, legacy_encodings(data))


def _legacy_readings(data: bytes, encodings: list[str]) -> Iterator[tuple[str, str]]:
    """A file that is damaged in its likeliest encoding is refused, not misread in another."""
    likeliest = encodings[0]
    family = BIG5 if likeliest in BIG5 else [likeliest]
    first = next(_each_valid(data, [name for name in encodings if name in family]), None)
    first = first or (likeliest, _decode_or_refuse(data, likeliest))
    yield first
    yield from _each_valid(data, [name for name in encodings if name != first[0]])


def _each_valid(data: bytes, encodings: list[str]) -> Iterator[tuple[str, str]]:
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            yield encoding, decode(data, encoding)


def _decode_or_refuse(data: bytes, encoding: str) -> str:
    try:
        return decode(data, encoding)
    except UnicodeDecodeError as error:
        line = _line_after(decode(data[: error.start], encoding))
    message = _(
        "The file seems to be in {encoding}, but line {line} holds bytes that are not valid in it. "
        "A character may have been cut in half, or two encodings mixed. "
        "Mend that line and save the file as UTF-8."
    )
    raise InputError(message.format(encoding=NAMES[encoding], line=line))


def _line_after(text: str) -> int:
    return _tidy(text).count("\n") + 1


def _tidy(text: str) -> str:
    if "\r" in text:
        # Writing CRLF through a text-mode file on Windows gives CR CR LF.
        if "\r\r\n" in text:
            text = text.replace("\r\r\n", "\n")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Joining files leaves a byte order mark at the start of each part; DOS ends a file with Ctrl-Z.
    if "\ufeff" in text:
        text = text.replace("\ufeff", "")
    return text.removesuffix("\x1a")


def _check(text: str) -> None:
    head = text[:_HEAD]
    if not text or text.isspace():
        raise InputError(_("The file is empty. Check that it is the right one and was saved."))
    if len(CONTROL.findall(head)) > 2 + len(head) // 50:
        raise InputError(_("The file seems to be binary data, not text. Send a plain text file."))
    sniff.refuse_web_pages(head)
