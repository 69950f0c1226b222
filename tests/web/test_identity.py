"""Nobody passes for another person, by their address or by a name that looks like theirs."""

import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from django.utils import timezone

from bakeoff.domain import accounts, people
from bakeoff.domain.setup import downloads
from bakeoff.domain.teams import teams
from bakeoff.errors import Invalid
from bakeoff.models import Team, Token, User
from tests.api.calls import Caller
from tests.world import PASSWORD

ADDRESS = "dana@example.org"
ADD = "/tasks/cws/manage/organizers/add/"
FILLER = "\N{HANGUL FILLER}"
INVISIBLE = ["\u200b", "\u200d", "\u2060", "\xad", "\ufe0f", "\U000e0100", "\u034f", FILLER]


def sign_up(name, email):
    fields = {"username": name, "email": email, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post("/accounts/signup/", fields)


def signed_in_as(login, password=PASSWORD):
    return (
        Client().post("/accounts/login/", {"login": login, "password": password}).wsgi_request.user
    )


def older_account(name, email="mallory@example.org"):
    """An account with a name that release 1 allowed."""
    user = User.objects.create_user(name, email, PASSWORD)
    User.objects.filter(pk=user.pk).update(username=name)
    EmailAddress.objects.create(user=user, email=email, primary=True)
    return User.objects.get(pk=user.pk)


@pytest.fixture
def organizer(client, world):
    client.force_login(world.organizer)
    return client


# Addresses as names


@pytest.mark.parametrize(
    ("name", "email"),
    [
        (ADDRESS, "mallory@example.org"),
        ("Dana@Example.org", "mallory@example.org"),
        ("dana＠example.org", "mallory@example.org"),
        ("dana﹫example.org", "mallory@example.org"),
        (f"dana{FILLER}@example.org", "mallory@example.org"),
        (ADDRESS, "dana@ｅxample.org"),
        ("dana@ｅxample.org", "dana@ｅxample.org"),
    ],
)
def test_a_new_name_is_not_another_persons_address(db, name, email):
    assert "username" in sign_up(name, email).context["form"].errors
    with pytest.raises(Invalid, match="your own email address"):
        accounts.create(name, email=email, password=None)
    assert not User.objects.exists()


def test_a_name_may_be_the_accounts_own_address(db):
    sign_up("Dana@example.org", ADDRESS)
    accounts.create("erin@example.org", email="Erin@example.org", password=None)
    assert User.objects.count() == 2


@pytest.mark.parametrize(
    ("typed", "name"), [("", "new@example.org"), ("dana", "dana"), (ADDRESS, None), ("Bob", None)]
)
def test_a_name_that_is_the_address_does_not_outlive_it(client, cast, typed, name):
    user = accounts.create(ADDRESS, email=ADDRESS, password=PASSWORD)
    client.force_login(user)
    change = {"email": "new@example.org", "name": typed, "password": PASSWORD}
    client.post("/account/email/", change)
    user.refresh_from_db()
    assert (user.username, user.email) == ((name, "new@example.org") if name else (ADDRESS,) * 2)


@pytest.mark.parametrize("door", ["page", "shell", "change"])
def test_an_older_account_does_not_stand_in_the_way_of_the_addresss_owner(db, door):
    squatter = older_account(ADDRESS)
    if door == "page":
        sign_up("dana", ADDRESS)
    elif door == "shell":
        accounts.create("dana", email=ADDRESS, password=PASSWORD)
    else:
        accounts.change_email(accounts.create("dana", email="", password=PASSWORD), email=ADDRESS)
    dana = User.objects.get(username="dana")
    assert signed_in_as(ADDRESS) == accounts.named(ADDRESS) == accounts.owner(ADDRESS) == dana
    assert signed_in_as("mallory@example.org") == squatter


def test_an_older_account_named_after_an_address_works_but_is_given_no_task(db):
    squatter = older_account(ADDRESS)
    accounts.change_email(squatter, email="other@example.org")
    assert signed_in_as(ADDRESS) == accounts.named(ADDRESS) == squatter
    with pytest.raises(Invalid, match=r"give its own address, other@example\.org"):
        accounts.owner(ADDRESS)


# Granting a role


@pytest.mark.parametrize("typed", [ADDRESS, "dana＠example.org", "carol@example.org"])
def test_an_unverified_address_finds_nobody(organizer, world, typed):
    older_account(ADDRESS)
    for page in (ADD, f"/tasks/cws/manage/teams/{world.alpha.pk}/members/add/"):
        (error,) = organizer.post(page, {"name": typed}).context["search"].non_field_errors()
        assert "user name" in error and "invitation link" in error


def test_a_verified_address_finds_its_owner(organizer, world):
    older_account("carol@example.org")
    EmailAddress.objects.filter(user=world.carol).update(verified=True)
    assert organizer.post(ADD, {"name": "Carol@example.org"}).context["person"] == world.carol


def test_an_organizer_is_shown_first_and_then_added_once(organizer, world):
    found = organizer.post(ADD, {"name": "CAROL"})
    assert f"{world.carol.date_joined:%Y-%m-%d}" in found.text
    assert world.carol.email not in found.text
    assert not world.viewer(world.carol).organizes
    for _click in range(2):
        assert organizer.post(ADD, found.context["form"].initial).status_code == 302
    assert world.viewer(world.carol).organizes
    assert world.task.events.filter(action="organizer-added").count() == 1


def test_a_member_is_shown_first_and_then_added_once(organizer, world):
    page = f"/tasks/cws/manage/teams/{world.alpha.pk}/members/add/"
    assert "Beta" in organizer.post(page, {"name": "bob"}).text
    found = organizer.post(page, {"name": "carol"})
    assert world.viewer(world.carol).team is None
    for _click in range(2):
        assert organizer.post(page, found.context["form"].initial).status_code == 302
    assert world.viewer(world.carol).team == world.alpha
    assert world.task.events.filter(action="member-added").count() == 1


def test_only_the_account_that_was_shown_is_added(organizer, world):
    shown = organizer.post(ADD, {"name": "carol"}).context["form"].initial
    accounts.delete(world.carol)
    newcomer = world.user("carol")
    for fields in (shown, {"account": newcomer.pk}):
        assert "Search again" in organizer.post(ADD, fields).text
    assert world.task.organizers.count() == 1


def test_of_older_namesakes_the_spelling_decides_and_the_page_warns(organizer, world):
    twin = older_account(f"carol{FILLER}")
    assert people.for_role("Carol") == world.carol
    found = organizer.post(ADD, {"name": twin.username})
    assert found.context["person"] == twin and "looks the same" in found.text


def test_an_empty_name_does_not_find_an_invisible_one(db):
    older_account(FILLER)
    assert accounts.lookup("") is None


# Names that look the same


@pytest.mark.parametrize(
    ("taken", "name"),
    [
        ("dana", f"da{FILLER}na"),
        (f"dana{FILLER}", "Dana"),
        ("dana", "ｄａｎａ"),
        ("ｄａｎａ", "dana"),
        ("Straße", "STRASSE"),
        ("Émile", "émile"),
    ],
)
def test_a_user_name_that_looks_taken_is_taken(db, taken, name):
    older_account(taken)
    assert "username" in sign_up(name, ADDRESS).context["form"].errors
    with pytest.raises(Invalid, match="already an account"):
        accounts.create(name, email=ADDRESS, password=None)


def test_a_team_name_that_looks_taken_is_taken(world):
    for name in [*(f"Al{each}pha" for each in INVISIBLE), "Ａｌｐｈａ", "Alpha \u200b", "Alpha⠀"]:
        with pytest.raises(Invalid, match="Another team"):
            teams.create(world.viewer(world.carol), name=name)
        with pytest.raises(Invalid, match="Another team"):
            teams.edit(world.viewer(world.bob), world.beta, name=name)


def test_pages_and_the_api_compare_with_older_team_names(client, world):
    Team.objects.filter(pk=world.alpha.pk).update(name="Caf\xade\u0301")
    client.force_login(world.carol)
    assert "Another team" in client.post("/tasks/cws/team/", {"name": "CAFÉ"}).text
    assert Caller(world.carol).post("tasks/cws/teams", name="Café").status_code == 422
    renamed = Caller(world.bob).patch(f"tasks/cws/teams/{world.beta.pk}", name="Café")
    assert "Another team" in renamed.json()["detail"]


def test_a_name_needs_something_visible(world):
    assert "visible" in sign_up(FILLER * 3, ADDRESS).text
    for name in [*INVISIBLE, "\u200b \u200b", "⠀"]:
        with pytest.raises(Invalid, match="visible"):
            teams.create(world.viewer(world.carol), name=name)


@pytest.mark.parametrize("name", ["می\u200cخواهم", "👩\u200d🔬 Lab ❤\ufe0f"])
def test_joiners_stay_in_a_teams_name(world, name):
    teams.create(world.viewer(world.carol), name=name)
    assert world.viewer(world.carol).team.name == name


@pytest.mark.parametrize("name", ["Alpha\u200b", "\u200b"])
def test_an_older_team_with_a_refused_name_can_edit_the_rest(client, world, name):
    Team.objects.filter(pk=world.beta.pk).update(name=name)
    client.force_login(world.bob)
    client.post(f"/tasks/cws/teams/{world.beta.pk}/edit/", {"name": name, "affiliation": "PKU"})
    assert world.viewer(world.bob).team.affiliation == "PKU"


# The account's own pages


@pytest.mark.parametrize(
    "page", ["/account/email/", "/account/delete/", "/accounts/password/change/"]
)
def test_guesses_at_a_password_are_limited_by_account_on_all_pages_together(cast, page):
    def send(user, to, password, address):
        client = Client(REMOTE_ADDR=address)
        client.force_login(user)
        fields = {"password": password, "oldpassword": password, "email": ADDRESS}
        return client.post(to, fields | {"password1": "a newer one!", "password2": "a newer one!"})

    for n in range(10):
        assert "too many" not in send(cast.alice, page, "a guess", f"192.0.2.{n}").text
    for other in ("/account/email/", "/account/delete/", "/accounts/password/change/"):
        assert "too many attempts" in send(cast.alice, other, PASSWORD, "192.0.2.99").text
    assert signed_in_as("alice@example.org") == cast.alice
    assert send(cast.bob, page, PASSWORD, "192.0.2.0").status_code == 302


def test_the_record_of_a_licence_outlives_the_account(client, cast):
    world = cast.start(corpora=[{"slug": "news", "licence": "Research only"}])
    corpus = world.board().corpus
    downloads.accept_licence(world.viewer(world.carol), corpus)
    client.force_login(world.carol)
    assert "record of each licence" in client.get("/account/delete/").text
    client.post("/account/delete/", {"password": PASSWORD})
    client.force_login(world.organizer)
    log = client.get("/tasks/cws/manage/log/?licences").text
    assert re.search("carol.*A deleted account.*Research only", log)
    assert not world.viewer(world.user("carol")).has_licence(corpus)


@pytest.fixture
def token_form(client, cast):
    client.force_login(cast.alice)
    return {"name": "laptop", "nonce": client.get("/account/").context["form"]["nonce"].value()}


def test_a_reload_neither_makes_a_token_nor_shows_it_again(client, token_form):
    shown = client.post("/account/", token_form, follow=True)
    secret = shown.context["secret"]
    assert shown.request["REQUEST_METHOD"] == "GET" and "no-store" in shown["Cache-Control"]
    assert secret in shown.text and secret not in client.get("/account/").text
    assert accounts.token(secret) == Token.objects.get()


def test_a_double_click_makes_one_token_and_shows_it(client, cast, token_form):
    client.post("/account/", token_form)
    del client.cookies["new_token"]  # The browser drops the first answer.
    client.post("/account/", token_form)
    stored = str([*Token.objects.values(), *client.session.items()])
    secret = client.get("/account/").context["secret"]
    assert accounts.token(secret) == Token.objects.get()
    assert secret not in stored and token_form["nonce"] not in stored


def test_a_form_sent_again_later_neither_shows_nor_revives_its_token(client, cast, token_form):
    secret = client.post("/account/", token_form, follow=True).context["secret"]
    Token.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    again = client.post("/account/", token_form, follow=True).text
    assert secret not in again and "made its token already" in again
    accounts.revoke_token(cast.alice, Token.objects.get().pk)
    client.post("/account/", token_form)
    assert accounts.token(secret) is None


def test_a_new_token_is_not_shown_to_the_next_person_at_the_browser(client, cast, token_form):
    secret = client.post("/account/", token_form).cookies["new_token"].value
    client.force_login(cast.bob)
    assert secret not in client.get("/account/").text
