from datetime import timedelta

from django.utils import timezone

from bakeoff import zones
from bakeoff.domain.notices import reading, reminders
from bakeoff.domain.setup import parts
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import grants, teams
from bakeoff.models import Phase, Team
from tests.notices.readers import ALICE, BOB, shown, subjects
from tests.smtp import text
from tests.world import GOOD

REMINDER = "The phase “Test” closes soon, and your team has no run"


def hence(hours):
    return timezone.now() + timedelta(hours=hours)


def close_at(world, closes, **more):
    parts.save_phase(world.viewer(), world.phase, closes=closes, **more)
    reminders.remind()


def test_a_team_with_no_run_is_reminded_once_when_its_deadline_is_near(mailed, smtp):
    mailed.upload(mailed.bob, GOOD)
    close_at(mailed, hence(49))
    assert subjects(smtp) == []
    close_at(mailed, closes := hence(47), zone="AoE")
    for _sweep in range(2):
        assert subjects(smtp) == shown(mailed.alice) == [REMINDER]
        reminders.remind()
    assert zones.spell(closes, "AoE") in text(smtp.to(ALICE)[0]) and not smtp.to(BOB)


def test_a_moved_deadline_is_another_but_moving_it_back_sends_nothing(mailed, smtp):
    first = hence(10)
    for closes, mails, unread in [
        (first, 1, 1),
        (hence(99), 1, 0),
        (first, 1, 1),
        (hence(5), 2, 1),
    ]:
        close_at(mailed, closes)
        assert len(subjects(smtp)) == mails
        assert len(shown(mailed.alice)) == reading.count_unread(mailed.alice) == unread


def test_an_extension_has_its_own_reminder_and_a_partial_one_leaves_the_first(mailed, smtp):
    parts.save_phase(mailed.viewer(), mailed.phase, closes=hence(10))
    boards = list(mailed.viewer().boards())
    grants.grant(mailed.viewer(), mailed.alpha, boards, until=hence(100))
    grants.grant(mailed.viewer(), mailed.beta, boards[:1], until=hence(100))
    reminders.remind()
    assert subjects(smtp) == [] and subjects(smtp, BOB) == [REMINDER]
    Phase.objects.update(closes=hence(-1))
    grants.grant(mailed.viewer(), mailed.alpha, boards, until=(until := hence(20)))
    reminders.remind()
    assert subjects(smtp) == [REMINDER] and shown(mailed.bob) == []
    assert zones.spell(until, "UTC") in text(smtp.to(ALICE)[0])


def test_a_reminder_that_is_overtaken_before_it_goes_is_not_sent(mailed, smtp):
    close_at(mailed, hence(10))
    run = mailed.upload(mailed.alice, GOOD)
    grants.grant(mailed.viewer(), mailed.beta, list(mailed.viewer().boards()), until=hence(100))
    assert subjects(smtp) == shown(mailed.alice) == [] and not smtp.received
    runs.withdraw(mailed.viewer(mailed.alice), run)
    assert shown(mailed.alice) == [REMINDER]


def test_a_new_member_is_reminded_too_and_the_others_not_again(mailed, smtp):
    close_at(mailed, hence(10))
    teams.add_member(mailed.viewer(), mailed.alpha, mailed.carol)
    reminders.remind()
    assert subjects(smtp) == subjects(smtp, "carol@example.org") == [REMINDER]


def test_nobody_is_reminded_who_could_not_upload(mailed):
    def due():
        return [team.name for team in reminders.due(mailed.phase, Team.objects.all())]

    Phase.objects.update(closes=hence(10))
    assert due() == ["Alpha", "Beta"]
    for change in ({"opens": hence(1)}, {"frozen_at": hence(0)}, {"closes": hence(-1)}):
        Phase.objects.update(**{"opens": None, "frozen_at": None} | change)
        assert due() == []
    Phase.objects.update(closes=hence(10))
    mailed.alpha.barred_from.add(mailed.board().corpus)
    Team.objects.filter(name="Beta").update(status="waiting")
    assert due() == []
