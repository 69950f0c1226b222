import secrets
from typing import Any

from allauth.account import forms as allauth
from allauth.core import ratelimit
from allauth.socialaccount import forms as social
from django import forms
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from bakeoff import access
from bakeoff.domain import accounts, people, providers, verification
from bakeoff.errors import Invalid
from bakeoff.models import User
from bakeoff.web.forms.base import EditForm
from bakeoff.web.providers import identity

# allauth's Chinese leaves a word of this label in English. Marked here, it is in our catalog too,
# which goes first.
_("Username or email")


class _FreeName(allauth.BaseSignupForm):
    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "username" in data and "email" in data:
            try:
                accounts.require_free_name(data["username"], email=data["email"])
            except Invalid as error:
                self.add_error("username", str(error))
        return data


class SignupForm(_FreeName, allauth.SignupForm):
    @transaction.atomic
    def save(self, request: HttpRequest) -> User:
        with accounts.taking_name():
            user = super().save(request)
        verification.send_link(user)
        return user


class ProviderSignupForm(_FreeName, social.SignupForm):
    claim = forms.BooleanField(
        label=_("That account is not mine. Move the address to my new account."), required=False
    )

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.identity, email = identity(self.sociallogin), self.initial["email"]
        #: The address that the provider gave, if an account here has it already.
        self.held = email if people.by_address(email) else ""
        if not providers.unproven_holder(self.identity, email):
            del self.fields["claim"]

    def validate_unique_email(self, value: str) -> str:
        is_claimed = "claim" in self.fields and self["claim"].data
        if is_claimed and providers.unproven_holder(self.identity, value):
            return value
        return super().validate_unique_email(value)


class ResetPasswordForm(allauth.ResetPasswordKeyForm):
    """`ways_in` has no default: one would stop people's scripts, the other admit strangers."""

    ways_in = forms.ChoiceField(
        label=_("Did you make this account?"),
        widget=forms.RadioSelect,
        choices=[
            ("keep", _("Yes. Keep its API tokens and connected providers.")),
            ("remove", _("No, or I do not know them all. Remove them.")),
        ],
    )

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if self.user and (ways := providers.doubtful_ways_in(self.user)):
            self.fields["ways_in"].help_text = _(
                "Its address is not verified, so someone else may have signed up with it. "
                "These open the account without its password: {ways}"
            ).format(ways=", ".join(ways))
        else:
            del self.fields["ways_in"]

    @transaction.atomic
    def save(self) -> None:
        super().save()
        if self.cleaned_data.get("ways_in") == "remove":
            providers.remove_ways_in(self.user)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is the token for?"), max_length=100)
    nonce = forms.CharField(widget=forms.HiddenInput, initial=secrets.token_urlsafe, required=False)

    def clean_nonce(self) -> str:
        return self.cleaned_data["nonce"] or secrets.token_urlsafe()


class PasswordForm(forms.Form):
    """Makes sure that the account's owner is at the keyboard.

    For an account with no password it asks nothing, so its view must be `owner_present`.
    """

    password = forms.CharField(label=_("Your password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request, self.user = request, access.require_account(request.user)
        if not self.user.has_usable_password():
            del self.fields["password"]

    def clean(self) -> dict[str, Any]:
        password = self.cleaned_data.pop("password", None)
        if "password" in self.errors:
            return self.cleaned_data
        if not ratelimit.consume(self.request, action="change_password"):
            self.add_error(None, _("That is too many attempts. Wait a few minutes and try again."))
        elif password and not self.user.check_password(password):
            self.add_error("password", _("That is not your password."))
        return self.cleaned_data


class EmailForm(PasswordForm):
    email = forms.EmailField(label=_("Email address"))
    name = forms.CharField(
        label=_("New user name"),
        required=False,
        help_text=_("Your user name is your address. Unless you choose another, it changes too."),
    )
    field_order = ["email", "name"]

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request, **kwargs)
        if not accounts.is_named_by_address(self.user):
            del self.fields["name"]


class RolesForm(EditForm):
    organizer = forms.BooleanField(label=_("Organizer: may create tasks"), required=False)
    is_admin = forms.BooleanField(
        label=_("Admin: manages users, and organizes every task"), required=False
    )

    def stored(self) -> dict[str, Any]:
        return {"organizer": self.row.is_organizer, "is_admin": self.row.is_superuser}
