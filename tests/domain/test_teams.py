import pytest

from bakeoff.domain import accounts
from bakeoff.domain.leaderboards import reading, release
from bakeoff.domain.setup import downloads, parts, tasks
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.errors import Forbidden, Invalid, NotFound
from bakeoff.models import Token, User
from tests.world import GOOD, POOR


def test_a_person_has_one_team_in_a_task(world):
    with pytest.raises(Forbidden, match="already has a team"):
        teams.create(world.viewer(world.alice), name="Second")
    with pytest.raises(Forbidden, match="already has a team"):
        teams.join(world.viewer(world.alice), world.beta.invitation)


@pytest.mark.parametrize("name", ["alpha", " ALPHA ", "", "\0", "x" * 101])
def test_a_team_needs_a_name_of_its_own(world, name):
    with pytest.raises(Invalid, match="name"):
        teams.create(world.viewer(world.carol), name=name)


def test_a_replaced_invitation_stops_working(world):
    teams.renew_invitation(world.viewer(world.alice), world.alpha)
    with pytest.raises(NotFound):
        teams.join(world.viewer(world.carol), world.alpha.invitation)


def test_after_its_first_run_only_an_organizer_changes_a_team(world):
    world.upload(world.alice, GOOD)
    with pytest.raises(Forbidden, match="only an organizer"):
        teams.join(world.viewer(world.carol), world.alpha.invitation)
    with pytest.raises(Forbidden, match="only an organizer"):
        teams.remove_member(world.viewer(world.alice), world.alpha, world.alice.pk)
    teams.add_member(world.viewer(), world.alpha, world.carol)
    teams.remove_member(world.viewer(), world.alpha, world.alice.pk)
    assert [each.user for each in world.alpha.memberships.all()] == [world.carol]


def test_a_member_can_leave_but_not_remove_another(world):
    teams.join(world.viewer(world.carol), world.alpha.invitation)
    with pytest.raises(Forbidden):
        teams.remove_member(world.viewer(world.carol), world.alpha, world.alice.pk)
    teams.remove_member(world.viewer(world.bob), world.beta, world.bob.pk)
    assert list(world.task.teams.all()) == [world.alpha]


def test_by_approval_a_team_waits_for_data_and_uploads(cast):
    world = cast.start(registration="approval")
    corpus = world.board().corpus
    with pytest.raises(Forbidden, match="approval"):
        world.upload(world.alice, GOOD)
    with pytest.raises(Forbidden, match="approval"):
        downloads.training(world.viewer(world.alice), corpus)
    teams.decide(world.viewer(), world.alpha, status="approved", barred_from=[])
    assert downloads.training(world.viewer(world.alice), corpus).name == "news_training.txt"
    assert world.upload(world.alice, GOOD).team == world.alpha


def test_barring_a_team_takes_its_runs_off_that_corpus(world):
    run = world.submit(world.alice, GOOD)
    teams.decide(world.viewer(), world.alpha, status="approved", barred_from=[run.board.corpus])
    assert world.fresh(run).standing == "disqualified"
    with pytest.raises(Forbidden, match="barred"):
        world.upload(world.alice, POOR, "open")


def test_each_wording_of_a_licence_is_accepted_before_downloading(cast):
    world = cast.start(corpora=[{"slug": "news", "licence": "Research only"}])
    for wording in ("Research only", "Teaching only"):
        parts.save_part(world.viewer(), world.board().corpus, licence=wording)
        test_set = world.board().test_set
        with pytest.raises(Forbidden, match="licence"):
            downloads.test_input(world.viewer(world.alice), test_set)
        downloads.accept_licence(world.viewer(world.alice), test_set.corpus)
        text = downloads.test_input(world.viewer(world.alice), test_set).data.decode()
        assert text.startswith("我们喜欢北京\n")
    assert [each.licence for each in world.alice.acceptances.all()] == [
        "Research only",
        "Teaching only",
    ]


def test_identical_files_from_different_teams_are_found(world):
    shared = [world.upload(user, GOOD) for user in (world.alice, world.bob)]
    for track in ("closed", "open"):
        world.upload(world.alice, POOR, track)
    assert runs.identical(world.viewer()) == [shared]


def test_deleting_an_account_leaves_frozen_results_whole(world):
    world.submit(world.alice, GOOD)
    release.freeze(world.viewer(), world.phase)
    before = reading.leaderboard(world.viewer(), world.board())
    accounts.delete(world.alice)
    accounts.delete(world.bob)
    assert reading.leaderboard(world.viewer(), world.board()) == before
    assert list(world.task.teams.all()) == [world.alpha]


def test_a_task_is_never_left_without_an_organizer(world):
    with pytest.raises(Forbidden, match="only organizer"):
        accounts.delete(world.organizer)
    with pytest.raises(Invalid, match="needs an organizer"):
        tasks.remove_organizer(world.viewer(), world.organizer.pk)
    tasks.add_organizer(world.viewer(), world.carol)
    accounts.delete(world.organizer)
    assert not User.objects.filter(username="organizer")


def test_a_token_is_stored_hashed_and_can_be_revoked(cast):
    secret = accounts.issue_token(cast.alice, "laptop")
    assert secret not in str(list(Token.objects.values()))
    with pytest.raises(NotFound):
        accounts.revoke_token(cast.bob, accounts.token(secret).pk)
    accounts.revoke_token(cast.alice, accounts.token(secret).pk)
    assert accounts.token(secret) is None
