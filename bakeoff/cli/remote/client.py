"""Calls one site's API. Whatever goes wrong is a refusal of one line."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import socksio

from bakeoff.cli.output import tell
from bakeoff.cli.remote import logins
from bakeoff.cli.remote.network import Network, Unreachable, trace
from bakeoff.errors import Refusal, SignInNeeded, Unavailable

T = TypeVar("T")

_LONGEST_PAUSE = 5


class Client:
    """Redirects are never followed, and the token is held back until the site proves to be ours."""

    def __init__(self, server: str, token: str | None) -> None:
        self.server = server
        self._network = Network(server)
        self._http = self._network.open()
        try:
            site = self.get("")
        except (Unavailable, Unreachable):
            raise
        except Refusal:
            site = {}
        if site.get("service") != "bakeoff":
            raise Refusal(f"{server} is not a Bakeoff server. Give the address of its home page.")
        self.max_upload_bytes: int = site["max_upload_bytes"]
        if token:
            self._http.headers["Authorization"] = f"Bearer {token}"

    @classmethod
    def connect(cls, server: str | None) -> "Client":
        return cls(*logins.current(server))

    def get(self, *route: object, **query: str) -> dict[str, Any]:
        return self._json(self.send("GET", *route, params=query))

    def post(self, *route: object, **content: Any) -> dict[str, Any]:
        return self._json(self.send("POST", *route, **content))

    def send(self, method: str, *route: object, **content: Any) -> httpx.Response:
        with self.stream(method, *route, **content) as response:
            response.read()
        return response

    @contextmanager
    def stream(self, method: str, *route: object, **content: Any) -> Iterator[httpx.Response]:
        """Each part of `route` is one segment of the path, whatever it holds."""
        path = "/".join(quote(str(part), safe="").replace(".", "%2E") for part in route)
        url = f"{self.server}/api/v1/{path}"
        try:
            with self._http.stream(method, url, extensions={"trace": trace}, **content) as response:
                if not response.is_success:
                    response.read()
                    raise self._refusal(response)
                yield response
        except (httpx.RequestError, httpx.InvalidURL, UnicodeError) as error:
            raise self._network.failure(_line(str(error) or type(error).__name__)) from None
        except socksio.SOCKSError:
            raise self._network.failure("It did not answer as a SOCKS5 proxy does") from None

    def _json(self, response: httpx.Response) -> dict[str, Any]:
        if body := _object(response):
            return body
        raise Refusal(f"{self.server} did not answer as a Bakeoff server does.")

    def _refusal(self, response: httpx.Response) -> Refusal:
        status, detail = response.status_code, _object(response).get("detail")
        if response.has_redirect_location:
            target = response.headers["Location"].partition("/api/v1")[0]
            return Unreachable(f"{self.server} redirects to {target}. Use the site's own address.")
        if status == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            return self._network.failure(f"{status} {response.reason_phrase}")
        if not isinstance(detail, str):
            detail = f"{self.server} answered {status} {response.reason_phrase}."
        elif status == SignInNeeded.status:
            known = "Authorization" in self._http.headers
            problem = "The token is wrong or was revoked" if known else "You are not logged in"
            detail = f"{problem}. Run `bakeoff login {self.server}` with a token from that site."
        return (Unavailable if response.is_server_error else Refusal)(_line(detail))


def patiently(attempt: Callable[[], T], seconds: float) -> T:
    """Try again while the server is down, for at most this long. Refusals are final."""
    give_up, pause = None, 0.25
    while True:
        try:
            return attempt()
        except Unavailable as error:
            if give_up is None and seconds:
                give_up = time.monotonic() + seconds
                tell(f"{error} Trying again for up to {seconds:g} seconds.")
            if give_up is None or time.monotonic() >= give_up:
                raise
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _object(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _line(text: str) -> str:
    return " ".join(text.split())
