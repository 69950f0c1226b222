"""How large a request may be. The web server asks before it keeps a body, and the site after."""

from collections.abc import Mapping
from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpRequest, parse_cookie
from django.urls import ResolverMatch
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.domain import accounts, files
from bakeoff.domain.setup.bundles import sources
from bakeoff.errors import NotFound, TooLarge
from scoring.files import limits, too_large_message

_FORM_OVERHEAD = 1 << 20
_ATTACHING = {"add-attachment", "edit-attachment"}
_IMPORTING = {"import-task", "import_task"}
#: The names of the routes to which organizers send very large files.
LARGE = _ATTACHING | _IMPORTING


def usual() -> int:
    return limits().sent + _FORM_OVERHEAD


def most(route: ResolverMatch) -> int:
    """For the organizers that the route is meant for."""
    return files.most_attached() + _FORM_OVERHEAD if route.url_name in _ATTACHING else usual()


def refusal(person: access.Person, route: ResolverMatch, length: int) -> TooLarge | None:
    if length <= usual():
        return None
    if route.url_name in _IMPORTING:
        message = _("The bundle is larger than the limit of {limit:g} MiB.")
        limit = round(limits().sent / (1 << 20), 3)
        return TooLarge(f"{message.format(limit=limit)} {sources.large_bundle_advice()}")
    if route.url_name in _ATTACHING and _is_meant(person, route):
        return files.too_large_to_attach() if length > most(route) else None
    return TooLarge(too_large_message())


def is_from_organizer(route: ResolverMatch, headers: Mapping[str, str]) -> bool:
    """Judged by the headers alone, outside any request."""
    try:
        return _is_meant(_sender(route, headers), route)
    finally:
        connection.close()


def _is_meant(person: access.Person, route: ResolverMatch) -> bool:
    if route.url_name in _IMPORTING:
        return access.may_create_tasks(person)
    try:
        return access.task(person, route.kwargs["task"]).organizes
    except NotFound:
        return False


def _sender(route: ResolverMatch, headers: Mapping[str, str]) -> access.Person:
    if route.namespace == "api":
        token = accounts.token(headers.get("AUTHORIZATION", "").partition(" ")[2].strip())
        return token.user if token else AnonymousUser()
    key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return get_user(request)
