from bakeoff.models import Announcement, Page
from tests.api.calls import Caller, answer, refusal


def test_a_visitor_reads_a_task_with_its_pages_and_announcements(world):
    Page.objects.create(task=world.task, slug="rules", title="Rules", body="Be *fair*.")
    Announcement.objects.create(task=world.task, title="Hello")
    visitor = Caller()
    task = answer(visitor.get("tasks/cws"))
    assert (task["kind"], task["metric"], task["team_id"]) == ("segmentation", "f", None)
    assert [board["track"] for board in task["boards"]] == ["closed", "open"]
    assert task["phases"][0]["is_open"] and world.phase.salt not in str(task)
    assert task["pages"] == [{"slug": "rules", "title": "Rules"}]
    assert answer(visitor.get("tasks/cws/pages/rules"))["body"] == "Be *fair*."
    assert answer(visitor.get("tasks/cws/announcements"))["items"][0]["title"] == "Hello"


def test_an_export_imports_again_under_a_new_slug(world):
    organizer, alice = Caller(world.organizer), Caller(world.alice)
    refusal(alice.get("tasks/cws/export"), 403)
    bundle = organizer.get("tasks/cws/export").getvalue()
    refusal(alice.form("tasks", bundle, "cws.zip", slug="mine"), 403)
    assert "already" in refusal(organizer.form("tasks", bundle, "cws.zip"), 422)
    assert "task.yaml" in refusal(organizer.form("tasks", "words", "cws.zip"), 422)

    task = answer(organizer.form("tasks", bundle, "cws.zip", slug="next", draft=True), 201)
    assert (task["slug"], task["published"], len(task["boards"])) == ("next", False, 2)
    refusal(alice.get("tasks/next"), 404)
    for caller, slugs in (alice, ["cws"]), (organizer, ["next", "cws"]):
        assert [each["slug"] for each in answer(caller.get("tasks"))["items"]] == slugs
