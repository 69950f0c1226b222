import secrets
from typing import Any

from allauth.account import forms as allauth
from allauth.core import ratelimit
from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from bakeoff import access
from bakeoff.domain import accounts
from bakeoff.errors import Invalid
from bakeoff.web.forms.base import EditForm


class SignupForm(allauth.SignupForm):
    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "username" in data and "email" in data:
            try:
                accounts.require_free_name(data["username"], email=data["email"])
            except Invalid as error:
                self.add_error("username", str(error))
        return data


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is the token for?"), max_length=100)
    nonce = forms.CharField(widget=forms.HiddenInput, initial=secrets.token_urlsafe, required=False)

    def clean_nonce(self) -> str:
        return self.cleaned_data["nonce"] or secrets.token_urlsafe()


class PasswordForm(forms.Form):
    """Makes sure that the account's owner is at the keyboard."""

    password = forms.CharField(label=_("Your password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request, self.user = request, access.require_account(request.user)

    def clean(self) -> dict[str, Any]:
        password = self.cleaned_data.pop("password", None)
        if password is None:
            return self.cleaned_data
        if not ratelimit.consume(self.request, action="change_password"):
            self.add_error(None, _("That is too many attempts. Wait a few minutes and try again."))
        elif not self.user.check_password(password):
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
