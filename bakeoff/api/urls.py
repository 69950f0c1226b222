"""Mounts the API under /api/v1/."""

from functools import cached_property

from django.http import Http404
from django.urls import URLPattern, include, path, re_path
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema

from bakeoff.api import (
    accounts,
    auth,
    boards,
    comparisons,
    data,
    desk,
    failures,
    imported,
    overall,
    phases,
    runs,
    tasks,
    teams,
)


class _Api(NinjaAPI):
    """Anyone may ask for the schema, and it takes a tenth of a second to work out."""

    @cached_property
    def _schema(self) -> OpenAPISchema:
        return super().get_openapi_schema()

    def get_openapi_schema(self, **_: object) -> OpenAPISchema:
        return self._schema


api = _Api(
    title="Bakeoff",
    version="1",
    description="Take part in a shared task, or run one. Public reads need no token.",
    urls_namespace="api",
    auth=auth.REQUIRED,
)
for _module in (
    accounts,
    tasks,
    data,
    teams,
    desk,
    runs,
    boards,
    overall,
    comparisons,
    phases,
    imported,
):
    api.add_router("", _module.router)
for _family in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(_family, failures.explain)

_routes = [
    URLPattern(each.pattern, failures.naming_methods(each.callback), name=each.name)
    for each in api.urls[0]
    if isinstance(each, URLPattern)
]

urlpatterns = [
    path("api/v1/", include((_routes, "api"))),
    re_path(r"^api/", failures.unknown_route),
]
