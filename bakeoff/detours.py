"""The way back to a page whose button did nothing, through sign-in if need be."""

from pathlib import PurePosixPath
from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _


def signed_out(request: HttpRequest) -> HttpResponse:
    """The answer to a form or button that was sent after the session had ended."""
    messages.warning(request, _("You are signed out, so nothing was done. Sign in to go on."))
    origin = referrer(request)
    return redirect_to_login(resuming(origin) if origin else request.get_full_path())


def not_a_page(request: HttpRequest) -> HttpResponse:
    """The answer to opening a button's address. Sign-in lets those who are signed in pass."""
    return redirect_to_login(resuming(page_above(request.path)))


def resuming(path: str) -> str:
    """An address that leads to this page, and says there that nothing was done."""
    return f"{reverse('resume')}?{urlencode({'next': path})}"


def referrer(request: HttpRequest) -> str | None:
    """The page of this site that a request came from."""
    url = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(url, {request.get_host()}):
        return None
    return local(urlsplit(url)._replace(scheme="", netloc="").geturl())


def page_above(path: str) -> str:
    above = (f"{each}/" for each in PurePosixPath(path).parents)
    return next((each for each in above if is_valid_path(each)), reverse("home"))


def local(path: str) -> str | None:
    """The path, unless a browser would read it as another site's."""
    is_local = path.startswith("/") and url_has_allowed_host_and_scheme(path, None)
    return path if is_local else None
