"""Every sort of page in the demo: accessible, within a phone's width, and true to the CSP."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.crawl import pages
from tests.browser.person import Person
from tests.stack.servers import Site, wait_for

LOOKS = {"light": {"width": 1280, "height": 900}, "dark": {"width": 375, "height": 700}}
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")) as site:
        output = site.start_web("--demo").output
        wait_for(lambda: site.web.output.count('"scored"') >= 54, "the demo's runs")
        yield site, dict(re.findall(r"Sign in as (\S+) with the password (\S+)", output))


def faults(page):
    for scheme, size in LOOKS.items():
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        if page.evaluate(OVERFLOW) > 0:
            yield f"wider than {size['width']} pixels"
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                yield f"{scheme}: {violation['id']} at {violation['nodes'][0]['html']}"


def test_no_page_has_a_serious_fault(chromium, demo):
    site, passwords = demo
    seen, found = set(), []

    def note_policy(said):
        if "Security" in said.text:
            found.append(said.text)

    for name in ("demo-participant", "demo-organizer", None):
        with chromium.new_context(base_url=site.url, timezone_id="Asia/Shanghai") as context:
            person = Person(context)
            person.page.on("pageerror", lambda error: found.append(str(error)))
            person.page.on("console", note_policy)
            if name:
                person.sign_in(name, passwords[name])
            for address in pages(person.page, site.url + "/", seen):
                found.extend(f"{address}: {fault}" for fault in faults(person.page))
    assert found == []
    assert {"board", "compare", "analysis", "results", "queue", "account_signup"} <= {
        sort[0] for sort in seen
    }


@pytest.mark.parametrize("name", ["W" * 100, "中文分词" * 25], ids=["unbroken", "chinese"])
def test_a_long_name_does_not_widen_the_team_grid_or_the_list_of_runs(chromium, demo, name):
    site, passwords = demo
    rename = "(links, name) => links.forEach(link => link.textContent = name)"
    with chromium.new_context(base_url=site.url) as context:
        person = Person(context)
        person.sign_in("demo-participant", passwords["demo-participant"])
        for address in ("team/", "runs/"):
            person.page.goto(f"/tasks/demo-segmentation/{address}")
            table = person.page.locator("table").first
            width = table.bounding_box()["width"]
            table.locator("tbody :is(td, th) > a").evaluate_all(rename, name)
            assert name in table.text_content()
            assert table.bounding_box()["width"] == pytest.approx(width, abs=1)
