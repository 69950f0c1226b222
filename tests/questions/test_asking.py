"""What organizers do to their questions, in Set-up and in a task file."""

import json
import zipfile
from io import BytesIO

import pytest

from bakeoff.domain.questions import answers, questions
from bakeoff.domain.setup import tasks
from bakeoff.domain.setup.bundles import exporting, spec
from bakeoff.domain.teams import teams
from bakeoff.errors import Invalid
from bakeoff.models import Answer, Question
from tests.api.calls import Caller, answer
from tests.domain.codabench.bundles import read, report, version_2
from tests.questions.asking import BOARD, SETUP, change
from tests.web.tabs import Tab, signed_in, words

NEW = "/tasks/cws/manage/questions/new/"


def address(world, slug):
    return f"/tasks/cws/manage/questions/{world.task.questions.get(slug=slug).pk}/"


def test_a_question_is_added_once_and_a_wrong_one_not_at_all(world):
    tab = Tab(signed_in(world.organizer), NEW)
    size = {"label": "Size", "slug": "size", "kind": "choice"}
    for wrong, cause in [
        ({}, "between 1 and 100 choices"),
        ({"choices": "7B\r\n7b"}, "Two choices are the same"),
        ({"choices": "7B", "kind": "text"}, "takes choices"),
        ({"choices": "7B", "label": "\u200b"}, "visible character"),
    ]:
        assert cause in words(tab.send(**size | wrong))
    for _twice in range(2):
        tab.send(**size, choices=" 7B \r\n\r\n13B\r\n")
    assert Question.objects.get().choices == ["7B", "13B"]
    assert "short name is in use" in words(Tab(tab.client, NEW).send(**size, choices="1"))


def test_moving_a_question_is_done_once_and_can_be_undone(asked):
    def order():
        return [each.slug for each in asked.task.questions.all()][:3]

    size, paper = asked.task.questions.all()[:2]
    organizer = signed_in(asked.organizer)
    up = Tab(organizer, SETUP, action=f"/{paper.pk}-before-{size.pk}/")
    for _twice in range(2):
        up.send()
        assert order() == ["paper", "size", "hours"]
    Tab(organizer, SETUP, action=f"/{size.pk}-before-{paper.pk}/").send()
    assert order() == ["size", "paper", "hours"]


def test_a_removed_choice_keeps_its_answers_until_an_organizer_changes_them(answered, client):
    organizer = signed_in(answered.organizer)
    saved = Tab(organizer, address(answered, "size")).send(choices="Small\r\n13B")
    assert "They stay as they were given" in words(saved)
    assert "Answers outside its choices" in words(organizer.get(SETUP))
    assert "answer-size=7B" in client.get(BOARD).text

    own = Tab(signed_in(answered.bob), f"/runs/{answered.second.pk}/edit/")
    assert "7B (no longer offered)" in words(own.response)
    own.send(**{"answer-hours": "2"})
    assert answers.of(answered.second) == {"size": "7B", "hours": "2"}

    tab = Tab(organizer, response=saved)
    assert tab.send().wsgi_request.path == SETUP  # Keeping them is a decision too.
    tab = Tab(organizer, address(answered, "size"))
    (stray,) = (name for name in tab.fields if name.startswith("stray-"))
    assert "outside its choices" not in words(tab.send(**{stray: "Small"}))
    assert answers.of(answered.second)["size"] == "Small"
    assert "from “7B” to “Small”: 1" in answered.task.events.first().note


def test_answers_outlast_a_new_short_name_or_kind_and_stay_with_who_gave_them(answered):
    before = list(Answer.objects.values())
    change(answered, "hours", slug="time", kind="yes-no")
    change(answered, "size", kind="text", choices=[])
    with pytest.raises(Invalid, match="has answers"):
        change(answered, "paper", about="team")
    assert list(Answer.objects.values()) == before
    assert questions.strays(answered.task.questions.get(slug="time")) == {"nine hours": 1}


def test_two_organizers_do_not_undo_each_other(asked):
    tab = Tab(signed_in(asked.organizer), address(asked, "size"))
    change(asked, "size", choices=["7B", "1T"])
    stale = tab.send(label="Size")
    assert "Nothing was done" in words(stale)
    tab.again(stale).send()
    assert list(Question.objects.filter(label="Size").values_list("choices")) == [(["7B", "1T"],)]


def test_deleting_says_how_many_answers_go_and_notices_a_new_one(answered):
    tab = Tab(signed_in(answered.organizer), f"{address(answered, 'student')}delete/")
    assert "Its answers (1) are deleted" in words(tab.response)
    teams.edit(answered.viewer(answered.bob), answered.beta, answers={"student": "no"})
    stale = tab.send()
    assert "was “1” and is now “2”" in words(stale)
    tab.again(stale).send()
    assert answers.of(answered.alpha) == {"phone": "555-01"}
    assert answered.task.events.first().note == "Answers deleted: 2"


def test_answers_go_with_their_task(asked):
    teams.edit(asked.viewer(asked.bob), asked.beta, answers={"student": "no"})
    tasks.delete(asked.viewer())
    assert not Answer.objects.exists()


def test_questions_travel_in_a_bundle_and_answers_do_not(answered):
    bundle, organizer = exporting.bundle(answered.task), Caller(answered.organizer)
    text = zipfile.ZipFile(BytesIO(bundle.data)).read("task.yaml").decode()
    assert "format: 2" in text and "nine hours" not in text
    copy = answer(organizer.form("tasks", bundle.data, "cws.zip", slug="again"), 201)
    assert copy["questions"] == answer(Caller().get("tasks/cws"))["questions"]
    assert [each["choices"] for each in copy["questions"]][3] == ["yes", "no"]


def parsed(*asked):
    head = "slug: a\ntitle: A\nkind: segmentation\ntracks: []\ncorpora: []\nphases: []\nquestions:"
    return spec.parse("\n  - ".join([head, *asked])).questions


def test_a_task_file_keeps_choices_as_they_are_typed():
    (question,) = parsed("{slug: llm, label: LLM, choices: [no, 1.50, 7B], required: yes}")
    assert (question.kind, question.about, question.required) == ("choice", "run", True)
    assert question.choices == ["no", "1.50", "7B"]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("{slug: b, label: B, kind: choice}", "line 9: .*between 1 and 100"),
        ("{slug: b, label: B, kind: number}", "line 9: .*'yes-no'"),
        ("{slug: b, label: ' '}", "line 9: .*visible"),
        ("{slug: a, label: B}", "used twice"),
    ],
)
def test_a_wrong_question_in_a_task_file_is_named(second, cause):
    with pytest.raises(Invalid, match=cause):
        parsed("{slug: a, label: A}", second)


SHEET = {
    "Method name": {"key": "Method name", "type": "text", "title": "Method", "selection": ""}
    | {"is_required": "true", "is_on_leaderboard": "false"},
    "size": {"key": "size", "type": "select", "title": "", "selection": ["", "S", "L", "s"]}
    | {"is_required": "false", "is_on_leaderboard": "true"},
    "extra": {"key": "extra", "type": "checkbox", "title": "More data", "selection": [True, False]},
    "odd": {"key": "odd", "type": "slider"},
}


@pytest.mark.parametrize("sheet", [SHEET, json.dumps(SHEET)], ids=["plain", "quoted"])
def test_a_fact_sheet_becomes_questions_for_runs(sheet):
    bundle = read(version_2(lambda given: given.update(fact_sheet=sheet)))
    found = {
        each.slug: (each.label, each.about, each.kind, each.choices, each.required, each.shown)
        for each in bundle.task.questions
    }
    assert found == {
        "method-name": ("Method", "run", "text", [], True, False),
        "size": ("size", "run", "choice", ["S", "L"], False, True),
        "extra": ("More data", "run", "yes-no", [], False, False),
    }
    assert "Left out: the question “odd”. type:" in report(bundle)


def test_a_fact_sheet_that_cannot_be_read_stops_no_import():
    bundle = read(version_2(lambda given: given.update(fact_sheet="{")))
    assert bundle.task.questions is None and "Left out: the fact_sheet" in report(bundle)
