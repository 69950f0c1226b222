"""People are told what they can send, what it will count as, and what was done to it."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from bakeoff.domain.leaderboards import release
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import grants
from tests.api.calls import Caller, answer
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, PHASE, POOR, TASK

UPLOAD = "/tasks/cws/upload/"
DAY = timedelta(days=1)
DEV = PHASE | {"slug": "dev", "runs_total": 1}
BLIND = PHASE | {"results": "organizers"}


def said(world, page=UPLOAD):
    return words(signed_in(world.alice).get(page))


def test_the_upload_form_shows_each_boards_quota(cast):
    world = cast.start({"runs_total": 3, "runs_per_day": 2})
    assert "Each boardRuns left in total: 3. Runs left in these 24 hours: 2." in said(world)
    world.upload(world.alice, GOOD)
    for page in (UPLOAD, UPLOAD + "archive/"):
        assert "Closed · NewsRuns left in total: 2." in said(world, page)
        assert "Open · NewsRuns left in total: 3." in said(world, page)


@pytest.mark.parametrize("page", [UPLOAD, UPLOAD + "archive/"])
@pytest.mark.parametrize("phases", [[DEV, BLIND], [BLIND, DEV]])
def test_an_open_development_phase_is_preselected_over_a_blind_one(cast, phases, page):
    world = cast.start(phases=phases)
    form = Tab(signed_in(world.alice), page)
    assert form["phase"] == "dev" and "Test (blind)" in form.response.text


def test_the_blind_phase_is_preselected_once_it_alone_takes_the_teams_runs(cast):
    now = timezone.now()
    world = cast.start(phases=[BLIND | {"closes": now}, DEV | {"closes": now}])
    grants.grant(world.viewer(), world.alpha, [world.board()], until=now + DAY)
    assert Tab(signed_in(world.alice), UPLOAD)["phase"] == "test"


def test_a_spent_quota_is_named_and_not_a_phase_that_opens_later(cast):
    world = cast.start(phases=[DEV, BLIND | {"opens": timezone.now() + 90 * DAY}])
    for track in ("closed", "open"):
        world.upload(world.alice, GOOD, track, phase="dev")
    notice = signed_in(world.alice).get(UPLOAD).context["obstacle"]
    assert notice.startswith("Your team has used all its runs")


def test_the_grid_counts_no_runs_left_after_the_deadline(cast):
    world = cast.start({"runs_total": 3})
    page = world.alpha.get_absolute_url()
    assert "3 left now" in said(world, page)
    world.close()
    assert " left" not in said(world, page)


def test_form_grid_and_receipt_say_that_a_run_is_post_evaluation(cast):
    world = cast.start({"runs_total": 3})
    world.freeze()
    assert "so a run sent to it is post-evaluation" in said(world)
    assert "3 left for post-evaluation" in said(world, world.alpha.get_absolute_url())
    alice = Caller(world.alice)
    assert answer(alice.get(f"tasks/cws/teams/{world.alpha.pk}/grid"))["cells"][0][
        "post_evaluation"
    ]
    assert "no part of the official results" in answer(alice.upload(GOOD), 202)["warnings"][0]


def test_a_team_learns_that_its_run_was_moved_and_why_and_nobody_else_does(world, client):
    run = world.submit(world.alice, GOOD)
    runs.move(world.viewer(), run, track=world.board("open").track, reason="Used a lexicon")
    page, route = run.get_absolute_url(), f"submissions/{run.pk}"
    assert "from the track Closed to Open. Reason: Used a lexicon" in said(world, page)
    assert f"An organizer moved #{run.pk} to Open" in said(world, world.alpha.get_absolute_url())
    assert "Moved" in said(world, "/tasks/cws/runs/")
    ours = answer(Caller(world.alice).get(route))
    assert (ours["moved_from"], ours["move_reason"]) == ("closed", "Used a lexicon")
    assert "lexicon" not in client.get(page).text + Caller(world.bob).get(route).text


def test_a_stale_button_tells_an_outsider_nothing_of_a_run(world):
    run = world.submit(world.alice, GOOD)
    response = signed_in(world.bob).post(f"/runs/{run.pk}/primary/", {"seen": "{}"}, follow=True)
    assert response.status_code == 403 and "was “" not in response.text


def test_error_analysis_is_offered_before_the_licence_and_accepting_leads_back(cast):
    world = cast.start(corpora=[TASK["corpora"][0] | {"licence": "Research only."}])
    run, alice = world.submit(world.alice, POOR), signed_in(world.alice)
    release.release(world.viewer(), world.phase, gold_released=True)
    analysis = f"/tasks/cws/analysis/test/news/{run.pk}/"
    assert f'href="{analysis}"' in alice.get(run.get_absolute_url()).text
    licence = f"/tasks/cws/corpora/news/licence/?next={analysis}"
    assert f'href="{licence}"' in alice.get(analysis).text
    back = Tab(alice, licence).send()
    assert back.redirect_chain == [(analysis, 302)] and "Kinds of error" in back.text


def test_accepting_a_licence_leads_to_no_other_site(cast):
    world = cast.start(corpora=[TASK["corpora"][0] | {"licence": "Research only."}])
    address = "/tasks/cws/corpora/news/licence/?next=//example.org/"
    assert signed_in(world.alice).post(address).url == "/tasks/cws/#data"


def test_the_audit_log_names_files_and_settings_in_words(world):
    organizer, corpus = signed_in(world.organizer), world.board().corpus
    form = Tab(organizer, f"/tasks/cws/manage/setup/corpora/{corpus.pk}/")
    form.send(training=SimpleUploadedFile("words.txt", "北京\n".encode()))
    release.release(world.viewer(), world.phase, results="team")
    log = words(organizer.get("/tasks/cws/manage/log/"))
    assert "Training data: train.txt → words.txt" in log
    assert "Results: Public → Each team sees its own scores" in log
