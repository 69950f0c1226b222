import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from bakeoff.domain import accounts
from bakeoff.domain.setup import tasks
from bakeoff.errors import Invalid
from bakeoff.models import Notice, User
from tests.stack.servers import free_port
from tests.world import PASSWORD

NEW = {"password1": "another long one", "password2": "another long one"}


def signs_in(client, name, password):
    client.logout()
    return client.post("/accounts/login/", {"login": name, "password": password}).status_code == 302


def set_password(client, link):
    client.logout()
    form = client.get(link, follow=True)
    client.post(form.request["PATH_INFO"], NEW)


def test_signing_up_needs_no_mail(client, db, mailoutbox):
    client.post("/accounts/signup/", {"username": "dana", "email": "dana@example.org", **NEW})
    assert "dana" in client.get("/account/").text
    assert mailoutbox == []
    assert signs_in(client, "Dana@example.org", NEW["password1"])


def test_a_name_is_taken_in_any_case(client, cast):
    client.post("/accounts/signup/", {"username": "ALICE", "email": "new@example.org", **NEW})
    assert not User.objects.filter(email="new@example.org")


def test_with_mail_a_password_is_reset_by_a_link(client, cast, settings, mailoutbox):
    settings.HAS_MAIL = True
    client.post("/accounts/password/reset/", {"email": "alice@example.org"})
    set_password(client, re.search(r"http://\S+/key/\S+", mailoutbox[0].body)[0])
    assert signs_in(client, "alice", NEW["password1"])


def test_a_mail_server_that_is_down_is_reported(client, cast, settings):
    settings.HAS_MAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    response = client.post("/accounts/password/reset/", {"email": "alice@example.org"})
    assert (response.status_code, "Mail could not be sent" in response.text) == (503, True)


def test_without_mail_an_admin_gives_a_link_that_works_once(client, cast):
    assert "Ask its admin" in client.get("/accounts/password/reset/").text
    client.force_login(cast.user("root", admin=True))
    link = client.post(f"/users/{cast.alice.pk}/reset/").context["link"]
    set_password(client, link)
    assert "Bad Token" in client.get(link, follow=True).text
    assert signs_in(client, "alice", NEW["password1"])


def test_an_admin_makes_an_organizer(client, cast):
    client.force_login(cast.user("root", admin=True))
    client.post(f"/users/{cast.alice.pk}/", {"organizer": "on"})
    client.force_login(cast.alice)
    assert client.get("/new-task/").status_code == 200


def test_a_token_is_shown_once(client, cast):
    client.force_login(cast.alice)
    secret = client.post("/account/", {"name": "laptop"}, follow=True).context["secret"]
    assert accounts.token(secret).user == cast.alice
    assert secret not in client.get("/account/").text
    client.post(f"/account/tokens/{accounts.token(secret).pk}/revoke/")
    assert accounts.token(secret) is None


def test_an_address_changes_only_with_the_password_and_only_to_a_free_one(client, cast):
    client.force_login(cast.alice)
    for email, password in [("a@example.net", "wrong"), ("BOB@example.org", PASSWORD)]:
        assert (
            client.post("/account/email/", {"email": email, "password": password})
            .context["form"]
            .errors
        )
    client.post("/account/email/", {"email": "a@example.net", "password": PASSWORD})
    assert signs_in(client, "a@example.net", PASSWORD)


def test_deleting_an_account_takes_its_password(client, cast):
    client.force_login(cast.alice)
    client.post("/account/delete/", {"password": "wrong"})
    assert User.objects.filter(username="alice")
    client.post("/account/delete/", {"password": PASSWORD})
    assert not User.objects.filter(username="alice")


@pytest.mark.django_db(transaction=True)
def test_an_account_is_deleted_while_it_is_being_sent_a_notice(world):
    together = Barrier(2)

    def do(act):
        together.wait()
        try:
            act()
        finally:
            connection.close()

    viewer = world.viewer()
    with ThreadPoolExecutor(2) as pool:
        for member in (world.alice, world.bob):
            announce = partial(tasks.announce, viewer, title="News", body="")
            list(pool.map(do, [announce, partial(accounts.delete, member)]))
    assert world.task.announcements.count() == 2 and not Notice.objects.exists()


def test_a_name_that_is_taken_after_the_checks_is_refused(client, db, monkeypatch):
    store = User.save

    def lose_the_race(user, **options):
        store(User(username=user.username))
        store(user, **options)

    monkeypatch.setattr(User, "save", lose_the_race)

    page = client.post("/accounts/signup/", {"username": "dana", "email": "d@example.org", **NEW})
    assert "already an account with that name" in page.text
    with pytest.raises(Invalid, match="already an account with that name"):
        accounts.create("dana", email="", password=None)
