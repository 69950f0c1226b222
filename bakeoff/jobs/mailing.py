"""The job that sends mail. It has a thread to itself, so a slow mail server holds up nothing."""

import logging
import threading
from collections.abc import Callable
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import Error

from bakeoff.domain import leases
from bakeoff.domain.notices import composing, outbox
from bakeoff.jobs.slot import renewing
from bakeoff.jobs.timers import guarded
from bakeoff.models import Mail

_LONGEST_PAUSE_SECONDS = 30

log = logging.getLogger(__name__)


class Mailer(threading.Thread):
    """Sends what is due whenever it is woken. It must be woken once more to stop."""

    def __init__(self, stopping: threading.Event) -> None:
        super().__init__(name="mail", daemon=True)
        self._stopping, self._is_woken = stopping, threading.Event()
        self._pause = 1

    def wake(self) -> None:
        self._is_woken.set()

    def run(self) -> None:
        while not self._stopping.is_set():
            guarded(self._drain)
            self._is_woken.wait()
            self._is_woken.clear()

    def _drain(self) -> None:
        try:
            drain(self._goes_on)
        except OSError as error:  # smtplib's errors are among these.
            log.error("the mail server is unavailable", extra={"error": repr(error)})
            self._stopping.wait(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)

    def _goes_on(self) -> bool:
        """It is asked only once the server has answered."""
        self._pause = 1
        return not self._stopping.is_set()


def drain(go_on: Callable[[], bool] = lambda: True) -> None:
    """Send all that is due, over one connection. Raises OSError if the server fails as a whole."""
    if not (settings.HAS_MAIL and (due := outbox.next_up())):
        return
    with get_connection() as connection:
        while due and go_on():
            if mail := outbox.claim(due.pop(0)):
                with renewing(mail):
                    _attempt(mail, connection)
            due = due or outbox.next_up()


def _attempt(mail: Mail, connection: BaseEmailBackend) -> None:
    notices = list(mail.notices.values_list("pk", flat=True))
    try:
        if composed := composing.compose(mail, notices):
            connection.send_messages([composed.message])
    except SMTPRecipientsRefused as error:
        _refused(mail, notices, *next(iter(error.recipients.values())))
    except SMTPDataError as error:
        _refused(mail, notices, error.smtp_code, error.smtp_error)
    except (OSError, Error):
        outbox.try_again(mail)
        raise
    except Exception:
        log.exception("a mail could not be made", extra={"mail": mail.pk})
        outbox.try_again(mail)
    else:
        outbox.finish(mail, notices, sent=composed.notices if composed else ())
        log.info("mail sent" if composed else "mail no longer needed", extra={"mail": mail.pk})


def _refused(mail: Mail, notices: list[int], code: int, reply: bytes | str) -> None:
    """A refusal on grounds of policy, such as of relaying, is the operator's to mend in time."""
    words = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    is_policy = code == 530 or words.startswith("5.7.") or "relay" in words.lower()
    is_final = code >= 500 and (not is_policy or mail.attempts >= leases.MOST_COUNTED)
    fields = {"mail": mail.pk, "user": mail.user_id, "reply": f"{code} {words}"}
    log.warning("mail refused for good" if is_final else "mail refused for now", extra=fields)
    if is_final:
        outbox.finish(mail, notices)
    else:
        outbox.try_again(mail)
