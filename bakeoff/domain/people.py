"""Which account a typed name or address means.

Anyone can sign up with any address, and older accounts may have another person's address as their
user name. So an address means the account that has it, and proves nothing until it is verified.
"""

from django.db.models import Q
from django.utils.translation import gettext as _

from bakeoff.domain import names
from bakeoff.domain.writes import line
from bakeoff.errors import Invalid
from bakeoff.models import User


def namesakes(name: str) -> list[User]:
    """The accounts whose user name reads as this one. Only older accounts can share a name."""
    key = names.key(name)
    # The database can compare ASCII. The other names are compared here.
    candidates = User.objects.filter(Q(username__iexact=key) | Q(username__regex="[^ -~]"))
    same = [pk for pk, each in candidates.values_list("pk", "username") if names.key(each) == key]
    return list(User.objects.filter(pk__in=same))


def by_name(name: str) -> User | None:
    """Among namesakes, only the spelling can decide."""
    name, found = line(name), namesakes(name)
    for matches in (
        [user for user in found if user.username == name],
        [user for user in found if user.username.lower() == name.lower()],
        found if names.key(name) else [],
    ):
        if len(matches) == 1:
            return matches[0]
    return None


def by_address(address: str) -> User | None:
    """The account that gives this address as its own, verified or not."""
    return User.objects.filter(~Q(email=""), email=line(address).lower()).first()


def for_role(name: str) -> User:
    """The account to which a page or a task file may give a role: by name or verified address."""
    name = line(name)
    if names.is_address(name):
        verified = User.objects.filter(
            emailaddress__email=name.lower(), emailaddress__verified=True
        )
        user = verified.first()
        message = _(
            "No account has verified the address “{name}”, and anyone can sign up with any "
            "address. Give the person's user name, or send an invitation link."
        )
    else:
        user = by_name(name)
        message = _("“{name}” has no account here. Check the spelling, or send an invitation link.")
    if user is None:
        raise Invalid(message.format(name=name))
    return user
