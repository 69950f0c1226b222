"""The notices page, the count in the header, languages and opting out."""

import re

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from bakeoff.domain.setup import tasks
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.models import Topic, User
from tests.notices.readers import ALICE, BOB, announce, shown, subjects
from tests.smtp import links
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD


def unread(client, address="/"):
    found = re.search(r"Unread: (\d+)", client.get(address).text)
    return int(found[1]) if found else 0


def test_notices_are_counted_until_they_are_seen_and_are_nobody_elses(world):
    alice = signed_in(world.alice)
    runs.disqualify(world.viewer(), world.submit(world.alice, GOOD), reason="<b>Planted</b>")
    retracted = announce(world, "A slip")
    announce(world)
    assert unread(alice) == 3
    tasks.retract(world.viewer(), retracted.pk)
    assert unread(alice) == 2
    page = alice.get("/notices/")
    assert "&lt;b&gt;Planted" in page.text and "<strong>this</strong>" in page.text
    assert page.text.count(">New<") == 2 and "A slip" not in page.text
    assert unread(alice) == 0 and ">New<" not in alice.get("/notices/").text
    assert "Planted" not in signed_in(world.bob).get("/notices/").text
    assert Client().get("/notices/").url == "/accounts/login/?next=/notices/"


def test_the_count_costs_a_board_two_queries_at_most_and_no_cache_may_keep_it(world):
    def board(client):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(world.board().get_absolute_url())
        return page, sum("bakeoff_notice" in each["sql"] for each in queries)

    alice = signed_in(world.alice)
    assert board(Client())[1] == 0 and board(alice)[1] == 1
    for number in range(5):
        announce(world, f"News {number}")
    page, queries = board(alice)
    assert "Unread: 5" in page.text and queries == 2
    assert {"private", "no-cache"} <= set(page["Cache-Control"].split(", "))


def test_someone_unverified_is_told_why_no_mail_comes(mailed):
    mailed.bob.emailaddress_set.update(verified=False)
    pages = [words(signed_in(user).get("/notices/")) for user in (mailed.alice, mailed.bob)]
    assert ["no verified email address" in each for each in pages] == [False, True]


def test_mail_is_in_the_language_that_its_reader_chose_or_else_uses(mailed, smtp):
    def visit(client, language):
        client.get("/", headers={"Accept-Language": language})

    alice = signed_in(mailed.alice)
    alice.post("/language/", {"language": "zh-hans", "next": "/"}, follow=True)
    visit(signed_in(mailed.alice), "en")
    visit(signed_in(mailed.bob), "zh-CN")
    assert User.objects.get(username="bob").language == "zh-hans"
    visit(signed_in(mailed.bob), "en-GB")
    for team in (mailed.alpha, mailed.beta):
        teams.decide(mailed.viewer(), team, status="rejected")
    assert subjects(smtp, BOB) == ["Your team “Beta” is not admitted"]
    assert [each["Content-Language"] for each in smtp.received] == ["zh-hans", "en"]
    with translation.override("zh-hans"):
        assert subjects(smtp) == shown(mailed.alice)


def test_a_topic_that_is_off_is_listed_but_neither_mailed_nor_counted(mailed, smtp):
    alice = signed_in(mailed.alice)
    announce(mailed)
    stale, tab = (Tab(alice, "/account/", action="/notices/") for _each in range(2))
    everything = tab.fields["wanted"]
    assert "waiting" not in everything
    tab.send(wanted=[each for each in everything if each != "announcements"])
    stale.send(wanted=[each for each in everything if each != "results"])
    assert User.objects.get(username="alice").muted == ["results", "announcements"]
    assert subjects(smtp) == [] and unread(alice) == 0 and shown(mailed.alice) == ["News"]
    assert alice.post("/account/notices/", {"wanted": "all"}).status_code == 422


def test_a_mails_link_opts_out_with_no_sign_in(mailed, smtp):
    announce(mailed, "First")
    subjects(smtp)
    mail, visitor = smtp.to(ALICE)[0], Client(enforce_csrf_checks=True)
    link = mail["List-Unsubscribe"].strip("<> ")
    assert link == links(mail)[-1] and mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert "alice" not in visitor.get(link).text
    announce(mailed, "Second")
    assert subjects(smtp) == ["First", "Second"]
    for _click in range(2):
        assert visitor.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    announce(mailed, "Third")
    assert len(subjects(smtp)) == 2 and len(subjects(smtp, BOB)) == 3
    visitor.post(link, {"undo": "1"})
    announce(mailed, "Fourth")
    assert subjects(smtp)[-1] == "Fourth"
    visitor.post(link, {"all": "1"})
    assert User.objects.get(username="alice").muted == Topic.values
    for wrong in (link.replace("/announcements/", "/all/"), "/unsubscribe/wrong/results/"):
        assert visitor.get(wrong).status_code == 404
