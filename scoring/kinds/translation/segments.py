"""Reads a file of segments. Its lines are prose, however much a few look like something else."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from scoring.errors import InputError
from scoring.files import File, choosing, plain, read_text, records_json, roles, workbooks
from scoring.files.entries import Entries, read_entries
from scoring.files.pairing import Misfit
from scoring.files.records import Records, read_records
from scoring.files.records_fields import IDS, check_count, fold
from scoring.files.roles import Role, Tier
from scoring.kind import Warn
from scoring.language import gettext as _
from scoring.language import gettext_noop

MAX_CHARACTERS = 50_000

MISFIT = Misfit(
    lines=gettext_noop(
        "Lines in the file: {found}. Segments in the test set: {count}. Plain text needs one "
        "line for each segment, in the order of the input, and no title. Leave a line blank for "
        "a segment with no translation, and break no segment over two lines."
    ),
    records=gettext_noop(
        "Texts in the file: {found}. Segments in the test set: {count}. "
        "Give one text for each segment, with its “id” or in the order of the input."
    ),
    ids=gettext_noop("Give one text for each id of the test set's input."),
)

_TRANSLATION = "translation translations translated mt"
#: “translation” is as often the reference, so it is no surer than any other name of an output.
RUN = Role(
    "run",
    [
        Tier(
            f"{roles.RUN.tiers[0].names} {_TRANSLATION} translationtext translatedtext output",
            f"{roles.RUN.tiers[0].words} {_TRANSLATION} output outputs response completion",
        ),
        Tier("", "answer result"),
        Tier("text texts", "text texts"),
    ],
    others=roles.RUN.others,
)

_RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", workbooks.SUFFIX)
_NAMES = {*IDS, *RUN.names, *roles.RUN.names, *roles.GOLD.names, *roles.INPUT.names}
_TITLE_LINES, _HEADER_WIDTH = 20, 10_000
_DELIMITER = re.compile(r"[,;|\t]")
_PROSE = re.compile(r"[,;|] |[.!?]$")
_MARKUP = re.compile(r"\s*+<(?:\?xml|mteval|dataset|(?:src|ref|tst)set|tmx|xliff|seg)[\s>]")
_BREAKS = re.compile(r"[\r\n]+")


def read_segments(file: File, role: Role, warn: Warn, known: Sequence[str] = ()) -> Entries:
    doubts: list[str] = []
    text = read_text(file, doubts.append)
    file = file.choosing(encoding=file.found["encoding"])
    if _MARKUP.match(text):
        raise InputError(
            _(
                "Line 1 shows the file to be XML or SGML. Send only the segments, one a line. "
                "For WMT's XML, wmt-unwrap writes them."
            )
        )
    check_count(text.count("\n"))
    lines = text.removesuffix("\n").split("\n")
    if _holds_records(file, text, lines):
        file = _with_translation(file, text) if role is roles.GOLD else file
        entries = read_entries(file, role, warn, known)
    else:
        for doubt in doubts:
            warn(doubt)
        records = Records(lines, list(range(1, len(lines) + 1)), plain=True)
        plain.checked(records, role, file.choices, known, warn)
        entries = Entries([[line] for line in lines], None, records)
    _check_lengths(entries)
    return entries


def tidy(text: str) -> str:
    """A segment is one line, whatever line breaks a record gave it."""
    if "\n" in text or "\r" in text:
        text = _BREAKS.sub(" ", text.strip("\r\n"))
    return text.rstrip()


def _holds_records(file: File, text: str, lines: list[str]) -> bool:
    suffix, choices = PurePosixPath(file.name).suffix.lower(), file.choices
    if suffix in _RECORD_SUFFIXES or choices.text.isdecimal() or choices.usual.isdecimal():
        return True
    if records_json.recognise(text, suffix):
        filled = [line for line in map(str.strip, lines) if line]
        return 2 * sum(line[0] in '[]{}"' or line[-1] in "{}" for line in filled) > len(filled)
    names = _NAMES | {fold(each) for each in (choices.text, choices.usual, choices.id) if each}
    return any(_is_header(line[:_HEADER_WIDTH], names) for line in lines[:_TITLE_LINES])


def _is_header(line: str, names: set[str]) -> bool:
    """A line such as “ID, please.” is none."""
    cells = [fold(cell.strip(' "')) for cell in _DELIMITER.split(line)]
    known = sum(cell in names for cell in cells)
    return len(cells) > 1 and known > bool(_PROSE.search(line))


def _with_translation(file: File, text: str) -> File:
    """Gold is in the field “translation”, unless another is plainly named as a reference."""
    if file.choices.text or file.choices.usual:
        return file
    items = read_records(text, file.name, _NAMES).items
    first = items[0] if items and isinstance(items[0], dict) else {}
    fields = {fold(name): value for name, value in first.items()}
    if not isinstance(fields.get("translation"), str | list):
        return file
    claims = filter(None, map(roles.GOLD.claim, first))
    has_rival = any(each.tier < 2 for each in claims) or any(map(choosing.NUMBERED.match, fields))
    return file if has_rival else file.choosing(usual="translation")


def _check_lengths(entries: Entries) -> None:
    for at, texts in enumerate(entries.texts):
        if max(map(len, texts)) > MAX_CHARACTERS:
            message = _(
                "{place} has a segment of over {limit} characters. "
                "Check that the file has kept its line breaks, or shorten the segment."
            )
            raise InputError(message.format(place=entries.records.place(at), limit=MAX_CHARACTERS))
