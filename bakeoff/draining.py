"""Runs the web server, and on a signal lets it answer what has arrived before it stops."""

import logging
import select
import signal
import time
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer

_GRACE_SECONDS = 25

log = logging.getLogger(__name__)


def serve(sockets: dict[int, Any]) -> None:
    """Waitress's own loop drops requests that wait for a thread. A second signal stops at once."""
    listeners = [each for each in sockets.values() if isinstance(each, BaseWSGIServer)]
    signals: list[int] = []

    def note(number: int, frame: object) -> None:
        signals.append(number)
        listeners[0].pull_trigger()

    usual = {number: signal.signal(number, note) for number in (signal.SIGTERM, signal.SIGINT)}
    while not signals:
        wasyncore.loop(1, use_poll=True, map=sockets, count=1)
    for number, handler in usual.items():
        signal.signal(number, handler)
    for listener in listeners:
        while listener.readable() and select.select([listener.socket], [], [], 0)[0]:
            listener.handle_accept()
        wasyncore.dispatcher.close(listener)  # Its own `close` shuts the threads' trigger too.
    log.info("web server stopping")
    _drain(sockets)


def _drain(sockets: dict[int, Any]) -> None:
    give_up = time.monotonic() + _GRACE_SECONDS
    while channels := [each for each in sockets.values() if isinstance(each, HTTPChannel)]:
        if time.monotonic() > give_up:
            log.warning("%d connections were cut off", len(channels))
            return
        began = time.time()
        wasyncore.loop(0.1, use_poll=True, map=sockets, count=1)
        for channel in channels:
            # One that was just read from may have the rest of its request in the kernel's buffer.
            if not (
                channel.requests or channel.total_outbufs_len or channel.last_activity >= began
            ):
                channel.will_close = True
