"""Fits django-allauth to this site."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from bakeoff.domain import verification
from bakeoff.errors import Unavailable
from bakeoff.models import User

log = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):
    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        """allauth's own key includes the Host header, which whoever is guessing can vary."""
        return (credentials.get("email") or credentials.get("username", "")).lower()

    def post_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse:
        response = super().post_login(request, user, **kwargs)
        if kwargs["signup"] and verification.is_due(user):
            message = _("A link is on its way to {email}. Open it to verify the address.")
            messages.info(request, message.format(email=user.email))
        return response

    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        """Say so when the mail server is down, so that nobody waits for a mail."""
        try:
            super().send_mail(*args, **kwargs)
        except OSError:
            log.exception("mail could not be sent")
            raise Unavailable(_("Mail could not be sent. Try later, or ask an admin.")) from None
