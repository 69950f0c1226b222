"""The way from this machine to one site: its proxy, and the certificates to trust.

httpx would read all the variables itself, and fail on any odd one, though it had no bearing here.
"""

import os
import re
import ssl
from contextlib import suppress
from functools import partial
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from bakeoff.errors import Invalid, Refusal, Unavailable

_TIMEOUT = httpx.Timeout(120, connect=10)
#: httpx always lets a SOCKS proxy look the host up, which is what the “h” asks for.
_SCHEMES = {"http": "http", "https": "https"} | dict.fromkeys(
    ["socks", "socks5", "socks5h"], "socks5"
)
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
#: How httpcore and an HTTP proxy say that the proxy wants a password, or another one.
_TURNED_AWAY = re.compile(r"407 |Invalid username/password|Requested .* from proxy server")


class Unreachable(Refusal):
    """Something on the way must be mended, so trying again would not help."""


class Network:
    def __init__(self, server: str) -> None:
        self._server = server
        self._setting, self._proxy = _proxy_for(server)

    def open(self) -> httpx.Client:
        verify = _trusted() if self._server.startswith("https:") else True
        try:
            return httpx.Client(proxy=self._proxy, verify=verify, trust_env=False, timeout=_TIMEOUT)
        except OSError as error:
            raise _unusable(error, "SSLKEYLOGFILE") from None

    def failure(self, reason: str) -> Refusal:
        """What to say of a request that got no answer from the site. No password is in it."""
        way = f" through the proxy in {self._setting}" if self._proxy else ""
        problem = f"Cannot reach {self._server}{way}: {reason.rstrip('.')}."
        if "CERTIFICATE_VERIFY_FAILED" in reason:
            advice = "If your network has a certificate of its own, name it in SSL_CERT_FILE."
            for name in filter(os.environ.get, _CERTIFICATES):
                advice = f"Only the certificates in {name} are trusted. Correct it, or unset it."
            return Unreachable(f"{problem} {advice}")
        if self._proxy and _TURNED_AWAY.match(reason):
            example = f"{self._proxy.url.scheme}://user:password@host:port"
            return Unreachable(f"{problem} Give the proxy's user name and password: {example}")
        return Unavailable(problem)


def trace(event: str, info: dict[str, Any]) -> None:
    """For httpx's `trace` extension. It sets no time limit on a SOCKS proxy's greeting."""
    if event.endswith("setup_socks5_connection.started"):
        info["stream"].read = partial(info["stream"].read, timeout=_TIMEOUT.connect)


def is_exempt(server: str, listed: str) -> bool:
    """Whether a value of NO_PROXY has this server: by name, domain, address or network."""
    parts = urlsplit(server)
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)

    def matches(entry: str) -> bool:
        entry = entry.rpartition("://")[2].rstrip("/")
        # The end of a bare IPv6 address is no port.
        has_port = entry.count(":") == 1 or "]:" in entry
        name = re.sub(r"[][]", "", entry.removesuffix(f":{port}") if has_port else entry)
        with suppress(ValueError):
            return ip_address(host) in ip_network(name, strict=False)
        return name == "*" or f".{host}".endswith(f".{name.lstrip('*.')}")

    return any(map(matches, re.findall(r"[^\s,;]+", listed.lower())))


def _proxy_for(server: str) -> tuple[str, httpx.Proxy | None]:
    """The proxy, and the name of the setting that gave it."""
    known, parts = getproxies(), urlsplit(server)
    key = next((each for each in (parts.scheme, "all") if known.get(each, "").strip()), None)
    # `proxy_bypass` knows the exceptions in the settings of Windows and macOS.
    if not key or is_exempt(server, known.get("no", "")) or proxy_bypass(parts.netloc):
        return "", None
    names = [name for name in (f"{key}_proxy", f"{key}_proxy".upper()) if os.environ.get(name)]
    setting = names[0] if names else "the system's settings"
    # On Windows, `set NAME="value"` keeps the quotes.
    scheme, _, rest = known[key].strip(" \t\r\n\"'").rpartition("://")
    with suppress(KeyError, ValueError, httpx.InvalidURL):
        url = f"{_SCHEMES[scheme.lower() or 'http']}://{rest}"
        if re.fullmatch(r"[\w.:-]+", urlsplit(url).hostname or "") and urlsplit(url).port != 0:
            return setting, httpx.Proxy(url)
    raise Invalid(
        f"The proxy in {setting} cannot be used. "
        "Write it like http://host:3128 or socks5://host:1080, or unset it."
    )


def _trusted() -> ssl.SSLContext | bool:
    file, folder = (os.environ.get(name, "").strip() or None for name in _CERTIFICATES)
    if not (file or folder):
        return True
    try:
        return ssl.create_default_context(cafile=file, capath=folder)
    except OSError as error:
        raise _unusable(error, "SSLKEYLOGFILE" if error.filename else "SSL_CERT_FILE") from None


def _unusable(error: OSError, name: str) -> Invalid:
    reason = "It holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
    return Invalid(f"{name} names {os.environ.get(name)}: {reason}. Correct it, or unset it.")
