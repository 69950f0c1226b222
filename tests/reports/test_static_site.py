import json
import re
from datetime import timedelta
from pathlib import PureWindowsPath

import pytest
from django.test import Client
from django.utils import translation
from hypothesis import example, given
from hypothesis import strategies as st

from bakeoff.domain import leases
from bakeoff.domain.leaderboards import release, upkeep
from bakeoff.domain.setup import images, tasks
from bakeoff.domain.teams import teams
from bakeoff.errors import Invalid, Unavailable
from bakeoff.jobs import building
from bakeoff.jobs.slot import GivenUp
from bakeoff.models import Build, Task
from bakeoff.reports import static_site
from bakeoff.reports.static_site import folders
from bakeoff.reports.static_site.names import portable
from tests import finished
from tests.pictures import drawn, picture
from tests.web.tabs import signed_in, words
from tests.world import GOOD

ADDRESS = "/tasks/cws/manage/static-site.zip"


def test_an_organizer_downloads_what_a_visitor_sees(cast, monkeypatch):
    # Another thread renews a lease, and cannot see into this test's transaction.
    monkeypatch.setattr(leases, "LEASE", timedelta(hours=1))
    monkeypatch.setattr(static_site, "RUN_PAGES", 1)
    world = finished.plant(cast)
    Task.objects.update(unlisted=True)
    response = signed_in(world.organizer).get(ADDRESS, headers={"Accept-Language": "zh-hans"})
    assert response.filename == "cws-archive.zip"
    named = finished.unpacked(".zip", response.getvalue())
    files = {name.removeprefix(".zip/"): data for name, data in named.items()}
    assert finished.leaks(files) == []
    assert b'lang="zh-hans"' in files["index.html"][:50]
    assert b'content="noindex"' in files["index.html"]
    assert files["images/plot.png"] == drawn()

    board, category = "leaderboards/test/open/news/", finished.CATEGORY
    for path, name in {
        f"{board}export.csv": f"{board}export.csv",
        f"{board}export.json?runs=all": f"{board}export.runs-all.json",
        f"{board}export.md?category={category}": f"{board}export.category-{portable(category)}.md",
        "overall/test/open/main/export.md": "overall/test/open/main/export.md",
    }.items():
        assert files[f"en/{name}"] == Client().get(f"/tasks/cws/{path}").content
    assert b">Large<" in files[f"en/{board}index.html"]
    assert b"Earlier" in files[f"en/{board}index.runs-all.html"]
    assert b"By rule." in files["en/results/test/paper.zip/systems.tex"]
    runs = [data for name, data in files.items() if name.startswith("runs/")]
    assert sorted(b"By rule." in data for data in runs) == [False, True, True]
    assert re.search(rb"Team [A-Z2-7]{6}", files["en/leaderboards/aliases/open/news/index.html"])
    (hidden,) = (
        name
        for name in files
        if name.startswith("en/") and "/blind/" in name and "index.html" in name
    )
    assert b"not made this phase" in files[hidden]
    assert b"<table" not in files[hidden]


def test_only_organizers_get_it_and_only_once_it_can_be_whole(world):
    organizer = signed_in(world.organizer)
    assert "This task is not finished" in words(organizer.get("/tasks/cws/manage/release/"))
    assert signed_in(world.alice).get(ADDRESS).status_code == 403
    upkeep.rank_again()
    response = organizer.get(ADDRESS)
    assert (response.status_code, "being ranked again" in response.text) == (503, True)
    Task.objects.update(published=False)
    assert "A draft has no archive" in words(organizer.get(ADDRESS))
    assert not Build.objects.exists()


def test_a_stored_one_is_never_given_after_a_change(world):
    alice = world.viewer(world.alice)
    changes = [
        lambda: world.submit(world.alice, GOOD),
        lambda: teams.edit(alice, world.alpha, name="Alpha", affiliation="", description="New"),
        lambda: images.upload(world.viewer(), [picture()]),
        lambda: images.replace(world.viewer(), world.task.images.get(), file=picture("a", "red")),
        lambda: tasks.announce(world.viewer(), title="News", body=""),
        lambda: release.release(world.viewer(), world.phase, anonymous=True),
    ]
    keys = [static_site.recipe(world.viewer()).key]
    assert static_site.recipe(world.viewer()).key == keys[0]
    for change in changes:
        change()
        world.work()
        keys.append(static_site.recipe(world.viewer()).key)
    assert len(set(keys)) == len(keys)


def test_a_worker_that_is_stopping_gives_it_up(world, tmp_path):
    def stop():
        raise GivenUp

    order = building.Order(building.STATIC_SITE, {}, "cws", world.organizer.pk, False, "en")
    with pytest.raises(GivenUp):
        order.recipe().gathered(tmp_path, stop)
    assert folders.files(tmp_path) == {}


def test_it_is_given_up_if_names_are_hidden_meanwhile(world, tmp_path):
    def hide():
        if folders.files(tmp_path):
            release.release(world.viewer(), world.phase, anonymous=True)

    with pytest.raises(Unavailable, match="changed while"):
        static_site.recipe(world.viewer()).gathered(tmp_path, hide)


def test_a_second_copy_replaces_the_first_and_spares_the_users_files(world, tmp_path):
    folder = tmp_path / "out"

    def archive(scratch):
        with translation.override("en"):
            folders.install(static_site.write(world.task, tmp_path / scratch), folder, "cws")

    (folder / ".git").mkdir(parents=True)
    archive("first")
    assert (folder / "results/test/index.html").exists()
    (folder / "CNAME").write_text("mine")
    (tmp_path / "outside").write_text("mine")
    listing = json.loads((folder / "contents.json").read_text())
    listing["files"].append("../outside")
    (folder / "contents.json").write_text(json.dumps(listing))
    release.release(world.viewer(), world.phase, results="organizers")
    archive("second")
    assert not (folder / "results/test").exists()
    assert folders.files(folder).keys() == {"CNAME", *folders.files(tmp_path / "second/pages")}
    assert (tmp_path / "outside").exists()
    assert (folder / ".git").exists()
    for taken, task in [(folder, "another"), (tmp_path, "cws")]:
        with pytest.raises(Invalid, match="is not empty"):
            folders.install(tmp_path / "first/pages", taken, task)


@given(st.text(), st.text())
@example("Test", "test")
@example("con", "NUL")
@example("a" * 50, "a" * 49)
@example("_", "新闻")
def test_names_fit_any_disk_and_differ_on_it(first, second):
    for name in map(portable, (first, second)):
        assert re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,23}", name)
        assert not PureWindowsPath(name).is_reserved()
    assert (portable(first) == portable(second)) == (first == second)
