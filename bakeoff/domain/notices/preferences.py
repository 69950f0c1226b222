"""Which notices a person wants, and in which language."""

from collections.abc import Collection

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.errors import NotFound
from bakeoff.models import Topic, User
from bakeoff.models.phase import new_secret


def note_language(user: User, language: str, *, is_chosen: bool) -> None:
    """A language that they chose outlasts that of any browser which they use later."""
    is_new = (language, is_chosen) != (user.language, user.chose_language)
    if is_new and (is_chosen or not user.chose_language):
        User.objects.filter(pk=user.pk).update(language=language, chose_language=is_chosen)


@transaction.atomic
def choose(user: User, *, mute: Collection[str] = (), unmute: Collection[str] = ()) -> None:
    """Opt out of some topics, and into others. The rest stay as they are."""
    row = User.objects.select_for_update(no_key=True).filter(pk=user.pk)
    for muted in row.values_list("muted", flat=True):
        user.muted = [each for each in Topic.values if each in {*muted, *mute} - {*unmute}]
        row.update(muted=user.muted)


def unsubscribe_path(user: User, topic: str) -> str:
    """The path of a page that opts out with no sign-in. Its secret is good for nothing else."""
    if not user.unsubscribe_secret:
        first = User.objects.filter(pk=user.pk, unsubscribe_secret=None)
        first.update(unsubscribe_secret=new_secret())
        user.refresh_from_db(fields=["unsubscribe_secret"])
    return reverse("unsubscribe", args=[user.unsubscribe_secret, topic])


def subscriber(secret: str) -> User:
    try:
        return access.find(User.objects.all(), unsubscribe_secret=secret)
    except NotFound:
        message = _("This link belongs to no account. Sign in to choose your notices.")
        raise NotFound(message) from None
