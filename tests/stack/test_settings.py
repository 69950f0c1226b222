import re
import runpy
import traceback
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from bakeoff.cli import site as starting

ROOT = Path(__file__).parents[2]
VARIABLE = r"(BAKEOFF_[A-Z0-9_]+|DATABASE_URL|REDIS_URL)"


def test_the_settings_page_lists_exactly_the_variables_that_are_read():
    sources = [
        path for package in ("bakeoff", "scoring") for path in (ROOT / package).rglob("*.py")
    ]
    read = {name for path in sources for name in re.findall(f'"{VARIABLE}"', path.read_text())}

    listed = re.findall(rf"^\| `{VARIABLE}` \|", (ROOT / "docs/settings.md").read_text(), re.M)

    assert sorted(listed) == sorted(read)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BAKEOFF_SCORING_SLOTS", "two"),
        ("BAKEOFF_SCORING_SECONDS", "0"),
        ("BAKEOFF_URL", "bakeoff.example.org"),
        ("BAKEOFF_LOG_LEVEL", "loud"),
        ("BAKEOFF_EMAIL_URL", "mail.example.org"),
        ("DATABASE_URL", "db.example.org"),
        ("DATABASE_URL", "mysql://127.0.0.1/bakeoff"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(new_site, name, value):
    site = new_site("embedded", **{"BAKEOFF_URL": "http://localhost", name: value})

    done = site.run("worker", "--check")

    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert name in done.stderr


@pytest.fixture
def read_settings(monkeypatch):
    def read(**env):
        needed = {"BAKEOFF_URL": "http://localhost", "BAKEOFF_S3_BUCKET": "bakeoff"}
        for name, value in (needed | env).items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "bakeoff/settings.py"))

    return read


@pytest.mark.parametrize("password", ["hush/hush", "12/hush==", "/hush", "a@hush/b", "12?hush"])
@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "postgres://user:{}@localhost/name"),
        ("REDIS_URL", "redis://:{}@localhost:6379/0"),
        ("BAKEOFF_EMAIL_URL", "smtp+tls://user:{}@localhost:587"),
        ("BAKEOFF_S3_ENDPOINT", "https://user:{}@localhost"),
        ("BAKEOFF_URL", "https://user:{}@localhost"),
    ],
)
def test_a_password_that_breaks_its_url_is_refused_unquoted(read_settings, name, url, password):
    with pytest.raises(ImproperlyConfigured, match=f"{name} .* Percent-encode") as refused:
        read_settings(**{name: url.format(password)})

    assert "hush" not in "".join(traceback.format_exception(refused.value))


@pytest.mark.parametrize("password", ["hush#hush", "12#hush", "[hush"])
def test_other_marks_that_break_a_url_are_refused_too(read_settings, password):
    with pytest.raises(ImproperlyConfigured, match="Percent-encode") as refused:
        read_settings(REDIS_URL=f"redis://:{password}@localhost/0")

    assert "hush" not in "".join(traceback.format_exception(refused.value))


@pytest.mark.parametrize(
    ("url", "key", "value"),
    [
        ("postgres://user:a%2Fb@localhost/name", "PASSWORD", "a/b"),
        ("postgres://user:a#b@localhost/name", "PASSWORD", "a#b"),
        ("postgres://user:a@b@localhost/name", "PASSWORD", "a@b"),
        ("postgres://user@one:5432,two:5433/name", "HOST", "one,two"),
        ("postgres://localhost:5432/name?user=me@server", "NAME", "name"),
        ("sqlite:////srv/a@b/site.db", "NAME", "/srv/a@b/site.db"),
    ],
)
def test_unusual_database_urls_are_read(read_settings, url, key, value):
    assert read_settings(DATABASE_URL=url)["DATABASES"]["default"][key] == value


@pytest.mark.parametrize(("key", "is_short"), [("k" * 49, True), ("k" * 50, False)])
def test_a_service_warns_of_a_short_key(settings, monkeypatch, caplog, key, is_short):
    settings.SECRET_KEY = key
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    for outside in ("bakeoff.cli.site.open_site", "signal.signal", "logging.captureWarnings"):
        monkeypatch.setattr(outside, lambda *args: None)

    starting.start_service()

    assert ("BAKEOFF_SECRET_KEY is short" in caplog.text) == is_short
    assert key not in caplog.text
