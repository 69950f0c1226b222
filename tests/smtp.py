"""A real SMTP server on a loopback port, which keeps what it is sent and can be made to fail."""

import asyncio
import email
import email.policy
import re
import threading
from contextlib import AbstractContextManager

from aiosmtpd.controller import Controller

from tests.stack.servers import free_port, wait_for


class MailServer(AbstractContextManager):
    """Running from the moment it is made. `halt` and `start` keep its port and its mail."""

    def __init__(self):
        self.port = free_port()
        #: For BAKEOFF_EMAIL_URL.
        self.url = f"smtp://127.0.0.1:{self.port}"
        #: Parsed messages, oldest first. Each has its envelope's `recipients`.
        self.received = []
        #: By address, the reply that refuses it, such as "550 5.1.1 No such user".
        self.refusals = {}
        #: While `hangs` is true it answers no recipient, and `is_holding` says that one waits.
        self.hangs, self.is_holding = False, threading.Event()
        self._controller = None
        self.start()

    def start(self):
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=60
        )
        self._controller.start()

    def halt(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def __exit__(self, *error):
        self.halt()

    def serve(self, settings, site="http://testserver"):
        """Have the site in this process send its mail here."""
        settings.HAS_MAIL, settings.SITE_URL = True, site
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", self.port
        return self

    def to(self, address):
        return [each for each in self.received if address in each.recipients]

    def wait_for(self, address, count=1):
        """The messages to this address, once there are that many."""
        wait_for(lambda: len(self.to(address)) >= count, f"mail to {address}")
        return self.to(address)

    async def handle_RCPT(self, server, session, envelope, address, options):
        while self.hangs:
            self.is_holding.set()
            await asyncio.sleep(0.02)
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients = envelope.rcpt_tos
        self.received.append(message)
        return "250 OK"


def text(message):
    return message.get_body(["plain"]).get_content().replace("\r\n", "\n")


def links(message):
    return re.findall(r"https?://\S+", text(message))
