import os

import pytest

from scoring import File, InputError
from scoring.files import Limits, limits, too_large_message


def test_a_file_is_read_under_its_own_name(tmp_path):
    (tmp_path / "结果.txt").write_bytes(b"a b\n")
    assert File.read(tmp_path / "结果.txt") == File("结果.txt", b"a b\n")


def test_a_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, b"a b\n")
    os.close(writing)
    try:
        assert File.read(f"/dev/fd/{reading}").data == b"a b\n"
    finally:
        os.close(reading)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "no file"), ("", "is a folder"), ("a\0", "cannot be read"), ("a" * 999, "be read")],
    ids=["missing", "folder", "zero byte", "long name"],
)
def test_a_path_that_cannot_be_read_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        File.read(tmp_path / name)


def test_a_file_may_be_as_large_as_the_limit_and_no_larger(tmp_path, monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "1")
    (tmp_path / "run").write_bytes(b"a" * 2**20)
    assert len(File.read(tmp_path / "run").data) == 2**20
    (tmp_path / "run").write_bytes(b"a" * (2**20 + 1))
    with pytest.raises(InputError, match="limit of 1 MiB"):
        File.read(tmp_path / "run")


def test_a_stream_without_end_is_refused_at_the_limit(monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "0.5")
    with pytest.raises(InputError, match=r"limit of 0\.5 MiB"):
        File.read("/dev/zero")


def test_limits_follow_the_environment(monkeypatch):
    assert limits() == Limits(64 * 2**20, 256 * 2**20, 200)
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "2")
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "3")
    monkeypatch.setenv("BAKEOFF_MAX_MEMBERS", "4")
    assert limits() == Limits(2 * 2**20, 3 * 2**20, 4)
    assert "2 MiB" in too_large_message()


@pytest.mark.parametrize("value", ["64MB", "0", "-1", "nan", "inf"])
def test_a_limit_that_is_not_a_positive_number_is_named(monkeypatch, value):
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", value)
    with pytest.raises(InputError, match="BAKEOFF_MAX_UPLOAD_MB"):
        limits()
