"""Notes which language a person reads the site in, which is then that of their mail."""

from contextlib import suppress

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse

from bakeoff.domain.notices import preferences
from bakeoff.middleware import Handler
from bakeoff.models import User


def remember(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        language = request.LANGUAGE_CODE
        is_chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) == language
        is_stated = is_chosen or "Accept-Language" in request.headers
        if is_stated and request.session.accessed and response.status_code < 400:
            with suppress(Error):  # The page is ready, and the next one can note it as well.
                if isinstance(request.user, User):
                    preferences.note_language(request.user, language, is_chosen=is_chosen)
        return response

    return middleware
