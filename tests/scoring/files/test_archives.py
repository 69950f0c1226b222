import bz2
import gzip
import lzma
import pickle
import tarfile
import tracemalloc
import zipfile
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import File, InputError
from scoring.files import single, unpack

TEXT = "我们 喜欢 北京\n".encode()
JUNK = {"__MACOSX/out/._run.txt": b"\0\5", "out/._run.txt": b"\0\5", "out/.DS_Store": b"\0\0"}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def tarred(members, format=tarfile.PAX_FORMAT, **attributes):
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=format) as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            entry.type = tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
            for attribute, value in attributes.items():
                setattr(entry, attribute, value)
            archive.addfile(entry, BytesIO(data))
    return buffer.getvalue()


ARCHIVERS = {
    "zip": zipped,
    "tar": tarred,
    "gnu tar": lambda members: tarred(members, tarfile.GNU_FORMAT),
    "tar.gz": lambda members: gzip.compress(tarred(members), mtime=0),
    "tar.bz2": lambda members: bz2.compress(tarred(members)),
    "tar.xz": lambda members: lzma.compress(tarred(members), preset=0),
}
each_archiver = pytest.mark.parametrize("pack", ARCHIVERS.values(), ids=ARCHIVERS)


def refusal(data, read=single):
    with pytest.raises(InputError) as caught:
        read(File("upload", data))
    return str(caught.value)


def test_a_plain_file_is_itself():
    file = File("run.zip", TEXT)
    assert (unpack(file), single(file)) == ([file], file)


@pytest.mark.parametrize(("module", "ending"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_a_compressed_file_loses_its_ending(module, ending):
    assert single(File(f"run.txt.{ending}", module.compress(TEXT))) == File("run.txt", TEXT)


@each_archiver
def test_wrapper_folders_and_junk_are_passed_over(pack):
    data = pack({"out/": b"", **JUNK, "./out/结果.txt": TEXT})
    assert single(File("upload", data)) == File("out/结果.txt", TEXT)


@each_archiver
def test_several_candidates_are_refused_by_name(pack):
    assert "2 files where one is expected: a.txt, b/c.txt" in refusal(
        pack({"a.txt": TEXT, "b\\c.txt": TEXT})
    )


@each_archiver
def test_an_archive_of_junk_alone_is_empty(pack):
    assert "archive is empty" in refusal(pack(JUNK))


def test_unpack_opens_one_level_and_single_opens_all():
    inner = gzip.compress(TEXT)
    file = File("upload", zipped({"run.txt.gz": inner}))
    assert unpack(file) == [File("run.txt.gz", inner)]
    assert single(file) == File("run.txt", TEXT)


def test_compressed_parts_are_joined_unless_they_are_countless():
    assert single(File("upload", gzip.compress(TEXT) * 2)).data == TEXT * 2
    assert "damaged" in refusal(gzip.compress(b"") * 60_000)


def test_packing_without_end_is_refused():
    data = TEXT
    for _ in range(10):
        data = gzip.compress(data)
    assert "too many times" in refusal(data)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("结果/北大.txt", "gbk"),
        ("结果.txt", "utf-8"),
        ("測試結果.txt", "cp950"),
        ("成功.txt", "cp950"),
    ],
)
def test_a_zip_name_with_no_declared_encoding_is_decoded(name, encoding):
    raw = name.encode(encoding)
    data = zipped({"x" * len(raw): TEXT}).replace(b"x" * len(raw), raw)
    assert single(File("upload", data)).name == name


def test_member_names_are_only_labels(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert single(File("upload", tarred({"../run\x1b.txt": TEXT}))).name == "../run\ufffd.txt"
    assert [path.name for path in tmp_path.rglob("*")] == ["here"]


def test_a_link_is_refused_and_not_followed():
    data = tarred({"run.txt": b""}, type=tarfile.SYMTYPE, linkname="elsewhere.txt")
    assert "“run.txt” in the archive is a link" in refusal(data)


def test_a_zip_with_a_password_or_an_unbounded_method_is_refused():
    data = bytearray(zipped({"run.txt": TEXT}))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert "password" in refusal(bytes(data))
    assert "Deflate" in refusal(zipped({"run.txt": TEXT}, zipfile.ZIP_BZIP2))


@each_archiver
def test_an_archive_that_is_cut_short_is_refused(pack):
    data = pack({"a.txt": TEXT, "b.txt": TEXT})
    assert "damaged" in refusal(data[: min(1024, len(data) - 9)], unpack)


@pytest.mark.parametrize("pack", [zipped, ARCHIVERS["tar.gz"]])
def test_too_much_unpacked_is_refused_in_bounded_memory(pack, monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "1")
    data = pack({"run.txt": b"a" * 20 * 2**20})
    tracemalloc.start()
    try:
        assert "limit of 1 MiB" in refusal(data)
        assert tracemalloc.get_traced_memory()[1] < 5 * 2**20
    finally:
        tracemalloc.stop()


def test_members_and_levels_share_one_budget(monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "1")
    most = b"a" * 700_000
    assert single(File("upload", ARCHIVERS["tar.gz"]({"a": most}))).data == most
    assert "limit of 1 MiB" in refusal(zipped({"a": most, "b": most}), unpack)
    assert "limit of 1 MiB" in refusal(gzip.compress(zipped({"a": most}, zipfile.ZIP_STORED)))


@each_archiver
def test_junk_does_not_count_towards_the_limit_on_members(pack, monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_MEMBERS", "2")
    assert len(unpack(File("upload", pack({"a": TEXT, "b": TEXT, **JUNK})))) == 2
    assert "limit of 2" in refusal(pack(dict.fromkeys("abc", TEXT)), unpack)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_endless_junk_is_refused_too(pack):
    assert "limit of 200" in refusal(pack({f"._{number}": b"" for number in range(2001)}))


NOT_TEXT = {
    "is empty": [b"", b" \r\n\n", b"\xef\xbb\xbf", b"\xff\xfe", gzip.compress(b"")],
    "Word": [
        zipped({"[Content_Types].xml": b"", "word/document.xml": b""}),
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "WordDocument".encode("utf-16-le"),
        b"{\\rtf1\\ansi",
    ],
    "Excel": [zipped({"[Content_Types].xml": b"", "xl/workbook.xml": b""})],
    "PDF": [b"%PDF-1.7\n", zipped({"run.txt": b"%PDF-1.7\n"})],
    "RAR": [b"Rar!\x1a\x07\x01\x00"],
    "7z": [b"7z\xbc\xaf\x27\x1c\x00\x04"],
    "pickle": [pickle.dumps(["a"])],
    "Git LFS": [b"version https://git-lfs.github.com/spec/v1\n"],
    "HTML": [
        b"\n<!DOCTYPE html>\n<title>404</title>",
        "<html>\n<body>Forbidden".encode("utf-16"),
        b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>',
    ],
    "binary": [bytes(range(256)) * 4, bytes(5000)],
}


@pytest.mark.parametrize("seeming", NOT_TEXT)
def test_what_is_not_text_is_refused_as_what_it_seems_to_be(seeming):
    for data in NOT_TEXT[seeming]:
        assert seeming in refusal(data)


@pytest.mark.parametrize("text", ["<t> a summary </t>", "<unk> spoke", "PK is a name", "BZh1 a"])
def test_text_that_only_resembles_another_format_is_kept(text):
    assert single(File("run", text.encode())).data == text.encode()


@each_archiver
@settings(max_examples=100)
@given(damage=st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), max_size=4))
def test_a_damaged_archive_gives_a_file_or_a_refusal(pack, damage):
    data = bytearray(pack({"out/结果.txt": TEXT}))
    for at, byte in damage:
        data[at % len(data)] = byte
    with suppress(InputError):
        assert single(File("upload", bytes(data))).data
