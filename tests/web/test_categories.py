import csv
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import scoring
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import corrections
from bakeoff.domain.setup.bundles import exporting, sources
from bakeoff.domain.submissions import runs
from tests.api.calls import BOARD, Caller, answer, refusal
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOLD, GOOD, POOR, variant

#: The gold's lines alternate, and `variant` errs on the odd ones alone.
NAMES = ["Odd <b>", "even"] * 36 + ["rare"] * 8
CATEGORIES = "".join(f"{name}\tignored\n" for name in NAMES)
WEAK_ON_EVEN = GOLD.replace("下雨", "下 雨", 25)


@pytest.fixture
def world(cast):
    data = {"news": {"gold": "gold.txt", "categories": "kinds.tsv"}}
    world = cast.start({"data": data}, {"kinds.tsv": CATEGORIES}, significance="bootstrap")
    world.submit(world.alice, variant(20))
    world.submit(world.bob, WEAK_ON_EVEN)
    return world


def verdicts(document):
    kept = ("metrics", "interval", "rank", "group", "rank_range")
    return [[row[key] for key in kept] for row in document["rows"] if row["role"] == "run"]


def offline(name, *texts):
    """The board of a test set that has this category's items alone."""

    def part(text):
        return [line for line, own in zip(text.splitlines(), NAMES, strict=True) if own == name]

    scorer = scoring.prepare("segmentation", part(GOLD), training=["我们 喜欢", "今天 下雨"])
    results = {str(at): scorer.score(part(text)) for at, text in enumerate(texts)}
    return scoring.leaderboard(scorer, results, significance="bootstrap")


def test_a_categorys_board_is_that_of_its_items_as_runs_come_and_go(world):
    texts = [variant(20), WEAK_ON_EVEN]
    for number, text in enumerate([POOR, GOOD, variant(21)]):
        user = world.user(f"more{number}")
        world.task.teams.create(name=user.username, status="approved").memberships.create(
            user=user, task=world.task
        )
        last, texts = world.submit(user, text), [*texts, text]
    runs.disqualify(world.viewer(), last, reason="Late")
    world.work()
    for name in NAMES[:2]:
        document = answer(Caller().get(BOARD, category=name))
        assert document["category"] == name
        assert verdicts(document) == verdicts(offline(name, *texts[:-1]))
    whole = answer(Caller().get(BOARD))
    alpha = next(row for row in whole["rows"] if row.get("team") == "Alpha")
    assert alpha["categories"]["even"] == {"f": 1.0}


def test_a_small_category_waits_for_the_gold_and_has_no_groups(world):
    visitor, page = Caller(), world.board().get_absolute_url()
    assert answer(visitor.get(BOARD))["categories"] == {"Odd <b>": 36, "even": 36}
    assert "rare" not in visitor.get(BOARD).text + visitor.client.get(page).text
    assert refusal(visitor.get(BOARD, category="rare"), 404) == refusal(
        visitor.get(BOARD, category="none\0"), 404
    )
    assert "primary runs only" in refusal(visitor.get(BOARD, category="even", runs="all"), 422)
    release.release(world.viewer(), world.phase, gold_released=True)
    rows = answer(visitor.get(BOARD, category="rare"))["rows"]
    assert [(row["rank"], row["group"]) for row in rows if row["role"] == "run"] == [(1, None)] * 2
    assert "there are no groups" in words(visitor.client.get(page, {"category": "rare"}))


def test_the_page_switches_between_categories_and_draws_their_heat_map(world):
    client, page = signed_in(world.carol), world.board().get_absolute_url()
    whole = client.get(page).text
    assert "F by category" in whole and "Odd &lt;b&gt;" in whole and "Odd <b>" not in whole
    even = client.get(page, {"category": "even"})
    assert words(even).index("Alpha") < words(even).index("Beta")
    assert "/compare/" not in even.text and "csv?category=even" in even.text
    exported = client.get(re.search(r'href="([^"]*csv\?category=even)"', even.text)[1])
    assert "primary-even.csv" in exported["Content-Disposition"]
    rows = {row["Team"]: row for row in csv.DictReader(exported.text.splitlines())}
    assert (rows["Alpha"]["Category"], float(rows["Alpha"]["F"])) == ("even", 1)


def test_new_categories_are_a_correction_and_frozen_ones_stay(world):
    address = "/tasks/cws/manage/data/test/news/"
    halves = SimpleUploadedFile("halves.txt", b"first\n" * 40 + b"second\n" * 40)
    Tab(signed_in(world.organizer), address).send(categories=halves)
    world.work()
    assert list(answer(Caller().get(BOARD))["categories"]) == NAMES[:2]
    corrections.switch(world.viewer())
    world.freeze()
    frozen = answer(Caller().get(BOARD, category="second"))
    assert frozen["categories"] == {"first": 40, "second": 40}
    world.submit(world.bob, GOLD)
    assert answer(Caller().get(BOARD, category="second")) == frozen
    bundle = sources.from_archive(exporting.bundle(world.task))
    assert bundle.read(bundle.task.phases[0].data["news"].categories).data.startswith(b"first")
