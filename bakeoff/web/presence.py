"""Makes sure that an account's owner is at the keyboard, when they have no password to type."""

import time
from functools import wraps
from typing import Any

from allauth.account.authentication import get_authentication_records
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.domain import providers
from bakeoff.web.shortcuts import View, page

#: For this long, having signed in stands for a password.
RECENT_SECONDS = 600


def owner_present(view: View) -> View:
    """For a page that asks others for their password: first sign in again at a provider.

    Someone whose providers the site has dropped has only this session, and must be able to use it.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        user = access.require_account(request.user)
        ways = [] if user.has_usable_password() else providers.linked(user)
        times = [each["at"] for each in get_authentication_records(request, user)]
        if not ways or time.time() - max(times, default=0) < RECENT_SECONDS:
            return view(request, **kwargs)
        if request.method == "POST":
            messages.warning(request, _("This page was open for a while, so nothing was done."))
        return page(request, None, "accounts/confirm.html", providers=ways)

    return wrapper
