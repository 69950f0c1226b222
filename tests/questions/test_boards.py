"""Answers on boards, in exports and in the paper, and who may see them there."""

import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bakeoff.cli.board import print_leaderboard
from bakeoff.domain.leaderboards import release
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.reports import paper
from bakeoff.reports.tables import overview
from bakeoff.text import is_link
from tests.api.calls import BOARD as JSON
from tests.api.calls import Caller, answer, refusal
from tests.questions.asking import BOARD, PAPER, answer_all, ask, change
from tests.web.tabs import signed_in, words
from tests.world import GOOD, PERFECT, variant


def teams_on(response):
    rows = (line.row for line in response.context["table"].rows)
    return [row["team"] for row in rows if row["role"] == "run"]


def runs_in(response):
    return [row for row in answer(response)["rows"] if row["role"] == "run"]


def test_a_board_without_shown_questions_is_as_it_was(world):
    world.submit(world.alice, GOOD)
    assert not {"questions", "answers"} & {
        *answer(Caller().get(JSON)),
        *runs_in(Caller().get(JSON))[0],
    }


def test_shown_answers_are_in_every_form_of_a_board(answered, client, capsys):
    document = answer(Caller().get(JSON))
    given = [row["answers"] for row in document["rows"] if row["role"] == "run"]
    assert given == [{"size": "13B", "paper": PAPER, "student": "yes"}, {"size": "7B"}]
    print_leaderboard(document, None)
    assert PAPER in capsys.readouterr().out

    link = 'href="https://example.org/papers/a_b?x=1&amp;y=2#top"'
    for page in BOARD, f"/runs/{answered.first.pk}/", "/tasks/cws/results/":
        text = client.get(page).text
        assert link in text and "13B" in text and "Student team" in text
        assert "nine hours" not in text and "555-01" not in text
    table = list(csv.reader(io.StringIO(client.get(f"{BOARD}export.csv").text)))
    assert table[0][-3:] == ["Model size", "Paper", "Student team"]
    assert ["13B", PAPER, "yes"] in [row[-3:] for row in table]
    assert f"| 13B | <{PAPER}> | yes |" in client.get(f"{BOARD}export.md").text
    assert r"\#top & yes \\" in client.get(f"{BOARD}export.tex").text.replace(r"\penalty500{}", "")


def test_what_a_team_writes_stays_text(answered, client):
    change(answered, "paper", label="Team")
    runs.answer(answered.viewer(), answered.first, answers={"paper": "=1+1 <i>|\\input{x}"})
    runs.answer(answered.viewer(), answered.second, answers={"paper": "javascript:alert(1)"})
    page, table = client.get(BOARD).text, client.get(f"{BOARD}export.csv").text
    assert "<i>" not in page and 'href="javascript' not in page
    assert "'=1+1" in table and "Team (2)" in table
    assert r"\input" not in client.get(f"{BOARD}export.tex").text


def test_only_a_whole_web_address_is_a_link():
    assert all(map(is_link, [PAPER, "HTTP://例子.中国/论文", "https://example.org:8443"]))
    others = [
        "see https://example.org",
        "https://",
        "https://a.org@b.org",
        "https://a.org/>x",
        "a.org",
    ]
    assert not any(map(is_link, others))


def test_a_filter_keeps_the_boards_ranks_and_says_so(answered, client):
    whole = runs_in(Caller().get(JSON))
    response = Caller().get(JSON, **{"answer-size": "7b"})
    assert runs_in(response) == whole[1:] and whole[1]["rank"] == 2
    assert answer(response)["filters"] == {"size": "7B"} and "matrix" not in answer(response)

    note = "Filtered by “Model size: 7B”. Ranks and groups are those of the whole board."
    page = client.get(BOARD, {"answer-size": "7B"})
    assert teams_on(page) == ["Beta"] and note in words(page)
    assert "export.md?answer-size=7B" in page.text
    exported = client.get(f"{BOARD}export.md?answer-size=7B").text
    assert note in exported and "Alpha" not in exported
    both = client.get(BOARD, {"answer-size": "7B", "answer-student": "true"})
    assert teams_on(both) == [] and "No run that you can see" in words(both)


def test_answers_are_searched_and_sorted_as_people_expect(answered, client):
    assert teams_on(client.get(BOARD, {"q": "papers/a_b"})) == ["Alpha"]
    assert teams_on(client.get(BOARD, {"sort": "answer:size"})) == ["Beta", "Alpha"]
    change(answered, "size", kind="text", choices=[])
    assert teams_on(client.get(BOARD, {"sort": "answer:size"})) == ["Beta", "Alpha"]


def test_a_hidden_answer_decides_no_filter_search_or_order(answered, client):
    private, unknown = (
        refusal(Caller().get(JSON, **{f"answer-{x}": "1"}), 422) for x in ("hours", "z")
    )
    assert private.replace("hours", "z") == unknown
    release.release(answered.viewer(), answered.phase, anonymous=True)
    assert not any("answers" in row for row in runs_in(Caller().get(JSON)))
    assert runs_in(Caller(answered.bob).get(JSON, **{"answer-size": "13B"})) == []
    assert len(runs_in(Caller(answered.bob).get(JSON, **{"answer-size": "7B"}))) == 1
    assert teams_on(client.get(BOARD, {"q": "13B papers"})) == []
    assert teams_on(client.get(BOARD, {"sort": "answer:size"})) == teams_on(client.get(BOARD))
    assert "answer-size" not in signed_in(answered.bob).get(BOARD).text
    assert "answer-size=13B" in signed_in(answered.organizer).get(BOARD).text


def test_a_change_shows_at_once_under_a_new_etag(answered):
    tags = {Caller().get(JSON)["ETag"]}
    for act in [
        lambda: runs.answer(answered.viewer(), answered.first, answers={"size": "70B"}),
        lambda: teams.edit(answered.viewer(), answered.beta, answers={"student": "no"}),
        lambda: change(answered, "size", label="Parameters"),
        lambda: change(answered, "hours", shown=True),
    ]:
        act()
        tags.add(Caller().get(JSON)["ETag"])
    assert len(tags) == 5 and not answered.board().lags


@pytest.mark.parametrize("address", [BOARD, f"/api/v1/{JSON}"])
def test_more_runs_and_questions_cost_no_more_queries(answered, client, address):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert client.get(address, {"runs": "all"}).status_code == 200
        return len(made)

    few = queries()
    change(answered, "hours", shown=True)
    for number in range(1, 4):
        answered.upload(answered.bob, variant(number), answers={"size": "7B", "hours": "1"})
    answered.work()
    assert queries() == few


def test_the_paper_has_a_table_of_systems_that_is_never_stale(answered):
    def systems():
        recipe = paper.recipe(answered.viewer(answered.carol), "test", {})
        sections = overview.sections(recipe.materials.standings, {})
        (table,) = (t for section in sections for t in section.tables if t.name == "systems")
        return recipe.key, [[cell.text for cell in row.cells] for row in table.rows]

    answered.submit(answered.bob, GOOD, "open", answers={"size": "7B"})
    key, rows = systems()
    assert rows == [["Alpha", "", "13B", PAPER, "yes"], ["Beta", "", "7B", "", ""]]
    runs.answer(answered.viewer(), answered.second, answers={"size": "70B"})
    new_key, rows = systems()
    assert [row[1:3] for row in rows[1:]] == [["News · Closed", "70B"], ["News · Open", "7B"]]
    assert new_key != key


def test_an_overall_ranking_shows_the_answers_on_which_a_teams_runs_agree(cast, client):
    data = {slug: {"gold": "gold.txt"} for slug in ("news", "web")}
    corpora = [{"slug": slug, "training": "train.txt"} for slug in data]
    world = answer_all(ask(cast.start({"data": data}, corpora=corpora)))
    world.upload(world.alice, PERFECT, corpus="web", answers={"size": "70B", "paper": PAPER})
    world.submit(world.bob, GOOD, corpus="web", answers={"size": "7B"})
    rows = runs_in(Caller().get("tasks/cws/overall/test/closed/main"))
    assert [row["answers"] for row in rows] == [{"paper": PAPER, "student": "yes"}, {"size": "7B"}]
    page = client.get("/tasks/cws/overall/test/closed/main/", {"answer-student": "yes"})
    assert teams_on(page) == ["Alpha"] and "those of the whole board" in words(page)
    exported = client.get("/tasks/cws/overall/test/closed/main/export.csv?answer-size=7B").text
    assert "Beta" in exported and "Alpha" not in exported
    assert "7B" in client.get("/tasks/cws/overall/test/closed/main/export.tex").text
