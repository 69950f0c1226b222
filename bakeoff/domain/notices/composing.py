"""Makes the message for a mail that is about to go: to one person, in their language."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from bakeoff.domain import verification
from bakeoff.domain.notices import preferences, reading
from bakeoff.domain.notices.wording import Words
from bakeoff.domain.setup import prose
from bakeoff.domain.writes import line
from bakeoff.models import Mail, Notice, Task

#: How many notices one mail spells out.
_MOST_LISTED = 20
#: Where a link or an image in Markdown leads.
_ADDRESS = re.compile(r"(?<=\]\()[^)\s]+")


@dataclass(frozen=True)
class Composed:
    message: EmailMessage
    #: The ids of the notices that it tells of.
    notices: Collection[int] = ()


def compose(mail: Mail, notices: Collection[int]) -> Composed | None:
    """None if there is nothing left to say, or the reader does not want it."""
    user = mail.user
    if not (user.is_active and user.email):
        return None
    with translation.override(user.language or settings.LANGUAGE_CODE):
        if mail.about == Mail.VERIFICATION:
            letter = verification.letter(user)
            return Composed(_message(mail, *letter)) if letter else None
        told = reading.worded(user, reading.wanted(user).filter(pk__in=notices).order_by("pk"))
        if not (told and user.has_verified_address):
            return None
        return Composed(_of_notices(mail, told), [notice.pk for notice, _words in told])


def _of_notices(mail: Mail, told: list[tuple[Notice, Words]]) -> EmailMessage:
    (first, words), *others = told
    subject = words.headline
    if others:
        subject = _("{headline} (and {count} more)").format(headline=subject, count=len(others))
    task = Truncator(first.team.task.title).chars(60)
    stop = settings.SITE_URL + preferences.unsubscribe_path(mail.user, first.topic)
    body = "\n\n\n".join(_block(each, first.team.task) for _notice, each in told[:_MOST_LISTED])
    if len(told) > _MOST_LISTED:
        body += "\n\n\n" + _("The rest are among your notices on the site.")
    body += f"\n\n-- \n{_footer(first)}\n{stop}\n"
    message = _message(mail, f"[{task}] {subject}", body, last_notice=told[-1][0].pk)
    message.extra_headers |= {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    author = first.letter.author if first.letter and first.letter.takes_replies else None
    if author and author.has_verified_address:
        message.reply_to = [author.email]
    return message


def _block(words: Words, task: Task) -> str:
    written = _with_full_addresses(words.markdown, task)
    parts = [words.headline, *words.details, written, settings.SITE_URL + words.path]
    return "\n\n".join(filter(None, parts))


def _with_full_addresses(markdown: str, task: Task) -> str:
    """In a mail, a path on the site or the name of one of the task's images would lead nowhere."""
    images = {each.name: each.get_absolute_url() for each in task.images.all()} if markdown else {}

    def full(found: re.Match[str]) -> str:
        address = images.get(prose.meant(found[0], images) or "", found[0])
        return settings.SITE_URL + address if re.match("/(?!/)", address) else address

    return _ADDRESS.sub(full, markdown)


def _footer(notice: Notice) -> str:
    if notice.about == Notice.About.WAITING:
        text = _("You get this because you organize {task}. To stop such mail:")
    else:
        text = _("You get this because you have a team in {task}. To stop such mail:")
    return text.format(task=notice.team.task)


def _message(mail: Mail, subject: str, body: str, last_notice: int = 0) -> EmailMessage:
    """The same words have the same id, so a mailbox can drop a copy that a crash has caused."""
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {
        "Message-ID": f"<{mail.created_at:%Y%m%d%H%M%S%f}.{mail.pk}.{last_notice}@{domain}>",
        "Auto-Submitted": "auto-generated",
        "Content-Language": translation.get_language(),
    }
    return EmailMessage(line(subject), body, to=[mail.user.email], headers=headers)
