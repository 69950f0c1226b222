"""Tasks of any size, and counts of the work that they cause. The benchmarks use them too."""

import sys
from contextlib import contextmanager
from itertools import product
from types import SimpleNamespace

from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bakeoff.domain import accounts
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import downloads, parts
from bakeoff.domain.setup.bundles import importing, sources, spec
from bakeoff.domain.submissions import primaries, uploads
from bakeoff.domain.teams import grants, teams
from scoring import File
from tests.world import TASK

GOLD = "我们 喜欢 北京\n今天 下雨\n"
PHASES = {"frozen": {}, "closed": {}, "blind": {"results": "organizers", "primary": "best"}}


@contextmanager
def queries():
    """Counts the queries, and the values that are sent with them."""
    counted = SimpleNamespace(count=0, values=0)

    def count(execute, sql, values, many, context):
        counted.count += 1
        counted.values += len(values or ())
        return execute(sql, values, many, context)

    with connection.execute_wrapper(count):
        yield counted


def calls(action):
    """How many Python functions it calls."""
    count, before = 0, sys.getprofile()

    def note(frame, event, argument):
        nonlocal count
        count += event == "call"

    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(before)
    return count


def _bundle(corpora, rounds):
    """A bundle with two tracks, and each of `PHASES` once a round, all with the same gold."""
    slugs = [f"c{number}" for number in range(corpora)]
    shared = {"runs_total": 3, "data": {slug: {"gold": "gold.txt"} for slug in slugs}}
    task = TASK | {
        "slug": f"task-{corpora}-{rounds}",
        "corpora": [{"slug": s, "licence": "Research", "training": "train.txt"} for s in slugs],
        "phases": [
            {"slug": f"{name}-{number}", **shared, **PHASES[name]}
            for number, name in product(range(rounds), PHASES)
        ],
    }
    return sources.Bundle(
        spec.TaskSpec.model_validate(task), lambda name: File(name, GOLD.encode())
    )


def load(world, corpora, rounds=1):
    """Import such a task, and score nothing."""
    world.slug = importing.import_task(world.organizer, _bundle(corpora, rounds)).task.slug
    return world


def play(world):
    """Alpha gets a grant on every board, and sends a run to each closed one. Then phases end."""
    organizer, alice = world.viewer(), world.viewer(world.alice)
    world.alpha = teams.create(alice, name="Alpha")
    corpora, runs = list(world.task.corpora.all()), []
    for corpus in corpora:
        downloads.accept_licence(alice, corpus)
        grants.grant(
            organizer, world.alpha, organizer.boards().filter(test_set__corpus=corpus), extra_runs=1
        )
    for board in organizer.boards().filter(track__slug="closed"):
        upload = uploads.Upload(alice, timezone.now())
        runs.append(upload.accept(board, File("run.txt", GOLD.encode())).run)
    world.work()
    for run in runs[::2]:
        primaries.choose(alice, run)
    if len(corpora) > 1:
        teams.decide(organizer, world.alpha, status="approved", barred_from=corpora[-1:])
    for phase in world.task.phases.exclude(slug__startswith="blind"):
        parts.save_phase(organizer, phase, closes=timezone.now())
        if phase.slug.startswith("frozen"):
            release.freeze(organizer, phase)


def page_queries(world, user):
    """The queries that each page about Alpha and its task takes, for a member or an organizer."""
    client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(user, 'scale')}"})
    client.force_login(user)
    user.notices.update(is_read=True)  # Counting unread ones takes a query more.
    slug, api = world.slug, f"/api/v1/tasks/{world.slug}"
    pages = {
        "Team page": world.alpha.get_absolute_url(),
        "Overview": reverse("task", args=[slug]),
        "API: grid": f"{api}/teams/{world.alpha.pk}/grid",
        "API: task": api,
        "API: runs": f"{api}/submissions",
    }
    if user == world.organizer:
        pages["Upload page"] = reverse("upload-for", args=[slug, world.alpha.pk])
        pages["List of runs"] = reverse("runs", args=[slug])
    else:
        pages["Upload page"] = reverse("upload", args=[slug])
        pages["Archive page"] = reverse("upload-archive", args=[slug])
        pages["List of runs"] = reverse("my-runs", args=[slug])
    found = {}
    for name, address in pages.items():
        with queries() as counted:
            assert client.get(address).status_code == 200, name
        found[name] = counted.count
    return found
