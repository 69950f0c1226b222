"""Proxies and certificates. Each proxy is the test's own, and leads only to the test's site."""

import os
import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import HTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.cli.remote import network
from bakeoff.cli.remote.client import Client
from bakeoff.cli.remote.network import Unreachable, is_exempt
from bakeoff.errors import Invalid, Unavailable
from bakeoff.models import Submission
from tests.cli.command import refused
from tests.cli.test_remote import SUBMIT, Stranger, home, site, start, stranger  # noqa: F401
from tests.stack.servers import program

A_SITE = 200, {}, '{"service": "bakeoff", "max_upload_bytes": 1}'


@pytest.fixture(autouse=True)
def plain_network(home, monkeypatch):  # noqa: F811
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_"):
            monkeypatch.delenv(name)


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


class Socks(BaseRequestHandler):
    """SOCKS5. It notes the host that is asked for, and connects to its server's `port` whatever."""

    def handle(self):
        caller, server = self.request, self.server
        caller.recv(99)
        caller.sendall(server.greeting)
        if server.greeting == b"\5\2":
            caller.sendall(b"\1\0" if caller.recv(99).endswith(b"\5hush@") else b"\1\1")
        if not (request := caller.recv(99)):
            return
        server.asked.append(request[5:-2])
        if not server.port:
            caller.sendall(b"\5\5\0\1" + bytes(6))
            return
        with socket.create_connection(("localhost", server.port)) as target:
            caller.sendall(b"\5\0\0\1" + bytes(6))
            other = {caller: target, target: caller}
            while block := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(block)


@pytest.fixture
def socks():
    with serving(ThreadingTCPServer(("127.0.0.1", 0), Socks)) as proxy:
        proxy.daemon_threads = True
        proxy.greeting, proxy.asked, proxy.port = b"\5\0", [], None
        proxy.address = f"127.0.0.1:{proxy.server_address[1]}"
        yield proxy


@pytest.fixture
def small_site(stranger, socks):  # noqa: F811
    stranger.reply, socks.port = A_SITE, stranger.server_port
    return stranger


def test_submit_waits_from_its_first_request_and_goes_through_socks(
    site,  # noqa: F811
    live_server,
    socks,
    monkeypatch,
):
    site.start()
    monkeypatch.setenv("ALL_PROXY", f"socks5://{socks.address}")
    monkeypatch.setenv("NO_PROXY", "[::1]")
    with start(*SUBMIT, "--no-wait") as submit:
        try:
            first = submit.stderr.readline()
        finally:
            socks.port = live_server.thread.port
        submit.communicate(timeout=120)
    assert "proxy in ALL_PROXY" in first and "Trying again for up to 120 seconds" in first
    assert submit.returncode == 0 and Submission.objects.count() == 1
    assert set(socks.asked) == {b"localhost"}


def test_a_missing_file_is_named_before_any_waiting(stranger):  # noqa: F811
    assert "absent.txt" in refused("submit", "cws", "absent.txt", "--server", stranger.url)
    assert stranger.tokens == []


@pytest.mark.parametrize("form", ["socks5h://{}", "socks://{}/", ' "SOCKS5://{}" '])
def test_socks_goes_by_several_spellings(small_site, socks, monkeypatch, form):
    monkeypatch.setenv("all_proxy", form.format(socks.address))
    monkeypatch.setenv("HTTPS_PROXY", "no use for an http site")
    assert Client(small_site.url, None).max_upload_bytes == 1 and socks.asked


def test_a_proxys_password_is_sent_and_never_shown(small_site, socks, monkeypatch):
    socks.greeting = b"\5\2"
    for login in "", "me:hush@":
        monkeypatch.setenv("ALL_PROXY", f"socks5://{login}{socks.address}")
        with pytest.raises(Unreachable, match="user name and password") as caught:
            Client(small_site.url, None)
        assert "hush" not in str(caught.value)
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:hush%40@{socks.address}")
    assert Client(small_site.url, None).max_upload_bytes == 1


def test_a_proxy_of_another_sort_is_named(small_site, socks, monkeypatch):
    socks.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    monkeypatch.setenv("ALL_PROXY", f"socks5://{socks.address}")
    with pytest.raises(Unavailable, match="ALL_PROXY: It did not answer as a SOCKS5 proxy"):
        Client(small_site.url, None)
    socks.greeting = b""
    monkeypatch.setattr(network, "_TIMEOUT", httpx.Timeout(0.1))
    with pytest.raises(Unavailable, match="ALL_PROXY: timed out"):
        Client(small_site.url, None)


def test_an_http_proxy_is_used_and_may_want_a_password(small_site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", small_site.url.removeprefix("http://"))
    small_site.reply = 407, {}, ""
    with pytest.raises(Unreachable, match=r"HTTP_PROXY: 407 .* user name and password"):
        Client(small_site.url, None)


@pytest.mark.parametrize(
    "value", ["socks4://localhost", "http://me:hush@localhost:99999", "http://[", "http://", "a b"]
)
def test_an_odd_proxy_is_refused_unless_the_site_is_exempt(small_site, monkeypatch, value):
    monkeypatch.setenv("ALL_PROXY", value)
    with pytest.raises(Invalid, match="ALL_PROXY cannot be used") as caught:
        Client(small_site.url, None)
    assert "hush" not in str(caught.value)
    monkeypatch.setenv("NO_PROXY", "[::1], fe80::/10;127.0.0.0/8")
    assert Client(small_site.url, None).max_upload_bytes == 1


@pytest.mark.parametrize(
    ("server", "exempting", "others"),
    [
        ("http://[::1]:8000", "[::1] ::1 [::1]:8000 ::/64 *", "[::1]:80 ::1:8000 127.0.0.1"),
        ("http://10.1.2.3", "10.1.2.3 10.0.0.0/8 10.1.2.3:80", "10.1.2.4 11.0.0.0/8 [::1]"),
        (
            "https://b.example.org",
            "EXAMPLE.org .example.org *.example.org example.org:443 https://b.example.org/",
            "ample.org a.example.org example.org:80 . <local>",
        ),
    ],
)
def test_no_proxy_takes_names_domains_addresses_and_networks(server, exempting, others):
    assert [each for each in f"{exempting} {others}".split() if is_exempt(server, each)] == (
        exempting.split()
    )


@given(st.text("[]:/.*%,1a \n"))
def test_an_odd_entry_in_no_proxy_spoils_no_other(odd):
    assert is_exempt("http://[::1]:8000", f"{odd},[::1]")


def test_certificates_are_trusted_by_a_variable_and_a_bad_one_is_named(
    home,  # noqa: F811
    small_site,
    monkeypatch,
):
    request = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
    request += ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request, "-keyout", "key", "-out", "own.pem"], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own.pem", "key")
    server = HTTPServer(("127.0.0.1", 0), Stranger)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.reply, server.tokens, url = A_SITE, [], f"https://127.0.0.1:{server.server_port}"
    with serving(server):
        with pytest.raises(Unreachable, match="name it in SSL_CERT_FILE"):
            Client(url, None)
        monkeypatch.setenv("SSL_CERT_DIR", "absent")
        with pytest.raises(Unreachable, match="Only the certificates in SSL_CERT_DIR"):
            Client(url, None)
        for name, words in [("absent.pem", "No such file"), ("run.txt", "It holds no PEM")]:
            monkeypatch.setenv("SSL_CERT_FILE", name)
            with pytest.raises(Invalid, match=f"SSL_CERT_FILE names {name}: {words}"):
                Client(url, None)
            assert Client(small_site.url, None).max_upload_bytes == 1
        monkeypatch.setenv("SSL_CERT_FILE", "own.pem")
        assert Client(url, None).max_upload_bytes == 1
        monkeypatch.setenv("SSLKEYLOGFILE", str(home / "absent/keys"))
        with pytest.raises(Invalid, match="SSLKEYLOGFILE names"):
            Client(url, None)
