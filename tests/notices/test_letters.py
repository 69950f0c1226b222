"""Organizers write to teams."""

import pytest

from bakeoff.domain.notices import letters, preferences
from bakeoff.domain.setup import images, parts
from bakeoff.domain.teams import teams
from bakeoff.errors import Forbidden
from bakeoff.models import Letter, Team
from tests.notices.readers import ALICE, BOB, shown, subjects
from tests.pictures import picture
from tests.smtp import text
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD

LETTERS = "/tasks/cws/manage/letters/"
TYPED = {"subject": "Papers", "body": "They are due on Friday."}


def writing(world, query=""):
    return Tab(signed_in(world.organizer), f"{LETTERS}new/?{query}")


def test_teams_are_chosen_by_status_and_by_whether_they_have_submitted(world):
    world.upload(world.alice, GOOD)
    gamma = teams.create(world.viewer(world.carol), name="Gamma")
    teams.decide(world.viewer(), gamma, status="waiting")
    Team.objects.create(task=world.task, name="No accounts", status="approved")
    parts.save_phase(world.viewer(), type(world.phase)(), slug="later", name="Later")
    organizer = signed_in(world.organizer)
    for query, names in {
        "": "Alpha Beta Gamma",
        "status=waiting": "Gamma",
        "submitted=yes": "Alpha",
        "submitted=no&status=approved": "Beta",
        "submitted=no&phase=later": "Alpha Beta Gamma",
        "submitted=yes&status=rejected": "",
    }.items():
        assert " ".join(map(str, organizer.get(f"{LETTERS}?{query}").context["page"])) == names
    assert organizer.post(f"{LETTERS}new/?status=aproved", TYPED).status_code == 404
    assert "nothing was sent" in words(writing(world, "status=rejected").send(**TYPED))
    assert not Letter.objects.exists()
    with pytest.raises(Forbidden):
        letters.send(world.viewer(world.alice), letters.Audience(), **TYPED)


def test_a_repeated_form_sends_one_letter_to_each_person_alone(mailed, smtp):
    tab = writing(mailed)
    assert "Alpha (alice); Beta (bob)" in words(tab.response)
    tab.send(**TYPED)
    assert "took effect once" in words(tab.send(**TYPED))
    assert subjects(smtp) == subjects(smtp, BOB) == shown(mailed.bob) == ["Papers"]
    mail = smtp.to(ALICE)[0]
    assert TYPED["body"] in text(mail)
    assert not any(word in mail.as_string() for word in ("bob", "Beta", "organizer@"))
    (event,) = mailed.task.events.filter(action="wrote")
    assert (event.subject, event.note) == ("Papers", "Alpha, Beta")
    assert "Mailed so far: 2" in words(tab.client.get(LETTERS))


def test_a_letter_is_not_sent_to_others_than_those_shown(mailed, smtp):
    tab = writing(mailed, "submitted=no")
    mailed.upload(mailed.alice, GOOD)
    refused = tab.send(**TYPED, takes_replies=True)
    assert "Nothing was done" in words(refused) and not Letter.objects.exists()
    tab.again(refused).send()
    assert subjects(smtp, BOB) == ["Papers"] and not smtp.to(ALICE)
    assert smtp.received[0]["Reply-To"] == "organizer@example.org"


def test_links_to_the_site_and_to_images_work_in_the_mail(mailed, smtp):
    images.upload(mailed.viewer(), [picture("Flow.png")])
    body = "[Rules](/tasks/cws/) ![Flow](flow.png) [a](https://example.org/) [b](//example.org)"
    writing(mailed).send(subject="Links", body=body)
    assert subjects(smtp) == ["Links"]
    image = mailed.task.images.get().get_absolute_url()
    full = body.replace("flow.png", image).replace("(/t", "(http://testserver/t")
    assert full in text(smtp.received[0])


def test_the_page_says_who_gets_no_mail(mailed):
    preferences.choose(mailed.bob, mute=["letters"])
    page = words(signed_in(mailed.organizer).get(LETTERS))
    assert "bob On the site only" in page and "alice On the site only" not in page


def test_a_withdrawn_letter_is_neither_sent_nor_shown(mailed, smtp):
    writing(mailed).send(**TYPED)
    tab = Tab(signed_in(mailed.organizer), LETTERS, action="/withdraw/")
    tab.send(), tab.send()
    assert subjects(smtp) == shown(mailed.alice) == []
    assert mailed.logged()[-2:] == ["wrote", "letter-withdrawn"]
