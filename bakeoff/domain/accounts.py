"""Accounts and their API tokens."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.db import IntegrityError, transaction
from django.db.models import Count, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.domain import names, people, verification
from bakeoff.domain.writes import assign, line, locked, save
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Task, Team, Token, User

_TOKEN_PREFIX = "bko_"
_DOUBLE_CLICK = timedelta(seconds=30)


@transaction.atomic
def create(
    name: str, *, email: str, password: str | None, organizer: bool = False, admin: bool = False
) -> User:
    """With no password, the account can be used by token or through a sign-in provider."""
    user = User(is_organizer=organizer, is_superuser=admin)
    require_free_name(name, email=email)
    _require_free_address(user, email)
    user.set_password(password)
    with taking_name():
        save(user, username=name, email=email.lower())
    if email:
        EmailAddress.objects.create(user=user, email=user.email, primary=True)
    return user


@contextmanager
def taking_name() -> Iterator[None]:
    """A form sent twice at once passes its checks twice, and the database refuses one."""
    try:
        yield
    except IntegrityError:
        raise _name_taken() from None


def require_free_name(name: str, *, email: str, holder: User | None = None) -> None:
    """Refuse a new user name that could pass for another person's name or address."""
    names.require_visible(name)
    spellings = {names.key(name), line(name).lower()}
    if "@" in names.key(name) and spellings != {line(email).lower()}:
        raise Invalid(_("A user name may contain “@” only if it is your own email address."))
    if any(each != holder for each in people.namesakes(name)):
        raise _name_taken()


def _name_taken() -> Invalid:
    return Invalid(_("There is already an account with that name, or one that looks the same."))


def lookup(name: str) -> User | None:
    """For the shell: the account with this address, verified or not, or else this user name."""
    return people.by_address(name) or people.by_name(name)


def named(name: str) -> User:
    if user := lookup(name):
        return user
    raise Invalid(_("There is no account called “{name}”.").format(name=line(name)))


def owner(name: str) -> User:
    """Like `named`, but never an account that is merely named after this address."""
    user = named(name)
    if names.is_address(name) and user.email and people.by_address(name) != user:
        message = _(
            "No account has the address “{name}”. One has it as its user name; if you mean that "
            "one, give its own address, {email}."
        )
        raise Invalid(message.format(name=line(name), email=user.email))
    return user


def is_named_by_address(user: User) -> bool:
    return user.username.lower() == user.email.lower()


@transaction.atomic
def change_email(user: User, *, email: str, name: str = "") -> None:
    """A user name that is the old address goes with it, and becomes `name` or the new address."""
    email = line(email).lower()
    _require_free_address(user, email)
    if is_named_by_address(user):
        require_free_name(name or email, email=email, holder=user)
        save(user, username=name or email)
    if email != user.email:
        save(user, email=email)
        EmailAddress.objects.filter(user=user).delete()
        EmailAddress.objects.create(user=user, email=email, primary=True)
        verification.send_link(user)


def set_roles(admin: access.Person, user: User, *, organizer: bool, is_admin: bool) -> None:
    if access.require_admin(admin) == user and not is_admin:
        raise Invalid(_("You cannot take away your own admin role. Ask another admin."))
    save(user, is_organizer=organizer, is_superuser=is_admin)


def reset_path(user: User) -> str:
    """The path of a page that sets this user's password, good for one use."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)


def delete(user: User) -> None:
    """Remove a person. Their teams' runs and results stay, as does the record of their licences."""
    theirs = Task.objects.filter(Q(organizers=user) | Q(memberships__user=user))
    with transaction.atomic(), ExitStack() as locks:
        # An act there could be writing them a notice. One order for all rules out a deadlock.
        for pk in sorted(set(theirs.values_list("pk", flat=True))):
            locks.enter_context(locked(pk))
        _remove(user)


def _remove(user: User) -> None:
    alone = Task.objects.annotate(count=Count("organizers")).filter(count=1)
    if task := alone.filter(pk__in=user.organized_tasks.values("pk")).first():
        message = _("You are the only organizer of {task}. Add another organizer first.")
        raise Forbidden(message.format(task=task))
    teams = list(user.memberships.values_list("team", flat=True))
    user.acceptances.update(former_name=user.username)
    user.delete()
    Team.objects.filter(pk__in=teams, memberships=None).exclude(
        entries__submissions__isnull=False
    ).delete()


def issue_token(user: User, name: str) -> str:
    """A new token. This is the only time that it can be read."""
    secret = _TOKEN_PREFIX + secrets.token_urlsafe(32)
    save(Token(user=user, prefix=secret[:10], digest=_digest(secret)), name=name)
    return secret


def issue_token_once(user: User, name: str, *, nonce: str) -> str:
    """Like `issue_token`, for a form: sending the same `nonce` and name again makes no other.

    After a double click the browser shows only the second answer, so for a moment that has the
    token too. It is derived from the nonce, which is not stored, and from the random prefix, so
    that a form sent again never revives a revoked token.
    """

    def derive(prefix: str) -> str:
        mac = salted_hmac("bakeoff.token", prefix + nonce, algorithm="sha256")
        return prefix + mac.hexdigest()[:40]

    name = assign(Token(), name=name).name
    prefix = _TOKEN_PREFIX + secrets.token_urlsafe()[:6]
    made, _is_new = user.tokens.get_or_create(
        origin=_digest(f"{user.pk} {nonce} {name}"),
        defaults={"name": name, "prefix": prefix, "digest": _digest(derive(prefix))},
    )
    if timezone.now() - made.created_at > _DOUBLE_CLICK:
        raise Invalid(
            _("This form has made its token already, which cannot be shown again. Make a new one.")
        )
    return derive(made.prefix)


def revoke_token(user: User, pk: int) -> None:
    access.find(user.tokens.all(), pk=pk).delete()


def token(secret: str) -> Token | None:
    """The live token that a request presents."""
    tokens = Token.objects.select_related("user").filter(user__is_active=True)
    return tokens.filter(digest=_digest(secret)).first()


def _require_free_address(user: User, email: str) -> None:
    if people.by_address(email) not in (None, user):
        raise Invalid(_("There is already an account with that name or address."))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
