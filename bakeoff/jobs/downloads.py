"""The built downloads that the pages and the API both serve."""

from django.http import FileResponse

from bakeoff.access import Viewer
from bakeoff.jobs import building, waiting
from bakeoff.models import TestSet

_PATIENCE_SECONDS = 300


def all_runs(viewer: Viewer, test_set: TestSet) -> FileResponse:
    slugs = {"phase": test_set.phase.slug, "corpus": test_set.corpus.slug}
    file = waiting.obtain(viewer, building.RUNS, patience=_PATIENCE_SECONDS, **slugs)
    name = "-".join([viewer.task.slug, *slugs.values(), "runs.zip"])
    return FileResponse(file, as_attachment=True, filename=name)


def task_runs(viewer: Viewer) -> FileResponse:
    file = waiting.obtain(viewer, building.TASK_RUNS, patience=_PATIENCE_SECONDS)
    return FileResponse(file, as_attachment=True, filename=f"{viewer.task.slug}-runs.zip")
