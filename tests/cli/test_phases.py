"""`bakeoff phase`, against a live server."""

import pytest

from bakeoff.domain import accounts
from tests.cli.command import in_process


@pytest.fixture
def phase(live_server, cast, tmp_path):
    """Runs `bakeoff phase VERB cws test ...` as someone, with no terminal to ask in."""
    cast.start()

    def run(person, verb, *flags, slug="test"):
        site = {"BAKEOFF_SERVER": live_server.url, "XDG_CONFIG_HOME": str(tmp_path)}
        token = accounts.issue_token(person, "tests")
        arguments = ("phase", verb, "cws", slug, *flags)
        return in_process(*arguments, BAKEOFF_TOKEN=token, no_proxy="*", **site)

    return run


def test_a_release_changes_only_what_is_named_and_stops_at_a_warning(cast, phase):
    assert phase(cast.organizer, "release", "--results", "team", "--anonymous").returncode == 0

    stopped = phase(cast.organizer, "release", "--results", "public", "--gold")
    assert stopped.returncode == 1
    assert "could upload the gold" in stopped.stderr and "--yes" in stopped.stderr
    assert (cast.phase.results, cast.phase.gold_released) == ("team", False)

    done = phase(cast.organizer, "release", "--gold", "--yes")
    assert "(results: team, teams: anonymous, gold: released)" in done.stdout


def test_a_freeze_needs_an_organizer_who_says_yes(cast, phase):
    assert "organizers" in phase(cast.alice, "freeze", "--yes").stderr
    assert "Nothing was changed" in phase(cast.organizer, "freeze").stderr
    assert "Choose from: test" in phase(cast.organizer, "freeze", "--yes", slug="tset").stderr
    assert not cast.phase.is_frozen
