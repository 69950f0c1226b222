"""Freezing and releasing in good time, and what next year's task inherits."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from bakeoff.domain.evaluation import datasets
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import checklist, parts
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.domain.submissions import arrivals
from bakeoff.domain.teams import grants, teams
from bakeoff.errors import Forbidden, Invalid, NotFound
from bakeoff.models import Phase, Server, Submission, Version
from tests.api.calls import Caller, answer
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD, GOOD, PHASE, POOR

HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(arrivals, "PATIENCE_SECONDS", 0)


def while_it_is_checked(monkeypatch, act):
    """Have the act happen once, in the middle of the next upload."""
    validate, acts = datasets.validate, [act]

    def slowly(version, run):
        while acts:
            acts.pop()()
        return validate(version, run)

    monkeypatch.setattr(datasets, "validate", slowly)


@pytest.fixture
def extended(world):
    world.close()
    grants.grant(world.viewer(), world.alpha, [world.board()], until=timezone.now() + HOUR)
    return world


def next_year(world):
    bundle = sources.from_archive(exporting.bundle(world.task))
    return importing.import_task(world.organizer, bundle, slug="next", draft=True).task


def test_a_freeze_does_not_overtake_an_upload_that_came_in_time(world, monkeypatch):
    def close_and_freeze():
        world.close()
        with pytest.raises(Invalid, match="still being checked"):
            world.freeze()

    while_it_is_checked(monkeypatch, close_and_freeze)
    run = world.submit(world.alice, GOOD)
    world.freeze()
    assert world.ranked() == [run.pk]


def test_a_late_upload_or_one_to_another_task_holds_up_no_freeze(world):
    world.close()
    with arrivals.checking("cws", timezone.now()), arrivals.checking("other", world.phase.closes):
        world.freeze()


def test_a_freeze_hears_from_every_living_server_first(world):
    world.close()
    deadline, other = world.phase.closes.timestamp(), Server.objects.filter(name="other")
    other.create(name="other", seen_at=timezone.now(), as_of=deadline - 1, oldest={})
    for state in ({}, {"as_of": deadline + 1, "oldest": {"cws": deadline}}):
        other.update(**state)
        with pytest.raises(Invalid, match="still being checked"):
            world.freeze()
    other.update(seen_at=timezone.now() - HOUR)
    world.freeze()


def test_leaving_a_team_during_its_first_upload_is_a_refusal(world, monkeypatch):
    viewer = world.viewer(world.alice)
    while_it_is_checked(
        monkeypatch, lambda: teams.remove_member(viewer, world.alpha, viewer.user.pk)
    )
    with pytest.raises(Forbidden, match="no team"):
        world.upload(world.alice, GOOD)
    assert not Submission.objects.exists()


def test_deleting_a_track_during_an_upload_to_it_is_a_refusal(world, monkeypatch):
    while_it_is_checked(monkeypatch, lambda: parts.delete(world.viewer(), world.board().track))
    with pytest.raises(NotFound):
        world.upload(world.alice, GOOD)


def test_releasing_the_gold_during_an_extension_takes_a_second_tick(extended):
    form = Tab(signed_in(extended.organizer), "/tasks/cws/manage/release/test/")
    warned = form.send(gold_released=True)
    assert "extensions for good: Alpha (" in words(warned) and not extended.phase.gold_released

    grants.grant(extended.viewer(), extended.beta, [extended.board()], until=timezone.now() + HOUR)
    warned = form.again(warned).send(regardless=True)  # That tick was for Alpha alone.
    assert "Beta (" in words(warned) and not extended.phase.gold_released
    form.again(warned).send(regardless=True)
    assert extended.phase.gold_released


def test_gold_that_was_ever_released_cannot_be_uploaded_in_an_extension(extended):
    viewer, before = extended.viewer(), timezone.now()
    for is_released in (True, False):
        release.release(viewer, extended.phase, gold_released=is_released)
        with pytest.raises(Forbidden, match="the gold is out"):
            extended.upload(extended.alice, GOLD)
        with pytest.raises(Invalid, match="gold has been released"):
            grants.grant(viewer, extended.beta, [extended.board()], until=before + HOUR)
    assert extended.upload(extended.alice, GOOD, received_at=before)
    form = f"/tasks/cws/manage/setup/phases/{extended.phase.pk}/"
    assert "If you reopen it, teams can upload" in signed_in(extended.organizer).get(form).text


def test_a_freeze_that_would_leave_a_team_out_is_warned_of_and_the_team_is_told(world):
    run = world.submit(world.alice, GOOD)
    world.close()
    teams.decide(world.viewer(), world.alpha, status="waiting")
    assert release.freeze_warnings(world.phase)[0].endswith("left out for good: Alpha.")
    world.freeze()
    teams.decide(world.viewer(), world.alpha, status="approved")
    page = signed_in(world.alice).get(run.get_absolute_url()).text
    assert "This run is on no board" in page and ">Primary<" not in page


def test_an_ended_phases_gold_is_released_with_no_warning(world):
    world.close()
    Tab(signed_in(world.organizer), "/tasks/cws/manage/release/test/").send(gold_released=True)
    assert world.phase.gold_released and release.freeze_warnings(world.phase) == []


def test_releasing_gold_that_a_secret_phase_shares_is_warned_of(cast):
    world = cast.start(phases=[PHASE | {"closes": timezone.now()}, PHASE | {"slug": "final"}])
    assert release.gold_warnings(world.phase) == ["The phase “Final” has the same gold."]


@pytest.mark.parametrize(("opens", "warning"), [(HOUR, "not opened"), (-HOUR, "not ended")])
def test_freezing_too_early_is_warned_of(cast, opens, warning):
    world = cast.start({"opens": timezone.now() + opens})
    page = signed_in(world.organizer).get("/tasks/cws/manage/release/test/freeze/")
    assert f"This phase has {warning}" in page.text
    tried = answer(Caller(world.organizer).post("tasks/cws/phases/test/freeze?dry_run=true"))
    assert warning in tried["warnings"][0] and not world.phase.is_frozen


def test_the_api_warns_of_a_release_and_can_only_warn(extended):
    organizer, route = Caller(extended.organizer), "tasks/cws/phases/test/release"
    tried = answer(organizer.post(f"{route}?dry_run=true", gold_released=True))
    assert "Alpha" in tried["warnings"][0] and not tried["gold_released"]
    done = answer(organizer.post(route, gold_released=True))
    assert done["warnings"] == tried["warnings"] and done["gold_released"]


def test_next_years_phase_is_as_closed_as_this_one_ever_was(cast):
    world = cast.start({"results": "team", "anonymous": True, "post_evaluation": False})
    for results in ("organizers", "team", "public"):
        release.release(world.viewer(), world.phase, results=results)
    release.release(world.viewer(), world.phase, anonymous=False, post_evaluation=True)
    phase = next_year(world).phases.get()
    assert (phase.results, phase.anonymous, phase.post_evaluation) == ("organizers", True, False)


def test_next_years_checklist_flags_past_dates_and_released_gold(cast):
    world = cast.start({"closes": "2020-03-08 23:59 AoE"}, description="Words")
    release.release(world.viewer(), world.phase, gold_released=True)
    release.release(world.viewer(), world.phase, gold_released=False)
    assert checklist.warnings(next_year(world)) == [
        "The News gold of “Test” has already been released, so teams may have it. "
        "Replace it under Data.",
        "“Test” closed in the past, at 2020-03-08 23:59 AoE, and has no runs.",
    ]


def test_a_bundle_tells_another_site_that_its_gold_is_out_until_that_is_replaced(world):
    release.release(world.viewer(), world.phase, gold_released=True)
    bundle = sources.from_archive(exporting.bundle(world.task))
    Version.objects.update(gold_exposed=False)  # As on a site that never had this task.
    world.slug = importing.import_task(world.organizer, bundle, slug="next").task.slug
    assert any("already been released" in each for each in checklist.warnings(world.task))
    world.correct(POOR)
    assert not any("already been released" in each for each in checklist.warnings(world.task))


def test_a_quota_over_a_million_is_refused_and_an_old_one_exports(world):
    with pytest.raises(Invalid, match="1000000"):
        parts.save_phase(world.viewer(), world.phase, runs_total=1_000_001)
    Phase.objects.update(runs_total=2_000_000)
    export = signed_in(world.organizer).get("/tasks/cws/manage/export").getvalue()
    assert b"runs_total: 1000000" in zipfile.ZipFile(io.BytesIO(export)).read("task.yaml")
