import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.person import Person
from tests.stack.servers import Postgres, Redis, Site

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def chromium():
    """Per module: while Playwright's event loop lives, Django refuses database calls."""
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def site(request, tmp_path):
    """A running site: embedded, or with the parameter "celery", on PostgreSQL and Redis."""
    with ExitStack() as stack:
        services = {}
        if getattr(request, "param", "") == "celery":
            services = {
                "postgres": stack.enter_context(Postgres()),
                "redis": stack.enter_context(Redis()),
            }
        site = stack.enter_context(Site(tmp_path / "site", **services))
        site.start_web()
        if services:
            site.start_worker()
        yield site


@pytest.fixture
def person(chromium, site):
    """Opens a browser of their own for each person."""
    with ExitStack() as stack:
        yield lambda: Person(stack.enter_context(chromium.new_context(base_url=site.url)))
