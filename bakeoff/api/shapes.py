"""What the routes' requests and answers share."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import UploadedFile
from pydantic import BaseModel, ConfigDict, Field

from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files
from bakeoff.errors import Invalid
from bakeoff.models import Board

T = TypeVar("T")

#: Documents a route that answers with a file.
DOWNLOAD: dict[str, Any] = {
    "responses": {200: {"description": "The file", "content": {"application/octet-stream": {}}}}
}


class Body(BaseModel):
    """A JSON request. A misspelt field is refused, never ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Answer(BaseModel):
    """A JSON answer. Only the fields that it declares ever go out."""

    @classmethod
    def of(cls, row: object, **given: Any) -> Self:
        """Fields that are not `given` come from the row's attributes."""
        rest = {name: getattr(row, name) for name in cls.model_fields if name not in given}
        return cls(**rest, **given)


class BoardName(Answer):
    phase: str
    track: str
    corpus: str

    @classmethod
    def on(cls, board: Board, **given: Any) -> Self:
        return cls(
            phase=board.phase.slug, track=board.track.slug, corpus=board.corpus.slug, **given
        )


class Page(Answer, Generic[T]):
    items: list[T]
    count: int = Field(description="How many there are on all pages together.")
    next_page: int | None


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(50, ge=1, le=200)

    def cut(self, rows: QuerySet[Any], show: Callable[[Any], T]) -> Page[T]:
        count, end = rows.count(), self.page * self.size
        items = [show(row) for row in rows[end - self.size : end]]
        return Page(items=items, count=count, next_page=self.page + 1 if end < count else None)


def only_file(request: HttpRequest, upload: UploadedFile) -> AnyFile:
    """The request's file. A second one would be dropped in silence, so it is refused."""
    if sum(len(each) for _name, each in request.FILES.lists()) > 1:
        raise Invalid(_("Send one file with each request."))
    return files.receive(upload)
