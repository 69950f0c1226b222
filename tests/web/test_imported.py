import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.html import strip_tags

from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.imported import cautions, editions
from bakeoff.domain.setup import corrections, subtasks, test_sets
from scoring import File
from tests import campaign, programs
from tests.api.calls import BOARD, Caller, answer
from tests.imported import per_item, per_run, take
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD, GOOD, PHASE, POOR, variant

HOME = "/tasks/cws/manage/data/test/news/scores/"
PAGE = f"/{BOARD}/"
CATEGORIES = "first\n" * 40 + "second\n" * 40


def table(text):
    return SimpleUploadedFile("ratings.csv", text.encode())


def rows(world, **view):
    world.work()
    document = reading.leaderboard(world.viewer(), world.board(), **view)
    return document["metric"], [row for row in document["rows"] if row["role"] == "run"]


def two_runs(world):
    return world.submit(world.alice, GOOD), world.submit(world.bob, POOR)


def test_an_organizer_imports_ranks_removes_and_goes_back(world):
    (good, poor), client = two_runs(world), signed_in(world.organizer)
    said = words(Tab(client, HOME).send(file=table(per_run({good: 9, 99: 1}))))
    assert "Line 3: this test set has no run “99”" in said
    text = per_run({good: 9, poor: 2}, "a/b & c")
    assert "Less is better" in words(Tab(client, HOME).send(file=table(text), lower="a/b & c"))
    Tab(client, f"{HOME}ranking/").send(column="a/b & c")
    assert world.ranked() == [poor.pk, good.pk]
    Tab(client, f"{HOME}remove/?column=a%2Fb%20%26%20c").send()
    assert world.ranked() == [good.pk, poor.pk]
    assert "Went back to version 2" in words(Tab(client, f"{HOME}2/restore/").send())
    assert world.ranked() == [poor.pk, good.pk]


def test_a_form_acts_once_and_never_on_scores_that_it_did_not_show(world):
    client, text = signed_in(world.organizer), per_run({"baseline": 1})
    first, second = Tab(client, HOME), Tab(client, HOME)
    first.send(file=table(text))
    assert "sent twice" in words(first.send(file=table(text)))
    assert "Nothing was done" in words(second.send(file=table(per_run({"baseline": 2}))))
    stale = [Tab(client, HOME + each) for each in ("remove/?column=rating", "1/restore/")]
    stale.append(Tab(client, "/tasks/cws/manage/release/test/freeze/"))
    take(world, per_run({"baseline": 3}))
    assert all("Nothing was done" in words(tab.send()) for tab in stale)
    assert editions.number(world.board().test_set) == 2 and not world.phase.is_frozen


@pytest.mark.parametrize("ratings", [per_run, per_item])
def test_every_page_and_export_shows_a_column_that_ranks_as_text(world, ratings):
    good, poor = two_runs(world)
    take(world, ratings({poor: 71.25}, "A_<b>"), rank_by="A_<b>")
    client = signed_in(world.organizer)
    pages = [PAGE, f"{PAGE}?runs=all", f"/runs/{poor.pk}/", "/tasks/cws/results/test/"]
    for address in [*pages, f"/tasks/cws/compare/test/news/?a={good.pk}&b={poor.pk}"]:
        text = client.get(address).text
        assert "A_&lt;b&gt;" in text and "A_<b>" not in text and "71.25" in text, address
    assert "rates both" in text and "undefined" not in text
    assert "does not rate this run" in words(client.get(f"/runs/{good.pk}/"))
    assert "0.727" in words(client.get(f"/tasks/cws/teams/{world.alpha.pk}/"))
    for format in ("csv", "json", "md", "tex"):
        assert b"71.25" in client.get(f"{PAGE}export.{format}").getvalue()
    paper = client.get("/tasks/cws/results/test/paper.zip").getvalue()
    with zipfile.ZipFile(io.BytesIO(paper)) as archive:
        assert b"71.25" in archive.read("tables/boards/closed/news.tex")
        assert b"Imported by the organizers" in archive.read("methods.tex")
    world.freeze()
    world.submit(world.alice, variant(2))
    assert "A newer scorer" not in words(Client().get(PAGE))


def test_scores_outlast_a_correction_but_not_for_a_topline_that_it_changes(world):
    good, poor = two_runs(world)
    take(world, per_item({good: 10, poor: 20, "topline": 30}), rank_by="rating")
    _, before = rows(world)
    world.correct(GOLD.replace("北京", "北 京"))
    assert not any(each.moves for each in corrections.shifts(world.viewer(), world.board()))
    corrections.switch(world.viewer())
    metric, after = rows(world)
    assert metric == "rating" and after[1]["metrics"]["f"] != before[1]["metrics"]["f"]
    for old, new in zip(before, after, strict=True):
        assert all(old[key] == new[key] for key in ("id", "rank", "group", "interval"))
    (topline,) = (row for row in answer(Caller().get(BOARD))["rows"] if row["role"] == "topline")
    assert topline["metrics"]["rating"] is None
    assert "before the test set was last corrected" in words(signed_in(world.organizer).get(HOME))


def test_a_column_gives_way_to_a_metric_that_a_correction_gives_its_name(cast):
    text = "heavy rain closed the roads\n" * 4
    world = cast.start(None, {"gold.txt": text}, kind="summarization", corpora=[{"slug": "news"}])
    take(world, per_run({world.submit(world.alice, text): 7}, "rouge3_f"), rank_by="rouge3_f")
    scoring = {"options": {"extra": "3"}, "metric": "rouge1_f", "significance": "bootstrap"}
    subtasks.set_scoring(world.viewer(), world.task.main, **scoring)
    world.work()
    corrections.switch(world.viewer())
    metric, (row,) = rows(world)
    assert (metric, row["metrics"]["rouge3_f"]) == ("rouge1_f", 1)
    assert "under another name" in words(signed_in(world.organizer).get(HOME))


def test_a_category_is_ranked_by_a_column_only_if_that_has_scores_in_it(cast):
    data = {"news": {"gold": "gold.txt", "categories": "kinds.txt"}}
    world = cast.start({"data": data}, {"kinds.txt": CATEGORIES})
    good, poor = two_runs(world)
    text = per_item({good: 10, poor: 20}, items=40)
    text += "".join(f"{good.pk},{item},90\n" for item in range(41, 81))
    take(world, text, rank_by="rating")
    metric, first = rows(world, category="first")
    assert [(row["id"], row["group"]) for row in first] == [(poor.pk, 1), (good.pk, 2)]
    assert [row["rank"] for row in rows(world, category="second")[1]] == [1, None]
    assert rows(world)[1][0]["categories"] == {"first": {metric: 10}, "second": {metric: 90}}

    board, file = world.board(), File("kinds.txt", b"first\nsecond\n" * 40)
    gold = File("gold.txt", GOLD.encode())
    test_sets.add_or_correct(
        world.viewer(), board.phase, board.corpus, gold=gold, input=None, categories=file
    )
    world.work()
    corrections.switch(world.viewer())
    metric, first = rows(world, category="first")
    assert (metric, first[0]["metrics"]["rating"]) == ("f", None)
    assert "new categories" in " ".join(cautions.of_test_set(world.board().test_set))
    take(world, text)
    assert rows(world, category="first")[0] == "rating"

    take(world, per_item({good: 10, poor: 20}, items=40))
    page = words(Client().get(PAGE, {"category": "first"}))
    assert "no run has 30 of these items rated" in page and "no items to compare" not in page

    take(world, per_run({poor: 1}))
    assert rows(world, category="first")[0] == "f"
    assert Client().get(PAGE, {"category": "first"}).status_code == 200


def test_the_overall_ranking_stays_with_the_scorers_metric(cast):
    world, address = campaign.start(cast), "tasks/cws/overall/test/closed/words"
    (good, _), (poor, _) = (
        campaign.enter(world, user, news=errors, web=errors)
        for user, errors in [(world.alice, 2), (world.bob, 30)]
    )
    before = answer(Caller().get(address))
    take(world, per_run({good: 1, poor: 2}), rank_by="rating")
    assert world.ranked() == [poor.pk, good.pk]
    assert answer(Caller().get(address)) == before
    assert "imported scores that rank News have no part" in words(Client().get(f"/{address}/"))
    methods = Client().get("/tasks/cws/results/test/").context["methods"]
    assert "ranked by F" in methods and "ranked by rating" in methods


@programs.needs_sandbox
@pytest.mark.parametrize("items", ["items: lines\n", ""])
def test_a_programs_runs_are_rated_whether_or_not_it_knows_its_items(cast, items):
    metadata = f"{programs.COMMAND}metrics: [{{name: accuracy}}]\n{items}"
    world = programs.start(cast, programs.program(metadata=metadata))
    good = world.submit(world.alice, programs.answers(1))
    poor = world.submit(world.bob, programs.answers(40))
    take(world, per_item({good: 10, poor: 20}), rank_by="rating")
    assert [(row["id"], row["group"]) for row in rows(world)[1]] == [(poor.pk, 1), (good.pk, 2)]
    assert "It is ranked by its score" not in words(Client().get(f"/runs/{good.pk}/"))


def test_the_front_page_names_what_ranks_the_boards_that_its_reader_sees(cast):
    cast.start(phases=[PHASE, PHASE | {"slug": "final", "results": "organizers"}])

    def ranked_by(user):
        page = signed_in(user).get(cast.task.get_absolute_url()).text
        return strip_tags(
            re.search(r"Ranked by</dt><dd>(.*?)</dd>", page)[1].replace("</div>", "|")
        )

    assert ranked_by(cast.alice) == "F|"
    for phase in ("test", "final"):
        run = cast.submit(cast.alice, GOOD, phase=phase)
        take(cast, per_run({run: 4}), phase=phase, rank_by="rating")
    assert ranked_by(cast.organizer) == "rating|"
    assert ranked_by(cast.alice) == "F|rating (Test · News)|"
