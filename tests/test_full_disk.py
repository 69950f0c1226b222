"""Writes fail as they do on a disk that has no space."""

import errno
import io
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from waitress.adjustments import Adjustments

from bakeoff import server
from bakeoff.middleware import BODY_LOST
from tests.api.calls import Caller, refusal, zipped
from tests.world import GOOD


class Full(io.FileIO):
    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")


def full(*args, **options):
    """A file in the tests' own folder, since a temporary file is deleted by its name."""
    return io.BufferedRandom(Full(settings.DATA_DIR / "full", "w+"))


def test_a_body_with_no_room_is_read_to_its_end_and_refused(db, client, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", full)
    request = server._Parser(Adjustments())
    request.received(b"POST /nowhere HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n")
    for _ in range(10):
        request.received(b"x" * 100_000)

    assert request.completed and request.body.is_lost
    assert "disk is full" in refusal(client.post("/api/v1/tasks", **{BODY_LOST: True}), 503)


def test_a_form_with_no_room_is_refused_at_both_doors(world, settings, monkeypatch):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    monkeypatch.setattr("django.core.files.temp.NamedTemporaryFile", full)
    browser = Client(enforce_csrf_checks=True)
    browser.cookies["csrftoken"] = "a" * 32

    page = browser.post(reverse("upload", args=[world.slug]), {"f": SimpleUploadedFile("f", b"x")})

    assert page.status_code == 503 and "disk is full" in page.text
    assert "disk is full" in refusal(Caller(world.alice).upload(GOOD), 503)


def test_a_full_data_folder_is_named(world, monkeypatch):
    def fail(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    alice, archive = Caller(world.alice), zipped({"closed/news.txt": GOOD, "notes.txt": "x"})

    assert "disk is full" in refusal(alice.upload(GOOD), 503)
    assert "disk is full" in refusal(alice.form("tasks/cws/archives", archive, phase="test"), 503)


def test_a_full_disk_is_named_wherever_the_api_meets_it(world, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("bakeoff.domain.submissions.uploads.Upload", fail)

    assert "disk is full" in refusal(Caller(world.alice).upload(GOOD), 503)


@pytest.mark.parametrize(
    ("name", "fault"),
    [("tempfile.TemporaryFile", full), ("shutil.disk_usage", lambda _: SimpleNamespace(free=1))],
)
def test_health_shows_a_full_disk_without_failing(db, client, monkeypatch, name, fault):
    assert client.get("/healthz").json()["disk"] is True
    monkeypatch.setattr(name, fault)

    health = client.get("/healthz")

    assert (health.status_code, health.json()["disk"]) == (200, False)
