"""Mail on the wire, and a mail server that fails."""

from datetime import timedelta

import pytest
from django.db.models import F

from bakeoff.domain import accounts, verification
from bakeoff.domain.notices import outbox
from bakeoff.domain.setup import tasks
from bakeoff.jobs import mailing
from bakeoff.models import Mail
from tests.notices.readers import ALICE, BOB, announce, let_pauses_pass, shown, subjects
from tests.smtp import links, text


def test_each_mail_has_one_recipient_and_users_text_stays_text(mailed, smtp):
    tasks.edit(mailed.viewer(), title="分词 " * 40)
    tasks.announce(
        mailed.viewer(), title="新闻\r\nBcc: eve@example.org", body="一\n.\n" + "长" * 2000
    )
    assert subjects(smtp) == ["新闻 Bcc: eve@example.org"]
    assert [each.recipients for each in smtp.received] == [[ALICE], [BOB]]
    mail = smtp.received[0]
    assert mail["To"] == ALICE and "Bcc" not in mail and "bob" not in mail.as_string()
    assert "一\n.\n" + "长" * 2000 in text(mail)
    raw = dict(mail.raw_items())["List-Unsubscribe"]
    assert raw.strip() == f"<{links(mail)[-1]}>"


def test_a_server_that_is_down_delays_mail_and_loses_none(mailed, smtp):
    smtp.halt()
    announce(mailed)
    for _try in range(5):
        with pytest.raises(ConnectionRefusedError):
            mailing.drain()
        outbox.tidy()
    assert shown(mailed.alice) == ["News"]
    smtp.start()
    assert subjects(smtp) == subjects(smtp, BOB) == ["News"] and not Mail.objects.exists()


def test_a_server_that_hangs_is_left_and_tried_again(mailed, smtp, settings):
    announce(mailed)
    smtp.hangs, settings.EMAIL_TIMEOUT = True, 0.2
    with pytest.raises(OSError):
        mailing.drain()
    smtp.hangs, settings.EMAIL_TIMEOUT = False, 60
    let_pauses_pass()
    assert subjects(smtp) == subjects(smtp, BOB) == ["News"]


@pytest.mark.parametrize(
    "reply, later",
    [
        ("550 5.1.1 No such user", []),
        ("451 4.3.0 Try later", ["News"]),
        ("554 5.7.1 Relay denied", ["News"]),
    ],
)
def test_a_refused_address_holds_up_no_other(mailed, smtp, reply, later):
    smtp.refusals[ALICE] = reply
    announce(mailed)
    assert subjects(smtp, BOB) == ["News"] and not smtp.to(ALICE)
    smtp.refusals.clear()
    let_pauses_pass()
    assert subjects(smtp) == later and not Mail.objects.exists()


def test_a_mail_that_one_worker_holds_is_left_to_it_until_its_lease_ends(mailed, smtp):
    announce(mailed)
    held = outbox.claim(outbox.next_up()[0])
    Mail.objects.filter(pk=held.pk).update(held_until=F("held_until") + timedelta(hours=1))
    assert outbox.claim(held.pk) is None and subjects(smtp) == []
    let_pauses_pass()
    assert subjects(smtp) == ["News"] and outbox.claim(held.pk) is None


def test_mail_waits_a_day_for_its_address_to_be_verified(world, smtp):
    announce(world)
    outbox.tidy()
    assert subjects(smtp) == [] and shown(world.alice) == ["News"]
    world.alice.emailaddress_set.update(verified=True)
    assert subjects(smtp) == ["News"]
    Mail.objects.update(created_at=F("created_at") - outbox.UNVERIFIED_WAIT - timedelta(minutes=1))
    outbox.tidy()
    assert not Mail.objects.exists() and not smtp.to(BOB)


def test_a_changed_address_gets_only_its_verification_and_gets_that_first(mailed, smtp):
    announce(mailed)
    accounts.change_email(mailed.alice, email="new@example.org")
    verification.send_link(mailed.alice)
    mailing.drain()
    assert [each.recipients for each in smtp.received] == [["new@example.org"], [BOB]]
    assert "Verify" in smtp.received[0]["Subject"] and "List-Unsubscribe" not in smtp.received[0]


def test_with_no_mail_nothing_is_queued_and_a_worker_without_it_takes_none(mailed, smtp, settings):
    announce(mailed, "First")
    settings.HAS_MAIL = False
    announce(mailed, "Second")
    assert subjects(smtp) == [] and shown(mailed.alice) == ["First", "Second"]
    settings.HAS_MAIL = True
    assert subjects(smtp) == ["First"]
