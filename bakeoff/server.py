"""The web server."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv6Address
from typing import Any, cast

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import Resolver404, resolve
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from bakeoff import draining, open_files
from bakeoff.domain.submissions import arrivals
from bakeoff.jobs import timers
from bakeoff.lanes import Lanes
from bakeoff.middleware import ARRIVED, BODY_LOST
from scoring.files import limits

#: In each lane.
_THREADS = 8
#: After each of its queries, a request waits this long for a thread that is computing.
_SWITCH_SECONDS = 0.001
#: The names of the routes that take runs.
_UPLOADS = {"upload", "upload-archive", "upload-for", "upload_run", "upload_archive"}

log = logging.getLogger(__name__)


class _Body(OverflowableBuffer):
    """With no room to keep a body, reads it to its end, so that the sender hears the refusal."""

    is_lost = False

    def append(self, s: bytes) -> None:
        if self.is_lost:
            return
        try:
            super().append(s)
        except OSError:
            log.exception("the temporary folder could not take a request")
            with suppress(OSError):
                self.close()
            self.is_lost, self.buf, self.strbuf = True, None, b""


class _Parser(HTTPRequestParser):
    """Notes when the last byte came. On deadline night a request may then wait for a thread."""

    path: str
    arrived = 0.0
    _upload: arrivals.Arrival | None = None
    body: _Body | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body = self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        self.arrived = time.time()
        consumed = super().received(data)
        if self.completed and not self.error and getattr(self, "command", "") == "POST":
            with suppress(Resolver404):
                route = resolve(self.path)
                if route.url_name in _UPLOADS:
                    self._upload = arrivals.note(route.kwargs["task"][:50], self.arrived)
        return consumed

    def close(self) -> None:
        if self._upload:
            arrivals.forget(self._upload)
        super().close()


class _Task(WSGITask):
    def get_environment(self) -> dict[str, Any]:
        environment = super().get_environment()
        request = cast(_Parser, self.request)
        environment[ARRIVED] = request.arrived
        environment[BODY_LOST] = request.body is not None and request.body.is_lost
        if hops := environment.get("HTTP_X_FORWARDED_FOR"):
            environment["HTTP_X_FORWARDED_FOR"] = ",".join(map(_plain_address, hops.split(",")))
        return environment


def _plain_address(hop: str) -> str:
    """Waitress takes an IPv6 address with dots in it for an IPv4 address and a port."""
    try:
        address = IPv6Address(hop.strip().removeprefix("[").partition("]")[0])
    except ValueError:
        return hop
    return str(address.ipv4_mapped or address)


class _Channel(HTTPChannel):
    parser_class = _Parser
    task_class = _Task


def listen(host: str, port: int) -> Callable[[], None]:
    """Bind the port. The function that is returned serves until the process is told to stop."""
    behind_proxy: dict[str, Any] = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.TRUSTED_PROXIES,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    sys.setswitchinterval(_SWITCH_SECONDS)
    sockets: dict[int, Any] = {}
    create_server(
        get_wsgi_application(),
        map=sockets,
        host=host,
        port=port,
        _dispatcher=Lanes(_THREADS),
        connection_limit=open_files.make_room_for_connections(),
        ident="bakeoff",
        # Higher than the site's own limit, so that an ordinary oversize file gets our message.
        max_request_body_size=2 * limits().sent + (64 << 20),
        **(behind_proxy if settings.TRUSTED_PROXIES else {}),
    )
    for each in sockets.values():
        if isinstance(each, BaseWSGIServer):
            each.channel_class = _Channel
    return lambda: draining.serve(sockets)


@contextmanager
def reporting() -> Iterator[None]:
    """Keep any other web server told of the uploads that this one is checking."""
    stopping = threading.Event()
    arrivals.report()
    thread = timers.every(arrivals.REPORT_SECONDS, arrivals.report, stopping)
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)
        timers.guarded(arrivals.leave)
