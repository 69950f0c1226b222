"""Fills a site through the domain. It runs in a process that has the site open."""

from bakeoff.access import Viewer
from bakeoff.domain import accounts
from bakeoff.domain.setup.bundles import importing, sources, spec
from bakeoff.domain.teams import teams
from scoring import File


def trial(count, password, phase):
    """The task `trial`, with the phases `test` and `past`. Returns a token for each account."""
    organizer = accounts.create("organizer", email="", password=None, organizer=True)
    data = {"data": {"main": {"gold": "gold"}}}
    described = {
        "slug": "trial",
        "title": "A trial",
        "kind": "trial",
        "tracks": [{"slug": "closed", "kind": "closed"}],
        "corpora": [{"slug": "main", "name": "Main"}],
        "phases": [{"slug": "test"} | data | phase, {"slug": "past"} | data],
    }
    bundle = sources.Bundle(spec.TaskSpec.model_validate(described), lambda name: File(name, b"g"))
    task = importing.import_task(organizer, bundle).task
    tokens = enrol(task, count)
    first = accounts.named("user0")
    first.set_password(password)
    first.save()
    return tokens


def with_program(**scorer):
    """The task of `tests.programs`, with a team for each account. Returns their tokens."""
    from tests import programs

    organizer = accounts.create("owner", email="", password=None, organizer=True)
    task = importing.import_task(organizer, programs.bundle(programs.program(**scorer))).task
    return enrol(task, 4, "member")


def enrol(task, count, prefix="user"):
    """A token for each of `count` new people, who have a team each."""
    tokens = []
    for number in range(count):
        name = f"{prefix}{number}"
        user = accounts.create(name, email=f"{name}@example.org", password=None)
        teams.create(Viewer(user, task), name=f"Team {number}")
        tokens.append(accounts.issue_token(user, "tests"))
    return tokens
