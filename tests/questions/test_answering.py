"""How teams answer: through the API, and in the site's forms."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.api.answers import of_form
from bakeoff.domain.questions import answers
from bakeoff.domain.setup import parts
from bakeoff.domain.submissions import runs
from bakeoff.models import Answer, Submission
from tests.api.calls import Caller, answer, refusal, zipped
from tests.questions.asking import PAPER, change
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, PERFECT, POOR

TEAMS = "tasks/cws/teams"
BOTH = zipped({"closed/news.txt": GOOD, "open/news.txt": POOR})


def file(data, name="run.txt"):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    stream.name = name
    return stream


def test_a_missing_answer_is_named_and_costs_no_quota(asked):
    parts.save_phase(asked.viewer(), asked.phase, runs_total=1)
    alice = Caller(asked.alice)
    for nothing in [], ["size="], ["size=\u200b"]:
        said = refusal(alice.upload(GOOD, answer=nothing), 422)
        assert "“Model size” (size=7B|13B|70B)" in said
    assert not Submission.objects.exists()
    run = answer(alice.upload(GOOD, answer=["size= 7b", "paper=a=b"]), 202)
    assert run["answers"] == {"size": "7B", "paper": "a=b"}


def test_a_wrong_answer_is_refused_with_its_cause(asked):
    alice = Caller(asked.alice)
    for fields, cause in [
        ({"answer": "size=8B"}, "must be one of: 7B, 13B, 70B"),
        ({"answer": "student=yes"}, "The questions are: size, paper, hours"),
        ({"answer": "size"}, "as NAME=VALUE"),
        ({"answer": ["size=7B", "size=13B"]}, "set twice"),
        ({"answer": ["size=7B", "paper=" + "x" * 501]}, "at most 500 characters"),
        ({"answers": "[1]"}, "JSON object"),
        ({"answers": '{"size": ["7B"]}'}, "JSON object"),
    ]:
        assert cause in refusal(alice.upload(GOOD, **fields), 422)
    assert not Submission.objects.exists()


@given(st.dictionaries(st.from_regex(r"[-a-z_]{1,8}", fullmatch=True), st.text(), max_size=4))
def test_pairs_and_json_say_the_same(typed):
    pairs = [f"{name}={text}" for name, text in typed.items()]
    assert of_form(pairs, "") == of_form([], json.dumps(typed)) == typed


def test_an_archive_is_refused_whole_or_answers_for_each_run(asked):
    def send(**fields):
        return Caller(asked.alice).form("tasks/cws/archives", BOTH, "a.zip", phase="test", **fields)

    assert "Model size" in refusal(send(), 422)
    sent = answer(send(answers='{"size": "7B", "hours": 12}'), 202)["files"]
    assert [each["run"]["answers"] for each in sent] == [{"size": "7B", "hours": "12"}] * 2
    again = answer(send(answer=["size=70B", "paper=soon"]), 202)["files"][0]["run"]
    assert again["answers"] == {"size": "7B", "paper": "soon", "hours": "12"}
    assert "“Model size” was not used" in " ".join(again["warnings"])


def test_the_same_file_again_needs_no_answers_and_takes_new_ones(answered):
    alice = Caller(answered.alice)
    assert answer(alice.upload(PERFECT), 202)["answers"]["size"] == "13B"
    again = answer(alice.upload(PERFECT, answer=["size=70B", "paper="]), 202)
    assert again["id"] == answered.first.pk
    assert again["answers"] == {"size": "70B", "paper": PAPER, "hours": "nine hours"}
    answered.work()
    answered.freeze()
    assert answer(alice.upload(PERFECT, answer="size=7B"), 202)["answers"]["size"] == "70B"


def test_an_organizer_may_upload_without_knowing_the_answers(asked):
    tab = Tab(signed_in(asked.organizer), f"/tasks/cws/manage/teams/{asked.alpha.pk}/upload/")
    response = tab.send(track="open", corpus="news", file=file(GOOD), **{"answer-paper": "None"})
    assert "Model size Answer needed" in words(response)
    assert answers.of(Submission.objects.get()) == {"paper": "None"}


def test_the_upload_forms_ask_and_keep_what_was_typed(asked):
    alice = signed_in(asked.alice)
    tab = Tab(alice, "/tasks/cws/upload/?track=open&corpus=news")
    refused = tab.send(file=file(GOOD), **{"answer-paper": PAPER})
    assert "need an answer to “Model size”" in words(refused)
    tab.again(refused).send(file=file(GOOD), **{"answer-size": "13B"})
    assert answers.of(Submission.objects.get()) == {"size": "13B", "paper": PAPER}
    archive = Tab(signed_in(asked.bob), "/tasks/cws/upload/archive/")
    archive.send(file=file(BOTH, "a.zip"), affirm=True, **{"answer-size": "70B"})
    assert Answer.objects.filter(run__entry__team=asked.beta, value="70B").count() == 2


def test_a_required_question_binds_new_teams_and_locks_out_no_old_one(asked):
    change(asked, "student", required=True)
    carol, alice = Caller(asked.carol), Caller(asked.alice)
    assert "“Student team”" in refusal(carol.post(TEAMS, name="Gamma"), 422)
    made = answer(carol.post(TEAMS, name="Gamma", answers={"student": False}), 201)
    assert made["answers"] == {"student": "no"}
    assert "Student team" in refusal(
        carol.patch(f"{TEAMS}/{made['id']}", answers={"student": None}), 422
    )

    answer(alice.upload(GOOD, answer="size=7B"), 202)
    page = Tab(signed_in(asked.alice), f"{asked.alpha.get_absolute_url()}edit/").send(name="Alef")
    assert "Alef" in words(page) and "Student team Answer needed" in words(page)
    listed = answer(Caller(asked.organizer).get(TEAMS))["items"]
    assert [team["answers"] for team in listed] == [{}, {}, {"student": "no"}]


def test_a_team_answers_as_it_registers(asked):
    change(asked, "phone", help="<i>Mobile")
    tab = Tab(signed_in(asked.carol), "/tasks/cws/team/")
    assert "&lt;i&gt;Mobile<br>Only your team" in tab.response.text
    page = tab.send(name="Gamma", **{"answer-student": "yes", "answer-phone": "<b>1</b>"})
    assert "Student team yes" in words(page) and "&lt;b&gt;1" in page.text


def test_two_members_at_once_lose_no_answer(answered):
    alice, address = signed_in(answered.alice), f"/runs/{answered.first.pk}/edit/"
    one, other = Tab(alice, address), Tab(alice, address)
    one.send(**{"answer-size": "70B"})
    stale = other.send(**{"answer-hours": "ten"})
    assert "Model size was “13B” and is now “70B”" in words(stale)
    other.again(stale).send()
    assert answers.of(answered.first) == {"size": "70B", "paper": PAPER, "hours": "ten"}


def test_a_form_without_the_questions_leaves_the_answers(answered):
    signed_in(answered.alice).post(f"{answered.alpha.get_absolute_url()}edit/", {"name": "Alef"})
    assert answered.task.teams.first().name == "Alef"
    assert answers.of(answered.alpha) == {"student": "yes", "phone": "555-01"}


def test_answers_follow_a_run_that_is_moved(answered):
    runs.move(answered.viewer(), answered.first, track=answered.board("open").track)
    answered.work()
    rows = answer(Caller().get("tasks/cws/leaderboards/test/open/news"))["rows"]
    assert [row["answers"]["size"] for row in rows if row["role"] == "run"] == ["13B"]


@pytest.mark.parametrize("in_form", [False, True])
def test_after_a_freeze_a_team_may_only_fill_a_gap_or_move_a_link(answered, in_form):
    answered.freeze()
    revision, moved = answered.board().revision, "https://example.org/final"

    def send(user, run, **typed):
        if not in_form:
            return Caller(user).patch(f"submissions/{run.pk}", answers=typed)
        fields = {f"answer-{slug}": text for slug, text in typed.items()}
        return Tab(signed_in(user), f"/runs/{run.pk}/answers/").send(**fields)

    assert "only an organizer" in send(answered.alice, answered.first, paper="none").text
    assert "only an organizer" in send(answered.alice, answered.first, size="7B").text
    send(answered.alice, answered.first, paper=moved)
    send(answered.bob, answered.second, paper=PAPER)
    send(answered.organizer, answered.second, size="70B")
    assert answers.of(answered.first) == {"size": "13B", "paper": moved, "hours": "nine hours"}
    assert answers.of(answered.second) == {"size": "70B", "paper": PAPER}
    assert answered.logged()[-4:] == ["froze", "edited", "edited", "edited"]
    assert answered.task.events.first().note == "Model size: 7B → 70B"
    assert answered.board().revision == revision


def test_a_rival_cannot_answer_and_a_team_is_logged_after_a_freeze(answered):
    bob = Caller(answered.bob)
    refusal(bob.patch(f"submissions/{answered.first.pk}", answers={"size": "7B"}), 403)
    answered.freeze()
    answer(bob.patch(f"{TEAMS}/{answered.beta.pk}", answers={"student": "Y"}))
    assert answered.task.events.first().note == "Student team: – → yes"
