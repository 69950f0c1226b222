"""Mail from real processes, while the mail server is down, hangs and comes back."""

from tests.smtp import MailServer, links
from tests.stack.servers import wait_for

FIRST, SECOND = "user0@example.org", "user1@example.org"
ANNOUNCE = """
from allauth.account.models import EmailAddress
from bakeoff import access
from bakeoff.domain import accounts
from bakeoff.domain.setup import tasks
from tests.stack import seed
print(*seed.trial(2, "a long password", {}))
EmailAddress.objects.update(verified=True)
tasks.announce(access.task(accounts.named("organizer"), "trial"), title="News", body="")
"""
DOUBLE = """
from bakeoff import queue
app = queue.connect(patience=30)
for _ in range(3):
    app.send_task(queue.MAIL, [1], queue="bulk")
"""


def with_mail(site, smtp):
    site.env |= {"BAKEOFF_EMAIL_URL": smtp.url, "BAKEOFF_URL": site.url}
    return site


def sent(site, count):
    """Once the site has sent this many mails, and holds no announcement to send again."""
    wait_for(lambda: [x["message"] for x in site.logs()].count("mail sent") >= count, "the mail")
    return not site.query("SELECT id FROM bakeoff_mail WHERE about = 'announcement'")


def test_a_failing_mail_server_holds_up_nothing_and_a_restore_sends_nothing_again(new_site):
    with MailServer() as smtp:
        smtp.halt()
        site = with_mail(new_site("embedded"), smtp)
        site.tokens = site.python(ANNOUNCE).split()
        site.command("backup", site.folder / "backup.zip")
        site.start()
        wait_for(lambda: "mail server is unavailable" in site.web.output, "a first try")
        assert "bakeoff_waiting_mail 2.0" in site.http.get("/metrics").text

        smtp.hangs = True
        smtp.start()
        wait_for(smtp.is_holding.is_set, "the mail server to hang")
        assert site.finished(site.upload(70))["state"] == "scored" and not smtp.received
        smtp.hangs = False
        assert sent(site, 2) and len(smtp.to(FIRST)) == len(smtp.to(SECOND)) == 1
        assert site.http.post(links(smtp.to(FIRST)[0])[-1]).status_code == 200
        site.stop()

        restored = with_mail(new_site("embedded"), smtp)
        restored.command("restore", site.folder / "backup.zip")
        assert restored.query("SELECT count(*) FROM bakeoff_notice") == [(2,)]
        assert restored.query("SELECT count(*) FROM bakeoff_mail") == [(0,)]


def test_a_celery_worker_sends_each_mail_once_however_often_it_is_told_to(new_site, redis):
    with MailServer() as smtp:
        site = with_mail(new_site("celery"), smtp)
        site.python(ANNOUNCE + DOUBLE)
        site.start_worker(flags=["--queue", "bulk"])
        with redis.client() as broker:
            wait_for(lambda: not broker.exists("bulk"), "the messages to be taken")
        assert sent(site, 2) and len(smtp.to(FIRST)) == len(smtp.to(SECOND)) == 1
        assert not [line for line in site.logs() if line["level"].lower() == "error"]
