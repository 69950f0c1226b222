"""Boards on which some runs, or all, have no interval, as each of their readers shows them."""

import csv
import io
import zipfile
from xml.etree import ElementTree

import pytest
from django.test import Client

from bakeoff.cli.board import print_leaderboard
from bakeoff.domain.setup import parts, test_sets
from bakeoff.domain.teams import teams
from bakeoff.jobs import programs as jobs
from bakeoff.jobs import work
from bakeoff.models import Corpus
from scoring import File
from tests import programs
from tests.api.calls import BOARD, Caller, answer
from tests.imported import per_item, take
from tests.programs import COMMAND, answers, needs_sandbox
from tests.web.tabs import signed_in, words

PAGE = "/tasks/cws/leaderboards/test/closed/news/"
RESULTS = "/tasks/cws/results/test/"

#: It cannot score a part of a run that says "brittle", and its scores have awkward names.
SOURCE = """
import json, sys
gold, run = (open(path).read().split() for path in sys.argv[1:3])
if "brittle" in run and len(run) < 100:
    sys.exit("secret reason")
share = sum(ours == theirs for ours, theirs in zip(gold, run)) / len(gold)
scores = {"rank": round(share, 2), "team": -share * 1e90, "-a b": share * 1e-30, "f1%": share - 2}
json.dump(scores, open("/app/output/scores.json", "w"))
"""
METRICS = r"""
metrics:
  - {name: rank, label: Rank, digits: 2}
  - {name: team, label: '=<b>{x}\input%'}
  - {name: -a b}
  - {name: f1%}
"""


def start(cast, items="items: lines", **given):
    return programs.start(cast, programs.program(SOURCE, COMMAND + METRICS + items), **given)


def enter(world, *texts, **place):
    """Each from a team of its own."""
    runs = []
    for at, text in enumerate(texts):
        user = world.user(f"member{at}")
        teams.create(world.viewer(user), name=f"Team {at}")
        runs.append(world.upload(user, text, **place))
    world.work()
    return runs


def compared(first, second):
    query = {"a": first.pk, "b": second.pk}
    found = answer(Caller().get("tasks/cws/compare/test/news", **query))
    return found, words(Client().get("/tasks/cws/compare/test/news/", query))


def verdicts(**view):
    rows = answer(Caller().get(BOARD, **view))["rows"]
    return [(row["rank"], row["group"], row["rank_range"]) for row in rows if row["role"] == "run"]


def everything(world, capsys):
    """The words of every page and download about the board, by a name for each."""
    client, shown = signed_in(world.organizer), {}
    addresses = {"board": PAGE, "all": f"{PAGE}?runs=all", "results": RESULTS}
    addresses |= {each: f"{PAGE}export.{each}" for each in ("csv", "md", "tex")}
    for name, address in addresses.items():
        response = client.get(address)
        assert response.status_code == 200, address
        shown[name] = words(response) if address[-1] == "/" or name == "all" else response.text
    paper = zipfile.ZipFile(io.BytesIO(client.get(f"{RESULTS}paper.zip").getvalue()))
    shown["paper"] = " ".join(paper.read(n).decode() for n in paper.namelist() if "tex" in n[-3:])
    plots = (ElementTree.fromstring(paper.read(n)) for n in paper.namelist() if "svg" in n[-3:])
    shown["plots"] = " ".join(text for plot in plots for text in plot.itertext())
    print_leaderboard(answer(Caller().get(BOARD)), world.board().rubric.metrics)
    return shown | {"terminal": capsys.readouterr().out}


@needs_sandbox
def test_one_run_without_an_interval_takes_nothing_from_the_others(cast, capsys):
    world = start(cast)
    brittle = answers(20).replace("maybe", "brittle")
    best, close, odd, fair, poor = enter(
        world, *map(answers, (10, 11)), brittle, *map(answers, (21, 70))
    )
    assert verdicts() == [
        (1, 1, [1, 2]),
        (2, 1, [1, 2]),
        (3, None, None),
        (4, 2, [4, 4]),
        (5, 3, [5, 5]),
    ]
    found, page = compared(best, close)
    assert (found["significance"], found["significant"], found["p_value"]) == ("halves", False, 1)
    assert "could be rounding" in page
    found, page = compared(fair, poor)
    assert found["significant"] and found["p_value"] < 0.05 and "random halves" in page
    found, page = compared(odd, poor)
    assert (found["significant"], found["interval"], found["p_value"]) == (False, None, None)
    assert found["difference"] == pytest.approx(0.5) and "unless both have an interval" in page

    html = Client().get(PAGE).text
    assert "Team 3 is better than Team 4" in html and "better than Team 2" not in html
    shown = everything(world, capsys)
    assert "none could be had" in shown["board"]
    for name, text in shown.items():
        assert not any(word in text.lower() for word in ("bootstrap", "resampl", "secret")), name
        assert name in ("csv", "plots") or "is not tested" in text, name
    for address in (f"{PAGE}errors/", f"/tasks/cws/analysis/test/news/{best.pk}/"):
        assert "gives only totals" in words(signed_in(world.organizer).get(address))


@needs_sandbox
def test_intervals_and_categories_are_awaited_and_then_shown(cast):
    kinds = {"kinds.txt": "early\n" * 80 + "late\n" * 20}
    world = start(cast, data={"categories": "kinds.txt"}, files=kinds)
    world.upload(world.alice, answers(30))
    jobs.urgent()(world.slot)
    work.drain(world.slot)
    for query in ({}, {"category": "early"}):
        page = words(Client().get(PAGE, query))
        assert "still being computed" in page and "none could be had" not in page
    assert verdicts() == [(1, None, None)] and verdicts(category="early") == [(None, None, None)]
    assert "no score in this category has no rank" in page
    world.submit(world.bob, answers(60))
    assert verdicts() == verdicts(category="early") == [(1, 1, [1, 1]), (2, 2, [2, 2])]
    assert "still being computed" not in words(Client().get(PAGE))
    page = words(signed_in(world.organizer).get(PAGE, {"category": "late"}))
    assert "So few items" in page and "none could be had" not in page


@needs_sandbox
def test_without_items_nothing_is_tested_and_scores_names_stay_text(cast, capsys):
    world = start(cast, items="")
    first, second = enter(world, answers(10), answers(60))
    assert verdicts() == [(1, None, None), (2, None, None)]
    found, page = compared(first, second)
    assert (found["significance"], found["significant"], found["interval"]) == ("none", False, None)
    assert "by 0.50 in Rank" in page and "no items to compare" in page
    shown = everything(world, capsys)
    for name in shown.keys() - {"csv"}:
        assert not any(word in shown[name] for word in ("ootstrap", "resampl", "95%")), name
        assert name == "plots" or "no items to compare" in shown[name], name

    row = next(csv.DictReader(io.StringIO(shown["csv"].removeprefix("\N{BYTE ORDER MARK}"))))
    assert (row["Rank"], row["Rank (2)"], row["f1%"]) == ("1", "0.9", "-1.1")
    assert float(row["'=<b>{x}\\input%"]) == pytest.approx(-9e89)
    assert r"\{x\}\textbackslash{}input\%" in shown["tex"] and "−9e+89" in shown["board"]
    for sort, leader in {"team": 0, "score:team": 1, "score:-a b": 0, "-score:-a b": 1}.items():
        html = Client().get(PAGE, {"sort": sort}).text
        assert html.index(f"Team {leader}") < html.index(f"Team {1 - leader}"), sort
        assert "<b>{x}" not in html


@needs_sandbox
def test_the_overall_ranking_tests_those_that_have_every_interval(cast):
    world = start(cast)
    web = parts.save_corpus(world.viewer(), Corpus(task=world.task), slug="web", name="Web")
    gold = File("gold.txt", programs.GOLD.encode())
    test_sets.add_or_correct(world.viewer(), world.phase, web, gold=gold, input=None)
    teams.create(world.viewer(world.carol), name="Gamma")
    brittle = answers(10).replace("maybe", "brittle")
    for user, wrong in {world.alice: 5, world.bob: 10, world.carol: 60}.items():
        world.upload(user, answers(wrong))
        world.upload(user, brittle if user == world.bob else answers(wrong), corpus="web")
    while job := jobs.urgent():
        job(world.slot)
    work.drain(world.slot)
    assert "still being computed" in words(Client().get("/tasks/cws/overall/test/closed/main/"))
    world.work()
    document = answer(Caller().get("tasks/cws/overall/test/closed/main"))
    assert document["significance"] == "halves"
    assert [(row["rank"], row["group"]) for row in document["rows"]] == [(1, 1), (2, None), (3, 2)]
    page = words(Client().get("/tasks/cws/overall/test/closed/main/"))
    assert "20 random halves" in page and "is not tested" in page and "bootstrap" not in page
    assert "still being computed" not in page

    take(world, per_item(dict.fromkeys(world.ranked(), 50)), rank_by="rating")
    methods = Client().get(RESULTS).context["methods"]
    assert "Student's t" in methods and "central range" in methods.partition("On News:")[2]


def test_one_row_of_statistics_gives_no_verdict_by_the_bootstrap(cast, capsys):
    gold = "我们 喜欢 北京 " * 200
    world = cast.start(files={"gold.txt": gold}, significance="bootstrap")
    first, second = enter(world, gold, gold.replace("喜欢", "喜 欢"))
    assert answer(Caller().get(BOARD))["significance"] == "none"
    assert verdicts() == [(1, None, None), (2, None, None)]
    found, page = compared(first, second)
    assert (found["significance"], found["significant"], found["p_value"]) == ("none", False, None)
    assert "no items to compare" in page
    assert "no items to compare" in everything(world, capsys)["paper"]
    # The 2005 rule counts words, so it needs no items.
    assert verdicts(significance="binomial") == [(1, 1, [1, 1]), (2, 2, [2, 2])]
    query = {"a": first.pk, "b": second.pk, "significance": "binomial"}
    assert "the two runs differ" in words(Client().get("/tasks/cws/compare/test/news/", query))
