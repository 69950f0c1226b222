"""A task's data, and the licences that come before it."""

from collections.abc import Callable
from typing import Any, Literal

from django.http import FileResponse, HttpResponse
from django.urls import reverse
from ninja import Router
from pydantic import Field

from bakeoff import access, models
from bakeoff.access import Viewer
from bakeoff.api.auth import OPTIONAL, REQUIRED, Request
from bakeoff.api.shapes import DOWNLOAD, Answer
from bakeoff.domain.setup import downloads
from bakeoff.errors import Refusal
from bakeoff.responses import attachment, streamed

router = Router(tags=["Data"], auth=OPTIONAL)

Part = Literal["training", "input", "gold"]


class Download(Answer):
    part: Part
    phase: str | None
    corpus: str
    path: str
    refusal: str | None = Field(description="Why you may not have it now; null if you may.")


class Attachment(Answer):
    """A file or a link. With a `refusal`, only its name is told."""

    id: int
    corpus: str
    name: str
    refusal: str | None = Field(description="Why you may not have it now; null if you may.")
    url: str | None = Field(default=None, description="A link's address, on another site.")
    path: str | None = None
    file_name: str | None = None
    size: int | None = None
    sha256: str | None = None


class GivenInput(Answer):
    phase: str
    corpus: str
    path: str
    sha256: str


@router.post("tasks/{task}/corpora/{corpus}/licence", response={204: None}, auth=REQUIRED)
def accept_licence(request: Request, task: str, corpus: str, sha256: str | None = None) -> None:
    """Records that you accept the corpus's licence as it is worded now.

    Give the `sha256` of the text that you read, in UTF-8, to get 409 if it has been reworded since.
    """
    viewer = access.task(request.auth, task)
    downloads.accept_licence(viewer, viewer.corpus(corpus), sha256=sha256)


@router.get("tasks/{task}/corpora/{corpus}/training", openapi_extra=DOWNLOAD)
def download_training(request: Request, task: str, corpus: str) -> HttpResponse:
    viewer = access.task(request.auth, task)
    return attachment(downloads.training(viewer, viewer.corpus(corpus)))


@router.get("tasks/{task}/corpora/{corpus}/attachments/{id}", openapi_extra=DOWNLOAD)
def download_attachment(request: Request, task: str, corpus: str, id: int) -> FileResponse:
    """The task lists them, with their digests."""
    viewer = access.task(request.auth, task)
    return streamed(downloads.attached(viewer, viewer.attachment(corpus, id)))


@router.get("tasks/{task}/phases/{phase}/corpora/{corpus}/input", openapi_extra=DOWNLOAD)
def download_input(request: Request, task: str, phase: str, corpus: str) -> HttpResponse:
    """Unlocks when the phase opens."""
    viewer = access.task(request.auth, task)
    return attachment(downloads.test_input(viewer, viewer.test_set(phase, corpus)))


@router.get("tasks/{task}/phases/{phase}/corpora/{corpus}/input-as-given", openapi_extra=DOWNLOAD)
def download_given_input(request: Request, task: str, phase: str, corpus: str) -> HttpResponse:
    """The organizers' own file, if they offer it."""
    viewer = access.task(request.auth, task)
    return attachment(downloads.given_input(viewer, viewer.test_set(phase, corpus)))


@router.get("tasks/{task}/phases/{phase}/corpora/{corpus}/gold", openapi_extra=DOWNLOAD)
def download_gold(request: Request, task: str, phase: str, corpus: str) -> HttpResponse:
    """Unlocks when the organizers release it."""
    viewer = access.task(request.auth, task)
    return attachment(downloads.gold(viewer, viewer.test_set(phase, corpus)))


def offered(viewer: Viewer) -> list[Download]:
    """Every data file of the task, with whether this viewer may have it."""

    def offer(part: Part, require: Callable[[Any], None], subject: Any, **slugs: str) -> Download:
        refusal, path = _refusal(require, subject), _path(viewer, part, **slugs)
        phase, corpus = slugs.get("phase"), slugs["corpus"]
        return Download(part=part, phase=phase, corpus=corpus, path=path, refusal=refusal)

    offers = [
        offer("training", viewer.require_training, corpus, corpus=corpus.slug)
        for corpus in viewer.task.corpora.exclude(training=None)
    ]
    for test_set in viewer.test_sets():
        slugs = {"phase": test_set.phase.slug, "corpus": test_set.corpus.slug}
        if downloads.has_input(test_set):
            offers.append(offer("input", viewer.require_input, test_set, **slugs))
        offers.append(offer("gold", viewer.require_gold, test_set, **slugs))
    return offers


def attachments(viewer: Viewer) -> list[Attachment]:
    def show(row: models.Attachment) -> Attachment:
        corpus, refusal = row.corpus.slug, _refusal(viewer.require_training, row.corpus)
        shown = Attachment(id=row.pk, corpus=corpus, name=row.name, refusal=refusal)
        if refusal:
            return shown
        if file := row.file:
            shown.path = _path(viewer, "attachment", corpus=corpus, id=row.pk)
            shown.file_name, shown.size, shown.sha256 = file.name, file.size, file.sha256
        shown.url = row.url or None
        return shown

    rows = models.Attachment.objects.filter(corpus__task=viewer.task)
    return [show(row) for row in rows.select_related("corpus", "file")]


def given_inputs(viewer: Viewer) -> list[GivenInput]:
    listed = []
    for test_set in viewer.test_sets_with_files():
        if (file := test_set.version.input) and downloads.lists_given_input(viewer, test_set):
            slugs = {"phase": test_set.phase.slug, "corpus": test_set.corpus.slug}
            path = _path(viewer, "given_input", **slugs)
            listed.append(GivenInput(**slugs, path=path, sha256=file.sha256))
    return listed


def _refusal(require: Callable[[Any], None], subject: Any) -> str | None:
    try:
        require(subject)
    except Refusal as error:
        return str(error)
    return None


def _path(viewer: Viewer, part: str, **parameters: object) -> str:
    return reverse(f"api:download_{part}", kwargs={"task": viewer.task.slug, **parameters})
