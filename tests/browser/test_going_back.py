"""The Back button does not slip old values past a form's guard."""

import re

from playwright.sync_api import expect

from tests.browser.person import Person
from tests.stack.servers import Site

RELEASE = "/tasks/demo-summarization/manage/release/test/"
HIDE = "Keep team names anonymous"


def test_going_back_to_a_form_does_not_undo_a_colleagues_change(chromium, tmp_path):
    with Site(tmp_path) as site, chromium.new_context(base_url=site.url) as context:
        output = site.start_web("--demo").output
        first, second = Person(context), Person(context)
        first.sign_in(*re.search(r"Sign in as (\S+) with the password (\S+)", output).groups())
        for person in (first, second):
            person.visit(RELEASE)
            person.field(HIDE).click()
            person.press("Save")
            person.sees("Saved.")

        first.page.go_back()

        expect(first.field(HIDE)).not_to_be_checked(timeout=2000)
