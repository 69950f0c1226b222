"""Whether participants get the input as the organizer gave it, beside its clean form."""

from collections.abc import Iterator

from bakeoff.access import Viewer
from bakeoff.domain.writes import fresh, in_words, organizing, record
from bakeoff.errors import Invalid
from bakeoff.models import Event, Task, TestSet, Version
from scoring.language import gettext as _


def by_default(new: Version, old: Version | None) -> bool:
    """A decision lasts while the file is the same, unless less of it is now read as the input."""
    if old and old.input and new.input and old.input.sha256 == new.input.sha256:
        is_read_alike = old.clean_input.sha256 == new.clean_input.sha256
        return old.offers_input and (is_read_alike or new.input_is_plain)
    return new.input_is_plain


def decide(viewer: Viewer, test_set: TestSet, *, offered: bool) -> None:
    """Offer or withhold the file that the boards use now."""
    with organizing(viewer):
        version = fresh(test_set).version
        if version.input is None:
            raise Invalid(_("This input was derived from the gold, so there is no file to offer."))
        if test_set.corpus.subtask.runs_program and not offered:
            raise Invalid(_("A program's input has no other form, so it cannot be withheld."))
        if version.offers_input != offered:
            version.offers_input = offered
            version.save(update_fields=["offers_input"])
            if waiting := test_set.pending:
                waiting.offers_input = by_default(waiting, version)
                waiting.save(update_fields=["offers_input"])
            note = _("Input as given") + f" ({version.input}): " + in_words(offered)
            record(viewer, Event.Action.RELEASED, test_set, note)


def risk(version: Version) -> str:
    """What the organizer must know before offering this version's file, if anything."""
    if version.input_is_gold:
        message = _(
            "“{name}” is the gold file itself, so participants get it only once the gold is "
            "released."
        )
    elif version.input and not version.input_is_plain:
        message = _(
            "“{name}” may hold more than the test input, such as a column of gold or the spaces "
            "between words. Whoever downloads it gets all of it. Open it and check."
        )
    else:
        return ""
    return message.format(name=version.input)


def warnings(task: Task) -> Iterator[str]:
    rows = TestSet.objects.filter(
        phase__task=task, phase__gold_released=False, active__offers_input=True
    )
    for test_set in rows.select_related("phase", "corpus", "active__input", "active__gold"):
        if found := risk(test_set.version):
            yield _("{data} offers its input as given. {risk}").format(data=test_set, risk=found)
