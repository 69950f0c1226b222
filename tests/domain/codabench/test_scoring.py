"""From a competition's bundle to a scored run, by each way in."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bakeoff.cli import tasks as command
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.domain.submissions import uploads
from bakeoff.domain.teams import teams
from bakeoff.models import Task, Trial
from scoring import File
from tests.domain.codabench import bundles
from tests.domain.codabench.bundles import answers, version_1, version_2, written, zipped
from tests.programs import needs_sandbox
from tests.web.tabs import Tab, signed_in, words


def scores(cast, bundle, phase):
    """What the board shows of a run with three errors, once the bundle is imported."""
    cast.slug = importing.import_task(cast.organizer, bundle).task.slug
    teams.create(cast.viewer(cast.alice), name="Alpha")
    board = cast.board("open", "main", phase)
    uploads.submit(cast.viewer(cast.alice), board, File("run.zip", zipped(answers(3))))
    cast.work()
    [row] = reading.leaderboard(cast.viewer(cast.alice), cast.board("open", "main", phase))["rows"]
    return row["metrics"]


@needs_sandbox
def test_version_2_scores_a_run_and_tries_its_solution(cast, tmp_path):
    shown = scores(cast, sources.from_path(written(tmp_path, version_2())), "development")
    assert shown == pytest.approx({"mean": 0.85, "early": 0.7, "wrong": 3})
    [trial] = Trial.objects.all()
    assert trial.outcome.scores == pytest.approx(
        {"mean": 0.95, "early": 0.9, "late": 1, "wrong": 1}
    )
    assert [each.name for each in cast.task.corpora.get().attachments.all()] == ["Starting kit"]


@needs_sandbox
def test_version_1_scores_a_run(cast, tmp_path):
    path = written(tmp_path, {"bundle.zip": zipped(version_1())}) / "bundle.zip"
    assert scores(cast, sources.from_path(path), "practice") == {"early": 0.7, "wrong": 3}


@needs_sandbox
def test_a_solution_that_fails_or_is_missing_blocks_nothing(cast):
    more = {"index": 1, "tasks": [1], "path": "gone/"}
    files = version_2(lambda given: given["solutions"].append(more))
    files["solution/model.py"] = files.pop("solution/answer.tsv")
    bundle = bundles.read(files)
    assert "the solution “gone/”. “gone/” is not in the bundle" in bundles.report(bundle)
    assert scores(cast, bundle, "development")["wrong"] == 3
    assert Trial.objects.get().outcome.failure


def test_the_browser_takes_folders_of_many_files_and_shows_the_whole_report(cast):
    files = version_2() | {f"kit/images/{number}.png": str(number) for number in range(250)}
    client = signed_in(cast.organizer)
    upload = SimpleUploadedFile("bundle.zip", zipped(bundles.under("Yes or no", files)))
    answer = Tab(client, "/new-task/bundle/").send(file=upload)
    task = Task.objects.get(slug="yes-or-no-2027")
    assert not task.published
    assert task.corpora.get().attachments.get().file.size > 250 * 30
    again = client.get(f"/tasks/{task.slug}/manage/")
    for note in bundles.read(version_2()).notes:
        assert note in words(answer)
        assert note in words(again)


def test_the_command_prints_the_report(cast, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "open_site", lambda: None)
    monkeypatch.setattr(command.signal, "signal", lambda *_: None)
    folder = written(tmp_path, version_2() | {"scorer/score.py": "print 'Python 2'"})
    command.import_(folder, owner="carol", slug="moved")
    out, err = capsys.readouterr()
    assert out == "Imported moved at /tasks/moved/\n"
    assert set(sources.from_path(folder).notes) <= set(err.splitlines())
    assert "It is a draft" in err


def test_what_was_imported_exports_as_a_bundle_of_our_own(cast):
    first = importing.import_task(cast.organizer, bundles.read(version_2())).task
    bundle = sources.from_archive(exporting.bundle(first))
    second = importing.import_task(cast.organizer, bundle, slug="next").task
    assert second.main.options == first.main.options
    assert second.corpora.get().licence == "Research only."
