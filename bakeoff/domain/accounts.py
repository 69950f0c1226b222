"""Accounts and their API tokens."""

import hashlib
import secrets

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.db import transaction
from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.domain.writes import line, save
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Task, Team, Token, User

_TOKEN_PREFIX = "bko_"


@transaction.atomic
def create(
    name: str, *, email: str, password: str | None, organizer: bool = False, admin: bool = False
) -> User:
    """With no password, the account can be used by token alone."""
    if lookup(name) or (email and lookup(email)):
        raise Invalid(_("There is already an account with that name or address."))
    user = User(is_organizer=organizer, is_superuser=admin)
    user.set_password(password)
    save(user, username=name, email=email.lower())
    if email:
        EmailAddress.objects.create(user=user, email=user.email, primary=True)
    return user


def lookup(name: str) -> User | None:
    """The account with this user name, or else this address."""
    name = line(name)
    by_name = User.objects.filter(username__iexact=name).first()
    return by_name or User.objects.filter(~Q(email=""), email__iexact=name).first()


def named(name: str) -> User:
    if user := lookup(name):
        return user
    raise Invalid(_("There is no account called “{name}”.").format(name=line(name)))


@transaction.atomic
def change_email(user: User, *, email: str) -> None:
    if lookup(email) not in (None, user):
        raise Invalid(_("There is already an account with that name or address."))
    save(user, email=email.lower())
    EmailAddress.objects.filter(user=user).delete()
    EmailAddress.objects.create(user=user, email=user.email, primary=True)


def set_roles(admin: access.Person, user: User, *, organizer: bool, is_admin: bool) -> None:
    if access.require_admin(admin) == user and not is_admin:
        raise Invalid(_("You cannot take away your own admin role. Ask another admin."))
    save(user, is_organizer=organizer, is_superuser=is_admin)


def reset_path(user: User) -> str:
    """The path of a page that sets this user's password, good for one use."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)


@transaction.atomic
def delete(user: User) -> None:
    """Remove a person. Runs and results belong to their teams, and stay."""
    alone = Task.objects.annotate(count=Count("organizers")).filter(count=1)
    if task := alone.filter(pk__in=user.organized_tasks.values("pk")).first():
        message = _("You are the only organizer of {task}. Add another organizer first.")
        raise Forbidden(message.format(task=task))
    teams = list(user.memberships.values_list("team", flat=True))
    user.delete()
    Team.objects.filter(pk__in=teams, memberships=None).exclude(
        entries__submissions__isnull=False
    ).delete()


def issue_token(user: User, name: str) -> str:
    """A new token. This is the only time that it can be read."""
    secret = _TOKEN_PREFIX + secrets.token_urlsafe(32)
    save(Token(user=user, prefix=secret[:10], digest=_digest(secret)), name=name)
    return secret


def revoke_token(user: User, pk: int) -> None:
    access.find(user.tokens.all(), pk=pk).delete()


def token(secret: str) -> Token | None:
    """The live token that a request presents."""
    tokens = Token.objects.select_related("user").filter(user__is_active=True)
    return tokens.filter(digest=_digest(secret)).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
