"""Scoring programs in a task's files."""

from dataclasses import replace

import pytest
import yaml
from django.utils import translation

from bakeoff.domain.setup import programs
from bakeoff.domain.setup.bundles import exporting, importing, report, sources
from bakeoff.errors import Invalid
from bakeoff.models import Program, Trial, Version
from scoring import InputError
from tests import programs as given

TASK = {
    "format": 2,
    "slug": "cws",
    "title": "Yes or no",
    "kind": "program",
    "program": "scorer/",
    "tracks": [{"slug": "closed", "kind": "closed"}],
    "corpora": [{"slug": "news"}, {"slug": "web"}],
    "phases": [{"slug": "test", "data": {"news": {"gold": "ref/"}, "web": {"gold": "truth.txt"}}}],
}
FILES = {
    "scorer/score.py": given.ACCURACY,
    "scorer/metadata.yaml": given.COMMAND + "metrics: [accuracy, right]\nitems: lines\nseconds: 9",
    "ref/a.txt": given.GOLD,
    "ref/more/b.txt": given.GOLD,
    "truth.txt": given.GOLD,
    "sample.txt": given.answers(3),
}


@pytest.fixture
def bundle(tmp_path):
    def write(files=None, **changes):
        for name, text in (
            FILES | (files or {}) | {"task.yaml": yaml.dump(TASK | changes)}
        ).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return sources.from_path(tmp_path)

    return write


def test_the_task_files_settings_go_over_the_programs_own(cast, bundle):
    changed = bundle(options={"log": "team", "items": "none"}, metric="right")
    subtask = importing.import_task(cast.organizer, changed).task.main
    assert [each["name"] for each in subtask.options["metrics"]] == ["right", "accuracy"]
    assert [subtask.options[name] for name in ("log", "items", "seconds")] == ["team", None, 9]
    assert (subtask.ranking_metric, subtask.significance) == ("right", "none")
    assert programs.in_use(subtask).options["items"] == "lines"
    assert not Trial.objects.exists()


def test_a_report_that_was_made_in_chinese_is_found_again(cast, bundle):
    noted = replace(bundle({"scorer/requirements.txt": "six"}), notes=["Left out: a logo."])
    with translation.override("zh-hans"):
        done = importing.import_task(cast.organizer, noted)
    cast.slug = done.task.slug
    with translation.override("zh-hans"):
        assert report.read(cast.viewer()) == done.notes[:2]
    plain, ours = report.read(cast.viewer())
    assert plain == "Left out: a logo." and ours.startswith("The scoring program is tried on")


def test_an_export_imports_again_with_the_same_signatures_and_pinned_packages(cast, bundle):
    done = importing.import_task(cast.organizer, bundle({"scorer/requirements.txt": "six"}))
    assert Trial.objects.get().sample is None and "only to install its packages" in done.notes[0]
    first = done.task
    cast.slug, changes = first.slug, {"packages": ["six==1.16.0"], "items": None, "seconds": 600}
    programs.adopt(cast.viewer(), Program.objects.get(), first.main.options | changes)

    exported = sources.from_archive(exporting.bundle(cast.task))
    second = importing.import_task(cast.organizer, exported, slug="again").task
    assert exported.task.format == 2
    assert second.main.scoring == cast.task.main.scoring
    assert second.main.options.items() >= changes.items()
    active = Version.objects.filter(pk__in=Version.objects.values("test_set__active"))
    old, new = (
        sorted(active.filter(test_set__phase__task=task).values_list("signature", "gold__name"))
        for task in (first, second)
    )
    assert old == new and len(old) == 2


@pytest.mark.parametrize(
    "changes, said",
    [
        ({"program": None, "options": {"program": "a" * 64}}, "is not an option"),
        ({"corpora": [{"slug": "news", "options": {"program": "a" * 64}}, {"slug": "web"}]}, "own"),
        ({"options": {"requirements": ["https://example.org/a.whl"]}}, "requirements"),
        ({"kind": "segmentation"}, "Only the kind “program”"),
        ({"program": None}, "Upload a scoring program"),
        ({"program": "truth.txt"}, "Give the command"),
        ({"metric": "speed"}, "cannot be ranked by “speed”"),
    ],
)
def test_a_bundle_that_could_not_score_is_refused_whole(cast, bundle, changes, said):
    with pytest.raises((Invalid, InputError), match=said):
        importing.import_task(cast.organizer, bundle(**changes))
    assert not Program.objects.exists()


@given.needs_sandbox
def test_samples_are_tried_and_a_missing_or_bad_one_blocks_nothing(cast, bundle):
    samples = {("test", "web"): ["sample.txt", "gone.txt", "scorer/score.py"]}
    changed = replace(bundle(), notes=["Left out: a logo."], samples=samples)
    done = importing.import_task(cast.organizer, changed)
    assert done.notes[0] == "Left out: a logo." and "“gone.txt” was not tried" in done.notes[1]
    cast.work()
    good, bad = Trial.objects.all()
    assert good.outcome.scores["accuracy"] == 0.97 and bad.outcome.failure
    assert done.task.published
