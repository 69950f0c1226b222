import re
from pathlib import Path

import pytest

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
