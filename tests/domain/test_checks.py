"""What people send is opened in child processes, and whatever ends one is a clear refusal."""

import gzip
import io
import os
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone, translation

from bakeoff.children.on_disk import FileOnDisk
from bakeoff.domain import checks, files
from bakeoff.domain.submissions import archives, uploads
from bakeoff.errors import Invalid
from bakeoff.models import Submission
from scoring import File, InputError
from tests.world import GOOD


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_a_small_file_that_needs_much_memory_is_refused_and_costs_nothing(world, settings):
    bomb = File("run.gz", gzip.compress("我们 ".encode() * (30 << 20), 1))
    settings.CHECK_MEMORY_MB = 600
    with pytest.raises(Invalid, match="more than the 600 MiB of memory"):
        uploads.submit(world.viewer(world.alice), world.board(), bomb)
    assert not Submission.objects.exists()
    assert world.submit(world.alice, GOOD).state == "scored"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(time.sleep, 600), "longer than the 1 seconds"),
        (partial(os._exit, 1), "crash"),
        (partial(int, "a word of the gold"), "crash"),
    ],
)
def test_a_check_that_hangs_or_crashes_is_a_refusal_and_the_next_one_works(settings, call, message):
    settings.SCORING_SECONDS = 1
    with pytest.raises(Invalid, match=message) as refusal:
        checks.run(call, 0)
    assert "gold" not in str(refusal.value)
    assert checks.run(partial(abs, -2), 0) == 2


def test_checks_share_a_few_processes_that_are_not_the_servers(settings):
    with ThreadPoolExecutor(8) as threads:
        processes = set(threads.map(lambda _: checks.run(os.getpid, 0), range(40)))
    assert len(processes) <= settings.CHECK_SLOTS and os.getpid() not in processes


def test_each_refusal_is_in_its_senders_language(world):
    refusals = []
    for language in ("zh-hans", "en"):
        with translation.override(language), pytest.raises(InputError) as refusal:
            world.upload(world.alice, "")
        refusals.append(str(refusal.value))
    assert [each.isascii() for each in refusals] == [False, True]


def test_a_large_upload_is_stored_as_it_was_sent_without_being_read_whole(
    world, client, settings, monkeypatch
):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    monkeypatch.setattr(FileOnDisk, "data", property(lambda _: pytest.fail("read whole")))
    client.force_login(world.alice)
    fields = {"phase": "test", "track": "open", "corpus": "news"}
    client.post("/tasks/cws/upload/", fields | {"file": SimpleUploadedFile("a.txt", GOOD.encode())})
    assert files.get(Submission.objects.get().file) == File("a.txt", GOOD.encode())


def test_an_archive_leaves_nothing_in_the_temporary_folder(world, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("closed/news.txt", GOOD)
        archive.writestr("open/news.txt", "")
    upload = uploads.Upload(world.viewer(world.alice), timezone.now())
    outcomes = archives.submit(upload, world.phase, File("runs.zip", packed.getvalue()))
    assert [bool(each.receipt) for each in outcomes] == [True, False]
    assert not list(tmp_path.iterdir())
