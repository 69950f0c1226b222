"""Verified addresses: by a link that is mailed, or by the word of a provider or the operator."""

from collections.abc import Collection

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.conf import settings
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from bakeoff.domain.notices import outbox
from bakeoff.domain.writes import save
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import User


def is_due(user: User) -> bool:
    """Whether this person has an address to verify, and the site a way to send them the link."""
    return settings.HAS_MAIL and bool(user.email) and not user.has_verified_address


def send_link(user: User) -> None:
    """Queue the mail, if one is due. Nothing here waits for the mail server."""
    if is_due(user):
        if not user.language:  # The mail may leave before a new account has opened a page.
            save(user, language=get_language())
        outbox.post_verification(user)


def letter(user: User) -> tuple[str, str] | None:
    """The subject and text of that mail, made as it is sent, so that the link is fresh."""
    if not is_due(user):
        return None
    path = reverse("verify-email", args=[EmailConfirmationHMAC(_address(user)).key])
    body = _(
        "The account “{name}” at {site} gives this address as its own. If that account is yours, "
        "open this link within {days} days to verify the address:\n\n{link}\n\n"
        "If it is not yours, you can ignore this mail."
    ).format(
        name=user.username,
        site=settings.SITE_URL,
        days=settings.ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS,
        link=settings.SITE_URL + path,
    )
    return settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + _("Verify your email address"), body


def follow_link(user: User, key: str) -> None:
    """A link works only inside its own account.

    Otherwise a stranger could sign up with someone's address, and that person's click would
    verify the stranger's account.
    """
    link = EmailConfirmationHMAC.from_key(key)
    if link and link.email_address.user_id != user.pk:
        message = _("This link is for another account than {name}. Sign out, then open it again.")
        raise Forbidden(message.format(name=user.username))
    if link:
        link.email_address.set_verified()
    if not user.has_verified_address:
        raise Invalid(_("This link has expired, or is for an earlier address. Send a new one."))


def take_word(user: User, verified: Collection[str]) -> None:
    """A provider at which this person has just signed in says that these addresses are theirs."""
    if user.email in verified:
        _address(user).set_verified()


def vouch_for(user: User) -> None:
    """The operator knows that the address is this person's."""
    if not (user.email and _address(user).set_verified()):
        raise Invalid(_("{name} has no address that can be verified.").format(name=user.username))


def _address(user: User) -> EmailAddress:
    return EmailAddress.objects.get_or_create(user=user, email=user.email)[0]
