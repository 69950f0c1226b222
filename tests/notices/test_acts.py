"""Who hears of each act, and what becomes of that when things change before it is read."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bakeoff.domain import accounts
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.leaderboards import release
from bakeoff.domain.notices import outbox, reading
from bakeoff.domain.setup import corrections, tasks, test_sets
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.jobs import mailing
from bakeoff.models import Evaluation, Mail, Notice, Team
from scoring import File
from tests import programs
from tests.notices.readers import ALICE, BOB, announce, let_pauses_pass, shown, subjects
from tests.smtp import links, text
from tests.world import GOOD, POOR, claim_next, variant

CAROL, ORGANIZER = "carol@example.org", "organizer@example.org"


def fail_next():
    evaluations.fail(claim_next(), "The scorer crashed on this run.", "Plantedtrace", final=True)


def test_organizers_hear_of_a_waiting_team_and_the_team_of_their_decision(mailed, smtp):
    tasks.edit(mailed.viewer(), registration="approval")
    team = teams.create(mailed.viewer(mailed.carol), name="Gamma")
    assert subjects(smtp, ORGANIZER) == ["The team “Gamma” is waiting for approval"]
    assert links(smtp.received[0])[0] == "http://testserver/tasks/cws/manage/teams/"
    for status in ("rejected", "rejected", "approved"):
        teams.decide(mailed.viewer(), team, status=status)
        mailing.drain()
    refused, admitted = "Your team “Gamma” is not admitted", "Your team “Gamma” is admitted"
    assert subjects(smtp, CAROL) == [refused, admitted] and shown(mailed.carol) == [admitted]
    assert shown(mailed.organizer) == shown(mailed.alice) == []


def test_a_removed_organizer_hears_of_no_team(mailed, smtp):
    tasks.edit(mailed.viewer(), registration="approval")
    tasks.add_organizer(mailed.viewer(), mailed.bob)
    teams.create(mailed.viewer(mailed.carol), name="Gamma")
    tasks.remove_organizer(mailed.viewer(), mailed.bob.pk)
    assert subjects(smtp, BOB) == shown(mailed.bob) == [] and smtp.to(ORGANIZER)


def test_a_team_hears_of_a_move_and_a_disqualification_with_their_reasons(mailed, smtp):
    run = mailed.submit(mailed.alice, GOOD, name="{track}")
    runs.move(mailed.viewer(), run, track=mailed.board("open").track, reason="Used a lexicon")
    runs.disqualify(mailed.viewer(), run, reason="Tuned on {the} test")
    mailing.drain()
    runs.reinstate(mailed.viewer(), run)
    let_pauses_pass()
    assert subjects(smtp) == [
        f"Your run {run} was moved to the track “Open”",
        f"Your run {run} is disqualified",
        f"Your run {run} counts again",
    ]
    moved, disqualified, _reinstated = map(text, smtp.received)
    assert "Used a lexicon" in moved and "Tuned on {the} test" in disqualified


def test_an_act_that_is_undone_before_anyone_has_heard_is_no_news(mailed, smtp):
    run, viewer = mailed.submit(mailed.alice, GOOD), mailed.viewer()
    runs.disqualify(viewer, run, reason="A slip")
    runs.reinstate(viewer, run)
    for track in ("open", "closed"):
        runs.move(viewer, run, track=mailed.board(track).track)
    teams.decide(viewer, mailed.alpha, status="rejected", barred_from=[run.board.corpus])
    teams.decide(viewer, mailed.alpha, status="approved", barred_from=[])
    tasks.retract(viewer, announce(mailed).pk)
    assert subjects(smtp) == shown(mailed.alice) == [] and not smtp.received


def test_an_undoing_is_told_if_the_first_mail_may_be_on_its_way(mailed):
    teams.decide(mailed.viewer(), mailed.alpha, status="rejected")
    assert outbox.claim(outbox.next_up()[0])
    Mail.objects.update(held_until=timezone.now() + timedelta(hours=1))
    teams.decide(mailed.viewer(), mailed.alpha, status="approved")
    assert shown(mailed.alice) == ["Your team “Alpha” is admitted"]


def test_an_act_that_is_rolled_back_leaves_no_notice(mailed):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        announce(mailed)
        raise ZeroDivisionError
    assert not Notice.objects.exists() and not Mail.objects.exists()


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*Team.Status.values, "mail"]), max_size=6))
def test_mail_ends_on_the_true_status_and_never_repeats_one(mailed, smtp, steps):
    words = {"approved": "is admitted", "rejected": "is not admitted", "waiting": "is waiting"}
    smtp.received.clear()
    with transaction.atomic():
        known = ["approved"]
        for step in [*steps, "mail"]:
            if step != "mail":
                teams.decide(mailed.viewer(), mailed.alpha, status=step)
                continue
            status = Team.objects.get(pk=mailed.alpha.pk).status
            known += [status] * (status != known[-1])
            heard = subjects(smtp)
        assert len(heard) == len(known) - 1
        assert all(words[each] in said for each, said in zip(known[1:], heard, strict=True))
        transaction.set_rollback(True)


def test_someone_who_has_left_the_team_or_the_site_hears_nothing_more(mailed, smtp):
    teams.add_member(mailed.viewer(), mailed.alpha, mailed.carol)
    runs.disqualify(mailed.viewer(), mailed.submit(mailed.alice, GOOD), reason="Private")
    announce(mailed)
    teams.remove_member(mailed.viewer(), mailed.alpha, mailed.carol.pk)
    accounts.delete(mailed.bob)
    assert len(subjects(smtp)) == len(smtp.received) == 2
    assert shown(mailed.carol) == [] and reading.count_unread(mailed.carol) == 0


def test_a_task_can_be_deleted_with_mail_waiting(mailed, smtp):
    announce(mailed)
    tasks.delete(mailed.viewer())
    assert subjects(smtp) == [] and not Mail.objects.exists()


def test_a_bar_on_many_runs_is_one_notice(mailed, smtp):
    for number in range(4):
        mailed.upload(mailed.alice, variant(number))
    teams.decide(
        mailed.viewer(), mailed.alpha, status="approved", barred_from=[mailed.board().corpus]
    )
    assert subjects(smtp) == shown(mailed.alice) == ["Your team is barred from News"]


def test_failures_that_follow_each_other_share_a_mail(mailed, smtp):
    sent = [mailed.upload(mailed.alice, variant(number)) for number in range(4)]
    for _run in sent:
        fail_next()
        mailing.drain()
    assert subjects(smtp) == [f"Your run {sent[0]} could not be scored"]
    evaluations.retry(mailed.viewer(), sent[3].current_id)
    let_pauses_pass()
    assert subjects(smtp)[1:] == [f"Your run {sent[1]} could not be scored (and 1 more)"]
    said = text(smtp.received[1])
    assert str(sent[2]) in said and str(sent[3]) not in said and "Plantedtrace" not in said
    assert "The scorer crashed" in said and "does not count against your quota" in said


def test_a_correction_is_one_notice_at_its_switch_and_only_for_who_loses_a_score(mailed, smtp):
    for number in range(3):
        mailed.submit(mailed.alice, variant(number))
    mailed.submit(mailed.bob, GOOD)
    board, gold = mailed.board(), File("gold.txt", POOR.encode())
    test_sets.add_or_correct(mailed.viewer(), board.phase, board.corpus, gold=gold, input=None)
    for each in evaluations.unfinished().filter(submission__entry__team=mailed.alpha):
        evaluations.fail(evaluations.claim(each.pk), "It crashed.", final=True)
    mailed.work()
    assert subjects(smtp) == []
    corrections.switch(mailed.viewer())
    assert subjects(smtp) == shown(mailed.alice) == ["Some of your runs could not be scored again"]
    assert shown(mailed.bob) == []
    for each in Evaluation.objects.filter(state="failed"):
        evaluations.retry(mailed.viewer(), each.pk)
    assert shown(mailed.alice) == []


@programs.needs_sandbox
def test_a_programs_message_is_mailed_but_never_its_log(cast, smtp):
    programs.start(cast, programs.program(metadata=programs.METADATA + "log: team"))
    cast.alice.emailaddress_set.update(verified=True)
    run = cast.submit(cast.alice, "yes\n")
    assert "the first answer" in run.evaluation.outcome.log and subjects(smtp)
    said = text(smtp.to(ALICE)[0])
    assert "Expected 100 lines." in said and "the first answer" not in said


def test_a_release_is_told_as_far_as_it_holds_when_the_mail_goes(mailed, smtp):
    def show(*levels):
        for level in levels:
            release.release(mailed.viewer(), mailed.phase, results=level)

    show("organizers", "public")
    assert subjects(smtp) == []  # There is no run yet.
    show("organizers")
    mailed.submit(mailed.alice, GOOD)
    show("public", "organizers")
    assert subjects(smtp) == shown(mailed.alice) == [] and not reading.count_unread(mailed.alice)
    own, out = (f"{what} the phase “Test” are out" for what in ("Your scores in", "The results of"))
    show("team")
    assert subjects(smtp) == [own] and subjects(smtp, BOB) == []
    show("public", "public")
    release.release(mailed.viewer(), mailed.phase, anonymous=True)
    assert subjects(smtp) == [own, out] and subjects(smtp, BOB) == [out]
    assert "Alpha" not in text(smtp.to(BOB)[0])
    show("organizers")
    assert shown(mailed.alice) == shown(mailed.bob) == []


def test_a_team_with_no_run_hears_of_no_scores_when_a_release_is_narrowed(world):
    world.upload(world.alice, GOOD)
    for level in ("organizers", "public", "team"):
        release.release(world.viewer(), world.phase, results=level)
    assert shown(world.alice) == ["Your scores in the phase “Test” are out"]
    assert shown(world.bob) == [] and not reading.count_unread(world.bob)


def test_an_announcement_goes_to_all_but_refused_teams(mailed, smtp):
    Team.objects.filter(name="Alpha").update(status="waiting")
    Team.objects.filter(name="Beta").update(status="rejected")
    announce(mailed)
    assert subjects(smtp) == ["News"] and len(smtp.received) == 1
