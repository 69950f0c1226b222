import hashlib
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff import middleware
from bakeoff.domain.evaluation import evaluations, workers
from bakeoff.domain.leaderboards import release
from bakeoff.models import Submission
from tests.api.calls import Caller, answer, refusal, zipped
from tests.world import GOOD, PERFECT, POOR, claim_next, variant

PAST = {"closes": "2020-01-01T00:00:00Z"}


def read(user, run):
    return answer(Caller(user).get(f"submissions/{run.pk}"))


def test_a_run_goes_from_queued_to_scored(world):
    world.upload(world.bob, POOR)
    alice = Caller(world.alice)
    sent = answer(alice.upload(GOOD, name="我的 run"), 202)
    assert sent["sha256"] == hashlib.sha256(GOOD.encode()).hexdigest()
    assert (sent["state"], sent["metrics"], sent["warnings"]) == ("queued", None, [])
    assert (sent["queue_place"], sent["worker_alive"]) == (2, False)
    workers.beat("here", 1)
    world.work()
    run = answer(alice.get(f"submissions/{sent['id']}"))
    assert (run["state"], run["name"], run["primary"]) == ("scored", "我的 run", True)
    assert (run["queue_place"], run["worker_alive"]) == (None, True)
    assert run["metrics"]["recall"] == pytest.approx(4 / 5)
    assert alice.get(f"submissions/{run['id']}/file").content == GOOD.encode()


def test_a_run_is_not_scored_until_its_board_shows_it(world):
    run = world.submit(world.alice, GOOD)
    type(run.board).objects.update(ranked_revision=0)
    shown = read(world.alice, run)
    assert (shown["state"], shown["metrics"]) == ("scoring", None)


def test_each_refusal_of_an_upload_has_its_status(cast, monkeypatch):
    world = cast.start({"runs_total": 1})
    alice = Caller(world.alice)
    refusal(Caller().upload(GOOD), 401)
    assert "no team" in refusal(Caller(world.carol).upload(GOOD), 403)
    refusal(alice.upload(GOOD, corpus="other"), 404)
    assert "Line 1" in refusal(alice.upload("别的 文本\n"), 422)
    second = SimpleUploadedFile("second.txt", POOR.encode())
    assert "one file" in refusal(alice.upload(GOOD, more=second), 422)
    first = answer(alice.upload(GOOD), 202)
    again = answer(alice.upload(GOOD), 202)
    assert again["id"] == first["id"] and "already sent" in again["warnings"][0]
    refusal(alice.upload(POOR), 429)
    monkeypatch.setenv("BAKEOFF_MAX_UPLOAD_MB", "0.01")
    for size in (20_000, 2_000_000):
        assert "limit" in refusal(alice.upload("x" * size), 413)


def test_the_time_of_arrival_decides_the_deadline(cast):
    alice = Caller(cast.start(PAST).alice)
    assert "deadline" in refusal(alice.upload(GOOD), 403)
    alice.client.defaults[middleware.ARRIVED] = datetime(2019, 12, 31, tzinfo=UTC).timestamp()
    assert answer(alice.upload(GOOD), 202)["received_at"] == "2019-12-31T00:00:00Z"


def test_only_an_organizer_uploads_for_a_team(cast):
    world = cast.start(PAST)
    refusal(Caller(world.alice).upload(GOOD, team=world.alpha.pk), 403)
    organizer = Caller(world.organizer)
    refusal(organizer.upload(GOOD, team=0), 404)
    assert answer(organizer.upload(GOOD, team=world.beta.pk), 202)["team"] == "Beta"


def test_an_archive_gets_a_result_for_each_file(world):
    archive = zipped({"closed/news/a.txt": GOOD, "news_test_result_O_a.utf8": POOR, "x.txt": GOOD})
    response = Caller(world.alice).form("tasks/cws/archives", archive, "all.zip", phase="test")
    closed, opened, stray = answer(response, 202)["files"]
    assert (closed["run"]["track"], opened["run"]["track"]) == ("closed", "open")
    assert "no resources" in opened["run"]["warnings"][0]
    assert (stray["file"], stray["run"]) == ("x.txt", None) and "board" in stray["error"]


def test_a_team_renames_declares_picks_and_withdraws(world):
    world.submit(world.alice, GOOD, "open")
    route = f"submissions/{world.submit(world.alice, POOR, 'open').pk}"
    alice, bob = Caller(world.alice), Caller(world.bob)
    for response in bob.patch(route), bob.post(f"{route}/primary"), bob.post(f"{route}/withdraw"):
        assert response.status_code == 403, response.content
    assert answer(alice.patch(route, name="Chars"))["warnings"]
    run = answer(alice.patch(route, resources="A lexicon"))
    assert (run["name"], run["resources"], run["warnings"]) == ("Chars", "A lexicon", [])
    assert (run["primary"], answer(alice.post(f"{route}/primary"))["primary"]) == (False, True)
    run = answer(alice.post(f"{route}/withdraw"))
    assert (run["standing"], run["primary"]) == ("withdrawn", False)


def test_lists_are_paged_and_hold_only_what_is_ones_own(world):
    ids = [world.upload(world.alice, variant(n)).pk for n in range(3)]
    world.upload(world.bob, GOOD)
    alice, route = Caller(world.alice), "tasks/cws/submissions"
    pages = [answer(alice.get(route, size=2, page=n)) for n in (1, 2, 3)]
    assert [[run["id"] for run in page["items"]] for page in pages] == [ids[:0:-1], ids[:1], []]
    assert [(page["count"], page["next_page"]) for page in pages] == [(3, 2), (3, None), (3, None)]
    assert answer(Caller(world.organizer).get(route))["count"] == 4
    assert answer(Caller(world.carol).get(route))["count"] == 0


def test_a_blind_phase_hides_scores_and_which_run_is_best(cast):
    world = cast.start({"results": "organizers", "primary": "best"})
    runs = [world.submit(world.alice, text) for text in (PERFECT, POOR)]
    for run in runs:
        shown = read(world.alice, run)
        assert (shown["state"], shown["scores_hidden"]) == ("scored", True)
        assert shown["metrics"] is shown["intervals"] is shown["primary"] is None
    assert read(world.organizer, runs[0])["metrics"]["f"] == 1

    release.release(world.viewer(), world.phase, results="team")
    shown = read(world.alice, runs[0])
    assert shown["metrics"]["f"] == 1 and not {"rank", "group", "beats_baseline"} & set(shown)
    refusal(Caller(world.bob).get(f"submissions/{runs[0].pk}"), 404)


def test_outsiders_see_a_public_runs_scores_but_not_its_file_or_anonymous_names(world):
    run = world.submit(world.alice, GOOD, "open", name="Secret", resources="Secret lexicon")
    Submission.objects.update(warnings=["Secret warning"])
    shown = read(None, run)
    assert (shown["team"], shown["resources"]) == ("Alpha", "Secret lexicon")
    assert (shown["sha256"], shown["file_name"], shown["warnings"]) == (None, None, [])
    refusal(Caller(world.bob).get(f"submissions/{run.pk}/file"), 403)

    release.release(world.viewer(), world.phase, anonymous=True)
    shown = read(world.bob, run)
    assert shown["metrics"] and shown["team_id"] is None
    assert "Secret" not in str(shown) and "Alpha" not in str(shown)


def test_a_failure_shows_its_reason_to_the_team_and_its_trace_to_organizers(world):
    run = world.upload(world.alice, GOOD)
    evaluations.fail(claim_next(), "It crashed.", "Traceback: gold", final=True)
    seen = [read(user, run) for user in (world.bob, world.alice, world.organizer)]
    assert [(each["state"], each["error"], each["trace"]) for each in seen] == [
        ("failed", None, None),
        ("failed", "It crashed.", None),
        ("failed", "It crashed.", "Traceback: gold"),
    ]
