"""A form acts once, and on what was on the screen. Otherwise it says what has changed."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from bakeoff.domain import accounts
from bakeoff.domain.files import digest
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import corrections, parts, subtasks
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import grants, teams
from bakeoff.models import Acceptance, Entry
from tests.api.calls import Caller, refusal
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD, GOOD, PERFECT, POOR, TASK

MANAGE = "/tasks/cws/manage/"
DEADLINE = datetime(2100, 3, 9, 11, 59, tzinfo=UTC)


def tab(world, path, **which):
    return Tab(signed_in(world.organizer), MANAGE + path, **which)


def phase_form(world):
    return tab(world, f"setup/phases/{world.phase.pk}/")


def test_a_release_form_does_not_reveal_names_that_a_colleague_has_hidden(cast):
    world = cast.start({"results": "organizers"})
    stale = tab(world, "release/test/")
    release.release(world.viewer(), world.phase, anonymous=True)

    refused = stale.send(results="public")
    assert "Keep team names anonymous was “no” and is now “yes”" in words(refused)
    assert (world.phase.results, world.phase.anonymous) == ("organizers", True)

    stale.again(refused).send()  # It kept what was typed, and took in what was not.
    assert (world.phase.results, world.phase.anonymous) == ("public", True)


def test_two_who_change_the_same_field_are_told_and_the_second_may_insist(world):
    first, second = tab(world, "settings/"), tab(world, "settings/")
    first.send(title="First", description="One\r\n\r\nTwo ")
    refused = second.send(title="Second")
    assert "Title was “Word segmentation” and is now “First”" in words(refused)
    second.again(refused).send()
    assert (world.task.title, world.task.description) == ("Second", "One\n\nTwo")


def test_two_who_make_the_same_change_do_not_clash(world):
    first, second = tab(world, "release/test/"), tab(world, "release/test/")
    first.send(anonymous=True)
    assert "Nothing was done" not in second.send(anonymous=True).text


@pytest.mark.parametrize(
    "path", ["settings/", "scoring/", "release/test/", "setup/{part}/", "teams/{team}/status/"]
)
def test_a_form_sent_back_untouched_changes_and_logs_nothing(cast, path):
    world = cast.start(
        {"opens": "2020-01-01 12:00:00.5+05:30", "closes": "2100-01-01 12:00+05:30"},
        {"gold.txt": "rain fell\n"},
        kind="summarization",
        description="Two\n\nlines",
        corpora=[{"slug": "news"}],
    )
    logged, path = world.logged(), path.format(part=f"phases/{world.phase.pk}", team=world.alpha.pk)
    assert tab(world, path).send().redirect_chain
    assert world.logged() == logged


def test_a_stale_status_form_does_not_lift_a_bar(world):
    stale = tab(world, f"teams/{world.alpha.pk}/status/")
    teams.decide(world.viewer(), world.alpha, status="approved", barred_from=[world.board().corpus])
    refused = stale.send(status="waiting")
    assert "Barred from was “–” and is now “News”" in words(refused)
    stale.again(refused).send()
    world.alpha.refresh_from_db()
    assert (world.alpha.status, world.alpha.barred_from.count()) == ("waiting", 1)


def test_a_stale_scoring_form_does_not_put_the_old_method_back(world):
    stale = tab(world, "scoring/")
    subtasks.set_scoring(
        world.viewer(), world.task.main, options={}, metric="f", significance="bootstrap"
    )
    stale.again(stale.send(metric="recall")).send()
    assert (world.task.main.ranking_metric, world.task.main.significance) == ("recall", "bootstrap")


def test_a_stale_roles_form_does_not_give_a_role_back(cast):
    admin = cast.user("admin", admin=True)
    stale = Tab(signed_in(admin), f"/users/{cast.organizer.pk}/")
    accounts.set_roles(admin, cast.organizer, organizer=False, is_admin=False)
    assert "was “yes” and is now “no”" in words(stale.send())


def test_a_stale_button_does_not_admit_a_team_that_was_turned_away(cast):
    world = cast.start(registration="approval")
    stale = tab(world, "teams/", action=f"{world.alpha.pk}/approve/")
    teams.decide(world.viewer(), world.alpha, status="rejected")
    assert "is now “Not admitted”" in words(stale.send())
    assert world.task.teams.get(name="Alpha").status == "rejected"


def test_a_stale_button_does_not_undo_a_later_disqualification(world):
    run = world.submit(world.alice, GOOD)
    runs.disqualify(world.viewer(), run, reason="A doubt")
    stale = Tab(signed_in(world.organizer), run.get_absolute_url(), action="reinstate/")
    runs.disqualify(world.viewer(), run, reason="Proven")
    assert "is now “Disqualified Proven”" in words(stale.send())
    assert world.ranked() == []


@pytest.mark.parametrize("button", ["switch/", "discard/"])
def test_a_correction_that_was_replaced_after_review_is_not_decided(world, button):
    world.submit(world.alice, PERFECT)
    world.correct(GOOD)
    stale = tab(world, "correction/", action=button)
    world.correct(POOR)
    waiting = world.board().test_set.pending

    refused = stale.send()
    assert "Nothing was done" in refused.text and waiting.signature in refused.text
    assert world.board().test_set.pending == waiting
    stale.again(refused).send()
    assert not corrections.pending(world.task)


def test_gold_is_not_sent_over_a_correction_that_its_sender_has_not_seen(world):
    world.submit(world.alice, PERFECT)
    stale = tab(world, "data/test/news/")
    world.correct(GOOD)
    assert "Nothing was done" in stale.send(gold=SimpleUploadedFile("g.txt", POOR.encode())).text
    assert world.board().test_set.pending.gold.name == "gold.txt"


def test_a_form_sent_again_with_another_large_file_is_no_repeat(world, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    world.submit(world.alice, PERFECT)
    form = tab(world, "data/test/news/")
    form.send(gold=SimpleUploadedFile("g.txt", GOOD.encode()))
    assert "Nothing was done" in form.send(gold=SimpleUploadedFile("g.txt", POOR.encode())).text


def test_sending_the_gold_that_is_in_use_says_so(world):
    same = SimpleUploadedFile("g.txt", GOLD.encode())
    assert "already use" in tab(world, "data/test/news/").send(gold=same).text


def test_a_licence_reworded_while_it_was_read_is_not_accepted(cast):
    world = cast.start(corpora=[TASK["corpora"][0] | {"licence": "Research only."}])
    stale = Tab(signed_in(world.alice), "/tasks/cws/corpora/news/licence/")
    parts.save_part(world.viewer(), world.board().corpus, licence="And cite us.")

    refused = stale.send()
    assert "reworded since you read it" in refused.text and "And cite us." in refused.text
    route = f"tasks/cws/corpora/news/licence?sha256={digest(b'Research only.')}"
    assert "reworded" in refusal(Caller(world.alice).post(route), 409)
    assert not Acceptance.objects.exists()
    stale.again(refused).send()
    assert Acceptance.objects.get().licence == "And cite us."


def test_a_double_click_grants_once_and_a_new_form_grants_again(cast):
    world = cast.start({"runs_total": 1})
    asked = {"extra_runs": "2", "chosen": world.board().pk}
    form = tab(world, f"teams/{world.alpha.pk}/grant/")
    form.send(**asked)
    assert "took effect once" in form.send(**asked).text
    assert (Entry.objects.get().extra_runs, world.logged().count("granted")) == (2, 1)
    tab(world, f"teams/{world.alpha.pk}/grant/").send(**asked)
    assert Entry.objects.get().extra_runs == 4


def test_two_organizers_who_answer_the_same_plea_do_not_both_grant(cast):
    world = cast.start({"runs_total": 1})
    stale = tab(world, f"teams/{world.alpha.pk}/grant/")
    grants.grant(world.viewer(), world.alpha, [world.board()], extra_runs=2)
    refused = stale.send(extra_runs="2", chosen=world.board().pk)
    assert "is now “Extra runs: 2." in words(refused) and stale.again(refused)["extra_runs"] == "2"


def test_a_form_sent_again_after_a_colleague_undid_it_takes_effect_again(world):
    form = tab(world, "release/test/")
    form.send(anonymous=True)
    release.release(world.viewer(), world.phase, anonymous=False)
    assert "took effect once" not in form.send(anonymous=True).text
    assert world.phase.anonymous


def test_a_run_meant_as_official_does_not_become_post_evaluation_unannounced(world):
    def send(form):
        file = SimpleUploadedFile("run.txt", GOOD.encode())
        return form.send(track="closed", affirm=True, name="Kept", file=file)

    stale = Tab(signed_in(world.alice), "/tasks/cws/upload/")
    world.freeze()
    refused = send(stale)
    assert "has been frozen since" in refused.text and "is post-evaluation" in refused.text
    assert stale.again(refused)["name"] == "Kept" and not world.viewer().runs()
    send(stale.again(refused))
    assert world.viewer().runs().get().post_evaluation


def test_a_refused_form_is_not_spent_and_one_filled_in_anew_is_no_repeat(world):
    form = tab(world, "announcements/")
    form.send(title="First"), form.send(title="First"), form.send(title="Second")
    assert [each.title for each in world.task.announcements.all()] == ["Second", "First"]
    queued, freezing = world.upload(world.alice, GOOD), tab(world, "release/test/freeze/")
    assert "still being scored" in freezing.send().text
    assert world.ranked() == [queued.pk] and "are frozen." in freezing.send().text


def test_a_phases_form_reopens_in_its_zone_and_an_untouched_time_stays(world):
    phase_form(world).send(closes="2100-03-08T23:59", zone="AoE")
    form = phase_form(world)
    assert (form["closes"], form["zone"]) == ("2100-03-08T23:59:00", "AoE")
    form.send(zone="AoE", name="Final")
    assert (world.phase.name, world.phase.closes) == ("Final", DEADLINE)


def test_a_colleagues_new_deadline_and_zone_are_taken_in_without_a_shift(world):
    stale = phase_form(world)
    phase_form(world).send(closes="2100-03-08T23:59", zone="AoE")
    refused = stale.send(opens="2100-03-01T12:00")
    assert "Closes was “–” and is now “2100-03-08 23:59:00 AoE”" in words(refused)
    stale.again(refused).send()
    assert (world.phase.opens, world.phase.closes) == (
        datetime(2100, 3, 1, 12, tzinfo=UTC),
        DEADLINE,
    )


@pytest.mark.parametrize(
    ("written", "shown"),
    [("2020-03-08 23:59 AoE", "23:59 AoE"), ("2020-03-08T23:59+05:30", "23:59 UTC+05:30")],
)
def test_deadlines_are_shown_in_the_phases_zone(cast, written, shown):
    world = cast.start({"closes": written})
    for page in ("/tasks/cws/", "/tasks/cws/upload/", world.alpha.get_absolute_url()):
        assert f"2020-03-08 {shown}" in words(signed_in(world.alice).get(page)), page


def test_a_freeze_is_not_confirmed_over_an_extension_granted_since(cast):
    world = cast.start({"closes": timezone.now()})
    stale, until = tab(world, "release/test/freeze/"), timezone.now() + timedelta(days=1)
    grants.grant(world.viewer(), world.alpha, [world.board()], until=until)
    assert "extensions would end: Alpha" in words(stale.send())
    assert not world.phase.is_frozen


@pytest.mark.parametrize("seen", ["{", "[]", '{"x": 1}', '{"<b>": ["0", "<i>"]}'])
def test_a_garbled_record_of_what_was_seen_breaks_nothing(world, seen):
    response = tab(world, "release/test/").send(seen=seen)
    assert response.status_code == 200 and "<i>" not in response.text
