"""Sign-in providers, and the links between people's accounts there and their accounts here."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from bakeoff.domain import accounts, people, verification
from bakeoff.domain.writes import fresh, save
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import User


@dataclass(frozen=True)
class Provider:
    """One that the operator has set up."""

    key: str
    name: str
    url: str
    client_id: str
    secret: str = field(repr=False)
    api_url: str = ""

    @property
    def id(self) -> str:
        """What its links are stored under. At another address, user 7 is somebody else."""
        return f"{self.key}:{self.url}"


@dataclass(frozen=True)
class Identity:
    """Who a provider says has just signed in."""

    provider: Provider
    uid: str
    #: How the person is known there.
    label: str
    #: The addresses that the provider has verified, the main one first.
    verified: Sequence[str]


def offered() -> dict[str, Provider]:
    return {key: Provider(key, **each) for key, each in settings.SIGN_IN_PROVIDERS.items()}


def links(user: User) -> list[tuple[SocialAccount, Provider | None]]:
    """Each link with its provider, or with None if the site no longer offers that one."""
    by_id = {each.id: each for each in offered().values()}
    rows = SocialAccount.objects.filter(user=user).order_by("pk")
    return [(row, by_id.get(row.provider)) for row in rows]


def linked(user: User) -> list[Provider]:
    """The providers through which this person can sign in."""
    return list(dict.fromkeys(provider for _row, provider in links(user) if provider))


def verified_owner(identity: Identity) -> User | None:
    """The account that has verified an address which the provider has verified too."""
    holders = map(people.by_address, identity.verified)
    return next((user for user in holders if user and user.has_verified_address), None)


def unproven_holder(identity: Identity, email: str) -> User | None:
    """An account that merely gives this address, which the provider has verified."""
    holder = people.by_address(email) if email in identity.verified else None
    return holder if holder and not holder.has_verified_address else None


@transaction.atomic
def connect(user: User, identity: Identity) -> None:
    shown = {"provider": identity.provider.name, "label": identity.label}
    link, _is_new = SocialAccount.objects.get_or_create(
        provider=identity.provider.id, uid=identity.uid, defaults={"user": user}
    )
    if link.user_id != user.pk:
        message = _(
            "The {provider} account {label} is connected to another account here. "
            "Sign in with it, and disconnect it or delete that account."
        )
        raise Invalid(message.format(**shown))
    link.extra_data = shown
    link.save()
    verification.take_word(user, identity.verified)


@transaction.atomic
def disconnect(user: User, pk: int) -> None:
    User.objects.select_for_update().get(pk=user.pk)  # Two tabs must not each remove one of two.
    SocialAccount.objects.filter(user=user, pk=pk).delete()
    if not fresh(user).has_usable_password() and not linked(user):
        raise Forbidden(
            _("You would have no way to sign in. Set a password or connect another provider first.")
        )


@transaction.atomic
def sign_up(identity: Identity, *, name: str, email: str, claim: bool = False) -> User:
    """An account with no password. To `claim` the address takes it from an unproven holder."""
    if claim and (holder := unproven_holder(identity, email)):
        EmailAddress.objects.filter(user=holder).delete()
        save(holder, email="")
    user = accounts.create(name, email=email, password=None)
    connect(user, identity)
    verification.send_link(user)
    return user


def doubtful_ways_in(user: User) -> list[str]:
    """The names of the links and tokens that a password reset must ask about.

    If the address was never verified, a stranger may have made the account, and the address's
    owner may only now be taking it over by mail.
    """
    if not verification.is_due(user):
        return []
    shown = ["{provider} ({label})".format(**row.extra_data) for row, _provider in links(user)]
    return shown + [f"{token.name} ({token.prefix}…)" for token in user.tokens.all()]


def remove_ways_in(user: User) -> None:
    """All but the password."""
    SocialAccount.objects.filter(user=user).delete()
    user.tokens.all().delete()
