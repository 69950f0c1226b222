import bz2
import gzip
import hashlib
import io
import tarfile
import warnings
import zipfile

import numpy as np
import openpyxl
import pytest

from scoring import File, InputError
from scoring.programs import trees

TREE = {"a.txt": b"\xef\xbb\xbfone\r\n", "deep/b.bin": b"\0\xff"}


def zipped(members, name="run.zip"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items() if isinstance(members, dict) else members:
            with warnings.catch_warnings(action="ignore"):
                archive.writestr(path, content)
    return File(name, data.getvalue())


def tarred(members, mode):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for path, content in members.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return File("run", data.getvalue())


def test_an_archive_gives_its_files_untouched_and_no_junk():
    sent = TREE | {"__MACOSX/._a.txt": b"x", "deep/.DS_Store": b"x"}
    files = [zipped(sent), zipped(sent, "run"), *(tarred(sent, m) for m in ("w", "w:gz", "w:xz"))]
    assert [trees.read_tree(file) for file in files] == [TREE] * 5


def test_a_format_that_is_packed_inside_stays_one_file():
    arrays, book = io.BytesIO(), io.BytesIO()
    np.savez(arrays, scores=np.ones(3))
    openpyxl.Workbook().save(book)
    for name, data in {
        "run.NPZ": arrays.getvalue(),
        "run.xlsx": book.getvalue(),
        "workbook": book.getvalue(),
        "run.pt": zipped({"run/data.pkl": b"x"}).data,
        "run.docx": zipped({"[Content_Types].xml": b"x"}).data,
        "run.nii.gz": gzip.compress(b"\0" * 1000),
    }.items():
        assert trees.read_tree(File(name, data)) == {name: data}


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("/abs/a", "abs/a"),
        ("C:\\Users\\a.txt", "Users/a.txt"),
        ("./x//./a", "x/a"),
        ("x/..a", "x/..a"),
        ("e\u0301.txt", "é.txt"),
        ("a\nb", "a\ufffdb"),
    ],
)
def test_a_path_is_made_safe(sent, kept):
    assert trees.read_tree(zipped({sent: b"x"})) == {kept: b"x"}


@pytest.mark.parametrize(
    ("paths", "words"),
    [
        (["../a"], "leads out"),
        (["x\\..\\..\\a"], "leads out"),
        (["C:/.."], "leads out"),
        (["a", "a"], "Two files"),
        (["x/a", "x//a"], "Two files"),
        (["a", "a/b/c"], "both a file and a folder"),
        (["é" * 128], "too long"),
        (["a/" * 400 + "a"], "too long"),
    ],
)
def test_paths_that_cannot_be_written_are_refused(paths, words):
    with pytest.raises(InputError, match=words):
        trees.read_tree(zipped([(path, b"x") for path in paths]))


def test_a_lone_files_name_is_made_to_fit():
    names = {"../../a.txt": "a.txt", "C:\\x\\a.txt": "a.txt", "..": "file", "": "file"}
    names["é" * 300 + ".txt"] = "é" * 125 + ".txt"
    assert {name: next(iter(trees.read_tree(File(name, b"x")))) for name in names} == names


def test_what_only_stands_for_the_data_is_refused():
    with pytest.raises(InputError, match="RAR"):
        trees.read_tree(File("run.rar", b"Rar!\x1a\x07\0"))
    with pytest.raises(InputError, match=r"model\.bin: .*Git LFS"):
        trees.read_tree(zipped({"model.bin": b"version https://git-lfs.example/spec\n"}))
    with pytest.raises(InputError, match="damaged"):
        trees.read_tree(File("run.zip", zipped(TREE).data[:-30]))


def test_equal_trees_pack_to_the_same_bytes_for_good():
    packed = trees.pack(TREE)
    assert packed == trees.pack(dict(reversed(TREE.items())))
    assert trees.unpack(packed) == trees.read_tree(File("a.zip", packed)) == TREE
    # Stored signatures name programs by this digest.
    assert hashlib.sha256(packed).hexdigest()[:16] == "5463e236cac7832e"


def test_a_folder_is_read_as_its_zip_would_be(tmp_path, monkeypatch):
    for path, data in (TREE | {".git/HEAD": b"x", "__pycache__/a.pyc": b"x"}).items():
        (tmp_path / "run" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "run" / path).write_bytes(data)
    assert trees.read_path(tmp_path / "run") == File("run.zip", trees.pack(TREE))
    assert trees.read_path(tmp_path / "run/a.txt") == File("a.txt", TREE["a.txt"])
    for setting, value in {"BAKEOFF_MAX_MEMBERS": "1", "BAKEOFF_MAX_UNPACKED_MB": "9e-6"}.items():
        with monkeypatch.context() as patch, pytest.raises(InputError, match="limit"):
            patch.setenv(setting, value)
            trees.read_path(tmp_path / "run")


def test_a_folder_that_is_empty_or_holds_a_link_is_refused(tmp_path):
    (tmp_path / "run").mkdir()
    with pytest.raises(InputError, match="no files"):
        trees.read_path(tmp_path / "run")
    (tmp_path / "other.txt").write_text("x")
    (tmp_path / "run/link").symlink_to(tmp_path / "other.txt")
    with pytest.raises(InputError, match="“link” is a link"):
        trees.read_path(tmp_path / "run")


def test_unwrapping_takes_off_folders_and_lone_packing(monkeypatch):
    wrapped = {f"out/final/{path}": data for path, data in TREE.items()}
    assert trees.unwrapped(wrapped) == trees.unwrapped({"x/a.zip": zipped(wrapped).data}) == TREE
    assert trees.unwrapped({"a.txt.bz2": bz2.compress(b"x")}) == {"a.txt": b"x"}
    for bare in (TREE, {"a": b"x"}, {"ab/x": b"", "ac/x": b""}, {"a.npz": zipped(TREE).data}, {}):
        assert trees.unwrapped(bare) is None
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "0.001")
    assert trees.unwrapped({"a.gz": gzip.compress(bytes(5000))}) is None
