"""The web server."""

import time
from typing import Any, cast

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from bakeoff.middleware import ARRIVED
from scoring.files import limits

_THREADS = 8


class _Parser(HTTPRequestParser):
    """Notes when the last byte came. On deadline night a request may then wait for a thread."""

    arrived = 0.0

    def received(self, data: bytes) -> int:
        self.arrived = time.time()
        return super().received(data)


class _Task(WSGITask):
    def get_environment(self) -> dict[str, Any]:
        environment = super().get_environment()
        environment[ARRIVED] = cast(_Parser, self.request).arrived
        return environment


class _Channel(HTTPChannel):
    parser_class = _Parser
    task_class = _Task


def listen(host: str, port: int) -> Any:
    """A server that is bound to its port, and answers once `run` is called."""
    behind_proxy: dict[str, Any] = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.TRUSTED_PROXIES,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    sockets: dict[int, Any] = {}
    server = create_server(
        get_wsgi_application(),
        map=sockets,
        host=host,
        port=port,
        threads=_THREADS,
        connection_limit=900,
        asyncore_use_poll=True,
        ident="bakeoff",
        # Higher than the site's own limit, so that an ordinary oversize file gets our message.
        max_request_body_size=2 * limits().sent + (64 << 20),
        **(behind_proxy if settings.TRUSTED_PROXIES else {}),
    )
    for each in sockets.values():
        if isinstance(each, BaseWSGIServer):
            each.channel_class = _Channel
    return server
