"""A sign-in provider on a loopback port, which speaks OpenID Connect and as GitHub and ORCID do."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

from tests.stack.servers import free_port

CLIENT_ID, SECRET = "bakeoff", "a secret that only the site and its provider know"
NAMES = {"oidc": "Example University", "github": "GitHub", "orcid": "ORCID"}

_CONSENT = """<!doctype html><title>Provider</title><main><form method="post">
<button name="answer" value="yes">Authorize</button><button name="answer" value="no">Deny</button>
</form></main>"""


@dataclass
class Profile:
    uid: str = "7"
    name: str = "dana"
    email: str | None = "dana@example.org"
    verified: bool = True


class LocalProvider(AbstractContextManager):
    """Whoever comes is `profile`. `faults` gives, by the end of a path, a status and a body."""

    def __init__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", free_port()), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.profile, self.faults, self.grants, self.issued = Profile(), {}, {}, []
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    @property
    def env(self):
        """The variables that have a site offer all three."""
        env = {"BAKEOFF_OIDC_NAME": NAMES["oidc"], "BAKEOFF_ORCID_API_URL": f"{self.url}/pub"}
        for key in NAMES:
            given = {"URL": f"{self.url}/{key}", "CLIENT_ID": CLIENT_ID, "SECRET": SECRET}
            env |= {f"BAKEOFF_{key.upper()}_{name}": value for name, value in given.items()}
        return env | {"no_proxy": "127.0.0.1"}

    def discovery(self):
        base = f"{self.url}/oidc"
        return {
            "issuer": base,
            "authorization_endpoint": f"{base}/authorize",
            "token_endpoint": f"{base}/token",
            "userinfo_endpoint": f"{base}/userinfo",
            "jwks_uri": f"{base}/keys",
        }

    def tokens(self, sent):
        """What a code is worth: nothing, unless all is as when it was granted."""
        asked = self.grants.pop(sent.get("code"), {})
        digest = hashlib.sha256(sent.get("code_verifier", "").encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        is_client = (sent.get("client_id"), sent.get("client_secret")) == (CLIENT_ID, SECRET)
        is_same = asked.get("redirect_uri") == sent["redirect_uri"]
        if not (is_client and is_same and asked.get("code_challenge", challenge) == challenge):
            return None
        access, refresh = (secrets.token_hex() for _ in range(2))
        claims = {"iss": f"{self.url}/oidc", "aud": CLIENT_ID, "exp": int(time.time()) + 3600}
        identity = jwt.encode(claims | {"sub": self.profile.uid}, SECRET)
        self.issued += [access, refresh, identity]
        issued = {"access_token": access, "refresh_token": refresh, "id_token": identity}
        return issued | {"token_type": "bearer", "orcid": self.profile.uid}

    def private(self):
        """By path, what the bearer of a token may read."""
        who = self.profile
        claims = {"sub": who.uid, "preferred_username": who.name}
        claims |= {"email": who.email, "email_verified": who.verified} if who.email else {}
        return {
            "/oidc/userinfo": claims,
            "/github/api/v3/user": {"id": int(who.uid), "login": who.name, "email": None},
            "/github/api/v3/user/emails": self._addresses(),
        }

    def public(self):
        who = self.profile
        name = {"given-names": {"value": who.name}, "family-name": None}
        person = {"name": name, "emails": {"email": self._addresses()}}
        return {
            "/oidc/.well-known/openid-configuration": self.discovery(),
            f"/pub/v3.0/{who.uid}/record": {
                "orcid-identifier": {"path": who.uid},
                "person": person,
            },
        }

    def _addresses(self):
        who = self.profile
        return [{"email": who.email, "primary": True, "verified": who.verified}] * bool(who.email)


class _Handler(BaseHTTPRequestHandler):
    AUTHORIZE = ("/oidc/authorize", "/github/login/oauth/authorize", "/orcid/oauth/authorize")
    TOKEN = ("/oidc/token", "/github/login/oauth/access_token", "/orcid/oauth/token")

    def do_GET(self):
        provider, path = self.server.provider, urlsplit(self.path).path
        is_bearer = self.headers.get("Authorization", "").partition(" ")[2] in provider.issued
        readable = provider.public() | (provider.private() if is_bearer else {})
        if path in self.AUTHORIZE:
            self._answer(200, _CONSENT, {"Content-Type": "text/html"})
        else:
            self._answer(200 if path in readable else 404, json.dumps(readable.get(path, {})))

    def do_POST(self):
        provider, address = self.server.provider, urlsplit(self.path)
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if address.path in self.AUTHORIZE:
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.grants[code] = asked
            outcome = {"code": code} if sent["answer"] == "yes" else {"error": "access_denied"}
            query = urlencode(outcome | {"state": asked["state"]})
            self._answer(302, "", {"Location": f"{asked['redirect_uri']}?{query}"})
        elif address.path in self.TOKEN and (tokens := provider.tokens(sent)):
            self._answer(200, json.dumps(tokens))
        else:
            self._answer(400, '{"error": "invalid_grant"}')

    def _answer(self, status, body, headers=None):
        for end, fault in self.server.provider.faults.items():
            if urlsplit(self.path).path.endswith(end):
                status, body = fault
        self.send_response(status)
        for name, value in (headers or {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass
