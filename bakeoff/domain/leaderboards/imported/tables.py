"""Takes in a table of scores. Its columns replace those of the same names, and others stay."""

from collections.abc import Sequence
from functools import partial

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.children import imported, on_disk
from bakeoff.children.imported import Rated
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files
from bakeoff.domain.evaluation import datasets, vectors
from bakeoff.domain.leaderboards.imported import editions, stored
from bakeoff.errors import Conflict, Invalid
from bakeoff.models import Event, ImportedScore, Submission, TestSet, Version
from bakeoff.models.imported import ImportedColumn, Imports
from scoring.files.records_fields import fold, quoted
from scoring.imported.means import Score
from scoring.imported.table import MOST_COLUMNS, too_many_columns
from scoring.language import gettext as _
from scoring.significance import bootstrap

#: A board's own columns, folded, in its addresses and its spreadsheet.
_TAKEN = {"rank", "rankrange", "group", "interval", "intervalfrom", "intervalto", "received"}
_TAKEN |= {"beatsbaseline", "beatsthebaseline", "signature", "phase", "corpus", "category"}


def take(
    viewer: Viewer,
    test_set: TestSet,
    file: AnyFile,
    *,
    lower: Sequence[str] = (),
    rank_by: str = "",
) -> list[str]:
    """Returns warnings. `lower` names the columns in which less is better."""
    viewer.require_organizer()
    require_unfrozen(test_set.phase)
    version = test_set.version
    call = partial(imported.read, file, datasets.stored(version), _subjects(version))
    rated, warnings = checks.run(call, on_disk.size(file) + datasets.size(version))
    _require_free_names(rated, version)
    falling = _falling(rated, lower)
    columns = [_column(each, version, higher_is_better=each.name not in falling) for each in rated]
    rows = {each.digest: [_row(test_set, each, score) for score in each.scores] for each in rated}
    with editions.changing(viewer, test_set):
        if test_set.active_id != version.pk:
            raise Conflict(_("This test set has just been corrected. Send the table again."))
        before = editions.current(test_set)
        after = _merged(before, columns)
        if rank_by:
            named = (each.name for each in after.columns if fold(each.name) == fold(rank_by))
            after = editions.ranked_by(test_set, after, next(named, rank_by))
        for digest, own in rows.items():
            if not test_set.imported_scores.filter(column=digest).exists():
                ImportedScore.objects.bulk_create(own, batch_size=500)
        note = _note(file, columns, after.rank_by if rank_by else "")
        if not editions.publish(viewer, test_set, after, note, Event.Action.SCORES_IMPORTED):
            return [*warnings, _("These scores were imported already, so nothing has changed.")]
    return [*warnings, *_surprises(before, columns)]


def _subjects(version: Version) -> dict[str, str]:
    """All that can be rated, by what a table calls it."""
    runs = Submission.objects.filter(entry__board__test_set=version.test_set_id).order_by()
    references = version.evaluations.filter(submission=None).exclude(output=None)
    return {str(pk): stored.subject(pk) for pk in runs.values_list("pk", flat=True)} | {
        role: stored.subject(None, role, output)
        for role, output in references.values_list("role", "output__sha256")
    }


def _require_free_names(rated: Sequence[Rated], version: Version) -> None:
    metrics = version.rubric.metrics
    taken = _TAKEN | {fold(word) for each in metrics for word in (each.name, each.label)}
    if clashes := [each.name for each in rated if fold(each.name) in taken]:
        message = _("The board has its own columns of these names: {names}. Rename yours.")
        raise Invalid(message.format(names=quoted(clashes)))


def _falling(rated: Sequence[Rated], lower: Sequence[str]) -> set[str]:
    """Each of `lower` may list several names, with commas between."""
    names = {fold(each.name): each.name for each in rated}
    listed = [name.strip() for each in lower for name in each.split(",") if name.strip()]
    if unknown := [name for name in listed if fold(name) not in names]:
        message = _("Less is said to be better in {unknown}, but the table's scores are {names}.")
        known = quoted([*names.values()], MOST_COLUMNS)
        raise Invalid(message.format(unknown=quoted(unknown), names=known))
    return {names[fold(name)] for name in listed}


def _column(rated: Rated, version: Version, *, higher_is_better: bool) -> ImportedColumn:
    return ImportedColumn(
        name=rated.name,
        higher_is_better=higher_is_better,
        digits=rated.digits,
        per_item=rated.per_item,
        digest=rated.digest,
        runs=sum(not each.category for each in rated.scores),
        data_version=version.number,
        division=version.division,
    )


def _row(test_set: TestSet, rated: Rated, score: Score) -> ImportedScore:
    row = ImportedScore(
        test_set=test_set,
        column=rated.digest,
        category=score.category,
        subject=score.run,
        value=score.value,
        items=score.items,
    )
    if score.replicates is not None:
        row.interval = bootstrap.interval(score.replicates)
        row.replicates = score.replicates.astype(vectors.REPLICATE).tobytes()
    return row


def _merged(before: Imports, columns: Sequence[ImportedColumn]) -> Imports:
    """A column that is replaced keeps its place, and goes on ranking if it did."""
    merged = {fold(each.name): each for each in (*before.columns, *columns)}
    if len(merged) > MOST_COLUMNS:
        raise too_many_columns()
    rank_by = before.rank_by and merged[fold(before.rank_by)].name
    return Imports(columns=(*merged.values(),), rank_by=rank_by)


def _note(file: AnyFile, columns: Sequence[ImportedColumn], rank_by: str) -> str:
    names = quoted([each.name for each in columns], MOST_COLUMNS)
    note = _("Imported {names} from {file}").format(names=names, file=files.own_name(file))
    return note + "; " + _("Ranked by “{name}”").format(name=rank_by) if rank_by else note


def _surprises(before: Imports, columns: Sequence[ImportedColumn]) -> list[str]:
    """What replacing a column did that its sender may not have meant."""
    replaced, found = {fold(each.name): each for each in before.columns}, []
    for new in columns:
        old = replaced.get(fold(new.name), new)
        if old.higher_is_better != new.higher_is_better:
            message = _("“{name}” is now better the other way than before.")
            found.append(message.format(name=new.name))
        if old.runs > new.runs:
            message = _("“{name}” is replaced whole. Runs rated before: {old}. Now: {new}.")
            found.append(message.format(name=new.name, old=old.runs, new=new.runs))
    return found
