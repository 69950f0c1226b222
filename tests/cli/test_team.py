"""`bakeoff team`, and `--answer`, against a live server."""

import os

import pytest

from bakeoff.domain import accounts
from bakeoff.domain.teams import invitations
from bakeoff.models import Answer, Team
from tests.cli import command
from tests.cli.test_remote import home, site  # noqa: F401
from tests.world import GOOD


def token(user):
    return accounts.issue_token(user, "tests") if user else ""


def run(user, *words):
    done = command.succeed(*words, BAKEOFF_TOKEN=token(user))
    return done.stdout + done.stderr


def refused(user, *words):
    return command.refused(*words, BAKEOFF_TOKEN=token(user))


def link_in(printed):
    return printed.partition("Invitation: ")[2].split()[0]


@pytest.fixture
def task(site):  # noqa: F811
    return site.start()


def test_a_team_is_made_joined_by_its_link_changed_and_left(task):
    carol, dana = task.carol, task.user("dana")
    assert "bakeoff team create cws" in refused(carol, "team", "show", "cws")
    old = link_in(run(carol, "team", "create", "cws", "Gamma", "--affiliation", "MIT"))
    assert "already has a team" in refused(carol, "team", "create", "cws", "Gamma")
    new = link_in(run(carol, "team", "renew", "cws"))
    assert "was replaced" in refused(dana, "team", "join", "cws", old)
    assert "Members: carol, dana" in run(dana, "team", "join", "cws", new)
    run(dana, "team", "edit", "cws", "--name", "Delta")
    shown = run(carol, "team", "show", "cws")
    assert "“Delta”" in shown and "MIT" in shown and link_in(shown) == new
    assert "deleted" not in run(carol, "team", "leave", "cws")
    assert "deleted" in run(dana, "team", "leave", "cws")
    assert not Team.objects.filter(name="Delta").exists()


@pytest.mark.parametrize("code", ["-hX_a-1", "--server1"])
def test_a_code_may_look_like_an_option(task, code):
    Team.objects.filter(name="Alpha").update(invitation=code)
    assert "“Alpha”" in run(task.carol, "team", "join", "cws", code)


def test_after_the_first_run_only_an_organizers_link_lets_one_in_and_only_once(task):
    task.upload(task.alice, GOOD)
    assert "only an organizer" in refused(task.carol, "team", "join", "cws", task.alpha.invitation)
    assert "only an organizer" in refused(task.alice, "team", "leave", "cws")
    secret = invitations.invite(task.viewer(), task.alpha, invitee="Carol").secret
    link = f"{os.environ['BAKEOFF_SERVER']}/invitations/{secret}/"
    for _ in range(2):
        assert "Members: alice, carol" in run(task.carol, "team", "join", "cws", link)
    assert "only once" in refused(task.user("dana"), "team", "join", "cws", link)


def test_what_is_no_invitation_to_a_team_of_this_task_is_refused(task):
    to_organize = invitations.invite(task.viewer(), None, invitee="Carol").secret
    for given, words in [
        (f"{os.environ['BAKEOFF_SERVER']}/tasks/mt/join/abc/", "for the task “mt”"),
        ("my team", "not an invitation"),
        (to_organize, "was replaced"),
    ]:
        assert words in refused(task.carol, "team", "join", "cws", given)
    assert not task.viewer(task.carol).organizes
    assert "not logged in" in refused(None, "team", "show", "cws")


def test_answers_go_with_a_team_and_with_a_run(task):
    questions = task.task.questions
    questions.create(slug="student", label="Students?", about="team", kind="yes-no", required=True)
    questions.create(slug="size", label="Size", required=True, shown=True)
    create = "team", "create", "cws", "Gamma"
    assert "student" in refused(task.carol, *create)
    assert "Answer to student: yes" in run(task.carol, *create, "--answer", "student=Yes")
    submit = "submit", "cws", "run.txt", "--track", "closed", "--no-wait"
    assert "size" in refused(task.carol, *submit)
    run(task.carol, *submit, "--answer", "size=n=7B")
    assert Answer.objects.get(question__slug="size").value == "n=7B"
    task.work()
    board = "leaderboard", "cws", "--track", "closed", "--answer"
    assert "Gamma" in run(None, *board, "size=n=7B")
    assert "Gamma" not in run(None, *board, "size=1B")
