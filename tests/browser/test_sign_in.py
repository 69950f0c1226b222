"""A provider and a mail server around a real site, from signing up to a restored backup."""

import zipfile

from tests.browser.person import Person
from tests.provider import SECRET, LocalProvider, Profile
from tests.smtp import MailServer, links
from tests.stack.servers import Site


def through_provider(person, button="Continue with Example University", answer="Authorize"):
    person.press(button)
    person.press(answer)


def test_an_account_with_no_password_from_sign_up_to_a_restored_site(chromium, tmp_path):
    with (
        LocalProvider() as provider,
        MailServer() as smtp,
        Site(tmp_path / "site", env=provider.env) as site,
        Site(tmp_path / "restored") as restored,
        chromium.new_context(base_url=site.url, java_script_enabled=False) as context,
    ):
        site.start_web(env={"BAKEOFF_URL": site.url, "BAKEOFF_EMAIL_URL": smtp.url})
        provider.profile, dana = Profile(email=None), Person(context)
        smtp.halt()
        dana.visit("/account/")
        through_provider(dana, answer="Deny")
        dana.sees("You cancelled")
        through_provider(dana)
        dana.field("Email").fill("dana@example.org")
        dana.press("Create my account")
        dana.sees("Not verified")

        smtp.start()
        (mail,) = smtp.wait_for("dana@example.org")
        dana.visit(links(mail)[-1])
        dana.sees("Your address is verified")
        dana.follow("Connect GitHub")
        through_provider(dana, "Continue with GitHub")
        dana.sees("You can now sign in with GitHub")

        dana.field("What is the token for?").fill("laptop")
        dana.press("Create a token")
        token, home = dana.field("Copy the token").input_value(), str(tmp_path / "laptop")
        done = site.run("login", site.url, "--token", token, env={"XDG_CONFIG_HOME": home})
        assert "as dana" in done.stdout, done.stderr

        backup = tmp_path / "backup.zip"
        site.command("backup", backup)
        with zipfile.ZipFile(backup) as zipped:
            kept = "".join(zipped.read(name).decode() for name in zipped.namelist())
        assert not [each for each in [SECRET, *provider.issued] if each in kept + site.web.output]
        restored.command("restore", backup)
        links_kept = "SELECT * FROM socialaccount_socialaccount ORDER BY id"
        assert restored.query(links_kept) == site.query(links_kept) != []
        assert restored.query("SELECT verified FROM account_emailaddress") == [(1,)]
