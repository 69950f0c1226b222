"""Choosing fields on a site: in the browser, the API and a task file, and then for good."""

import io
import zipfile
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from bakeoff.domain import builds
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import corrections, subtasks
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.models import Build, StoredFile, Submission, Version
from tests import programs
from tests.api.calls import Caller, refusal
from tests.scoring.test_fields import CASES
from tests.web.tabs import Tab, signed_in, words

FOLDER = CASES / "reference-column-scored-as-run"
REFS, RUN = ((FOLDER / name).read_text() for name in ("refs.jsonl", "run.jsonl"))
PAPERS = (
    "doi,text,abstract\nd1,A long report,Council opens new bridge\nd2,A story,Rain closes two roads"
)
UPLOAD, DATA = "/tasks/cws/upload/", "/tasks/cws/manage/data/test/news/"
BOARD = {"phase": "test", "track": "open", "corpus": "news"}


def start(cast, gold=REFS, phase=None, files=None, **corpus):
    return cast.start(
        phase,
        {"gold.txt": gold} | (files or {}),
        kind="summarization",
        metric="rouge1_f",
        corpora=[{"slug": "news", **corpus}],
    )


@pytest.fixture
def world(cast):
    return start(cast)


def file(text, name="run.jsonl"):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def send(world, text=RUN, **fields):
    client = Caller(world.alice).client
    return client.post("/api/v1/tasks/cws/submissions", BOARD | {"file": file(text)} | fields)


def scores(world):
    world.work()
    return [run.evaluation.metrics["rouge1_f"] for run in Submission.objects.order_by("pk")]


def rescore(world):
    subtasks.set_scoring(
        world.viewer(),
        world.task.main,
        options={"max_words": 50},
        metric="rouge1_f",
        significance="bootstrap",
    )
    world.work()
    corrections.switch(world.viewer())
    return scores(world)


def test_the_browser_asks_which_field_and_keeps_the_file_meanwhile(world):
    form = Tab(signed_in(world.alice), UPLOAD)
    asked = form.send(track="open", file=file(RUN))
    assert "summary Council opens new bridge Rain closes two roads" in words(asked)
    assert "Kept: run.jsonl." in words(asked)
    assert "--field" not in asked.text and not Submission.objects.exists()

    choice = form.again(asked)
    forgot = choice.send(field="model_summary", track="closed")
    assert "Tick this" in forgot.text
    page = choice.again(forgot).send(affirm=True)
    assert "A bridge was opened" in words(page) and "Text field: model_summary" in words(page)
    assert "already sent" in choice.again(forgot).send(affirm=True).text
    assert scores(world) == rescore(world) == [0.375]


def test_a_kept_file_is_its_senders_alone_and_may_be_gone(world):
    form = Tab(signed_in(world.alice), UPLOAD)
    choice = form.again(form.send(track="open", file=file(RUN)))
    choice.client = signed_in(world.bob)
    assert "no longer kept" in choice.send(field="summary").text
    choice.client = form.client
    Build.objects.update(finished_at=timezone.now() - 2 * builds.KEPT_FOR)
    builds.clear_away()
    assert "no longer kept" in choice.send(field="summary").text
    choice.send(field="model_summary", file=file(RUN))
    assert scores(world) == [0.375]


def test_a_choice_made_after_the_deadline_is_late(world):
    form = Tab(signed_in(world.alice), UPLOAD)
    choice = form.again(form.send(track="open", file=file(RUN)))
    world.close()
    assert "The deadline was" in choice.send(field="model_summary").text


def test_an_archive_asks_too_and_its_other_files_count_once(world):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("closed/news.jsonl", REFS)
        archive.writestr("open/news.jsonl", RUN)
    form = Tab(signed_in(world.alice), "/tasks/cws/upload/archive/")
    asked = form.send(file=file(packed.getvalue(), "runs.zip"), affirm=True)
    assert scores(world) == [1]
    assert "Sent before" in form.again(asked).send(field="model_summary").text
    assert scores(world) == [1, 0.375]


def test_in_the_api_each_field_of_a_file_is_a_run_of_its_own(world):
    assert "“summary”, “model_summary”" in refusal(send(world), 422)
    assert "no field “x”" in refusal(send(world, field="x"), 422)
    runs = [send(world, field=name).json() for name in ("summary", "model_summary", "Summary")]
    assert runs[0]["id"] == runs[2]["id"] and scores(world) == [1, 0.375]
    assert [runs[1][key] for key in ("field", "id_field", "encoding")] == [
        "model_summary",
        "id",
        "UTF-8",
    ]
    assert runs[1]["preview"][:2] == [["Id", "Text"], ["d1", "A bridge was opened"]]


def test_only_its_team_sees_how_a_run_was_read(world):
    run = send(world, field="model_summary").json()["id"]
    world.work()
    for address in (f"/runs/{run}/", f"/api/v1/submissions/{run}"):
        page = signed_in(world.bob).get(address)
        assert page.status_code == 200
        assert "bridge" not in page.text and "model_summary" not in page.text


def test_a_corpus_names_its_fields_for_data_and_runs(cast):
    world = start(cast, PAPERS, fields={"id": "doi", "gold": "abstract", "run": "model_summary"})
    for text in (RUN, REFS):
        send(world, text)
    assert scores(world) == [0.375, 1]

    form = Tab(
        signed_in(world.organizer), f"/tasks/cws/manage/setup/corpora/{world.board().corpus.pk}/"
    )
    assert form["fields"] == "id=doi, gold=abstract, run=model_summary"
    assert "ROLE=NAME" in form.send(fields="golden=x").text
    form.send(fields="run=summary")
    assert world.board().corpus.fields == {"run": "summary"}
    assert rescore(world) == [0.375, 1]


def test_adding_data_asks_for_each_field_and_shows_what_was_read(world):
    form = Tab(signed_in(world.organizer), DATA)
    both = PAPERS.replace("text", "text,body").replace("A ", "Short,A ")
    asked = form.send(gold=file(both, "gold.csv"), input=file(both, "input.csv"), id_field="doi")
    asked = form.again(asked).send(input_field="body")
    page = words(form.again(asked).send(gold_field="abstract"))
    assert "Id Input Gold d1 A long report Council opens new bridge" in page

    page = words(Tab(form.client, DATA).send(gold_field="text"))
    assert "d1 A long report Short" in page and "Input · input.csv · Text field: body" in page


def test_parallel_references_and_fields_survive_a_correction_and_an_export(cast):
    world = start(cast, "A bridge was opened\nNothing alike\n")
    send(world, "A bridge was opened\nRain closes two roads\n")
    assert scores(world) == [0.5]
    golds = [file("A bridge was opened\nNothing alike\n", "a.txt"), file(PAPERS, "b.csv")]
    Tab(signed_in(world.organizer), DATA).send(gold=golds, gold_field="abstract")
    world.work()
    corrections.switch(world.viewer())
    assert scores(world) == rescore(world) == [1]

    release.release(world.viewer(), world.phase, gold_released=True)
    bundle = sources.from_archive(exporting.bundle(world.task))
    importing.import_task(world.organizer, bundle, slug="next", draft=True)
    ours, theirs = world.board().test_set.version, Version.objects.last()
    assert bundle.task.format == 2 and theirs.signature == ours.signature and theirs.gold_exposed


def test_a_task_that_needs_nothing_new_is_exported_in_the_first_format(cast):
    assert sources.from_archive(exporting.bundle(cast.start().task)).task.format == 1


def test_what_release_1_accepted_still_rescores_as_it_did(world):
    """Such files come with no choices, and with a warning that names their encoding."""
    send(world, field="summary")
    send(world, "Council opens new bridge\nx\n")
    world.work()
    legacy = Submission.objects.order_by("pk").last()
    warning = "The file is not in UTF-8 and was read as Big5-HKSCS. If that is wrong, save it."
    Submission.objects.filter(pk=legacy.pk).update(warnings=[warning])
    Version.objects.update(notes=["data/gold.txt: 文件不是 UTF-8 编码，已按 Windows-1252 读取。"])
    StoredFile.objects.update(choices={})

    import_module("bakeoff.migrations.0008_readings_data").mark(apps, None)

    assert world.fresh(legacy).file.encoding == "Big5-HKSCS"
    assert world.board().test_set.version.gold.encoding == "Windows-1252"
    assert rescore(world) == [1, 0.5]
    assert "already sent" in send(world, "Council opens new bridge\nx\n").text
    send(world, field="model_summary")
    assert scores(world) == [1, 0.5, 0.375]


@programs.needs_sandbox
def test_no_upload_page_asks_for_fields_where_a_program_reads_the_files(cast):
    alice = signed_in(programs.start(cast).alice)
    for page in "upload", "upload/archive":
        text = alice.get(f"/tasks/cws/{page}/").text
        assert 'type="file"' in text and "Fields of a table" not in text
