"""What a person hears, on the site and by mail."""

from datetime import timedelta

from django.utils import timezone

from bakeoff.domain.notices import reading
from bakeoff.domain.setup import tasks
from bakeoff.jobs import mailing
from bakeoff.models import Mail

ALICE, BOB = "alice@example.org", "bob@example.org"


def shown(user):
    """The headlines on their notices page, oldest first."""
    return [words.headline for _notice, words in reading.worded(user, reading.current(user))][::-1]


def subjects(smtp, address=ALICE):
    """Those of all their mail, once what is due has gone, without the task's name."""
    mailing.drain()
    return [each["Subject"].partition("] ")[2] for each in smtp.to(address)]


def let_pauses_pass():
    Mail.objects.update(held_until=timezone.now() - timedelta(hours=1))


def announce(world, title="News"):
    tasks.announce(world.viewer(), title=title, body="Read **this**.")
    return world.task.announcements.first()
