"""What happens around every request, pages and API alike."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _

from bakeoff import bodies, detours, disk, errors
from scoring import InputError

Handler = Callable[[HttpRequest], HttpResponse]

#: The WSGI key under which the server notes when the whole body had arrived.
ARRIVED = "bakeoff.arrived"
#: The WSGI key under which it notes that there was no room to keep the body.
BODY_LOST = "bakeoff.body_lost"
_RETRY_SECONDS = 5
_PROBES = {"/healthz", "/metrics"}

log = logging.getLogger("bakeoff.requests")


def arrival(request: HttpRequest) -> datetime:
    """The instant that decides a deadline: before any queueing, validation or lock."""
    return datetime.fromtimestamp(request.META[ARRIVED], UTC)


def log_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        arrived = request.META.setdefault(ARRIVED, time.time())
        response = get_response(request)
        # The route, not the path: some paths hold invitations and password reset keys.
        if match := request.resolver_match:
            fields = {
                "method": request.method,
                "route": match.route,
                "status": response.status_code,
                "ms": round((time.time() - arrived) * 1000),
                "client": request.META.get("REMOTE_ADDR"),
            }
            log.info("request", extra=fields)
        return response

    return middleware


def admit_probes(get_response: Handler) -> Handler:
    """Monitors call a machine by any name, and what they are told holds no link that needs one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info in _PROBES:
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def keep_private(get_response: Handler) -> Handler:
    """What a response shows depends on who asks, so no shared cache may keep it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def hand_over_redirects(get_response: Handler) -> Handler:
    """upload.js would follow a redirect unseen, and use up the messages meant for the next page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "X-Upload" in request.headers and response.status_code == 302:
            response.status_code = 204  # Its Location stays, for the script to open.
        return response

    return middleware


class Refusals:
    """Refuses oversize bodies unread, and turns refusals into answers."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 405 and request.method == "GET" and not _is_api(request):
            return detours.not_a_page(request)
        return response

    def process_view(self, request: HttpRequest, view: Any, *args: Any) -> HttpResponse | None:
        length, route = str(request.META.get("CONTENT_LENGTH") or ""), request.resolver_match
        size = int(length) if length.isdecimal() else 0
        if route and (too_large := bodies.refusal(request.user, route, size)):
            return refuse(request, too_large)
        if request.META.get(BODY_LOST):
            return refuse(request, disk.refusal())
        if request.method == "POST" and not getattr(view, "csrf_exempt", False):
            try:  # Else the CSRF check reads the form, where no refusal is caught.
                request.POST  # noqa: B018
            except (OSError, errors.Unavailable) as error:
                if disk.is_full(error):
                    return self.process_exception(request, error)
                raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if disk.is_full(error):
            log.error("disk full", exc_info=error)
            error = disk.refusal()
        elif isinstance(error, OperationalError | InterfaceError):
            log.error("database unavailable", exc_info=error)
            error = errors.Unavailable(_("The database is not answering. Try again in a minute."))
        elif isinstance(error, InputError):
            error = errors.Invalid(str(error))
        return refuse(request, error) if isinstance(error, errors.Refusal) else None


def refuse(request: HttpRequest, refusal: errors.Refusal) -> HttpResponse:
    """The refusal as JSON for the API, else as a page."""
    response = _answer(request, refusal)
    if isinstance(refusal, errors.Unavailable):
        response["Retry-After"] = _RETRY_SECONDS
    return response


def _answer(request: HttpRequest, refusal: errors.Refusal) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    # To someone who is signed out, their own draft task or hidden run is not found.
    is_hidden = isinstance(refusal, errors.SignInNeeded | errors.NotFound)
    is_form = request.method == "POST" and request.resolver_match
    if is_hidden and is_form and not request.user.is_authenticated:
        return detours.signed_out(request)
    if isinstance(refusal, errors.SignInNeeded):
        return redirect_to_login(request.get_full_path())
    context = {"message": str(refusal), "status": refusal.status}
    if isinstance(refusal, errors.Unavailable):  # Without the request, no session is read.
        return HttpResponse(render_to_string("refusal.html", context), status=refusal.status)
    return render(request, "refusal.html", context, status=refusal.status)


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
