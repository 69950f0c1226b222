from typing import Self

from django import forms
from django.core.signing import BadSignature, Signer
from django.utils.translation import gettext_lazy as _

from bakeoff.errors import Invalid
from bakeoff.models import User


class PersonForm(forms.Form):
    name = forms.CharField(
        label=_("User name"),
        help_text=_(
            "You see whom you found, then decide. If you know only an address, send a link."
        ),
    )


class FoundForm(forms.Form):
    """Carries the id of the account that was shown. It is signed, so that ids cannot be tried."""

    account = forms.CharField(widget=forms.HiddenInput)

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(initial={"account": Signer(salt="bakeoff.found").sign(str(user.pk))})

    def user(self) -> User:
        try:
            return User.objects.get(pk=Signer(salt="bakeoff.found").unsign(self.data["account"]))
        except (BadSignature, User.DoesNotExist):
            raise Invalid(_("That account is no longer there. Search again.")) from None


class InvitationForm(forms.Form):
    invitee = forms.CharField(
        label=_("Who is the link for?"),
        max_length=100,
        help_text=_("A reminder for the organizers. No mail is sent."),
    )
