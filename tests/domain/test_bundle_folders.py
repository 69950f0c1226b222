"""A path in a bundle that names a folder."""

import pytest

from bakeoff.domain.setup.bundles import sources
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.programs import trees
from tests.domain.codabench.bundles import under, written, zipped

FILES = {
    "task.yaml": "{slug: a, title: A, kind: segmentation, tracks: [], corpora: [], phases: []}",
    "gold/a.txt": "a",
    "gold/more/b.txt": "b",
    "gold/.DS_Store": "junk",
    "golden.txt": "beside it",
}


@pytest.fixture(params=["folder", "zip", "upload"])
def bundle(request, tmp_path):
    files = under("wrapper", FILES)
    if request.param == "upload":
        with sources.from_upload(File("task.zip", zipped(files))) as found:
            yield found
    elif request.param == "zip":
        yield sources.from_path(written(tmp_path, {"task.zip": zipped(files)}) / "task.zip")
    else:
        yield sources.from_path(written(tmp_path, files))


def test_a_folder_is_the_same_zip_wherever_it_lies(bundle):
    packed = trees.pack({"a.txt": b"a", "more/b.txt": b"b"})
    assert bundle.read("gold/") == bundle.read("./gold") == File("gold.zip", packed)
    with bundle.stream("gold") as stream:
        assert stream.read() == packed


def test_only_a_folder_inside_and_within_the_limits_is_read(bundle, monkeypatch):
    for name, reason in [(".", "not there"), ("gol", "not there"), ("gold/../..", "outside")]:
        with pytest.raises(Invalid, match=reason):
            bundle.read(name)
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "0.000001")
    with pytest.raises(InputError, match="larger than the limit"):
        bundle.read("gold")
    monkeypatch.setenv("BAKEOFF_MAX_MEMBERS", "1")
    with pytest.raises(InputError, match="more files than the limit of 1"):
        bundle.read("gold")


@pytest.mark.parametrize(
    ("target", "reason"),
    [("other/x.txt", "outside"), ("other", "outside"), ("task/gold", "not a plain file")],
)
def test_no_link_in_a_folder_leads_outside_or_round(tmp_path, target, reason):
    written(tmp_path, under("task", FILES) | {"other/x.txt": "x"})
    (tmp_path / "task/gold/link").symlink_to(tmp_path / target)
    with pytest.raises(Invalid, match=reason):
        sources.from_path(tmp_path / "task").read("gold")
