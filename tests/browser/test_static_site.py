"""A task's permanent archive, opened in Chromium from a folder. No server ever runs."""

from pathlib import Path
from urllib.parse import urldefrag, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests import finished
from tests.stack.servers import Site

FOUND = """() => ({
    links: [...document.querySelectorAll("a[href]")].map(link => link.href),
    ids: [...document.querySelectorAll("[id]")].map(each => each.id),
    dead: [...document.querySelectorAll("form, input, button, [hx-get]")].length,
    broken: [...document.images].filter(image => !image.naturalWidth).length,
    isStyled: getComputedStyle(document.body).display == "flex",
})"""


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    """The folder, and what the command said. A board lags, and no worker is left to rank it."""
    top = tmp_path_factory.mktemp("archived")
    with Site(top / "site") as site:
        site.python("""
            from bakeoff.domain.leaderboards import upkeep
            from bakeoff.jobs.slot import Slot
            from tests import finished, world
            finished.plant(world.World(Slot()))
            upkeep.rank_again(test_set__phase__slug="aliases")
        """)
        done = site.run("task", "archive", "cws", top / "written")
    assert done.returncode == 0, done.stderr
    return (top / "written").rename(top / "moved 到 #here"), done


def path_of(address):
    return Path(url2pathname(urlsplit(address).path))


def test_every_link_leads_to_a_file_and_nothing_is_secret(chromium, archived):
    folder, done = archived
    assert "The results of Blind are not public" in done.stderr
    assert "not finished" not in done.stderr
    requested, failures, pages, links = set(), [], {}, set()
    with chromium.new_context(offline=True) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("request", lambda request: requested.add(request.url))
        page.on("pageerror", lambda error: failures.append(str(error)))
        waiting = {folder / "index.html"}
        while waiting:
            file = waiting.pop()
            page.goto(file.as_uri())
            found = pages[file] = page.evaluate(FOUND)
            assert (found["dead"], found["broken"], found["isStyled"]) == (0, 0, True), file
            links |= set(found["links"])
            own = (path_of(link) for link in found["links"] if link.startswith("file:"))
            waiting |= {each for each in own if each.suffix == ".html"} - pages.keys()
    assert failures == []
    assert {link for link in links if not link.startswith("file:")} == {"https://far.invalid/"}
    links.remove("https://far.invalid/")
    for link in links:
        if fragment := urldefrag(link).fragment:
            assert fragment in pages[path_of(link)]["ids"], link
    assert all(address.startswith("file:") for address in requested)
    files = {path for path in folder.rglob("*") if path.is_file()}
    unlinked = {folder / "contents.json", folder / ".nojekyll"}
    assert {*map(path_of, links | requested)} == files - unlinked
    for file in files:
        name = file.relative_to(folder).as_posix()
        assert finished.leaks(finished.unpacked(name, file.read_bytes())) == []


def test_a_reader_finds_the_results_in_either_language(chromium, archived):
    with chromium.new_context(offline=True, viewport={"width": 375, "height": 700}) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto((archived[0] / "index.html").as_uri())
        assert "It is over" in page.inner_text("main")
        page.get_by_role("link", name="Leaderboards", exact=True).click()
        page.get_by_role("link", name="Post-evaluation", exact=True).click()
        page.wait_for_url("**/index.runs-post-evaluation.html")
        assert "Afterwards" in page.inner_text("table.board")
        assert page.locator("table.board a", has_text="Afterwards").count()
        page.get_by_role("link", name="简体中文").click()
        page.wait_for_url("**/zh-hans/**")
        assert "排行榜" in page.inner_text("h1")
        assert "Afterwards" in page.inner_text("table.board")
        assert page.locator(".chart svg").first.get_attribute("viewBox")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        faults = Axe().run(page).response["violations"]
        assert [each["id"] for each in faults if each["impact"] in ("serious", "critical")] == []
