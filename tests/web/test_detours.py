"""A button that did nothing leads back to its page, and the page says so."""

import html
import re

import pytest
from django.test import Client

from bakeoff.models import Task
from tests import routes
from tests.world import GOOD, PASSWORD, POOR

MANAGE = "/tasks/cws/manage/"
SITE = "http://testserver"


def sign_in(client, address, name="organizer"):
    fields = {"login": name, "password": PASSWORD}
    if "csrftoken" in client.cookies:
        fields["csrfmiddlewaretoken"] = client.cookies["csrftoken"].value
    return client.post(address, fields, follow=True)


def assert_told_on(response, path):
    assert (response.status_code, response.wsgi_request.get_full_path()) == (200, path)
    assert response.text.count("Nothing was done") == 1


def test_every_button_leads_through_signing_in_back_to_its_page(world):
    run, other = world.submit(world.alice, GOOD), world.submit(world.bob, POOR)
    admin, signed_in, buttons = world.user("root", admin=True), Client(), set()
    signed_in.force_login(admin)
    for name, address in routes.addresses(world, run, other):
        if address.startswith("/api/") or routes.AUDIENCE[name] == "anyone":
            continue
        if signed_in.options(address).get("Allow") != "POST":
            continue
        buttons.add(name)
        client = Client()
        pressed = client.post(address, headers={"Referer": f"{SITE}{MANAGE}teams/?page=1"})
        assert "nothing was done" in client.get(pressed.url).text, name
        assert_told_on(sign_in(client, pressed.url, "root"), f"{MANAGE}teams/?page=1")
        opened = signed_in.get(address, follow=True)
        assert (opened.status_code, "Nothing was done" in opened.text) == (200, True), name
    assert {"publish", "make-primary", "revoke-token", "reset-link", "switch"} <= buttons


@pytest.mark.parametrize(
    "referrer", ["", "https://example.org/x/", f"{SITE}//example.org/", "http://[", "javascript:x"]
)
def test_without_a_page_of_this_site_the_way_leads_to_the_one_above(client, world, referrer):
    Task.objects.update(published=False)
    pressed = client.post(MANAGE + "publish/", headers={"Referer": referrer})
    assert_told_on(sign_in(client, pressed.url), MANAGE)
    assert not world.task.published


def test_a_button_on_a_hidden_run_leads_to_signing_in_too(client, cast):
    world = cast.start({"results": "organizers"})
    page = world.upload(world.alice, GOOD).get_absolute_url()
    pressed = client.post(page + "primary/", headers={"Referer": SITE + page})
    assert_told_on(sign_in(client, pressed.url, "alice"), page)


def test_with_the_cookies_gone_the_refusal_offers_the_same_way(world):
    client = Client(enforce_csrf_checks=True)
    refused = client.post(MANAGE + "preview/", headers={"Referer": SITE + MANAGE})
    assert (refused.status_code, "nothing was done" in refused.text) == (403, True)
    address = re.search(r'class="button" href="([^"]*)">Sign in', refused.text)[1]
    assert_told_on(sign_in(client, html.unescape(address)), MANAGE)


@pytest.mark.parametrize("target", ["https://example.org/", "//example.org", "/\\example.org", ""])
def test_the_way_back_never_leaves_the_site(client, db, target):
    assert client.get("/accounts/resume/", {"next": target}).url == "/"
