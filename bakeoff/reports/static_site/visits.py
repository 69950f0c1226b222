"""Asks the site's own views for a page, as someone who has not signed in."""

from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.urls import resolve
from django.utils import translation

from bakeoff.reports.static_site.places import Place


class Visit(HttpRequest):
    """A request from nobody. It passes no middleware, and has no session to keep."""

    #: Templates leave out what needs a server `{% if request.is_static %}`.
    is_static = True

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.method, self.path, self.path_info = "GET", place.path, place.path
        self.META["QUERY_STRING"] = urlencode(place.query)
        self.GET = QueryDict(self.META["QUERY_STRING"])
        self.resolver_match = resolve(place.path)
        self.user = AnonymousUser()
        self.session = {}  # type: ignore[assignment]


def answer(place: Place) -> HttpResponseBase:
    """A refusal is raised."""
    view, args, kwargs = resolve(place.path)
    with translation.override(place.language or None):
        return view(Visit(place), *args, **kwargs)
