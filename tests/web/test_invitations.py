import html
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from bakeoff.domain import accounts
from bakeoff.domain.setup import tasks
from bakeoff.domain.teams import invitations, teams
from bakeoff.models import Invitation, Task, User
from tests.world import GOOD, PASSWORD

ADD = "/tasks/cws/manage/organizers/add/"


def browser(user=None):
    client = Client()
    if user:
        client.force_login(user)
    return client


def link(world, team=None, maker=None):
    return invitations.invite(world.viewer(maker), team, invitee="Dana").get_absolute_url()


def main(response):
    return response.text.partition("<main")[2].partition("</main>")[0]


def header_link(response, label):
    return html.unescape(re.search(f'href="([^"]*)">{label}</a>', response.text)[1])


def assert_spent(response, words):
    assert words in main(response)
    assert "<button" not in main(response) and "You are invited" not in response.text
    assert "Alpha" not in response.text


def test_a_link_makes_one_organizer_of_a_draft_task_and_is_logged(world):
    Task.objects.update(published=False)
    organizer, carol = browser(world.organizer), browser(world.carol)
    for _click in range(2):
        organizer.post(ADD, {"invitee": "Carol at PKU"})
    ((_invitation, url),) = organizer.get(ADD).context["links"]
    assert "invited to organize" in carol.get(url).text
    assert not world.viewer(world.carol).organizes
    assert [carol.post(url).url for _click in range(2)] == ["/tasks/cws/manage/"] * 2
    assert_spent(browser(world.bob).post(url), "has been used")
    assert set(world.task.organizers.all()) == {world.organizer, world.carol}
    assert organizer.get(ADD).context["links"] == []
    assert [*world.task.events.values_list("actor__username", "action", "subject")[:4]] == [
        ("organizer", "organizer-added", "carol"),
        ("carol", "invitation-used", "Carol at PKU"),
        ("organizer", "organizer-invited", "Carol at PKU"),
        ("organizer", "published", "Word segmentation"),
    ]


def test_an_organizers_link_leads_into_a_team_that_has_runs(world):
    world.upload(world.alice, GOOD)
    organizer, page = (
        browser(world.organizer),
        f"/tasks/cws/manage/teams/{world.alpha.pk}/members/add/",
    )
    ((_invitation, url),) = organizer.post(page, {"invitee": "C"}, follow=True).context["links"]
    assert_spent(browser(world.bob).get(url), "already has a team")
    assert_spent(browser(world.bob).post(url), "already has a team")
    assert browser(world.carol).post(url).url == world.alpha.get_absolute_url()
    assert not world.viewer(world.carol).organizes


def test_a_new_member_of_a_draft_tasks_team_is_told_to_wait(world):
    Task.objects.update(published=False)
    landed = browser(world.carol).post(link(world, world.alpha), follow=True)
    assert "once it is published" in landed.text


def test_trying_ones_own_link_does_not_spend_it(world):
    url = link(world)
    browser(world.organizer).post(url)
    browser(world.carol).post(url)
    assert world.viewer(world.carol).organizes


def test_a_used_link_is_no_way_back_after_removal(world):
    url, carol = link(world), browser(world.carol)
    carol.post(url)
    tasks.remove_organizer(world.viewer(), world.carol.pk)
    assert_spent(carol.post(url), "has been used")


def test_a_link_is_listed_for_colleagues_but_shown_to_its_maker_alone(world):
    tasks.add_organizer(world.viewer(), world.carol)
    url = link(world)
    assert url in browser(world.organizer).get(ADD).text
    colleagues = browser(world.carol).get(ADD).text
    assert "Dana" in colleagues and url not in colleagues


@pytest.mark.parametrize("end", ["withdrawn", "expired", "removed", "demoted", "deleted"])
def test_a_link_that_has_ended_says_so_and_grants_nothing(world, end):
    maker = world.user("maker", admin=end == "demoted")
    if end != "demoted":
        tasks.add_organizer(world.viewer(), maker)
    url = link(world, world.alpha, maker)
    if end == "withdrawn":
        withdraw = f"/tasks/cws/manage/invitations/{Invitation.objects.get().pk}/withdraw/"
        for _click in range(2):
            browser(world.organizer).post(withdraw)
        assert world.task.events.filter(action="invitation-withdrawn").count() == 1
    elif end == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif end == "removed":
        tasks.remove_organizer(world.viewer(), maker.pk)
        tasks.add_organizer(world.viewer(), maker)
    elif end == "demoted":
        User.objects.update(is_superuser=False)
    else:
        accounts.delete(maker)
    for response in (browser().get(url), browser(world.carol).post(url)):
        assert_spent(response, "for a new one")
    assert world.viewer(world.carol).team is None
    assert invitations.waiting(world.viewer(), world.alpha) == []


@pytest.mark.django_db(transaction=True)
def test_of_several_people_at_once_one_gets_the_role(world):
    url, clients = link(world), [browser(each) for each in (world.alice, world.bob, world.carol)]
    together = Barrier(len(clients))

    def accept(client):
        together.wait()
        try:
            return client.post(url).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(clients)) as pool:
        assert sorted(pool.map(accept, clients)) == [302, 403, 403]
    assert world.task.organizers.count() == 2


@pytest.mark.parametrize("whose", ["team", "organizer"])
def test_the_header_keeps_an_invitation_between_signing_in_and_up(client, world, whose):
    url = link(world) if whose == "organizer" else f"/tasks/cws/join/{world.alpha.invitation}/"
    sign_up = header_link(client.get(url, follow=True), "Sign up")
    sign_in = header_link(client.get(sign_up), "Sign in")
    assert Client().post(sign_in, {"login": "carol", "password": PASSWORD}).url == url
    fields = {"username": "dana", "email": "d@example.org", "password1": PASSWORD}
    landed = client.post(sign_up, fields | {"password2": PASSWORD}, follow=True)
    assert "You are invited" in landed.text


def test_a_teams_own_link_says_why_it_cannot_be_used(world):
    url = f"/tasks/cws/join/{world.alpha.invitation}/"
    assert_spent(browser(world.bob).get(url), "already has a team")
    world.upload(world.alice, GOOD)
    for client in (browser(), browser(world.carol)):
        assert_spent(client.get(url), "Ask one to invite you")
    assert browser(world.alice).post(url).url == world.alpha.get_absolute_url()
    teams.renew_invitation(world.viewer(world.alice), world.alpha)
    for client in (browser(), browser(world.carol)):
        assert_spent(client.get(url), "Ask the team for its new link")
