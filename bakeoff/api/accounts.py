"""The site, the caller and the caller's tokens."""

from datetime import datetime
from typing import Literal

from ninja import Query, Router
from pydantic import Field

from bakeoff import access
from bakeoff.api.auth import OPTIONAL, Request
from bakeoff.api.shapes import Answer, Page, Paging
from bakeoff.domain import accounts
from scoring.files import limits

router = Router(tags=["Account"])


class Site(Answer):
    service: Literal["bakeoff"]
    max_upload_bytes: int


class Me(Answer):
    username: str
    email: str
    may_create_tasks: bool


class Token(Answer):
    id: int
    name: str
    prefix: str = Field(description="The token's first characters. The rest is not stored.")
    created_at: datetime


@router.get("", response=Site, auth=OPTIONAL)
def read_site(request: Request) -> Site:
    """Lets a client see that this is a Bakeoff site before it sends a token."""
    return Site(service="bakeoff", max_upload_bytes=limits().sent)


@router.get("me", response=Me)
def who_am_i(request: Request) -> Me:
    user = access.require_account(request.auth)
    creates = access.may_create_tasks(user)
    return Me(username=user.username, email=user.email, may_create_tasks=creates)


@router.get("tokens", response=Page[Token])
def list_tokens(request: Request, paging: Query[Paging]) -> Page[Token]:
    return paging.cut(access.require_account(request.auth).tokens.all(), Token.of)


@router.delete("tokens/{int:id}", response={204: None})
def revoke_token(request: Request, id: int) -> None:
    accounts.revoke_token(access.require_account(request.auth), id)
