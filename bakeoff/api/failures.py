"""Whatever goes wrong, the answer is `{"detail": "one readable string"}`."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import HttpError, ValidationError

from bakeoff import disk
from bakeoff.errors import Refusal
from scoring import InputError

View = Callable[..., HttpResponse]

_MOST_PROBLEMS = 5

log = logging.getLogger(__name__)


def explain(request: HttpRequest, error: Any) -> HttpResponse:
    """Answer what the API itself cannot read. Refusals go on to the middleware, as for pages."""
    match error:
        case Refusal() | InputError() | OperationalError() | InterfaceError():
            raise error
        case _ if disk.is_full(error):
            raise error
        case ValidationError():
            return _detail(422, " ".join(map(_problem, error.errors[:_MOST_PROBLEMS])))
        case RequestDataTooBig() | HttpError(__cause__=RequestDataTooBig()):
            return _detail(413, _("The request's text is too long. Send files as files."))
        case HttpError():
            message = _("The body is not valid JSON: {reason}.")
            return _detail(400, message.format(reason=error.__cause__))
        case MultiPartParserError() | SuspiciousOperation():
            message = _("The request cannot be read: {reason}")
            return _detail(400, message.format(reason=error))
    log.error("the API failed", exc_info=error)
    return _detail(500, _("Something went wrong on our side. Try again, or tell the site's admin."))


@csrf_exempt
def unknown_route(request: HttpRequest) -> HttpResponse:
    return _detail(404, _("The API has no such route. They are listed at /api/v1/docs."))


def naming_methods(view: View) -> View:
    """Ninja refuses a wrong method in plain text, and has no hook for that."""

    @wraps(view)
    def wrapper(request: HttpRequest, **parts: Any) -> HttpResponse:
        response = view(request, **parts)
        if response.status_code != 405:
            return response
        allowed = ", ".join(sorted(response["Allow"].split(", ")))
        message = _("This route takes only {methods}.").format(methods=allowed)
        return _detail(405, message, Allow=allowed)

    return wrapper


def _problem(error: dict[str, Any]) -> str:
    source, *path = error["loc"]
    # A body's path begins with the name of the view's argument, which means nothing to the caller.
    field = ".".join(map(str, path[1:] if source == "body" else path))
    if not field:
        return _("The body must be a JSON object.")
    if error["type"] == "extra_forbidden":
        return _("There is no field “{field}”.").format(field=field)
    if error["type"] != "missing":
        return f"“{field}”: {error['msg']}."
    if source == "body":
        return _("The JSON lacks “{field}”.").format(field=field)
    if source == "file":
        return _("Attach the file as the multipart field “{field}”.").format(field=field)
    return _("The multipart form lacks “{field}”.").format(field=field)


def _detail(status: int, message: str, **headers: str) -> HttpResponse:
    return JsonResponse({"detail": message}, status=status, headers=headers)
