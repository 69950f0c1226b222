"""A download or an analysis is built once for each state and audience, and never for another."""

import importlib
import io
import threading
import zipfile
from datetime import timedelta
from types import MappingProxyType

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from bakeoff.children.process import Crashed
from bakeoff.domain import builds, leases
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import parts, tasks
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.jobs import building, waiting
from bakeoff.jobs.slot import Slot
from bakeoff.models import Build, Subtask
from bakeoff.reports.comparison import errors
from scoring.analysis import Example, Examples
from tests.world import GOOD, POOR, variant

PAPER = "/tasks/cws/results/test/paper.zip"
ANALYSIS = "/tasks/cws/analysis/test/news/baseline/"


@pytest.fixture
def world(world):
    world.run = world.submit(world.alice, GOOD, "open")
    world.submit(world.bob, POOR, "open")
    return world


def paper(client, user=None, query="", **headers):
    """Its names and all of its text."""
    client.force_login(user) if user else client.logout()
    response = client.get(PAPER + query, headers=headers)
    assert response.status_code == 200
    zipped = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    texts = [zipped.read(name).decode() for name in zipped.namelist() if name[-4:] != ".pdf"]
    return "\n".join([*zipped.namelist(), *texts])


def age(**fields):
    Build.objects.update(**dict.fromkeys(fields, timezone.now() - timedelta(hours=1)))


def test_people_who_may_see_the_same_share_one_build(world, client):
    assert paper(client) == paper(client, world.carol) == paper(client)
    assert Build.objects.count() == 1


def test_each_audience_gets_its_own_whoever_asked_first(world, client):
    release.release(world.viewer(), world.phase, anonymous=True)
    world.work()
    for _round in range(2):
        for user, names in [(world.organizer, "Alpha Beta"), (world.alice, "Alpha"), (None, "")]:
            text = paper(client, user)
            assert [name for name in ("Alpha", "Beta") if name in text] == names.split()
            assert text.count("runs/open/news/") == len(names.split())
    assert Build.objects.count() == 3


def test_a_stored_paper_is_not_given_once_results_are_hidden(world, client):
    paper(client)
    release.release(world.viewer(), world.phase, results="organizers")
    assert client.get(PAPER).status_code == 403


def test_every_change_that_the_paper_shows_gives_a_new_one(world, client):
    alice, board = world.viewer(world.alice), world.board()
    acts = {
        "Lattices": lambda: teams.edit(alice, world.alpha, description="Lattices"),
        "Gigaword": lambda: runs.describe(alice, world.run, resources="Gigaword"),
        "Bakeoff Two": lambda: tasks.edit(world.viewer(), title="Bakeoff Two"),
        "Wire": lambda: parts.save_part(world.viewer(), board.corpus, name="Wire"),
        "closed/news/intervals": lambda: world.upload(world.bob, variant(3)),
        "official results": lambda: (world.close(), world.freeze()),
    }
    for text, act in acts.items():
        assert text not in paper(client)
        act()
        world.work()
        assert text in paper(client)
    assert "0.961" in paper(client, query="?previous-news=0.961")
    assert "方法" in paper(client, accept_language="zh-hans")


def test_an_analysis_is_made_again_when_its_kinds_code_changes(
    world, client, monkeypatch, tmp_path
):
    client.force_login(world.organizer)
    monkeypatch.syspath_prepend(tmp_path)
    kind = type(world.task.main.kind)
    for name, source, count in [("kind_a", "1", 1), ("kind_b", "1", 1), ("kind_c", "2", 2)]:
        (tmp_path / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        importlib.import_module(name)
        monkeypatch.setattr(Subtask, "kind", type("Plugged", (kind,), {"__module__": name})())
        assert "Kinds of error" in client.get(ANALYSIS).text
        assert Build.objects.count() == count


@pytest.mark.parametrize("change", [{"anonymous": True}, {"results": "organizers"}])
def test_an_order_that_things_have_overtaken_is_dropped(world, slot, change):
    order = building.Order("paper", {"phase": "test", "earlier": {}}, "cws", None, False, "en")
    row = builds.order(order.recipe().key, vars(order))
    release.release(world.viewer(), world.phase, **change)
    assert building.build(slot, row.pk)
    assert not Build.objects.exists()


def test_one_who_waits_for_an_overtaken_order_gets_what_there_is_now(world, client, monkeypatch):
    build = building.build

    def late(slot, pk):
        teams.edit(world.viewer(world.alice), world.alpha, description="Lattices")
        return build(slot, pk)

    monkeypatch.setattr(building, "build", late)
    assert "Lattices" in paper(client)


def test_when_too_many_wait_the_rest_are_told_to_come_back(world, client, monkeypatch):
    paper(client)
    monkeypatch.setitem(waiting._places, "paper", threading.Semaphore(0))
    assert "Alpha" in paper(client)
    client.force_login(world.organizer)
    response = client.get(PAPER)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "not ready yet" not in client.get(ANALYSIS.replace("base", "top")).text
    monkeypatch.setitem(waiting._places, "analysis", threading.Semaphore(0))
    page = client.get(ANALYSIS)
    assert page.status_code == 200 and "not ready yet" in page.text and "Try again" in page.text
    assert Build.objects.count() == 2


def test_a_worker_that_drops_every_order_is_not_asked_for_ever(world, client, monkeypatch):
    dropped = []
    monkeypatch.setattr(building, "build", lambda *_: dropped.append(Build.objects.all().delete()))
    assert client.get(PAPER).status_code == 503 and len(dropped) == 5


def test_a_build_that_keeps_failing_says_so_and_is_tried_afresh_later(world, client, monkeypatch):
    tries = []

    def crash(*_):
        tries.append(1)
        raise Crashed("a word of the gold")

    with monkeypatch.context() as patch:
        patch.setattr(Slot, "run", crash)
        patch.setattr(leases, "PAUSE", timedelta(0))
        for response in (client.get(PAPER), client.get(PAPER)):
            assert response.status_code == 503 and "could not make this" in response.text
            assert "gold" not in response.text
    assert len(tries) == leases.ATTEMPTS
    age(finished_at=True)
    assert "Alpha" in paper(client)


def test_a_build_whose_file_is_lost_is_made_again(world, client):
    first = paper(client)
    default_storage.delete(Build.objects.get().path)
    assert paper(client) == first


@pytest.mark.parametrize(("limit", "value"), [("MOST_KEPT", 1), ("MOST_BYTES", 1)])
def test_the_oldest_builds_are_cleared_away_with_their_files(
    world, client, monkeypatch, limit, value
):
    monkeypatch.setattr(builds, limit, value)
    paper(client)
    paper(client, world.alice)
    old = list(Build.objects.all())
    assert len(old) == 2
    age(finished_at=True)
    paper(client, world.bob)
    assert default_storage.exists(Build.objects.get().path)
    assert not any(default_storage.exists(each.path) for each in old)


def test_a_legend_may_be_any_mapping(monkeypatch, tmp_path):
    view = Examples("Errors", [Example("Line 1", [])], MappingProxyType({"bad": "Wrong"}))
    monkeypatch.setattr(errors, "_views", lambda _: [view])
    errors._write(None, tmp_path / "built")
    assert errors.read((tmp_path / "built").open("rb")).examples[0].legend == {"bad": "Wrong"}
