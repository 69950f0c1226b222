"""`bakeoff backup` and `bakeoff restore`."""

import json
import shutil
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.imported import per_item, per_run
from tests.stack.contest import PLUGIN, Contest
from tests.stack.servers import BAKEOFF, wait_for

ROOT = Path(__file__).parents[2]

# Read through today's models, not through the backup's own code.
EVERYTHING = """
    import hashlib, json
    from django.apps import apps
    def exact(value):
        is_binary = isinstance(value, bytes | memoryview)
        return hashlib.sha256(value).hexdigest() if is_binary else str(value)
    models = apps.get_app_config("bakeoff").get_models(include_auto_created=True)
    tables = {m.__name__: list(m.objects.order_by("pk").values()) for m in models}
    del tables["Worker"], tables["Server"]
    print(json.dumps(tables, default=exact))
"""
EVERY_BOARD = """
    from bakeoff.models import Board
    print(*("/api/v1/tasks/{}/leaderboards/{}/{}/{}".format(*b.slugs) for b in Board.objects.all()))
"""
LATER_MIGRATION = """
from django.db import migrations, models

def fill(apps, editor):
    apps.get_model("bakeoff", "Team").objects.update(motto=models.F("title"))

class Migration(migrations.Migration):
    dependencies = [("bakeoff", "{last}")]
    operations = [
        migrations.RenameField("team", "affiliation", "title"),
        migrations.AddField("team", "motto", models.TextField(default="")),
        migrations.RunSQL("UPDATE bakeoff_team SET title = name"),
        migrations.RunPython(fill),
    ]
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A site that is not running, and its backup."""
    with Contest(tmp_path_factory.mktemp("small")).seed() as site:
        site.backup = site.folder / "backup.zip"
        site.command("backup", site.backup)
        yield site


def boards(site, paths):
    views = ["?runs=primary", "?runs=all", "?significance=bootstrap"]
    found = {path + view: site.http.get(path + view) for path in paths for view in views}
    assert all(answer.is_success for answer in found.values())
    return {view: answer.json() for view, answer in found.items()}


def stored(site):
    return {path.name: path.read_bytes() for path in site.folder.glob("data/files/*/*")}


def is_idle(site):
    metrics = site.http.get("/metrics").text
    return "oldest_wait_seconds 0.0\n" in metrics and "lagging_boards 0.0\n" in metrics


def test_a_site_moves_from_sqlite_to_postgresql_and_back(new_site, tmp_path):
    moved, source, back = new_site("celery"), new_site("embedded").seed(), new_site("embedded")
    source.start_web("--demo")
    run = source.upload(70)
    wait_for(lambda: is_idle(source), "the demo to be ranked")
    paths = source.python(EVERY_BOARD).split()
    before, rows = boards(source, paths), json.loads(source.python(EVERYTHING))
    assert len(paths) > 4
    assert rows["Vector"]

    source.command("backup", tmp_path / "first.zip")
    moved.command("restore", tmp_path / "first.zip")
    piped = subprocess.run([BAKEOFF, "backup", "-"], env=moved.env, capture_output=True, check=True)
    subprocess.run([BAKEOFF, "restore", "-"], env=back.env, input=piped.stdout, check=True)

    for copy in (moved, back):
        assert json.loads(copy.python(EVERYTHING)) == rows
        assert stored(copy) == stored(source)
        copy.tokens = source.tokens
        copy.start()
        assert boards(copy, paths) == before
        assert copy.signs_in()
        new = copy.upload(80)
        copy.finished(new)
        assert copy.scores() == {run: 0.7, new: 0.8}


def test_imported_scores_are_restored_with_all_their_versions(new_site, tmp_path):
    source, copy = new_site("embedded").seed().start(), new_site("embedded")
    good, poor = source.upload(90), source.upload(10, team=1)
    token = source.python("""
        from bakeoff.domain import accounts
        print(accounts.issue_token(accounts.named("organizer"), "tests"))
    """)
    address = "/api/v1/tasks/trial/phases/test/corpora/main/scores"
    headers = {"Authorization": f"Bearer {token.strip()}"}

    def ranked(site, metric):
        def look():
            board = site.board(runs="primary")
            is_ready = board["metric"] == metric and len(board["rows"]) == 2
            return board if is_ready and not board["updating"] else None

        return wait_for(look, f"the board to be ranked by {metric}")

    def send(table, column):
        files, data = {"file": ("ratings.csv", table)}, {"rank_by": column}
        source.http.post(address, headers=headers, files=files, data=data).raise_for_status()
        return ranked(source, column)

    first = send(per_item({good: 10, poor: 20}), "rating")
    second = send(per_run({good: 2, poor: 1}, "jury"), "jury")
    history = source.http.get(address, headers=headers).json()["history"]
    source.command("backup", tmp_path / "backup.zip")
    source.stop()
    copy.command("restore", tmp_path / "backup.zip")

    assert ranked(copy.start(), "jury") == second
    assert copy.http.get(address, headers=headers).json()["history"] == history
    # This ranks the board anew, from the restored replicates.
    copy.http.post(f"{address}/restore", headers=headers, json={"version": 1}).raise_for_status()
    assert ranked(copy, "rating") == first
    assert [(row["id"], row["group"]) for row in first["rows"]] == [(poor, 1), (good, 2)]


def test_a_backup_taken_during_uploads_is_whole(new_site, mode, tmp_path):
    site = new_site(mode, BAKEOFF_UPLOADS_PER_MINUTE="10000").seed().start()
    done, sent = threading.Event(), {}

    def keep_uploading():
        for number in range(2000):
            sent[site.upload(number % 100, number=number)] = number % 100 / 100
            if done.is_set():
                return

    with ThreadPoolExecutor() as pool:
        uploading = pool.submit(keep_uploading)
        wait_for(lambda: len(sent) > 5, "some uploads")
        earlier = set(sent)
        backup = site.run("backup", tmp_path / "backup.zip")
        done.set()
        uploading.result()
    assert backup.returncode == 0, backup.stderr
    site.stop()

    copy = new_site("embedded")
    copy.command("restore", tmp_path / "backup.zip")
    kept = {run for (run,) in copy.query("SELECT id FROM bakeoff_submission")}
    assert earlier <= kept
    copy.start().assert_scored_once({run: sent[run] for run in kept})


def test_a_backup_sees_one_instant_and_lets_others_write(new_site, mode):
    site = new_site(mode).seed()

    site.python("""
        import io, threading, zipfile
        from bakeoff.backups import writing
        from bakeoff.models import Team

        class Meddler(io.BytesIO):
            renamed = False
            def write(self, data):
                if not self.renamed:
                    self.renamed = True
                    other = threading.Thread(target=lambda: Team.objects.update(affiliation="late"))
                    other.start()
                    other.join()
                return super().write(data)

        stream = Meddler()
        writing.write(stream)
        teams = zipfile.ZipFile(stream).read("tables/bakeoff.team.jsonl")
        assert b"Team 0" in teams and b"late" not in teams
    """)

    assert site.query("SELECT DISTINCT affiliation FROM bakeoff_team") == [("late",)]


def test_a_later_release_restores_this_ones_backup_but_not_the_reverse(small, new_site, tmp_path):
    later = tmp_path / "later"
    for folder in ("bakeoff", "templates"):
        shutil.copytree(ROOT / folder, later / folder)
    last = max(later.glob("bakeoff/migrations/0*.py")).stem
    migration = LATER_MIGRATION.format(last=last)
    (later / "bakeoff/migrations/9000_later.py").write_text(migration)
    upgraded = new_site("celery", PYTHONPATH=f"{later}:{PLUGIN}")

    upgraded.command("restore", small.backup)

    mottos = upgraded.query("SELECT motto FROM bakeoff_team ORDER BY id")
    assert mottos == [("Team 0",), ("Team 1",), ("Team 2",)]
    upgraded.command("backup", tmp_path / "later.zip")
    assert "newer Bakeoff" in new_site("embedded").run("restore", tmp_path / "later.zip").stderr


def rewritten(source, target, member, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            data = change(old.read(name)) if name.startswith(member) else old.read(name)
            if data is not None:
                new.writestr(name, data)
    return target.read_bytes()


def test_a_damaged_backup_is_refused_and_leaves_the_site_empty(small, new_site, mode, tmp_path):
    def changed(member, change):
        return rewritten(small.backup, tmp_path / "changed.zip", member, change)

    # This one passes every check but the database's own, when all else has been written.
    orphans = changed("tables/bakeoff.user.", lambda rows: rows.replace(b"[1,", b"[99,"))
    cases = [(orphans, "Nothing was restored")]
    if mode == "embedded":
        whole = small.backup.read_bytes()
        at = whole.index(b"tables/bakeoff.team.jsonl") + 60
        cases += [
            (b"some text", "not a Bakeoff backup"),
            (whole[:-100], "damaged"),
            (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], "damaged"),
            (changed("files/", lambda data: data + b"!"), "has changed"),
            (changed("tables/bakeoff.token.", lambda rows: None), "damaged"),
            (changed("tables/bakeoff.token.", lambda rows: b""), "does not have the 3 rows"),
            (changed("manifest", lambda text: b'{"format": 2}'), "newer Bakeoff"),
        ]
    site = new_site(mode)

    for data, message in cases:
        (tmp_path / "bad.zip").write_bytes(data)
        done = site.run("restore", tmp_path / "bad.zip")
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert message in done.stderr
        assert site.query("SELECT id FROM bakeoff_user") == []
        assert not stored(site)
    site.command("restore", small.backup)


def test_neither_command_overwrites_anything(small, new_site):
    before = small.backup.read_bytes()

    assert "already has accounts" in small.run("restore", small.backup).stderr
    assert "exists already" in small.run("backup", small.backup).stderr
    assert small.backup.read_bytes() == before
    assert small.backup.stat().st_mode & 0o777 == 0o600


def test_a_wrong_data_folder_is_not_backed_up_as_an_empty_site(new_site, tmp_path):
    assert "no site to back up" in new_site("embedded").run("backup", tmp_path / "b.zip").stderr
    assert not list(tmp_path.glob("*.zip"))


def test_a_lost_file_is_named_and_the_rest_is_kept(small, new_site, tmp_path):
    site, copy = new_site("embedded"), new_site("embedded")
    shutil.copytree(small.folder / "data", site.folder / "data")
    lost = next(site.folder.glob("data/files/*/*"))
    lost.unlink()

    done = site.run("backup", tmp_path / "backup.zip")

    assert done.returncode == 1
    assert lost.name in done.stderr
    copy.command("restore", tmp_path / "backup.zip")
    assert stored(copy) == stored(site)
