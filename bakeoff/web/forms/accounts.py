from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff.models import User


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is the token for?"), max_length=100)


class PasswordForm(forms.Form):
    """Makes sure that the account's owner is at the keyboard."""

    password = forms.CharField(label=_("Your password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, user: User, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.user = user

    def clean(self) -> dict[str, Any]:
        password = self.cleaned_data.pop("password", None)
        if password is not None and not self.user.check_password(password):
            self.add_error("password", _("That is not your password."))
        return self.cleaned_data


class EmailForm(PasswordForm):
    email = forms.EmailField(label=_("Email address"))
    field_order = ["email"]


class RolesForm(forms.Form):
    organizer = forms.BooleanField(label=_("Organizer: may create tasks"), required=False)
    is_admin = forms.BooleanField(
        label=_("Admin: manages users, and organizes every task"), required=False
    )


class PersonForm(forms.Form):
    name = forms.CharField(
        label=_("User name or email address"), help_text=_("They need an account here first.")
    )
