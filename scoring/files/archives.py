"""Opens archives in memory and within a budget. Nothing is ever written to disk."""

import bz2
import gzip
import lzma
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import IO, Any

from scoring.errors import InputError
from scoring.files import sniff, workbooks
from scoring.files.file import MIB, File, limits, printable, read_up_to, too_large_unpacked_message
from scoring.files.text import as_text, decode_name
from scoring.language import gettext as _

_COMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_JUNK = re.compile(
    r"(?:^|/)(?:(?:__MACOSX|\.git|\.ipynb_checkpoints|__pycache__)/"
    r"|(?:\._|~\$)[^/]*$|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)",
    re.IGNORECASE,
)
# What the standard library's readers raise on damaged bytes.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, LookupError, OverflowError, RuntimeError),
)
_DEEPEST = 5
#: Compressed streams may follow one another, and each costs time even if it holds nothing.
_MOST_STREAMS = 50_000
_LISTED = 10
_LONGEST_NAME = 1000
#: Folders and junk are not members, but there may be only so many of them for each member.
_ENTRIES_PER_MEMBER = 10
_ZIP_OPENINGS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800


def unpack(file: File) -> list[File]:
    """An archive's files, named by their paths inside it and without junk; else the file itself.

    Members that are archives themselves stay packed.
    """
    return _open(file, _Budget()) or [file]


def single(file: File) -> File:
    """The one text file inside any packing. Refuses several files, and what is not text."""
    budget, sent = _Budget(), file
    for _level in range(_DEEPEST):
        members = _open(file, budget)
        if members is None:
            file = replace(sent, name=file.name, data=file.data)
            if workbooks.is_workbook(file.data):
                file = workbooks.as_table(file, budget.left)
            return as_text(file)
        if len(members) > 1:
            names = [member.name for member in members[:_LISTED]] + ["…"] * (len(members) > _LISTED)
            message = _(
                "The archive holds {count} files where one is expected: {names}. "
                "Send only the one that you mean."
            )
            raise InputError(message.format(count=len(members), names=", ".join(names)))
        file = members[0]
    raise InputError(_("The file is packed too many times over. Unpack it and send the text file."))


def is_archive(data: bytes) -> bool:
    """Whether it is a zip or a tar, compressed or not. A file that is only compressed is not."""
    for signature, opener in _COMPRESSORS.items():
        if re.match(signature, data):
            try:
                with opener(BytesIO(data[:MIB])) as stream:
                    return _is_tar(stream.read(tarfile.BLOCKSIZE))
            except _DAMAGE:
                return False
    return data.startswith(_ZIP_OPENINGS) or _is_tar(data)


def is_junk(path: str) -> bool:
    """Whether a system or a tool left it there. A folder's path ends in a slash."""
    return bool(_JUNK.search(path))


def zip_entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files that `unpack` would give, for a caller that reads them one at a time."""
    named = {name: entry for entry in archive.infolist() if _is_wanted(name := _zip_name(entry))}
    for name, entry in named.items():
        _check_zip_entry(name, entry)
    return named


def too_many_members_message() -> str:
    message = _("The archive holds more files than the limit of {limit}. Send fewer.")
    return message.format(limit=limits().members)


class _Budget:
    """What may still be unpacked from one upload."""

    def __init__(self) -> None:
        self.limits = limits()
        self.left = self.limits.unpacked

    def read(self, stream: IO[bytes], declared: int = 0) -> bytes:
        data = None if declared > self.left else read_up_to(stream, self.left)
        if data is None:
            raise InputError(too_large_unpacked_message())
        self.left -= len(data)
        return data

    def count(self, *, members: int = 0, entries: int = 0) -> None:
        most = self.limits.members
        if members > most or entries > max(most, 100) * _ENTRIES_PER_MEMBER:
            raise InputError(too_many_members_message())


def _open(file: File, budget: _Budget) -> list[File] | None:
    """The members of an archive, or None for any other file."""
    try:
        if file.data.startswith(_ZIP_OPENINGS):
            # ZipFile builds an object for every entry before anything can be asked of it.
            budget.count(entries=file.data.count(b"PK\x01\x02"))
            if workbooks.is_workbook(file.data):
                return None
            members = list(_zip_members(file.data, budget))
        elif _is_tar(file.data):
            members = list(_tar_members(file.data, budget))
        elif (inner := _decompress(file, budget)) is None:
            return None
        elif _is_tar(inner.data):
            budget.left += len(inner.data)  # Its members are about to be counted instead.
            members = list(_tar_members(inner.data, budget))
        else:
            members = [inner]
    except InputError:
        raise
    except _DAMAGE:
        message = _("The archive is damaged or incomplete. Make it again, or send the file inside.")
        raise InputError(message) from None
    if not members:
        raise InputError(_("The archive is empty. Check what was put into it."))
    return members


def _is_tar(data: bytes) -> bool:
    return data[257:263] == b"ustar\0" or data[257:265] == b"ustar  \0"


def _decompress(file: File, budget: _Budget) -> File | None:
    for signature, opener in _COMPRESSORS.items():
        if re.match(signature, file.data):
            if file.data.count(file.data[:3]) > _MOST_STREAMS:
                raise EOFError
            with opener(BytesIO(file.data)) as stream:
                name = re.sub(r"(?i)(?<=.)\.(?:gz|gzip|bz2|xz)$", "", file.name)
                return File(name, budget.read(stream))
    return None


def _zip_members(data: bytes, budget: _Budget) -> Iterator[File]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        sniff.refuse_zipped_documents(archive.namelist())
        named = [(_zip_name(entry), entry) for entry in archive.infolist()]
        named = [(name, entry) for name, entry in named if _is_wanted(name)]
        budget.count(members=len(named))
        for name, entry in named:
            _check_zip_entry(name, entry)
            with archive.open(entry) as stream:
                yield File(name, budget.read(stream, entry.file_size))


def _zip_name(entry: zipfile.ZipInfo) -> str:
    if entry.flag_bits & _ZIP_UTF8:
        return _tidy(entry.filename)
    # Without the flag, ZipFile reads the name as CP437, whatever the packer's system used.
    return _tidy(decode_name(entry.orig_filename.encode("cp437")))


def _check_zip_entry(name: str, entry: zipfile.ZipInfo) -> None:
    if entry.flag_bits & _ZIP_ENCRYPTED:
        raise InputError(_("The archive is locked with a password. Make it again without one."))
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise _not_a_file(name)
    # ZipFile puts no bound on what one read of the other methods may expand to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            _("The zip is compressed in an unusual way. Make it again with Deflate, the default.")
        )


def _tar_members(data: bytes, budget: _Budget) -> Iterator[File]:
    members = end = 0
    with tarfile.open(fileobj=BytesIO(data), mode="r:", encoding="utf-8") as archive:
        for entries, entry in enumerate(archive, 1):
            name = _tidy(decode_name(entry.name.encode(errors="surrogateescape")))
            wanted = _is_wanted(name) and not entry.isdir()
            members, end = members + wanted, archive.offset
            budget.count(members=members, entries=entries)
            if wanted:
                stream = archive.extractfile(entry) if entry.isfile() or entry.islnk() else None
                if stream is None:
                    raise _not_a_file(name)
                yield File(name, budget.read(stream, entry.size))
    # A header that is damaged or cut off ends the iteration as quietly as the closing zeros do.
    if data[end : end + tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError


def _not_a_file(name: str) -> InputError:
    message = _("“{name}” in the archive is a link or a device. Pack the file itself.")
    return InputError(message.format(name=name))


def _tidy(name: str) -> str:
    return printable(re.sub(r"^(?:\.?/)+", "", name[-_LONGEST_NAME:].replace("\\", "/")))


def _is_wanted(name: str) -> bool:
    return bool(name) and not name.endswith("/") and not is_junk(name)
