"""The web server."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from copy import copy
from ipaddress import IPv6Address
from typing import Any, cast

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import Resolver404, ResolverMatch, resolve
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from bakeoff import bodies, draining, open_files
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
#: How long all connections may wait to learn who is sending a very large body.
_VETTING_SECONDS = 3

_vetting = ThreadPoolExecutor(1, "vetting")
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
            if self.content_length >= self.adj.max_request_body_size:
                self._admit_organizer(self.body)

    def _admit_organizer(self, body: _Body) -> None:
        """Lift the limit for this request. A body that the site will refuse is read, not kept."""
        route = self._posted_to()
        if route and route.url_name in bodies.LARGE and _is_from_organizer(route, self.headers):
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = self.content_length + 1
            body.is_lost = self.content_length > bodies.most(route)

    def _posted_to(self) -> ResolverMatch | None:
        with suppress(Resolver404):
            if getattr(self, "command", "") == "POST":
                return resolve(self.path)
        return None

    def received(self, data: bytes) -> int:
        self.arrived = time.time()
        consumed = super().received(data)
        route = self._posted_to() if self.completed and not self.error else None
        if route and route.url_name in _UPLOADS:
            self._upload = arrivals.note(route.kwargs["task"][:50], self.arrived)
        return consumed

    def close(self) -> None:
        if self._upload:
            arrivals.forget(self._upload)
        super().close()


def _is_from_organizer(route: ResolverMatch, headers: Mapping[str, str]) -> bool:
    verdict = _vetting.submit(bodies.is_from_organizer, route, headers)
    try:
        return verdict.result(_VETTING_SECONDS)
    except Exception:
        verdict.cancel()
        log.exception("the sender of a large request could not be identified")
        return False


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

    def readable(self) -> bool:
        """Waitress would let a download that nobody reads keep its thread for good."""
        is_held_up = self.requests and self.total_outbufs_len > self.adj.outbuf_high_watermark
        if is_held_up and time.time() - self.last_activity > self.adj.channel_timeout:
            self.handle_close()
            return False
        return super().readable()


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
        recv_bytes=1 << 16,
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
