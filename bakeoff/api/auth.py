"""Who calls: a token's owner, or a visitor. Session cookies are never read, so CSRF cannot be."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.security import HttpBearer

from bakeoff.access import Person, require_account
from bakeoff.domain import accounts
from bakeoff.errors import SignInNeeded
from bakeoff.models import User


class Request(HttpRequest):
    """A request that has passed `REQUIRED` or `OPTIONAL`."""

    auth: Person


class Token(HttpBearer):
    """A bad token is refused even where none is needed, or its owner would silently see less."""

    def __init__(self, *, required: bool) -> None:
        super().__init__()
        self.required = required

    def __call__(self, request: HttpRequest) -> Person:
        if not request.headers.get(self.header):
            return require_account(AnonymousUser()) if self.required else AnonymousUser()
        if user := super().__call__(request):
            return user
        raise SignInNeeded(
            _(
                "The token is wrong or was revoked. Make a new one on your account page, "
                "and send it as “Authorization: Bearer TOKEN”."
            )
        )

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = accounts.token(token.strip())
        return found.user if found else None


REQUIRED = Token(required=True)
OPTIONAL = Token(required=False)
