"""Signing in through a provider, and connecting one to an account."""

from collections.abc import Callable
from functools import partial
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.views import SignupView
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff import access
from bakeoff.domain import providers
from bakeoff.errors import NotFound
from bakeoff.web.forms.accounts import PasswordForm, ProviderSignupForm
from bakeoff.web.presence import owner_present
from bakeoff.web.protocols import Configured
from bakeoff.web.providers import CONFIRM, CONNECT, SIGN_IN, way_back
from bakeoff.web.shortcuts import bind, confirm, page

#: What allauth lets through when a provider is away, or answers in a shape that it should not.
_BAD_ANSWER = (OSError, AttributeError, LookupError, TypeError, ValueError)


@require_POST
def sign_in(request: HttpRequest, provider: str) -> HttpResponse:
    try:
        found = get_adapter().get_provider(request, provider)
    except NotFound as refusal:  # The page is older than the settings.
        messages.error(request, str(refusal))
        return way_back(request, {"next": get_next_redirect_url(request)})
    return _leave(request, found, CONFIRM if request.user.is_authenticated else SIGN_IN)


def callback(request: HttpRequest, provider: str) -> HttpResponse:
    found = get_adapter().get_provider(request, provider)
    view = OAuth2CallbackView.adapter_view(found.get_oauth2_adapter(request))
    return _talk(request, found, partial(view, request))


class SignUp(SignupView):
    """A provider has vouched for someone who has no account yet."""

    form_class = ProviderSignupForm
    template_name = "accounts/provider_signup.html"

    def get_authenticated_redirect_url(self) -> str:
        return reverse("account")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        onward = self.sociallogin.get_redirect_url(self.request)
        connecting = reverse(
            "connect-provider",
            args=[self.sociallogin.provider.id],
            query={"next": onward} if onward else {},
        )
        sign_in_first = reverse("account_login", query={"next": connecting})
        return super().get_context_data(sign_in_first=sign_in_first, **kwargs)


@owner_present
def connect(request: HttpRequest, provider: str) -> HttpResponse:
    found = get_adapter().get_provider(request, provider)
    form = bind(request, PasswordForm, request)
    if form.is_valid():
        return _leave(request, found, CONNECT)
    intro = _("Next you sign in at {provider}. From then on, that signs you in here too.")
    return page(
        request,
        None,
        "forms/page.html",
        form=form,
        back=reverse("account"),
        title=_("Connect {provider}").format(provider=found.name),
        intro=intro.format(provider=found.name),
        button=_("Continue with {provider}").format(provider=found.name),
    )


def disconnect(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.require_account(request.user)
    shown = next((row.extra_data for row, _provider in providers.links(user) if row.pk == pk), None)
    if shown is None:  # A double click has disconnected it already.
        return redirect("account")
    return confirm(
        request,
        None,
        partial(providers.disconnect, user, pk),
        back=reverse("account"),
        done=_("{provider} is disconnected.").format(**shown),
        title=_("Disconnect {provider}?").format(**shown),
        intro=_(
            "The {provider} account {label} will no longer sign you in, unless it has the same "
            "verified address as your account here."
        ).format(**shown),
        button=_("Disconnect"),
    )


def _leave(request: HttpRequest, provider: Configured, process: str) -> HttpResponse:
    """Go to the provider by way of a page.

    After a form, the CSP's form-action forbids redirects to other sites, and a provider may
    redirect again to sites that cannot be listed.
    """
    if too_many := ratelimit.consume_or_429(request, action="login"):
        return too_many
    onward = get_next_redirect_url(request)

    def go() -> HttpResponse:
        url = provider.redirect(request, process, next_url=onward).url
        return page(request, None, "accounts/leaving.html", provider=provider.name, url=url)

    return _talk(request, provider, go, next=onward)


def _talk(
    request: HttpRequest, provider: Configured, step: Callable[[], HttpResponse], **state: Any
) -> HttpResponse:
    try:
        return step()
    except _BAD_ANSWER as error:
        return render_authentication_error(
            request, provider, exception=error, extra_context={"state": state}
        )
