import io
import shutil
import zipfile
from datetime import UTC, datetime

import pytest
from allauth.account.models import EmailAddress
from hypothesis import given
from hypothesis import strategies as st

from bakeoff.access import Viewer
from bakeoff.domain.setup import checklist, parts, subtasks, tasks
from bakeoff.domain.setup.bundles import exporting, importing, sources, spec
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Page, Task, User
from scoring import File, InputError
from tests.world import GOLD, GOOD, PHASE

TASK_FILE = """\
slug: cws-2027
title: Word segmentation 2027
kind: segmentation
organizers: [carol, nobody]
pages:
  - {slug: rules, title: Rules, file: rules.md}
tracks:
  - {slug: closed, kind: closed}
corpora:
  - {slug: no, name: 新闻, training: news/train.txt, licence: Research only}
phases:
  - slug: 2027
    opens: 2027-03-01T12:00:00Z
    closes: 2027-03-08T23:59:00-12:00  # Anywhere on Earth
    results: organizers
    runs_total: 5
    data:
      no: {input: news/test.txt, gold: news/gold.txt}
"""


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "task"
    (root / "news").mkdir(parents=True)
    contents = {"task.yaml": TASK_FILE, "rules.md": "# 规则\n", "news/train.txt": "我们 喜欢\n"}
    contents |= {"news/gold.txt": GOLD, "news/test.txt": GOLD.replace(" ", "")}
    for name, text in contents.items():
        (root / name).write_text(text)
    return root


def load(cast, path, **options):
    return importing.import_task(cast.organizer, sources.from_path(path), **options)


@pytest.mark.parametrize("form", ["file", "folder", "parent", "zip", "gztar", "windows"])
def test_a_task_imports_in_any_form(cast, folder, form):
    path = {"file": folder / "task.yaml", "parent": folder.parent}.get(form, folder)
    if form in ("zip", "gztar"):
        path = type(folder)(shutil.make_archive(folder.parent / "a", form, folder.parent, "task"))
    if form == "windows":
        text = TASK_FILE.replace("\n", "\r\n").replace("news/", "news\\")
        text = text.replace("T23:59:00-12:00", " 23:59 AoE")
        (folder / "task.yaml").write_bytes(text.encode("utf-16"))
    imported = load(cast, path)
    task, phase = imported.task, imported.task.phases.get()
    assert (task.published, task.corpora.get().name, task.pages.get().body) == (
        True,
        "新闻",
        "# 规则",
    )
    assert (phase.slug, phase.runs_total, phase.primary) == ("2027", 5, "latest")
    assert phase.closes == datetime(2027, 3, 9, 11, 59, tzinfo=UTC)
    assert set(task.organizers.all()) == {cast.organizer, cast.carol}
    assert "“nobody” has no account" in imported.people[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-12:00", "", "line 14: phases.0.closes: give the time with its zone"),
        ("2027-03-01T12:00:00Z", "2027-03-01", "line 13: .*with its zone"),
        ("2027-03-01T12:00:00Z", "20270301", "line 13: .*with its zone"),
        ("2027-03-01", "2028-03-01", "must open before it closes"),
        ("runs_total", "run_total", "line 16: .*no such setting"),
        ("runs_total: 5", "runs_total: -1", "line 16"),
        ("runs_total: 5", "runs_total: 5\n    runs_total: 6", "line 17: “runs_total” is set twice"),
        ("kind: segmentation", "kind: parsing", "not a kind of task"),
        ("kind: segmentation", "kind: segmentation\nmetric: cr", "cannot be ranked by"),
        ("kind: segmentation", "kind: segmentation\nformat: 3", "line 4: format"),
        ("      no:", "      web:", "“web” has data but is not a corpus"),
        ("  - {slug: closed", "\t- {slug: closed", "line 8: This is not valid YAML"),
        ("{slug: closed", "{slug: closed track", "line 8: tracks.0.slug: a slug cannot hold “ ”"),
        ("{slug: closed", "{slug: 封闭", "a slug cannot hold “封”. Use a–z"),
        ("{slug: closed", "{slug: ''", "a slug needs 1 to 50 characters"),
        ("{slug: closed", "{slug: " + "x" * 51, "a slug needs 1 to 50 characters"),
        ("{slug: closed", "{[slug]: closed", "line 8: A list or mapping cannot name a setting"),
        ("news/gold.txt", "../secret.txt", "outside"),
        ("news/gold.txt", "/etc/hostname", "outside"),
        ("news/gold.txt", "link.txt", "outside"),
        ("news/gold.txt", "news/gone.txt", "not there"),
        ("news/test.txt", "rules.md", "rules.md"),
        ("title: Word", "title: " + "x" * 300, "Title: "),
    ],
)
def test_a_wrong_task_file_is_refused_and_leaves_nothing(cast, folder, old, new, message):
    (folder.parent / "secret.txt").write_text(GOLD)
    (folder / "link.txt").symlink_to(folder.parent / "secret.txt")
    (folder / "task.yaml").write_text(TASK_FILE.replace(old, new))
    with pytest.raises((Invalid, InputError), match=message):
        load(cast, folder)
    assert not Task.objects.exists()


def test_aliases_cannot_blow_up_a_task_file():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    for text in ("a0: &a0 x\n" + levels, "a: &a [*a]"):
        with pytest.raises(Invalid):
            spec.parse(text)


@given(
    st.integers(0, len(TASK_FILE)),
    st.integers(0, 9),
    st.text(":-{}[]&*!?#'\" \n\ta0\0\\", max_size=5),
)
def test_any_damage_gives_a_task_or_a_clear_refusal(at, cut, noise):
    try:
        assert spec.parse(TASK_FILE[:at] + noise + TASK_FILE[at + cut :]).tracks is not None
    except Invalid as error:
        assert str(error).startswith("Task file, line ")


def test_only_organizers_import_and_a_slug_is_used_once(cast, folder):
    with pytest.raises(Forbidden):
        importing.import_task(cast.alice, sources.from_path(folder))
    load(cast, folder)
    with pytest.raises(Invalid, match="already a task"):
        load(cast, folder)


def test_an_exported_task_imports_unchanged_under_a_new_slug(cast, folder):
    def contents(task):
        archive = zipfile.ZipFile(io.BytesIO(exporting.bundle(task).data))
        return {name: archive.read(name) for name in archive.namelist()}

    first = load(cast, folder).task
    viewer = Viewer(cast.organizer, first)
    parts.save_part(viewer, Page(), slug="empty", title="null", body="")
    parts.save_part(viewer, Page(), slug="html", title="Yes: no", body="<html> is text here")
    bundle = sources.from_archive(exporting.bundle(viewer.task))
    second = importing.import_task(cast.organizer, bundle, slug="cws-2028").task
    expected = contents(first)
    expected["task.yaml"] = expected["task.yaml"].replace(b"cws-2027", b"cws-2028")
    assert contents(second) == expected
    signatures = {task.phases.get().test_sets.get().version.signature for task in (first, second)}
    assert len(signatures) == 1


def test_an_archive_with_no_task_file_is_refused():
    with pytest.raises(Invalid, match=r"no task\.yaml"):
        sources.from_archive(File("gold.txt", GOLD.encode()))


def test_the_2005_release_imports_as_it_is(cast, real_data):
    imported = load(cast, real_data / "icwb2")
    task = imported.task
    assert (task.slug, task.phases.get().slug, task.phases.get().closes) == (
        "sighan2005",
        "test",
        None,
    )
    assert [corpus.slug for corpus in task.corpora.all()] == ["as", "cityu", "msr", "pku"]
    assert Viewer(cast.organizer, task).boards().count() == 8
    assert sum("scores perfectly" in note for note in imported.notes) == 4


def test_a_draft_cannot_be_published_while_parts_are_missing(cast):
    viewer = tasks.create(cast.organizer, subtasks.unsaved("segmentation"), slug="new", title="New")
    with pytest.raises(Invalid, match=r"Add a track\. Add a corpus\. Add a phase\."):
        tasks.publish(viewer)


@pytest.mark.parametrize(("gold", "warned"), [(GOLD, True), (GOOD, False)])
def test_the_checklist_warns_of_blind_gold_that_is_visible_elsewhere(cast, gold, warned):
    blind = {"slug": "final", "results": "organizers", "data": {"news": {"gold": "final.txt"}}}
    world = cast.start(phases=[PHASE, blind], files={"final.txt": gold})
    assert any("shares its News gold" in each for each in checklist.warnings(world.task)) == warned


@pytest.mark.parametrize(("registration", "warned"), [("open", True), ("approval", False)])
def test_the_checklist_warns_that_second_accounts_beat_a_quota(cast, registration, warned):
    world = cast.start({"runs_total": 3}, registration=registration)
    assert any("second account" in each for each in checklist.warnings(world.task)) == warned


def test_what_has_runs_cannot_be_deleted(world):
    board = world.upload(world.alice, GOOD).board
    for part in (board.track, board.corpus, board.phase, board.test_set):
        with pytest.raises(Invalid, match="cannot be deleted"):
            parts.delete(world.viewer(), part)
    parts.delete(world.viewer(), world.board("open").track)
    assert list(world.viewer().boards()) == [board]


def test_a_task_with_no_runs_can_be_deleted(world):
    tasks.delete(world.viewer())
    assert not Task.objects.exists()


def test_a_task_file_makes_no_organizer_by_an_unverified_address(cast, folder):
    squatter = User.objects.create(username="dana@example.org", email="mallory@example.org")
    EmailAddress.objects.filter(user=cast.bob).update(verified=True)
    listed = "dana@example.org, alice@example.org, bob@example.org, BOB, organizer@example.org"
    (folder / "task.yaml").write_text(TASK_FILE.replace("carol, nobody", listed))
    imported = importing.import_task(cast.organizer, sources.from_path(folder))
    assert set(imported.task.organizers.all()) == {cast.organizer, cast.bob}
    for note, address in zip(imported.people, [squatter.username, cast.alice.email], strict=False):
        assert f"Not made an organizer: No account has verified the address “{address}”" in note
    assert imported.task.events.filter(action="organizer-added").count() == 1
