"""A corpus's attachments: files of any size and form, and links."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files, writes
from bakeoff.domain.writes import amend, fresh, organizing, record
from bakeoff.errors import Invalid
from bakeoff.models import Attachment, Event, StoredFile, Task, TestSet
from scoring.language import joined


def save(
    viewer: Viewer,
    attachment: Attachment,
    *,
    name: str,
    file: AnyFile | StoredFile | None = None,
    url: str = "",
) -> Attachment:
    """Add an attachment to its corpus, or change one. With no `file` or `url`, its file stays."""
    viewer.require_organizer()
    if file and url:
        raise Invalid(_("Give either a file or a link."))
    new = files.store(file) if isinstance(file, AnyFile) else file
    if new and not new.size:
        message = _("“{name}” is empty. Check that it is the right file.")
        raise Invalid(message.format(name=new))
    with organizing(viewer):
        corpus = fresh(attachment.corpus)
        old = fresh(attachment).file if attachment.pk else None
        is_same = not new or (old and (old.name, old.sha256) == (new.name, new.sha256))
        kept = None if url else old if is_same else files.saved(new)
        changes = {"name": name, "file": kept, "url": url}
        if attachment.pk is None:
            writes.save(attachment, **changes)
            record(
                viewer, Event.Action.CREATED, joined(" · ", [corpus, attachment]), str(kept or url)
            )
        elif note := amend(attachment, **changes):
            record(viewer, Event.Action.EDITED, joined(" · ", [corpus, attachment]), note)
        if old and old != kept:
            old.delete()  # So that backups leave it out.
    return attachment


def delete(viewer: Viewer, attachment: Attachment) -> None:
    with organizing(viewer):
        file = fresh(attachment).file
        subject = f"{attachment.corpus} · {attachment}"
        record(viewer, Event.Action.DELETED, subject, str(file or attachment.url))
        attachment.delete()
        if file:
            file.delete()


def warnings(task: Task) -> Iterator[str]:
    """Of attachments that are, byte for byte, gold that is still secret."""
    secret = TestSet.objects.filter(phase__task=task, phase__gold_released=False)
    holders: dict[str, dict[TestSet, None]] = defaultdict(dict)
    golds = ("active__gold", "active__clean_gold", "pending__gold", "pending__clean_gold")
    for test_set in secret.select_related("phase", "corpus", *golds):
        for version in filter(None, (test_set.active, test_set.pending)):
            for digest in (version.gold.sha256, version.clean_gold.sha256, *version.gold_members):
                holders[digest][test_set] = None
    for attachment in Attachment.objects.filter(corpus__task=task).select_related("file"):
        for test_set in holders[attachment.file.sha256] if attachment.file else ():
            yield _(
                "The attachment “{name}” is the {corpus} gold that “{phase}” keeps secret, and "
                "participants can download it. Delete it unless they are meant to have it."
            ).format(name=attachment, corpus=test_set.corpus, phase=test_set.phase)
