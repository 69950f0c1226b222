"""Signing in through a provider: the site in this process, the provider on a port."""

import html
import re
import runpy
from pathlib import Path

import pytest
import requests
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from bakeoff.domain import accounts
from bakeoff.domain.teams import invitations
from bakeoff.models import Mail, User
from bakeoff.web import presence
from tests.provider import NAMES, LocalProvider, Profile
from tests.stack.servers import free_port
from tests.web.tabs import Tab, signed_in, words
from tests.web.test_accounts import NEW, signs_in
from tests.world import PASSWORD

each_provider = pytest.mark.parametrize("key", NAMES)
ALICE = Profile(name="alice-there", email="Alice@example.org")


def read_providers(monkeypatch, env):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(str(Path(__file__).parents[2] / "bakeoff/settings.py"))[
        "SIGN_IN_PROVIDERS"
    ]


@pytest.fixture
def provider(db, settings, monkeypatch):
    with LocalProvider() as local:
        settings.SIGN_IN_PROVIDERS = read_providers(monkeypatch, local.env)
        yield local


def consent(leaving, answer="yes"):
    """From the page that leads to the provider, to the address that it sends people back to."""
    url = html.unescape(re.search(r'content="0; url=([^"]+)"', leaving.text)[1])
    sent = requests.post(url, data={"answer": answer}, timeout=60, allow_redirects=False)
    return sent.headers["Location"]


def leave(client, key="oidc", start="/accounts/login/"):
    return Tab(client, start, action=f"/{key}/login/").send()


def arrive(client, key="oidc", start="/accounts/login/", answer="yes"):
    return client.get(consent(leave(client, key, start), answer), follow=True)


def sign_up(client, key="oidc", start="/accounts/login/", **typed):
    return Tab(client, response=arrive(client, key, start)).send(**typed)


def connect(client, key="oidc", **typed):
    return client.get(consent(Tab(client, f"/account/connect/{key}/").send(**typed)), follow=True)


def disconnecting(client, number=0):
    link = re.findall(r"/account/disconnect/\d+/", client.get("/account/").text)[number]
    return Tab(client, link)


def who(client):
    return get_user(client).username


def path(response):
    return response.request["PATH_INFO"]


def verify(user):
    EmailAddress.objects.filter(user=user).update(verified=True)


# Settings


def test_with_none_set_up_nothing_shows(client, cast):
    for address in ("/accounts/login/", "/accounts/signup/"):
        assert "Continue with" not in client.get(address).text
    assert client.get("/accounts/github/login/callback/?code=1").status_code == 404
    assert "Ways to sign in" not in signed_in(cast.alice).get("/account/").text


@pytest.mark.parametrize(
    ("given", "lacking"),
    [
        ({"BAKEOFF_GITHUB_CLIENT_ID": "id"}, "BAKEOFF_GITHUB_SECRET"),
        ({"BAKEOFF_ORCID_SECRET": "hush"}, "BAKEOFF_ORCID_CLIENT_ID"),
        ({"BAKEOFF_OIDC_CLIENT_ID": "id", "BAKEOFF_OIDC_SECRET": "hush"}, "BAKEOFF_OIDC_URL"),
        ({"BAKEOFF_OIDC_URL": "login.example.org"}, "BAKEOFF_OIDC_URL must look like"),
    ],
)
def test_half_a_provider_stops_the_start(monkeypatch, given, lacking):
    with pytest.raises(ImproperlyConfigured, match=lacking) as refusal:
        read_providers(monkeypatch, given)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(
    ("key", "start"),
    [
        ("github", "https://github.com/login/oauth/authorize?"),
        ("orcid", "https://orcid.org/oauth/authorize?"),
    ],
)
def test_github_and_orcid_need_no_address(client, db, settings, monkeypatch, key, start):
    """The page only names where it leads. Nothing is requested."""
    env = {f"BAKEOFF_{key.upper()}_{name}": "given" for name in ("CLIENT_ID", "SECRET")}
    settings.SIGN_IN_PROVIDERS = read_providers(monkeypatch, env)
    assert leave(client, key).context["url"].startswith(start)


# New accounts


@each_provider
def test_someone_signs_up_and_comes_back(client, provider, settings, key):
    settings.HAS_MAIL = True
    sign_up(client, key, "/accounts/signup/")
    dana = User.objects.get()
    assert (who(client), dana.email) == ("dana", "dana@example.org")
    assert (dana.has_usable_password(), dana.has_verified_address) == (False, True)
    assert not Mail.objects.exists()

    provider.profile = Profile(name="renamed", email="moved@example.org")
    elsewhere = Client()
    arrive(elsewhere, key)
    assert who(elsewhere) == "dana"


@each_provider
def test_no_token_is_kept(client, provider, key):
    def kept():
        sessions = [each.get_decoded() for each in Session.objects.all()]
        stored = repr([sessions, list(SocialAccount.objects.values())])
        return [token for token in provider.issued if token in stored]

    finishing = Tab(client, response=arrive(client, key))
    assert provider.issued and not kept()
    finishing.send()
    arrive(Client(), key)
    assert not kept() and not SocialToken.objects.exists()


@each_provider
@pytest.mark.parametrize("profile", [Profile(email=None), Profile(verified=False)])
def test_an_address_that_the_provider_does_not_vouch_for_is_mailed(
    client, provider, settings, key, profile
):
    settings.HAS_MAIL, provider.profile = True, profile
    finishing = Tab(client, response=arrive(client, key))
    assert "required" in words(finishing.send(email=""))
    finishing.send(email="dana@example.org")
    assert not User.objects.get(username=who(client)).has_verified_address
    assert Mail.objects.count() == 1


def test_typing_another_address_does_not_verify_it(client, provider):
    sign_up(client, email="someone.else@example.org")
    assert not User.objects.get().has_verified_address


def test_a_taken_name_is_neither_offered_nor_given(client, provider, cast):
    provider.profile = Profile(name="alice")
    finishing = Tab(client, response=arrive(client))
    assert finishing["username"] != "alice"
    for name in ("ALICE", "ａｌｉｃｅ", "bob@example.org"):
        assert "username" in finishing.send(username=name).context["form"].errors
    finishing.send()
    assert who(client) == finishing["username"]


def test_no_meaningless_name_is_offered(client, provider):
    provider.profile = Profile(name="李雷", email=None)
    assert not arrive(client, "orcid").context["form"]["username"].value()


def test_two_browsers_that_finish_one_sign_up_make_one_account(provider):
    first, second = (Tab(each, response=arrive(each)) for each in (Client(), Client()))
    first.send()
    assert "connected to another" in words(second.send(username="two", email="two@example.org"))
    first.send()
    assert User.objects.count() == 1


def test_a_name_from_a_provider_stays_text(client, provider):
    provider.profile = Profile(name="<b>李\0雷</b>")
    finishing = Tab(client, response=arrive(client))
    finishing.send(username="李雷")
    client.logout()
    arrive(client)
    for page in (finishing.response, client.get("/account/")):
        assert "&lt;b&gt;李雷" in page.text and "<b>李" not in page.text


# Whose account it opens


@each_provider
@pytest.mark.parametrize(("here", "there"), [(1, 1), (1, 0), (0, 1), (0, 0)])
def test_an_address_links_only_if_both_sides_verified_it(client, provider, cast, key, here, there):
    provider.profile = Profile(email=ALICE.email, verified=bool(there))
    if here:
        verify(cast.alice)
    page = arrive(client, key)
    if here and there:
        assert who(client) == "alice" == SocialAccount.objects.get().user.username
        assert signs_in(client, "alice", PASSWORD)
        return
    assert "An account here already gives the address" in words(page)
    assert ('name="claim"' in page.text) == bool(there)
    refused = Tab(client, response=page).send(**{} if there else {"claim": "on"})
    assert "email" in refused.context["form"].errors
    assert not who(client) and not SocialAccount.objects.exists()


def test_the_owner_of_an_address_takes_it_from_whoever_typed_it_first(client, provider, cast):
    provider.profile = ALICE
    sign_up(client, claim=True)
    owner = User.objects.get(email="alice@example.org")
    assert (who(client), owner.has_verified_address) == ("alice-there", True)
    assert not signs_in(client, "alice@example.org", PASSWORD)
    assert signs_in(client, "alice", PASSWORD)
    assert "has no email address" in signed_in(cast.alice).get("/account/").text


def test_a_claim_takes_no_other_address_nor_one_verified_meanwhile(client, provider, cast):
    provider.profile = ALICE
    finishing = Tab(client, response=arrive(client))
    assert finishing.send(claim=True, email="bob@example.org").context["form"].errors
    verify(cast.alice)
    assert finishing.send(claim=True).context["form"].errors
    assert not User.objects.filter(email="")


@pytest.mark.parametrize("answer", ["keep", "remove", None])
def test_a_reset_asks_who_made_an_unverified_account(provider, settings, mailoutbox, answer):
    settings.HAS_MAIL, provider.profile = True, Profile(verified=answer is None)
    maker, owner = Client(), Client()
    sign_up(maker)
    token = accounts.issue_token(User.objects.get(), "<b>laptop")
    owner.post("/accounts/password/reset/", {"email": "dana@example.org"})
    address = path(owner.get(re.search(r"http://\S+/key/\S+", mailoutbox[0].body)[0], follow=True))
    unanswered = owner.post(address, NEW)
    if answer:
        assert "Example University (dana), &lt;b&gt;laptop" in unanswered.text and who(maker)
        owner.post(address, NEW | {"ways_in": answer})
    assert signs_in(owner, "dana", NEW["password1"]) and not who(maker)
    arrive(maker)
    assert bool(who(maker)) == bool(accounts.token(token)) == (answer != "remove")


def test_the_holder_of_an_older_account_is_led_to_connect_it(client, provider, cast):
    provider.profile = ALICE
    page = arrive(client, "github", "/accounts/login/?next=/new-task/")
    login = Tab(client, page.context["sign_in_first"], action="/accounts/login/")
    asked = Tab(client, response=login.send(login="alice", password=PASSWORD))
    back = client.get(consent(asked.send(password=PASSWORD)))
    assert back.url == "/new-task/"
    assert SocialAccount.objects.get().user == cast.alice and cast.alice.has_verified_address


@pytest.mark.parametrize("is_linked", [False, True])
def test_an_inactive_account_stays_shut(client, provider, cast, is_linked):
    provider.profile = ALICE
    verify(cast.alice)
    if is_linked:
        arrive(Client())
    User.objects.update(is_active=False)
    assert "inactive" in words(arrive(client))
    assert (who(client), SocialAccount.objects.count()) == ("", is_linked)


def test_the_same_id_at_another_issuer_is_somebody_else(client, provider, settings, monkeypatch):
    sign_up(Client())
    with LocalProvider() as other:
        other.profile = Profile(name="erik", email="erik@example.org")
        settings.SIGN_IN_PROVIDERS = read_providers(monkeypatch, other.env)
        sign_up(client)
    assert who(client) == "erik"


# Connecting and disconnecting


@each_provider
def test_a_provider_is_connected_from_inside_and_disconnected(provider, cast, key):
    alice, elsewhere = signed_in(cast.alice), Client()
    asked = Tab(alice, f"/account/connect/{key}/")
    assert "not your password" in words(asked.send(password="wrong"))
    for _twice in range(2):
        assert f"now sign in with {NAMES[key]}" in words(connect(alice, key, password=PASSWORD))
    arrive(elsewhere, key)
    assert (who(elsewhere), cast.alice.has_verified_address) == ("alice", False)

    removing = disconnecting(alice)
    for _twice in range(2):
        assert path(removing.send()) == "/account/"
    assert path(arrive(Client(), key)) == "/accounts/finish/"


def test_a_link_is_neither_taken_nor_removed_by_another_account(provider, cast):
    connect(signed_in(cast.alice), password=PASSWORD)
    bob = signed_in(cast.bob)
    assert "connected to another account" in words(connect(bob, password=PASSWORD))
    bob.post(f"/account/disconnect/{SocialAccount.objects.get().pk}/")
    assert (SocialAccount.objects.get().user, who(bob)) == (cast.alice, "bob")


def test_nobody_removes_their_last_way_in(client, provider, settings):
    sign_up(client)
    assert "Disconnect" not in client.get("/account/").text
    connect(client, "github")
    connect(client, "orcid")
    tabs = [disconnecting(client, number) for number in range(3)]
    del settings.SIGN_IN_PROVIDERS["orcid"]
    assert "is disconnected" in words(tabs[0].send())
    assert "no way to sign in" in words(tabs[1].send())
    client.post("/accounts/password/set/", NEW)
    assert "is disconnected" in words(tabs[1].send())
    assert signs_in(client, "dana", NEW["password1"])


def test_a_provider_is_removed_from_the_settings(client, provider, settings, monkeypatch):
    sign_up(client)
    stale = Tab(Client(), "/accounts/login/", action="/oidc/login/")
    offered, settings.SIGN_IN_PROVIDERS = settings.SIGN_IN_PROVIDERS, {}
    monkeypatch.setattr(presence, "RECENT_SECONDS", 0)
    assert "does not offer that way" in words(stale.send())
    page = words(client.get("/account/"))
    assert "No longer offered" in page and "no way back in" in page
    client.post("/accounts/password/set/", NEW)
    assert signs_in(client, "dana", NEW["password1"])

    settings.SIGN_IN_PROVIDERS = offered
    arrive(stale.client)
    assert who(stale.client) == "dana"


# Going wrong, and going on


@each_provider
def test_cancelling_leads_back_and_keeps_the_destination(client, provider, key):
    page = arrive(client, key, "/accounts/login/?next=/account/", answer="no")
    assert f"You cancelled signing in with {NAMES[key]}" in words(page)
    assert page.context["redirect_field_value"] == "/account/"


@pytest.mark.parametrize(
    ("key", "end"),
    [
        ("oidc", "configuration"),
        ("oidc", "token"),
        ("oidc", "userinfo"),
        ("github", "user"),
        ("orcid", "record"),
    ],
)
def test_a_provider_that_answers_badly_lets_nobody_in(client, provider, key, end):
    for fault in [(500, "{}"), (200, "<html>"), (200, '{"error": "busy"}'), (200, "[1]")]:
        provider.faults = {}
        callback = consent(leave(client, key))
        provider.faults = {end: fault}
        page = client.get(callback, follow=True)
        assert (path(page), "did not work" in page.text) == ("/accounts/login/", True)


def test_a_provider_that_is_away_is_reported(client, provider, settings):
    settings.SIGN_IN_PROVIDERS["oidc"]["url"] = f"http://127.0.0.1:{free_port()}"
    page = leave(client, start="/accounts/login/?next=/account/")
    assert ("did not work" in page.text, page.context["redirect_field_value"]) == (
        True,
        "/account/",
    )


def test_a_callback_works_once_and_only_in_the_browser_that_began(client, provider):
    sign_up(Client())
    callback, other = consent(leave(client)), Client()
    assert "did not work" in other.get(callback, follow=True).text and not who(other)
    client.get(callback)
    assert who(client) == "dana"
    client.logout()
    client.get(callback)
    assert not who(client)


def test_next_never_leads_to_another_site(client, provider):
    sign_up(Client())
    leaving = client.post("/accounts/oidc/login/", {"next": "https://elsewhere.invalid/"})
    assert client.get(consent(leaving)).url == "/"


def test_an_invitation_survives_signing_up(client, provider, world):
    invitation = invitations.invite(world.viewer(), world.alpha, invitee="Dana")
    link = invitation.get_absolute_url()
    page = sign_up(client, "github", client.get(link).url)
    assert path(page) == link
    client.post(link)
    assert world.alpha.memberships.filter(user__username="dana").exists()


# With no password


def test_an_account_with_no_password_does_everything(client, provider):
    sign_up(client)
    secret = client.post("/account/", {"name": "laptop"}, follow=True).context["secret"]
    me = Client().get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"})
    assert me.json()["username"] == "dana"
    Tab(client, "/account/email/").send(email="new@example.org")
    assert User.objects.get().email == "new@example.org"
    assert path(client.get("/accounts/password/change/", follow=True)).endswith("/set/")
    Tab(client, "/account/delete/").send()
    assert not User.objects.exists() and not SocialAccount.objects.exists()


@pytest.mark.parametrize(
    "address",
    ["/account/email/", "/account/delete/", "/accounts/password/set/", "/account/connect/github/"],
)
def test_an_old_session_must_sign_in_again_as_the_same_person(provider, cast, address):
    sign_up(Client())
    client = signed_in(User.objects.get(username="dana"))
    before = list(User.objects.values_list("email", "password"))
    page = client.post(address, {"email": "new@example.org", **NEW})
    assert "Confirm that it is you" in page.text and "nothing was done" in page.text
    assert list(User.objects.values_list("email", "password")) == before

    verify(cast.alice)
    provider.profile = Profile(uid="8", email=ALICE.email)
    page = arrive(client, start=address)
    assert "not connected to your account" in page.text and "Confirm that it is you" in page.text

    provider.profile = Profile()
    page = arrive(client, start=address)
    assert (path(page), who(client)) == (address, "dana")
    assert "Confirm that it is you" not in page.text
