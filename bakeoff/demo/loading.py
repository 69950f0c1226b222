"""Imports the demo's tasks and uploads its runs, by the same path as anyone's."""

from pathlib import Path

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import slugify

from bakeoff.access import Viewer
from bakeoff.demo import reviewers, segmenters, summarizers, texts
from bakeoff.demo.run import DemoRun
from bakeoff.domain import accounts
from bakeoff.domain.setup.bundles import importing, sources
from bakeoff.domain.submissions.uploads import Upload
from bakeoff.domain.teams import teams
from bakeoff.models import Task, User
from scoring import File
from scoring.language import gettext

_DATA = Path(__file__).parent / "data"
_SYSTEMS = {"campaign": reviewers, "summarization": summarizers, "segmentation": segmenters}


def load() -> dict[str, str]:
    """Add what is not there yet. Returns the passwords of an organizer and a participant."""
    passwords = {name: _password(name) for name in ("demo-organizer", "demo-participant")}
    organizer, participant = (
        accounts.lookup(name)
        or accounts.create(name, email="", password=password, organizer=name == "demo-organizer")
        for name, password in passwords.items()
    )
    for name, systems in _SYSTEMS.items():
        bundle = sources.from_path(_DATA / name)
        if Task.objects.filter(slug=bundle.task.slug).exists():
            continue
        texts.add_to(bundle.task)
        runs = list(systems.runs(_DATA / name))
        with transaction.atomic():
            task = importing.import_task(organizer, bundle).task
            for run in runs:
                _upload(task, participant if run.team == runs[0].team else _member(run), run)
    return passwords


def _password(name: str) -> str:
    """Made from the site's secret, so that a demo left on a public address is not open to all."""
    return salted_hmac("bakeoff.demo", name, algorithm="sha256").hexdigest()[:12]


def _member(run: DemoRun) -> User:
    name = f"demo-{slugify(run.team)}"
    return accounts.lookup(name) or accounts.create(name, email="", password=None)


def _upload(task: Task, user: User, run: DemoRun) -> None:
    if Viewer(user, task).team is None:
        teams.create(Viewer(user, task), name=run.team, description=gettext(run.description))
    viewer = Viewer(user, task)
    board = viewer.board("test", run.track, run.corpus)
    file = File(run.name + board.rubric.suffix, run.data)
    upload = Upload(viewer, timezone.now(), gettext(run.resources), answers=run.answers)
    upload.accept(board, file, run.name)
