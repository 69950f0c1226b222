from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff.models import Evaluation, Task
from bakeoff.web.forms.people import FoundForm
from tests.world import GOLD, GOOD, POOR

MANAGE = "/tasks/cws/manage/"


@pytest.fixture
def organizer(client, request):
    people = request.getfixturevalue("world" if "world" in request.fixturenames else "cast")
    client.force_login(people.organizer)
    return client


def file(text):
    return SimpleUploadedFile("data.txt", text.encode())


def test_a_task_is_built_in_forms_and_stays_a_draft_until_published(organizer, cast):
    def post(path, **fields):
        response = organizer.post(path, fields)
        assert response.status_code == 302, response.context["form"].errors

    post("/new-task/", title="Words", slug="cws", kind="segmentation", registration="open")
    assert "Add a track." in organizer.post(MANAGE + "publish/", follow=True).text
    post(MANAGE + "setup/tracks/new/", name="Closed", slug="closed", kind="closed")
    post(MANAGE + "setup/corpora/new/", name="News", slug="news", training=file("我们 喜欢\n"))
    post(MANAGE + "setup/phases/new/", name="Test", slug="test", results="organizers", zone="UTC")
    post(MANAGE + "setup/pages/new/", title="Rules", slug="rules", body="# Be *fair*")
    post(MANAGE + "data/test/news/", gold=file(GOLD))
    cast.work()
    page = organizer.get(MANAGE + "data/test/news/").text
    assert all(text in page for text in ("scores perfectly", "OOV rate", "Baseline", "Topline"))
    assert "<h2>Be <em>fair</em></h2>" in organizer.get("/tasks/cws/pages/rules/").text

    assert not Task.objects.get().published
    post(MANAGE + "publish/")
    assert (Task.objects.get().published, Task.objects.get().phases.get().primary) == (
        True,
        "latest",
    )


def test_a_preview_shows_what_a_participant_would_see(organizer, cast):
    cast.start({"results": "organizers"})
    board = cast.board().get_absolute_url()
    assert "previewing" in organizer.post(MANAGE + "preview/", follow=True).text
    assert organizer.get(board).status_code == 403
    assert organizer.get("/tasks/cws/data/test/news/gold").status_code == 403
    organizer.get(MANAGE)
    assert organizer.get(board).status_code == 200


@pytest.mark.parametrize(
    ("typed", "zone", "instant"),
    [
        ("2027-03-08T23:59", "AoE", datetime(2027, 3, 9, 11, 59, tzinfo=UTC)),
        ("2027-03-08T23:59", "Asia/Shanghai", datetime(2027, 3, 8, 15, 59, tzinfo=UTC)),
        ("2027-07-01T12:00:30", "Europe/Berlin", datetime(2027, 7, 1, 10, 0, 30, tzinfo=UTC)),
        ("2027-03-28T02:30", "Europe/Berlin", None),
        ("2027-10-31T02:30", "Europe/Berlin", None),
        ("2027-07-01T12:00+05:00", "UTC", datetime(2027, 7, 1, 7, 0, tzinfo=UTC)),
    ],
)
def test_times_are_exact_instants_typed_in_any_zone(organizer, world, typed, zone, instant):
    fields = {"name": "Test", "slug": "test", "closes": typed, "zone": zone, "primary": "best"}
    response = organizer.post(f"{MANAGE}setup/phases/{world.phase.pk}/", fields)
    assert world.phase.closes == instant
    assert instant or "clocks change" in response.text


def test_a_taken_short_name_is_refused_on_the_form(organizer, world):
    fields = {"name": "Again", "slug": "open", "kind": "open"}
    assert "in use in this task" in organizer.post(MANAGE + "setup/tracks/new/", fields).text
    fields = {"title": "Again", "slug": "cws", "kind": "segmentation", "registration": "open"}
    assert "already exists" in organizer.post("/new-task/", fields).text


def test_the_scoring_form_comes_from_the_kind(organizer, cast):
    cast.start(kind="summarization", corpora=[{"slug": "news"}], files={"gold.txt": "rain fell\n"})
    form = organizer.get(MANAGE + "scoring/").context["form"]
    fields = {field.name: field.value() or "" for field in form}
    organizer.post(MANAGE + "scoring/", fields | {"option-stem": "on", "option-max_words": "50"})
    assert "max_words:50" in cast.board().test_set.version.signature
    assert cast.task.main.options["stem"] is True
    refused = organizer.post(MANAGE + "scoring/", fields | {"metric": "rougeLsum_f"})
    assert "sentences" in refused.context["form"].non_field_errors()[0]


def test_an_export_comes_back_as_a_draft_under_a_new_name(organizer, world):
    bundle = SimpleUploadedFile("cws.zip", organizer.get(MANAGE + "export").getvalue())
    response = organizer.post("/new-task/bundle/", {"file": bundle, "slug": "next"})
    assert response.url == "/tasks/next/manage/"
    assert not Task.objects.get(slug="next").published


def test_a_bundle_imported_in_the_browser_makes_nobody_else_an_organizer(organizer, world):
    world.task.organizers.add(world.carol)
    bundle = SimpleUploadedFile("cws.zip", organizer.get(MANAGE + "export").getvalue())
    response = organizer.post("/new-task/bundle/", {"file": bundle, "slug": "next"}, follow=True)
    assert "names “carol” as an organizer" in response.text
    assert list(Task.objects.get(slug="next").organizers.all()) == [world.organizer]


def test_each_act_on_runs_and_teams_is_in_the_audit_log(organizer, cast):
    world = cast.start({"runs_total": 5})
    run, team = world.submit(world.alice, GOOD), f"{MANAGE}teams/{world.alpha.pk}/"
    board = {"phase": "test", "track": "closed", "corpus": "news", "affirm": "on"}
    for path, fields in {
        f"{MANAGE}runs/{run.pk}/move/": {"track": world.board("open").track_id},
        f"{MANAGE}runs/{run.pk}/disqualify/": {"reason": "Saw the gold"},
        f"{MANAGE}runs/{run.pk}/reinstate/": {},
        team + "upload/": board | {"file": file(POOR)},
        team + "grant/": {"extra_runs": 2, "zone": "UTC", "chosen": world.board().pk},
        team + "members/add/": FoundForm.of(world.carol).initial,
        team + "status/": {"status": "rejected"},
        MANAGE + "announcements/": {"title": "Deadline moved", "body": "By a day."},
    }.items():
        assert organizer.post(path, fields).status_code == 302
    log = organizer.get(MANAGE + "log/").context["page"]
    assert [event.action for event in log][:8] == [
        *("announced", "team-changed", "member-added", "granted"),
        *("uploaded", "reinstated", "disqualified", "moved"),
    ]
    assert "Deadline moved" in organizer.get("/tasks/cws/").text


def test_identical_files_are_pointed_out(organizer, world):
    for user in (world.alice, world.bob):
        world.upload(user, GOOD)
    assert "very same file" in organizer.get(MANAGE + "runs/").text


def test_a_failure_is_shown_and_can_be_retried(organizer, world):
    run = world.upload(world.alice, GOOD)
    Evaluation.objects.filter(submission=run).update(state="failed", attempts=3, error="It broke.")
    assert "It broke." in organizer.get(MANAGE + "queue/").text
    organizer.post(f"{MANAGE}queue/{run.current_id}/retry/")
    assert organizer.get(MANAGE + "queue/").context["ours"] == 1
    world.work()
    assert world.fresh(run).state == "scored"


def test_one_tasks_organizer_cannot_reach_anothers_rows(organizer, world):
    run, track = world.submit(world.alice, GOOD), world.board().track
    fields = {"title": "Mine", "slug": "mine", "kind": "segmentation", "registration": "open"}
    organizer.force_login(world.user("outsider", organizer=True))
    organizer.post("/new-task/", fields)
    for path in (
        f"runs/{run.pk}/move/",
        f"teams/{run.team.pk}/grant/",
        f"setup/tracks/{track.pk}/",
    ):
        assert organizer.get("/tasks/mine/manage/" + path).status_code == 404
