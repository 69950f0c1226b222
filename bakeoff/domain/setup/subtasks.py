"""Subtasks, and how their runs are scored."""

from collections.abc import Mapping
from typing import Any

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.setup import corrections, wording
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import amend, change, fresh, in_words, organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Corpus, Event, Subtask
from scoring.language import gettext as _
from scoring.language import joined
from scoring.registry import check_ranking, configure, get_kind, parse_options
from scoring.scorer import naming

#: The options that all of a subtask's corpora share, if a program scores them.
_OF_THE_PROGRAM = ("program", "metrics", "environment", "requirements", "packages")


def unsaved(
    kind_name: str,
    *,
    options: Mapping[str, Any] | None = None,
    metric: str | None = None,
    significance: str | None = None,
) -> Subtask:
    """A subtask with checked scoring settings, the kind's defaults filling any gaps."""
    parsed = parse_options(get_kind(kind_name), options or {}).model_dump(mode="json")
    kind = configure(get_kind(kind_name), parsed)
    subtask = Subtask(
        slug=Subtask.MAIN,
        name=_(getattr(kind, "title", "")) or kind_name,
        kind_name=kind_name,
        options=parsed,
        ranking_metric=metric or kind.ranking_metric,
        significance=significance or kind.significance[0],
    )
    check_ranking(kind, subtask.ranking_metric, subtask.significance, parsed)
    return subtask


def overriding(subtask: Subtask, options: Mapping[str, Any]) -> dict[str, Any]:
    """A corpus's own options as they are stored, if the subtask can rank its runs under them."""
    if not options:
        return {}
    if subtask.runs_program and (shared := [name for name in _OF_THE_PROGRAM if name in options]):
        message = _("A corpus cannot have its own “{name}”. Give it a subtask of its own.")
        raise Invalid(message.format(name=shared[0]))
    merged = {"options": subtask.options | dict(options), "significance": subtask.significance}
    parsed = unsaved(subtask.kind_name, metric=subtask.ranking_metric, **merged).options
    return {name: parsed[name] for name in options}


def save_subtask(viewer: Viewer, subtask: Subtask, *, kind: str = "", **changes: Any) -> Subtask:
    """Rename a subtask, or add one of this `kind`."""
    if kind:
        subtask = unsaved(kind)
    with organizing(viewer):
        if subtask.pk is None:
            subtask.task = viewer.task
            record(viewer, Event.Action.CREATED, save(subtask, **changes))
        elif note := amend(subtask, **changes):
            record(viewer, Event.Action.EDITED, subtask, note)
    return subtask


def set_scoring(
    viewer: Viewer, subtask: Subtask, *, options: Mapping[str, Any], metric: str, significance: str
) -> None:
    """A new metric or method reranks at once. With new options, all wait for a correction."""
    viewer.require_organizer()
    task = viewer.task
    new = unsaved(subtask.kind.name, options=options, metric=metric, significance=significance)
    test_sets = corrections.unfrozen(task).filter(corpus__subtask=subtask)

    def rescore(corpus: Corpus) -> None:
        corpus.subtask = new

    redrafted = corrections.redraft(test_sets, rescore)
    with organizing(viewer):
        redrafted.require_current()
        digest = new.options["program"] if new.runs_program else ""
        if digest and not subtask.programs.filter(file__sha256=digest).exists():
            raise Invalid(_("That program has not been uploaded here. Upload it first."))
        for corpus in subtask.corpora.all():
            with naming(corpus.name):
                overriding(new, corpus.intended.options)
        before, after = fresh(subtask).intended.scoring, new.scoring
        if before == after:
            return
        subject = subtask if task.has_subtasks else task
        record(viewer, Event.Action.EDITED, subject, _differences(subtask.intended, new))
        is_scored = all(metric in each.version.rubric.names for each in test_sets.all())
        if new.options == subtask.options and is_scored:
            primaries.settle(task)
            save(subtask, proposed_scoring=None, **after)
            upkeep.rank_again(test_set__corpus__subtask=subtask)
        else:
            save(subtask, proposed_scoring=after)
        corrections.start(task, redrafted)


def _differences(before: Subtask, after: Subtask) -> str:
    old, new = (
        {_("Ranked by"): each.ranking_metric, _("Significance method"): each.method_label}
        | wording.options(each)
        for each in (before, after)
    )
    changed = (name for name in new if old.get(name) != new[name])
    return joined("; ", (change(x, in_words(old.get(x)), in_words(new[x])) for x in changed))
