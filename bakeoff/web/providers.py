"""Fits allauth's sign-in providers to this site, and decides whose account a sign-in opens."""

import logging
from typing import Any

from allauth.account.adapter import get_adapter as account_adapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.domain import providers
from bakeoff.domain.providers import Identity
from bakeoff.errors import NotFound
from bakeoff.models import User
from bakeoff.web import protocols
from bakeoff.web.shortcuts import refusals

#: Why someone goes to a provider: to get in, to link it, or to show that they are still here.
SIGN_IN, CONNECT, CONFIRM = "login", "connect", "confirm"

log = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):
    def get_provider(
        self, request: HttpRequest, provider: str, client_id: str | None = None
    ) -> protocols.Configured:
        if found := providers.offered().get(provider):
            return protocols.BY_KEY[provider](request, found)
        raise NotFound(_("This site does not offer that way of signing in. Choose another."))

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # allauth would keep these in the session.
        sociallogin.token = None
        sociallogin.state.pop("id_token", None)
        who, state = identity(sociallogin), sociallogin.state
        if state["process"] == CONNECT:
            raise ImmediateHttpResponse(_connect(request, who, state.get("next")))
        known = sociallogin.user if sociallogin.is_existing else None
        if state["process"] == CONFIRM and known != request.user:
            message = _("The {provider} account {label} is not connected to your account here.")
            messages.error(request, message.format(provider=who.provider.name, label=who.label))
            raise ImmediateHttpResponse(way_back(request, state))
        if user := known or providers.verified_owner(who):
            sociallogin.user = user
            if user.is_active:  # allauth turns the others away.
                providers.connect(user, who)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: protocols.Configured,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: dict[str, Any] | None = None,
    ) -> None:
        if error == AuthError.CANCELLED:
            message = _("You cancelled signing in with {provider}, so nothing was done.")
            messages.info(request, message.format(provider=provider.name))
        else:
            reason = repr(exception or request.GET.get("error", "not begun here, or expired"))
            log.warning("sign-in failed", extra={"provider": provider.id, "reason": reason[:500]})
            message = _(
                "Signing in with {provider} did not work. Try again, and if it still fails, "
                "tell this site's admin."
            )
            messages.error(request, message.format(provider=provider.name))
        raise ImmediateHttpResponse(way_back(request, (extra_context or {}).get("state", {})))

    def get_signup_form_initial_data(self, sociallogin: SocialLogin) -> dict[str, str]:
        given = super().get_signup_form_initial_data(sociallogin)
        ideas = [given["username"], given["first_name"] + given["last_name"], given["email"]]
        # allauth keeps only Latin letters and digits, and with none would offer “user”.
        name = account_adapter().generate_unique_username(ideas) if any(map(slugify, ideas)) else ""
        return {"username": name, "email": given["email"].lower()}

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        typed = form.cleaned_data
        sociallogin.user = providers.sign_up(
            identity(sociallogin),
            name=typed["username"],
            email=typed["email"],
            claim=typed.get("claim", False),
        )
        return sociallogin.user


def identity(login: SocialLogin) -> Identity:
    verified = [each.email.lower() for each in login.email_addresses if each.verified]
    label = login.account.extra_data["label"]
    return Identity(login.provider.config, login.account.uid, label, verified)


def way_back(request: HttpRequest, state: dict[str, Any]) -> HttpResponse:
    """Where to try again after a visit to a provider came to nothing."""
    onward = state.get("next")
    if request.user.is_authenticated:
        return HttpResponseRedirect(onward or reverse("account"))
    return HttpResponseRedirect(reverse("account_login", query={"next": onward} if onward else {}))


def _connect(request: HttpRequest, who: Identity, onward: str | None) -> HttpResponse:
    with refusals(request):
        providers.connect(access.require_account(request.user), who)
        message = _("You can now sign in with {provider}.")
        messages.success(request, message.format(provider=who.provider.name))
    return HttpResponseRedirect(onward or reverse("account"))
