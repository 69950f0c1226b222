"""The upload pages' progress, and what becomes of errors when a script sends the form."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.api.calls import zipped
from tests.browser.person import Person
from tests.stack.servers import Site
from tests.world import GOOD, PASSWORD, POOR, variant

UPLOAD = "/tasks/cws/upload/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("uploading")) as site:
        site.python(
            """
            from tests.world import World
            World.work = lambda self: None
            World(None).start()
            """
        )
        site.start_web()
        yield site


@contextmanager
def at_the_form(chromium, site, **options):
    with chromium.new_context(base_url=site.url, **options) as context:
        alice = Person(context)
        alice.sign_in("alice", PASSWORD)
        alice.visit(f"{UPLOAD}?track=open")
        yield alice


@pytest.fixture
def alice(chromium, site):
    with at_the_form(chromium, site) as alice:
        yield alice


def choose(person, data, name="run.txt"):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    person.main.locator("[type=file]").set_input_files(file)


def test_progress_shows_and_a_cancelled_or_broken_upload_loses_nothing(alice):
    page = alice.page
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")

    def limit(speed, offline=False):
        conditions = {"offline": offline, "latency": 0, "downloadThroughput": -1}
        network.send("Network.emulateNetworkConditions", conditions | {"uploadThroughput": speed})

    alice.field("Resources used").fill("A lexicon")
    choose(alice, b"a" * 8_000_000)
    limit(40_000)
    alice.press("Upload")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d+"))
    expect(page.locator("#progress-news")).to_contain_text("Uploading")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("You cancelled the upload.")
    limit(-1, offline=True)
    choose(alice, GOOD.encode())
    alice.press("Upload")
    alice.sees("The upload broke off")
    limit(-1)
    alice.press("Upload")
    page.wait_for_url("**/runs/*/")
    alice.sees("A lexicon")


def test_errors_and_messages_are_shown_as_without_a_script(alice):
    choose(alice, "别的 文本\n".encode() * 99)
    alice.field("Track").select_option("closed")
    alice.press("Upload")
    expect(alice.field("I affirm")).to_be_focused()
    alice.field("I affirm").check()
    alice.press("Upload")  # The file is still chosen.
    expect(alice.page.get_by_role("alert")).to_be_focused()
    alice.sees("another corpus")
    for _ in range(2):
        choose(alice, POOR.encode())
        alice.field("I affirm").check()
        alice.press("Upload")
        alice.page.wait_for_url("**/runs/*/")
        told = alice.main.inner_text()
        alice.visit(f"{UPLOAD}?track=closed")
    assert "already" in told


def test_a_stale_form_says_so(alice):
    choose(alice, GOOD.encode())
    alice.page.context.clear_cookies(name="sessionid")
    alice.press("Upload")
    alice.sees("You are signed out, so nothing was done.")
    alice.sign_in("alice", PASSWORD)
    alice.visit(f"{UPLOAD}?track=open")
    choose(alice, GOOD.encode())
    alice.page.context.clear_cookies(name="csrftoken")
    alice.press("Upload")
    expect(alice.page.get_by_role("alert")).to_contain_text("This form has expired")


def test_an_archive_is_sent_and_the_curl_line_follows_its_form(alice):
    alice.follow("Fill many boards")
    alice.main.get_by_text("with curl").click()
    alice.field("Track").select_option("open")
    expect(alice.main.locator(".command")).to_contain_text("archives -F phase=test -F track=open")
    choose(alice, zipped({"news.txt": variant(3)}), "all.zip")
    alice.press("Upload")
    alice.sees("Received")


def test_the_form_works_without_javascript(chromium, site):
    with at_the_form(chromium, site, java_script_enabled=False) as alice:
        expect(alice.page.get_by_role("progressbar")).to_be_hidden()
        choose(alice, variant(4).encode())
        alice.press("Upload")
        alice.sees("SHA-256")
