"""Walks every route as every kind of person in every state, looking for planted secrets."""

import io
import json
import re
import zipfile
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone

from bakeoff.domain import accounts
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import attachments, downloads, parts, subtasks, tasks, test_sets
from bakeoff.domain.submissions import uploads
from bakeoff.domain.teams import teams
from bakeoff.models import Attachment, Evaluation, Task
from scoring import File
from tests import imported, routes

GOLD_WORD = {"segmentation": "龘", "summarization": "zyzzyva"}
INPUT_WORD = {"segmentation": "鬱", "summarization": "quokka"}
#: The second has the same data and runs, so that an overall mean is a planted score.
CORPORA = ["news", "web"]
RUN_PAGES = ("run", "run-in-task", "read_run")
PEOPLE = ["visitor", "rival", "own team", "another task's organizer", "organizer"]


class State(NamedTuple):
    results: str
    anonymous: bool = False
    gold: bool = False
    stage: str = "running"

    def __str__(self):
        return "-".join(
            [self.stage, self.results, *["anonymous"] * self.anonymous, *["gold"] * self.gold]
        )


STATES = [
    State("public", gold=True, stage="draft"),
    State("organizers", stage="upcoming"),
    State("organizers"),
    State("organizers", gold=True),
    State("team"),
    State("team", gold=True),
    State("public", anonymous=True),
    State("public", anonymous=True, gold=True),
    State("public"),
    State("public", stage="correcting"),
    State("organizers", stage="frozen"),
    State("public", anonymous=True, stage="frozen"),
    State("public", gold=True, stage="frozen"),
]
CASES = [("segmentation", state) for state in STATES]
CASES += [("summarization", STATES[at]) for at in (2, 4, 6, 7)]
#: A draft, a frozen phase, and a running one with each rule on results.
QUICK = [CASES[at] for at in (0, 2, 11, 14, 16)]


def texts(kind):
    """Files of the task, and three runs. The gold's first line holds a word that no other does."""
    if kind == "segmentation":
        gold = "我们 喜欢 北京 鬱金香\n今天 下雨 了\n" * 30
        files = {"input.txt": gold.replace(" ", ""), "gold.txt": gold.replace("京", "龘", 1)}
        files["input.txt"] = files["input.txt"].replace("\n", "\r\n")
        return files, [
            gold.replace("喜欢", "喜 欢", n).replace("下雨 ", "下雨", 7) for n in (11, 23, 17)
        ]
    files = {
        "input.txt": "The mayor opened a new bridge. A quokka crossed it today.\n" * 7,
        "gold.txt": "the mayor opened the new bridge for a zyzzyva on monday\n" * 7,
    }
    good, poor = "the mayor opened the new bridge today\n", "a mayor opened it all\n"
    return files, [good * n + poor * (7 - n) for n in (5, 2, 3)]


def plant(cast, kind, state):
    """Alpha is the "own team". Returns its run, Beta's, and the secrets by their sort."""
    files, (ours, theirs, later) = texts(kind)
    training = {"training": "train.txt"} if kind == "segmentation" else {}
    data = {slug: {"input": "input.txt", "gold": "gold.txt"} for slug in CORPORA}
    data["news"] |= {"categories": "few.txt"} if kind == "summarization" else {}
    world = cast.start(
        {"results": state.results, "anonymous": state.anonymous, "data": data},
        files | {"rules.md": "Be fair.", "few.txt": "Plantedcategory\n" * 2 + "\n" * 5},
        kind=kind,
        corpora=[{"slug": slug, "licence": "Research only"} | training for slug in CORPORA],
        pages=[{"slug": "rules", "title": "Rules", "file": "rules.md"}],
        questions=[
            {"slug": slug, "label": slug, "about": about, "shown": slug in ("lab", "size")}
            for about, slugs in {"team": ["lab", "phone"], "run": ["size", "cost"]}.items()
            for slug in slugs
        ],
    )
    kit = File("Plantedkit.txt", b"Plantedbytes")
    for name, given in {
        "Kit": {"file": kit},
        "More": {"url": "https://example.org/Plantedlink"},
    }.items():
        attachments.save(
            world.viewer(), Attachment(corpus=world.board().corpus), name=name, **given
        )
    names = {"name": "Plantedteam", "affiliation": "Plantedplace", "description": "Plantedsystem"}
    answers = {"lab": "Plantedlab", "phone": "Plantedphone"}
    teams.edit(world.viewer(world.alice), world.alpha, answers=answers, **names)
    for user, text in [(world.alice, ours), (world.bob, theirs)]:
        for corpus in world.task.corpora.all():
            downloads.accept_licence(world.viewer(user), corpus)
        world.upload(user, text, corpus="web", name="Plantedrun" if user == world.alice else "")
    file, details = File("Plantedfile.txt", ours.encode()), {"resources": "Plantedresources"}
    details["answers"] = {"size": "Plantedsize", "cost": "Plantedcost"}
    run = uploads.submit(
        world.viewer(world.alice), world.board(), file, name="Plantedrun", **details
    ).run
    other, failed = world.submit(world.bob, theirs), world.submit(world.alice, later, "open")
    trace = f"KeyError: {GOLD_WORD[kind]} Plantedtrace"
    Evaluation.objects.filter(submission=failed).update(state="failed", error="No.", trace=trace)
    parts.save_part(world.viewer(), world.board("open").track, rules="Anything goes.")
    imported.take(world, imported.per_run({run: 7171.37, other: 7958.93}))
    advance(world, state, files, later)
    run, metric = world.fresh(run), world.task.main.metric
    baseline = run.evaluation.version.evaluations.get(role="baseline")
    return (
        run,
        other,
        {
            "gold": [GOLD_WORD[kind], "Plantedcategory"],
            "input": [INPUT_WORD[kind]],
            "attached": ["Plantedkit", "Plantedbytes", "Plantedlink"],
            "score": spellings(run.evaluation.metrics[metric.name], metric.digits),
            "rating": [r"7,?171\.37"],
            "rival's rating": [r"7,?958\.93"],
            "board": [
                *spellings(baseline.metrics[metric.name], metric.digits),
                '"rank"',
            ],
            "rival's score": spellings(other.evaluation.metrics[metric.name], metric.digits),
            "names": [*names.values(), "Plantedrun", "Plantedresources", "Planted(lab|size)"],
            "private": [
                "Planted(file|phone|cost)",
                run.file.sha256,
                world.alpha.invitation,
                "alice@example.org",
            ],
            "trace": ["Plantedtrace"],
        },
    )


def advance(world, state, files, later):
    if state.stage == "frozen":
        release.freeze(world.viewer(), world.phase)
        world.upload(world.alice, later, name="Plantedrun")
    elif state.stage == "upcoming":
        parts.save_phase(world.viewer(), world.phase, opens=timezone.now() + timedelta(days=1))
    elif state.stage == "draft":
        Task.objects.update(published=False)
    elif state.stage == "correcting":
        gold = File("gold.txt", files["gold.txt"].replace("今天", "今 天", 1).encode())
        test_sets.add_or_correct(
            world.viewer(), world.phase, world.board().corpus, gold=gold, input=None
        )
    release.release(world.viewer(), world.phase, gold_released=state.gold)
    world.work()


def spellings(score, digits):
    return [rf"(?<![\d:]){re.escape(text)}" for text in (f"{score:.{digits}f}", repr(score)[:6])]


def allowed(person, state):
    """The sorts of secret that this person may see: the release rules, written a second time."""
    if person == "organizer":
        data = {"gold", "input", "attached", "rating", "rival's rating"}
        return data | {"score", "board", "rival's score", "names", "private", "trace"}
    if state.stage == "draft":
        return {"names", "private"} if person == "own team" else set()
    has_licence, is_public = person in ("own team", "rival"), state.results == "public"
    rules = {
        "gold": has_licence and state.gold,
        "attached": has_licence,
        "input": has_licence and state.stage != "upcoming",
        "score": is_public or (state.results == "team" and person == "own team"),
        "rival's score": is_public or (state.results == "team" and person == "rival"),
        "board": is_public,
        "names": person == "own team" or (is_public and not state.anonymous),
        "private": person == "own team",
    }
    rules |= {"rating": rules["score"], "rival's rating": rules["rival's score"]}
    return {sort for sort, holds in rules.items() if holds}


def may_use(person, audience):
    return (
        person
        in {
            "anyone": PEOPLE,
            "accounts": PEOPLE[1:],
            "insiders": ["own team", "organizer"],
            "organizers": ["organizer"],
            "admins": [],
        }[audience]
    )


def client_for(world, person):
    if person == "visitor":
        return Client()
    user = {"rival": world.bob, "own team": world.alice, "organizer": world.organizer}.get(person)
    if user is None:
        user = world.user("outsider", organizer=True)
        tasks.create(user, subtasks.unsaved("segmentation"), slug="other", title="Another task")
    client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(user, 'walk')}"})
    client.force_login(user)
    return client


def readable(response):
    """All that a response says, with archives opened and JSON's escapes undone."""
    content = response.getvalue()
    if zipfile.is_zipfile(io.BytesIO(content)):
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = [name for name in archive.namelist() if not name.endswith(".pdf")]
        content = b"\n".join(name.encode() + b"\n" + archive.read(name) for name in members)
    text = content.decode(errors="replace")
    with suppress(ValueError):
        text = json.dumps(json.loads(text), ensure_ascii=False)
    return f"{dict(response.headers)}\n{re.sub('</?(?:mark|span)[^>]*>', '', text)}"


def send(client, method, address):
    """One request, with whatever it changed undone."""
    with transaction.atomic():
        response = client.generic(
            method, address, *(["{}", "application/json"] * (method != "GET"))
        )
        transaction.set_rollback(True)
    return response


def test_every_route_is_covered():
    assert {name for name, _route in routes.patterns()} == set(routes.AUDIENCE)


@pytest.mark.parametrize(
    ("kind", "state"),
    [pytest.param(*each, marks=[] if each in QUICK else pytest.mark.thorough) for each in CASES],
    ids=str,
)
def test_nobody_sees_more_or_less_than_the_rules_allow(cast, kind, state):
    run, other, secrets = plant(cast, kind, state)
    failed = cast.viewer().runs().get(current__state="failed")
    # The methods of one address have a name each, and its GET is the same under all of them.
    named = {address: name for name, address in reversed([*routes.addresses(cast, run, other)])}
    addresses = [(name, address) for address, name in reversed(named.items())]
    addresses += [("run", f"/runs/{failed.pk}/"), ("read_run", f"/api/v1/submissions/{failed.pk}")]
    for person in PEOPLE:
        client, seen = client_for(cast, person), {}
        for name, address in addresses:
            response = client.get(address)
            assert response.status_code < 500 or name == "healthz", (person, address)
            assert "private" in response["Cache-Control"], address
            text = "" if name == "openapi-json" else readable(response)  # It names "rank".
            if "?category=" in address and response.status_code != 200:
                text = text.replace("category%3DPlanted", "").replace("category=Planted", "")
            # A team's own run repeats the input, in its file and in its first items.
            is_own = name in ("run-file", "download_run") or address.endswith("/submissions")
            if is_own or (person == "own team" and name in RUN_PAGES):
                text = text.replace(INPUT_WORD[kind], "")
            for sort, marks in secrets.items():
                if any(re.search(mark, text) for mark in marks):
                    seen.setdefault(sort, address)
        expected = allowed(person, state)
        assert {sort: at for sort, at in seen.items() if sort not in expected} == {}, person
        assert set(seen) == expected, f"The walk should have found these as {person}."


@pytest.mark.parametrize("state", [State("organizers"), State("public", gold=True)], ids=str)
def test_routes_refuse_everyone_outside_their_audience_by_any_method(cast, state):
    run, other, _secrets = plant(cast, "segmentation", state)
    named = routes.addresses(cast, run, other, skipped=())
    addresses = [(routes.AUDIENCE[name], at) for name, at in named]
    for person in PEOPLE:
        client = client_for(cast, person)
        # Some addresses of the API are read by one audience and written by another.
        readable_ones = {address for audience, address in addresses if may_use(person, audience)}
        for audience, address in addresses:
            if may_use(person, audience):
                continue
            for method in ["GET"] * (address not in readable_ones) + ["POST", "PATCH", "DELETE"]:
                response = send(client, method, address)
                said = [message.level_tag for message in response.wsgi_request._messages]
                assert (
                    response.status_code in (401, 403, 404, 405)
                    or response.get("Location", "").startswith("/accounts/login/")
                    or said[-1:] == ["error"]
                ), (person, method, address)
