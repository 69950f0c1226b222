"""Files going out, and the licences that come before them."""

from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from bakeoff.access import Viewer, allows
from bakeoff.domain import files
from bakeoff.domain.writes import acting, fresh
from bakeoff.errors import Conflict, NotFound
from bakeoff.models import Attachment, Corpus, StoredFile, Submission, TestSet
from scoring import File


def accept_licence(viewer: Viewer, corpus: Corpus, *, sha256: str | None = None) -> None:
    """Record that this person accepts the licence as it is worded now, if it has this digest."""
    user = viewer.user
    with acting(viewer):
        accepted = {"user": user, "licence": fresh(corpus).licence}
        if sha256 not in (None, files.digest(corpus.licence.encode())):
            raise Conflict(_("The licence has been reworded since you read it. Read it again."))
        if corpus.licence and not corpus.acceptances.filter(**accepted).exists():
            corpus.acceptances.create(**accepted)


def training(viewer: Viewer, corpus: Corpus) -> File:
    viewer.require_training(corpus)
    if corpus.training is None:
        raise NotFound(_("{corpus} has no training data.").format(corpus=corpus))
    return _named(corpus.training, f"{corpus.slug}_training")


def attached(viewer: Viewer, attachment: Attachment) -> files.Opened:
    viewer.require_training(attachment.corpus)
    if attachment.file is None:
        raise NotFound(_("“{name}” is a link, not a file.").format(name=attachment))
    return files.opened(attachment.file)


def test_input(viewer: Viewer, test_set: TestSet) -> File:
    """The input as runs are validated against it, in UTF-8. A program's is as it was given."""
    viewer.require_input(test_set)
    if not has_input(test_set):
        raise NotFound(_("This test set has no input to download."))
    if test_set.corpus.subtask.runs_program and test_set.version.input:
        return _named(test_set.version.input, f"{test_set.corpus.slug}_{test_set.phase.slug}_input")
    name = f"{test_set.corpus.slug}_{test_set.phase.slug}_input{test_set.version.rubric.suffix}"
    return File(name, files.get(test_set.version.clean_input).data)


def has_input(test_set: TestSet) -> bool:
    """None is derived from a program's gold."""
    return test_set.version.input_id is not None or not test_set.corpus.subtask.runs_program


def lists_given_input(viewer: Viewer, test_set: TestSet) -> bool:
    """Whether to show it beside the clean input."""
    version = test_set.version
    is_on_offer = version.offers_input and version.input_differs
    return is_on_offer and allows(viewer.require_given_input, test_set)


def given_input(viewer: Viewer, test_set: TestSet) -> File:
    viewer.require_given_input(test_set)
    if test_set.version.input is None:
        raise NotFound(_("This input was derived from the gold, so there is no file to offer."))
    stem = f"{test_set.corpus.slug}_{test_set.phase.slug}_input_as_given"
    return _named(test_set.version.input, stem)


def gold(viewer: Viewer, test_set: TestSet) -> File:
    viewer.require_gold(test_set)
    return _named(test_set.version.gold, f"{test_set.corpus.slug}_{test_set.phase.slug}_gold")


def run(viewer: Viewer, run: Submission) -> File:
    viewer.require_file(run)
    return files.get(run.file)


def receipt(viewer: Viewer, run: Submission) -> File:
    """What arrived and when, as text to keep."""
    viewer.require_file(run)
    facts = {
        _("Run"): run,
        _("Task"): viewer.task,
        _("Board"): run.board,
        _("Team"): run.entry.team_name,
        _("File"): run.file.name,
        _("Bytes"): run.file.size,
        "SHA-256": run.file.sha256,
        _("Received"): run.received_at.isoformat(),
    }
    lines = "".join(f"{label}: {value}\n" for label, value in facts.items())
    return File(f"receipt-{run.pk}.txt", lines.encode())


def _named(stored: StoredFile, stem: str) -> File:
    return File(stem + "".join(PurePosixPath(stored.name).suffixes[-2:]), files.get(stored).data)
