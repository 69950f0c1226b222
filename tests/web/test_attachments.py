"""A corpus's files and links: in forms, in bundles, and on their way out."""

import hashlib
import io
import random
import shutil
import tracemalloc
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import attachments, checklist, downloads
from bakeoff.domain.setup.bundles import exporting, importing, sources, spec
from bakeoff.errors import Invalid, TooLarge
from bakeoff.models import Attachment, StoredFile, Task
from scoring import File, InputError
from tests import scale
from tests.api.calls import Caller, answer
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD, TASK

LIST = "/tasks/cws/manage/corpora/news/attachments/"
LINK = "https://example.org/train.tgz?key=secret"
KIT = [{"name": "Kit", "file": "kit.zip"}, {"name": "More", "url": LINK}]
MIB = 1 << 20
TASK_FILE = """
slug: big
title: Big
kind: segmentation
tracks: []
phases: []
published: false
corpora:
  - slug: news
    attachments:
      - {name: Kit, file: kit.bin}
"""


def upload(data, name="kit.zip"):
    return SimpleUploadedFile(name, data)


def attach(world, name="Kit", **given):
    row = Attachment(corpus=world.board().corpus)
    return attachments.save(world.viewer(), row, name=name, **given)


def fetched(row):
    return Client().get(f"/tasks/cws/corpora/news/attachments/{row.pk}")


def test_an_organizer_adds_renames_replaces_and_removes(world):
    organizer, before = signed_in(world.organizer), len(world.logged())
    adding = Tab(organizer, LIST + "new/")
    adding.send(name="Kit", file=upload(b"one"))
    assert "took effect once" in words(adding.send(name="Kit", file=upload(b"one")))
    row = Attachment.objects.get()
    Tab(organizer, f"{LIST}{row.pk}/").send(name="<b>Starter</b>")
    Tab(organizer, f"{LIST}{row.pk}/").send(file=upload(b"one"))
    assert fetched(row).getvalue() == b"one"
    Tab(organizer, f"{LIST}{row.pk}/").send(file=upload(b"two", "页.html"))
    response = fetched(row)
    assert (response.getvalue(), response["Content-Type"]) == (b"two", "application/octet-stream")
    assert response["Content-Disposition"].startswith("attachment")
    assert "&lt;b&gt;Starter" in Client().get("/tasks/cws/").text
    Tab(organizer, f"{LIST}{row.pk}/").send(url=LINK)
    assert fetched(row).status_code == 404 and LINK in Client().get("/tasks/cws/").text
    Tab(organizer, f"{LIST}{row.pk}/delete/").send()
    assert world.logged()[before:] == ["created", "edited", "edited", "edited", "deleted"]
    assert not Attachment.objects.exists() and not StoredFile.objects.filter(size=3).exists()


def test_a_form_does_not_act_on_a_file_that_was_replaced_meanwhile(world):
    row, organizer = attach(world, file=File("kit.zip", b"one")), signed_in(world.organizer)
    editing, deleting = (Tab(organizer, f"{LIST}{row.pk}/{act}") for act in ("", "delete/"))
    attachments.save(world.viewer(), row, name="Kit", file=File("kit.zip", b"two"))
    for response in (editing.send(file=upload(b"three")), deleting.send()):
        assert "Nothing was done" in words(response)
    assert fetched(row).getvalue() == b"two"


def test_a_form_says_what_is_wrong(world):
    attach(world, "Taken", url=LINK)
    tab = Tab(signed_in(world.organizer), LIST + "new/")
    for typed, message in [
        ({}, "either a file or a link"),
        ({"url": LINK, "file": upload(b"x")}, "either a file or a link"),
        ({"file": upload(b"")}, "is empty"),
        ({"url": "javascript:alert(1)"}, "begins with https://"),
        ({"url": "ftp://example.org/a"}, "begins with https://"),
        ({"url": LINK, "name": "Taken"}, "already has an attachment"),
    ]:
        assert message in words(tab.send(**{"name": "Kit"} | typed))
    assert Attachment.objects.count() == 1


def test_files_and_addresses_wait_for_admission_and_the_licence(cast):
    corpus = TASK["corpora"][0] | {"licence": "Research only.", "attachments": KIT}
    world = cast.start(files={"kit.zip": "a kit"}, corpora=[corpus], registration="approval")
    alice, page = Caller(world.alice), signed_in(world.alice)
    route = f"tasks/cws/corpora/news/attachments/{Attachment.objects.first().pk}"

    def is_given():
        said = [alice.get("tasks/cws").text, page.get("/tasks/cws/").text]
        return {*(LINK in each for each in said), alice.get(route).getvalue() == b"a kit"}

    assert is_given() == {False}
    downloads.accept_licence(world.viewer(world.alice), world.board().corpus)
    assert is_given() == {False}
    world.task.teams.update(status=world.alpha.Status.APPROVED)
    assert is_given() == {True}
    kit = answer(alice.get("tasks/cws"))["attachments"][0]
    assert (kit["path"], kit["sha256"]) == (
        f"/api/v1/{route}",
        hashlib.sha256(b"a kit").hexdigest(),
    )


def test_only_an_organizers_attachment_may_pass_the_usual_limit(world, settings, monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "0.01")
    settings.MAX_ATTACHMENT_MB = 3

    def send(user, size, address=LIST + "new/"):
        return signed_in(user).post(address, {"name": size, "file": upload(b"x" * size)})

    assert send(world.organizer, 3 * MIB).status_code == 302
    for size in (3 * MIB + 1, 5 * MIB):
        assert "3 MiB for an attachment" in words(send(world.organizer, size))
    assert send(world.alice, 2 * MIB).status_code == 413
    assert send(world.organizer, 2 * MIB, "/tasks/cws/manage/data/test/news/").status_code == 413
    assert "bakeoff task import" in words(send(world.organizer, 2 * MIB, "/new-task/bundle/"))
    assert Attachment.objects.get().file.size == 3 * MIB


def test_secret_gold_as_an_attachment_is_warned_of_until_its_release(world):
    tab = Tab(signed_in(world.organizer), LIST + "new/")
    assert "keeps secret" in words(tab.send(name="Dev", file=upload(GOLD.encode())))
    assert any("“Dev” is the News gold" in each for each in checklist.warnings(world.task))
    release.release(world.viewer(), world.phase, gold_released=True)
    assert not list(attachments.warnings(world.task))


def test_one_of_several_references_counts_as_gold(cast):
    world = cast.start(
        {"data": {"news": {"gold": ["a.txt", "b.txt"]}}},
        {"a.txt": "one summary\n", "b.txt": "another summary\n"},
        kind="summarization",
        corpora=[{"slug": "news", "attachments": [{"name": "Dev", "file": "b.txt"}]}],
    )
    assert len(list(attachments.warnings(world.task))) == 1


def test_attachments_survive_export_and_import(world, tmp_path):
    attach(world, file=File("数据.tar.gz", b"\0\1"))
    attach(world, "Same name", file=File("数据.tar.gz", b"\2"))
    attach(world, "More", url=LINK)
    (path := tmp_path / "cws.zip").write_bytes(exporting.bundle(world.task).data)
    for slug, bundle in (
        ("a", sources.from_path(path)),
        ("b", sources.from_archive(File.read(path))),
    ):
        importing.import_task(world.organizer, bundle, slug=slug)
        assert bundle.task.format == 2
    rows = Attachment.objects.values_list("name", "url", "file__name", "file__sha256")
    first, *copies = (list(rows.filter(corpus__task=task)) for task in Task.objects.all())
    assert copies == [first, first] and len(first) == 3


@pytest.fixture
def folder(tmp_path):
    (root := tmp_path / "big").mkdir()
    (root / "task.yaml").write_text(TASK_FILE)
    (root / "kit.bin").write_bytes(random.Random(1).randbytes(MIB) * 12)
    return root


def test_import_and_export_hold_no_attachment_in_memory(cast, folder, monkeypatch):
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "1")
    monkeypatch.setenv("BAKEOFF_MAX_UNPACKED_MB", "1")
    path = folder.with_suffix(".zip")
    task = importing.import_task(cast.organizer, sources.from_path(folder)).task
    tracemalloc.start()
    try:
        importing.import_task(cast.organizer, sources.from_path(folder), slug="second")
        with path.open("wb") as stream:
            exporting.write(task, stream)
        importing.import_task(cast.organizer, sources.from_path(path), slug="third")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6 * MIB
    digest = hashlib.sha256((folder / "kit.bin").read_bytes()).hexdigest()
    assert [each.file.sha256 for each in Attachment.objects.all()] == [digest] * 3


def test_an_oversize_or_damaged_attachment_imports_nothing(cast, folder, settings):
    settings.MAX_ATTACHMENT_MB = 1
    with pytest.raises(TooLarge, match=r"kit\.bin: .* 1 MiB"):
        importing.import_task(cast.organizer, sources.from_path(folder))
    shutil.rmtree(folder)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("task.yaml", TASK_FILE)
        archive.writestr("kit.bin", "whole")
    folder.write_bytes(buffer.getvalue().replace(b"whole", b"wrong"))
    with pytest.raises(InputError, match="damaged"):
        importing.import_task(cast.organizer, sources.from_path(folder))
    assert not Task.objects.exists()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("{name: Kit}", "either a “file” or a “url”"),
        ("{name: Kit, url: 'file:///kit'}", "begins with https://"),
        ("{name: Kit, file: a}\n      - {name: Kit, file: b}", "two attachments"),
    ],
)
def test_the_task_file_names_the_line_of_a_bad_attachment(given, message):
    with pytest.raises(Invalid, match=rf"(?i)line \d+.*{message}"):
        spec.parse(TASK_FILE.replace("{name: Kit, file: kit.bin}", given))


def test_the_overview_groups_many_corpora_in_as_many_queries_as_few(cast):
    def seen(slug, count):
        subtasks = [{"slug": f"part{n}", "kind": "segmentation"} for n in range(min(count, 3))]
        corpora = [
            {"slug": f"c{n}", "subtask": f"part{n % 3}", "attachments": KIT} for n in range(count)
        ]
        data = {each["slug"]: {"gold": "gold.txt", "input": "gold.txt"} for each in corpora[:3]}
        described = TASK | {"slug": slug, "kind": None, "subtasks": subtasks, "corpora": corpora}
        described["phases"] = [{"slug": "test", "data": data}]
        bundle = sources.Bundle(spec.TaskSpec(**described), lambda name: File(name, GOLD.encode()))
        importing.import_task(cast.organizer, bundle)
        with scale.queries() as counted:
            page = Client().get(f"/tasks/{slug}/").text
        return counted.count, page.partition('id="data"')[2].partition("<aside")[0]

    (few, cards), (many, folded) = seen("few", 1), seen("many", 8)
    assert few == many
    assert "<details" not in cards and "Part0" not in cards
    assert folded.count("<details") == 8 and folded.count("<h3>Part") == 3
