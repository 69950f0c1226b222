"""Verifying an address by mail, and tasks that require it."""

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from bakeoff.domain import accounts, verification
from bakeoff.domain.setup import checklist, tasks
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.domain.teams import invitations
from bakeoff.errors import Invalid
from bakeoff.jobs import mailing
from bakeoff.models import Corpus, User
from tests.api.calls import Caller, answer, refusal
from tests.smtp import MailServer, links, text
from tests.web.tabs import Tab, signed_in, words
from tests.web.test_accounts import NEW
from tests.world import GOOD, PASSWORD

REFUSAL = "requires a verified email address"


@pytest.fixture
def smtp(db, settings):
    with MailServer() as server:
        yield server.serve(settings)


def newest_link(smtp, address):
    mailing.drain()
    return next(each for each in links(smtp.to(address)[-1]) if "/verify/" in each)


def sign_up(client):
    fields = {"username": "dana", "email": "Dana@example.org", **NEW}
    client.post("/accounts/signup/", fields)
    return User.objects.get(username="dana")


def send_again(client, address="/account/"):
    return Tab(client, address, action="/verify/").send()


def test_signing_up_mails_a_link_and_blocks_nothing(client, smtp):
    dana = sign_up(client)
    assert "on its way to dana@example.org" in client.get("/").text
    assert "Not verified" in client.get("/account/").text
    link = newest_link(smtp, "dana@example.org")
    for _twice in range(2):
        assert "Your address is verified" in client.get(link, follow=True).text
    assert dana.has_verified_address and len(smtp.received) == 1
    assert "Send a new link" not in client.get("/account/").text


def test_a_mail_server_that_is_down_only_delays_the_link(client, smtp):
    smtp.halt()
    dana = sign_up(client)
    assert client.get("/account/").status_code == 200
    with pytest.raises(OSError):
        mailing.drain()
    smtp.start()
    client.get(newest_link(smtp, dana.email))
    assert dana.has_verified_address


def test_the_language_for_the_mail_is_known_from_the_sign_up(smtp):
    chinese = Client(headers={"Accept-Language": "zh-CN"})
    assert sign_up(chinese).language == "zh-hans"


def test_a_link_works_only_inside_its_account(client, smtp, cast):
    dana = sign_up(Client())
    link = newest_link(smtp, dana.email)
    assert "“dana”" in text(smtp.received[0])
    assert "for another account" in signed_in(cast.alice).get(link, follow=True).text
    login = Tab(client, response=client.get(link, follow=True), action="/accounts/login/")
    assert not EmailAddress.objects.filter(verified=True)
    login.send(login="dana", password=NEW["password1"])
    assert dana.has_verified_address


def test_a_new_address_must_be_verified_and_old_links_do_not_do_it(client, smtp):
    old = newest_link(smtp, sign_up(client).email)
    client.get(old)
    client.post("/account/email/", {"email": "new@example.org", "password": NEW["password1"]})
    assert "for an earlier address" in client.get(old, follow=True).text
    assert not User.objects.get().has_verified_address
    client.get(newest_link(smtp, "new@example.org"))
    assert User.objects.get().has_verified_address


def test_saving_the_same_address_keeps_it_verified(smtp, cast):
    EmailAddress.objects.update(verified=True)
    same = {"email": "ALICE@example.org", "password": PASSWORD}
    signed_in(cast.alice).post("/account/email/", same)
    mailing.drain()
    assert cast.alice.has_verified_address and not smtp.received


def test_a_link_that_is_damaged_or_old_is_refused(client, smtp, settings):
    dana = sign_up(client)
    link = newest_link(smtp, dana.email)
    assert "has expired" in client.get(f"{link[:-4]}/", follow=True).text
    settings.ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS = -1
    assert "has expired" in client.get(link, follow=True).text
    assert not dana.has_verified_address


def test_an_older_account_asks_for_a_link_but_not_without_end(smtp, cast):
    alice = signed_in(cast.alice)
    answers = [words(send_again(alice)) for _ in range(6)]
    assert "on its way to alice@example.org" in answers[0] and "spam folder" in answers[-1]
    alice.get(newest_link(smtp, cast.alice.email))
    assert cast.alice.has_verified_address and len(smtp.received) == 1


def test_the_operator_verifies_an_address_that_mail_does_not_reach(client, smtp):
    dana = sign_up(client)
    for _twice in range(2):
        verification.vouch_for(dana)
    mailing.drain()
    assert dana.has_verified_address and not smtp.received
    with pytest.raises(Invalid, match="no address"):
        verification.vouch_for(accounts.create("robot", email="", password=None))


def test_deleting_an_account_drops_its_mail(client, smtp):
    accounts.delete(sign_up(client))
    mailing.drain()
    assert not smtp.received


def test_without_mail_nothing_speaks_of_verifying(cast):
    assert "verif" not in signed_in(cast.alice).get("/account/").text.lower()


# A task that requires it


@pytest.fixture
def strict(world, smtp):
    Tab(signed_in(world.organizer), "/tasks/cws/manage/settings/").send(require_verified_email=True)
    return world


def test_a_team_is_made_only_after_verifying(strict, smtp):
    carol = signed_in(strict.carol)
    making = Tab(carol, "/tasks/cws/team/")
    assert REFUSAL in words(making.send(name="Gamma"))
    assert REFUSAL in refusal(Caller(strict.carol).post("tasks/cws/teams", name="Gamma"), 403)
    assert send_again(carol, "/tasks/cws/team/").request["PATH_INFO"] == "/tasks/cws/team/"
    carol.get(newest_link(smtp, strict.carol.email))
    assert "Send a new link" not in making.send(name="Gamma").text
    assert strict.viewer(strict.carol).team.name == "Gamma"


def test_neither_sort_of_link_joins_a_team_or_is_spent(strict):
    carol = signed_in(strict.carol)
    single = invitations.invite(strict.viewer(), strict.alpha, invitee="Carol").get_absolute_url()
    for link in (f"/tasks/cws/join/{strict.alpha.invitation}/", single):
        assert "you need a verified email address" in carol.get(link).text
        assert REFUSAL in carol.post(link).text
    joining = Caller(strict.carol).post("tasks/cws/teams/join", invitation=strict.alpha.invitation)
    assert REFUSAL in refusal(joining, 403)
    EmailAddress.objects.update(verified=True)
    carol.post(single)
    assert strict.viewer(strict.carol).team == strict.alpha


def test_a_member_uploads_only_while_verified_or_not_asked_to_be(strict):
    alice = Caller(strict.alice)
    assert REFUSAL in refusal(alice.upload(GOOD, affirmed="true"), 403)
    assert signed_in(strict.alice).get(strict.alpha.get_absolute_url()).status_code == 200
    EmailAddress.objects.update(verified=True)
    run = answer(alice.upload(GOOD, affirmed="true"), 202)["id"]
    accounts.change_email(strict.alice, email="new@example.org")
    assert REFUSAL in refusal(alice.post(f"submissions/{run}/withdraw"), 403)
    tasks.edit(strict.viewer(), require_verified_email=False)
    answer(alice.post(f"submissions/{run}/withdraw"))


def test_only_data_that_needs_an_account_is_held_back(strict):
    route, alice = "tasks/cws/corpora/news/training", Caller(strict.alice)
    assert alice.get(route).status_code == Caller().get(route).status_code == 200
    Corpus.objects.update(licence="For research only.")
    assert REFUSAL in refusal(alice.get(route), 403)
    assert Caller(strict.organizer).get(route).status_code == 200


def test_an_admitted_team_is_told_why_it_gets_no_data(strict):
    tasks.edit(strict.viewer(), registration="approval")
    assert "address to get the data" in signed_in(strict.alice).get("/tasks/cws/").text


def test_with_no_mail_it_locks_nobody_out_and_organizers_are_told(strict, settings):
    settings.HAS_MAIL = False
    answer(Caller(strict.carol).post("tasks/cws/teams", name="Gamma"), 201)
    assert any("sends no mail" in each for each in checklist.warnings(strict.task))


def test_the_setting_is_logged_shown_and_carried_by_a_bundle(strict):
    assert "verified email address: no → yes" in strict.task.events.first().note
    assert answer(Caller().get("tasks/cws"))["require_verified_email"] is True
    bundle = sources.from_archive(exporting.bundle(strict.task))
    copy = importing.import_task(strict.organizer, bundle, slug="copy").task
    assert (bundle.task.format, copy.require_verified_email) == (2, True)
