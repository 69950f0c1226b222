"""A site behind a proxy. Requests here carry the headers that the proxy would add."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.stack.contest import PASSWORD, Contest, send_form
from tests.stack.servers import wait_for

CAMPUS = "192.0.2.1"
HTTPS = {"BAKEOFF_URL": "https://bakeoff.example.org"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    env = {"BAKEOFF_TRUSTED_PROXIES": "1", "BAKEOFF_UPLOADS_PER_MINUTE": "3"}
    with Contest(tmp_path_factory.mktemp("proxied"), env=env) as site:
        yield site.seed().start()


def through_proxy(address, claimed="203.0.113.1"):
    """The proxy appends the address that it sees to whatever the client claims."""
    return {"X-Forwarded-For": f"{claimed}, {address}"}


def sign_up(site, name, address):
    fields = {"username": name, "email": f"{name}@example.org"}
    with site.client(**through_proxy(address)) as browser:
        return send_form(
            browser, "/accounts/signup/", **fields, password1=PASSWORD, password2=PASSWORD
        )


def sign_in(site, name, password, headers):
    with site.client(**headers) as browser:
        return send_form(browser, "/accounts/login/", login=name, password=password)


def test_the_deployment_check_is_clean(new_site):
    manage = Path(__file__).parents[2] / "manage.py"
    command = [sys.executable, manage, "check", "--deploy", "--fail-level", "DEBUG"]
    env = new_site("embedded", **HTTPS).env

    done = subprocess.run(command, env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr


def test_an_https_site_follows_its_proxy_and_still_answers_probes(new_site):
    site = new_site("embedded", **HTTPS).start()
    public = {"Host": "bakeoff.example.org"}

    plain = site.http.get("/accounts/login/", headers=public | {"X-Forwarded-Proto": "http"})
    secure = site.http.get("/accounts/login/", headers=public | {"X-Forwarded-Proto": "https"})

    assert plain.headers["Location"] == "https://bakeoff.example.org/accounts/login/"
    assert secure.status_code == 200
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "max-age=31536000" in secure.headers["Strict-Transport-Security"]
    assert site.http.get("/healthz").status_code == 200
    assert site.http.get("/", headers={"Host": "other.example.org"}).status_code == 400


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/tasks/trial/", "/nowhere/"])
def test_pages_may_load_nothing_inline_or_from_elsewhere(site, path):
    header = site.http.get(path).headers["Content-Security-Policy"]

    policy = {name: set(sources) for name, *sources in map(str.split, header.split(";"))}

    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == {"'none'"}
    assert policy["script-src"] == policy["style-src"] == policy["form-action"] == {"'self'"}
    assert set().union(*policy.values()) == {"'self'", "'none'", "data:"}


def test_guessing_locks_one_account_and_not_the_campus(site):
    assert sign_up(site, "guessed", CAMPUS).status_code == 302
    for n in range(10):
        varied = through_proxy(CAMPUS, f"203.0.113.{n}") | {"Host": f"127.0.0.1:{9000 + n}"}
        assert sign_in(site, "guessed", "a wrong guess", varied).status_code == 200

    locked = sign_in(site, "guessed", PASSWORD, through_proxy("198.51.100.9"))

    assert "Too many failed login attempts" in locked.text
    assert sign_in(site, "user0", PASSWORD, through_proxy(CAMPUS)).status_code == 302


def test_one_address_gets_300_sign_ups_whatever_it_claims_to_be(site):
    address = "192.0.2.2"
    with site.client() as browser:
        browser.get("/accounts/signup/")
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        for n in range(299):
            headers = through_proxy(address, f"203.0.113.{n % 250}")
            assert browser.post("/accounts/signup/", data=form, headers=headers).status_code == 200

    assert sign_up(site, "last", address).status_code == 302
    assert sign_up(site, "late", address).status_code == 429
    assert sign_up(site, "late", "192.0.2.3").status_code == 302


def test_uploads_are_limited_by_account_and_not_by_address(site):
    # Seven attempts put four into one minute, wherever the minute turns.
    answers = [site.send(n, headers=through_proxy(f"192.0.2.{n}")) for n in range(7)]

    assert [each.status_code for each in answers[:3]] == [202] * 3
    assert any("too many uploads" in each.text for each in answers if each.status_code == 429)
    assert site.send(1, team=1, headers=through_proxy("192.0.2.6")).status_code == 202


@pytest.mark.parametrize(
    ("forwarded", "client"),
    [
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("[::ffff:192.0.2.8]:4711", "192.0.2.8"),
        ("64:ff9b::192.0.2.9", "64:ff9b::c000:209"),
        ("2001:db8::1", "2001:db8::1"),
        ("192.0.2.10:4711", "192.0.2.10"),
    ],
)
def test_a_forwarded_address_is_read_whole(site, forwarded, client):
    site.http.get("/", headers=through_proxy(forwarded))

    assert [line["client"] for line in site.logs() if "client" in line][-1] == client


def test_forwarded_addresses_are_ignored_without_a_proxy(new_site):
    site = new_site("embedded").start()

    site.http.get("/", headers=through_proxy(CAMPUS))

    assert [line["client"] for line in site.logs() if "client" in line] == ["127.0.0.1"]


def test_logs_are_json_and_hold_no_secrets(new_site, postgres, redis):
    site = new_site("celery", BAKEOFF_LOG_LEVEL="debug", BAKEOFF_SECRET_KEY="the-secret-key")
    site.env["DATABASE_URL"] = site.env["DATABASE_URL"].replace("@", ":database-password@")
    site.env["REDIS_URL"] = redis.url.replace("//", "//:redis-password@")
    site.seed().start()
    site.finished(site.upload(70))
    assert site.signs_in()
    reset = site.command("user", "reset", "user0").strip()
    assert site.http.get(reset).status_code == 302
    assert site.http.post(reset).status_code == 403
    postgres.halt()
    redis.halt()
    assert site.http.get(reset).status_code == 503
    wait_for(lambda: "Cannot connect" in site.scorer.output, "the worker to complain of Redis")

    output = "".join(each.output for each in site.processes)

    key = reset.strip("/").rsplit("-", 1)[1]
    secrets = [key, PASSWORD, site.tokens[0], "the-secret-key"]
    for secret in [*secrets, "database-password", "redis-password"]:
        assert secret not in output
    lines = [json.loads(line) for line in output.split("\n")[:-1] if "Bakeoff is at" not in line]
    upload = next(line for line in lines if line.get("status") == 202)
    assert upload["route"].endswith("/submissions")
    assert upload.keys() >= {"time", "level", "method", "ms", "client"}
