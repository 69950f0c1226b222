"""Tasks: reading them, importing and exporting them."""

from datetime import datetime
from typing import Any

from django.http import FileResponse
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from bakeoff import access, models
from bakeoff.access import Viewer
from bakeoff.api import data, phases
from bakeoff.api.auth import OPTIONAL, REQUIRED, Request
from bakeoff.api.shapes import DOWNLOAD, Answer, BoardName, Page, Paging, only_file
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.responses import streamed
from scoring import Metric

router = Router(tags=["Tasks"], auth=OPTIONAL)


class TaskSummary(Answer):
    slug: str
    title: str
    kind: str
    registration: models.Task.Registration
    published: bool
    require_verified_email: bool
    unlisted: bool


class Track(Answer):
    slug: str
    name: str
    kind: models.Track.Openness
    rules: str


class Subtask(Answer):
    slug: str
    name: str
    kind: str
    options: dict[str, Any]
    metric: str = Field(description="The one that ranks.")
    metrics: list[Metric]
    significance: str


class Corpus(Answer):
    slug: str
    subtask: str
    options: dict[str, Any] = Field(description="Those that go over its subtask's.")
    pattern: str = Field(description="Of its file's name in an archive of runs.")
    name: str
    description: str
    licence: str
    licence_needed: bool = Field(description="Whether you have yet to accept the licence.")


class Question(Answer):
    slug: str
    label: str
    help: str
    about: models.Question.About
    kind: models.Question.Kind
    choices: list[str] = Field(description="Empty if any text will do.")
    required: bool
    shown: bool = Field(description="Whether its answers go wherever a team's name does.")


class PageTitle(Answer):
    slug: str
    title: str


class PageText(PageTitle):
    body: str = Field(description="Markdown.")


class Announcement(Answer):
    title: str
    body: str = Field(description="Markdown.")
    created_at: datetime


class Task(TaskSummary):
    description: str
    options: dict[str, Any]
    metric: str = Field(description="The one that ranks.")
    metrics: list[Metric]
    significance: str
    subtasks: list[Subtask] = Field(
        description="The task's own kind and scoring are the first one's."
    )
    tracks: list[Track]
    corpora: list[Corpus]
    phases: list[phases.Phase]
    boards: list[BoardName]
    pages: list[PageTitle]
    questions: list[Question]
    downloads: list[data.Download]
    attachments: list[data.Attachment]
    given_inputs: list[data.GivenInput] = Field(
        description="Those that you may have now, and that differ from the clean input."
    )
    team_id: int | None = Field(description="Your team.")
    organizes: bool


class Imported(Task):
    notes: list[str] = Field(description="What to check before the task starts.")


@router.get("tasks", response=Page[TaskSummary])
def list_tasks(request: Request, paging: Query[Paging]) -> Page[TaskSummary]:
    """Published tasks, and your own drafts. An unlisted task is here only if it is yours."""
    return paging.cut(access.listed_tasks(request.auth).prefetch_related("subtasks"), _summary)


@router.post("tasks", response={201: Imported}, auth=REQUIRED)
def import_task(
    request: Request, file: File[UploadedFile], slug: Form[str] = "", draft: Form[bool] = False
) -> Imported:
    """`file` is an archive with task.yaml or competition.yaml. `slug` replaces its own."""
    user = access.require_task_creator(request.auth)
    with sources.from_upload(only_file(request, file)) as bundle:
        imported = importing.import_task(user, bundle, slug=slug, draft=draft)
    task = _show(access.task(user, imported.task.slug))
    return Imported(**dict(task), notes=imported.notes)


@router.get("tasks/{task}", response=Task)
def read_task(request: Request, task: str) -> Task:
    return _show(access.task(request.auth, task))


@router.get("tasks/{task}/pages/{page}", response=PageText)
def read_page(request: Request, task: str, page: str) -> PageText:
    pages = access.task(request.auth, task).task.pages.all()
    return PageText.of(access.find(pages, slug=page))


@router.get("tasks/{task}/announcements", response=Page[Announcement])
def list_announcements(request: Request, task: str, paging: Query[Paging]) -> Page[Announcement]:
    """Newest first."""
    announcements = access.task(request.auth, task).task.announcements.all()
    return paging.cut(announcements, Announcement.of)


@router.get("tasks/{task}/export", openapi_extra=DOWNLOAD, auth=REQUIRED)
def export_task(request: Request, task: str) -> FileResponse:
    """A zip that imports again unchanged. It holds the gold."""
    return streamed(exporting.export_task(access.task(request.auth, task)), "application/zip")


def _show(viewer: Viewer) -> Task:
    task = viewer.task
    subtasks = [_subtask(each) for each in task.subtasks.all()]
    return Task(
        **dict(_summary(task)),
        description=task.description,
        **subtasks[0].model_dump(include={"options", "metric", "metrics", "significance"}),
        subtasks=subtasks,
        tracks=[Track.of(track) for track in task.tracks.all()],
        corpora=[
            Corpus.of(
                corpus, subtask=corpus.subtask.slug, licence_needed=not viewer.has_licence(corpus)
            )
            for corpus in task.corpora.select_related("subtask")
        ],
        phases=[phases.show(viewer, phase) for phase in task.phases.all()],
        boards=[BoardName.on(board) for board in viewer.boards()],
        pages=[PageTitle.of(page) for page in task.pages.all()],
        questions=[Question.of(each, choices=each.offered) for each in task.questions.all()],
        downloads=data.offered(viewer),
        attachments=data.attachments(viewer),
        given_inputs=data.given_inputs(viewer),
        team_id=viewer.team.pk if viewer.team else None,
        organizes=viewer.organizes,
    )


def _summary(task: models.Task) -> TaskSummary:
    return TaskSummary.of(task, kind=task.main.kind_name)


def _subtask(subtask: models.Subtask) -> Subtask:
    metrics = [reading.translated(metric) for metric in subtask.rubric.metrics]
    return Subtask.of(
        subtask, kind=subtask.kind_name, metric=subtask.ranking_metric, metrics=metrics
    )
