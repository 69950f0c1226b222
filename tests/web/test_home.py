"""Which tasks the home page lists, and under which heading."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from bakeoff.domain.setup import stages, tasks
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.domain.setup.stages import Stage
from bakeoff.models import Phase, Task
from tests.api.calls import Caller, answer, refusal
from tests.web.tabs import Tab, signed_in
from tests.world import GOOD

NOINDEX = '<meta name="robots" content="noindex">'


def with_phases(world, title, *phases):
    """Each phase is given by its times, in days from now."""
    task = Task.objects.create(slug=title, title=title, published=True)
    subtask = world.task.main
    subtask.pk, subtask.task = None, task
    subtask.save()
    for number, days in enumerate(phases):
        times = {name: timezone.now() + timedelta(days=day) for name, day in days.items()}
        Phase.objects.create(task=task, slug=f"p{number}", **times)
    return task


@pytest.mark.parametrize(
    ("phases", "stage"),
    [
        ([], Stage.UPCOMING),
        ([{"opens": 1}], Stage.UPCOMING),
        ([{}], Stage.RUNNING),
        ([{"opens": -1, "closes": 1}], Stage.RUNNING),
        ([{"closes": -1}, {"opens": 1}], Stage.RUNNING),
        ([{}, {"frozen_at": -1}], Stage.RUNNING),
        ([{"closes": -1}, {"closes": 1, "frozen_at": -1}], Stage.FINISHED),
    ],
)
def test_a_tasks_phases_decide_its_stage(world, phases, stage):
    task = with_phases(world, "other", *phases)
    assert (stages.of(task), stages.is_finished(task)) == (stage, stage == Stage.FINISHED)


def test_the_home_page_groups_any_number_of_tasks_in_the_same_queries(world, client):
    with CaptureQueriesContext(connection) as for_one:
        client.get("/")
    count = len(for_one)
    for title, days in {"soon": {"opens": 1}, "over": {"closes": -1}, "now": {}}.items():
        with_phases(world, title, days)
    with CaptureQueriesContext(connection) as for_four:
        headings = re.findall(r"<h[23]>(?:<a [^>]*>)?([^<]+)", client.get("/").text)
    assert headings == [
        "Running",
        "now",
        "Word segmentation",
        "Upcoming",
        "soon",
        "Finished",
        "over",
    ]
    assert len(for_four) == count


def test_an_unlisted_task_is_listed_for_its_own_people_alone(world, client):
    assert NOINDEX not in client.get("/tasks/cws/").text
    Tab(signed_in(world.organizer), "/tasks/cws/manage/settings/").send(unlisted=True)
    for user, sees in [(None, 0), (world.carol, 0), (world.alice, 1), (world.organizer, 1)]:
        browser = signed_in(user) if user else client
        assert ("/tasks/cws/" in browser.get("/").text) == sees
        assert answer(Caller(user).get("tasks"))["count"] == sees
        assert NOINDEX in browser.get("/tasks/cws/").text
    assert client.get("/tasks/cws/data/test/news/input")["X-Robots-Tag"] == "noindex"


def test_a_runs_number_does_not_lead_into_an_unlisted_task(world, client):
    run = world.submit(world.alice, GOOD)
    tasks.edit(world.viewer(), unlisted=True)
    for browser in (client, signed_in(world.carol)):
        for address in ("/runs/%d/", "/runs/%d/file", "/runs/%d/receipt", "/tasks/other/runs/%d/"):
            assert browser.get(address % run.pk).status_code == 404
    refusal(Caller().get(f"submissions/{run.pk}"), 404)
    assert answer(Caller().get(f"submissions/{run.pk}", task="cws"))["id"] == run.pk
    assert signed_in(world.bob).get(f"/runs/{run.pk}/").status_code == 200
    link = f"/tasks/cws/runs/{run.pk}/"
    for address in (world.board().get_absolute_url(), "/tasks/cws/results/"):
        assert f'href="{link}"' in client.get(address, follow=True).text
    assert NOINDEX in client.get(link).text


def test_a_bundle_keeps_a_task_unlisted(world):
    assert sources.from_archive(exporting.bundle(world.task)).task.unlisted is None
    tasks.edit(world.viewer(), unlisted=True)
    bundle = sources.from_archive(exporting.bundle(world.task))
    assert bundle.task.format == 2
    assert importing.import_task(world.organizer, bundle, slug="copy").task.unlisted
