"""What a child does with other files: unpacks archives, and checks an organizer's data."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import scoring
from bakeoff.children import on_disk, previews
from bakeoff.children.given import holds_only, member_digests
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.errors import Invalid
from scoring import File, Metric, Scorer
from scoring.categories import sizes
from scoring.files import single, unpack
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.programs import trees
from scoring.registry import get_kind
from scoring.rubric import Rubric, rubric_of
from scoring.scorer import naming

_SUPPLIED = {
    "baseline": gettext_noop("The baseline is a run that the organizers supplied."),
    "topline": gettext_noop("The topline is a run that the organizers supplied."),
}
REFERENCES = tuple(_SUPPLIED)


@dataclass(frozen=True)
class Examined:
    """A test set in its kind's clean form, with what there is to say of it."""

    gold: FileOnDisk
    input: FileOnDisk
    training: FileOnDisk
    options: Mapping[str, Any]
    scorer_version: int
    signature: str
    rubric: Rubric
    statistics: Mapping[str, int | float | None]
    notes: Sequence[str]
    roles: Sequence[str]
    #: For each file that was given, the fields and the encoding that it was read with.
    found: Mapping[str, dict[str, str]]
    preview: previews.Preview
    #: The name of the metric that it was checked with.
    metric: str
    #: Each item's category as JSON, and the number of items in each.
    categories: FileOnDisk | None
    category_sizes: Mapping[str, int]
    gold_members: list[str]
    input_is_plain: bool


def members(archive: AnyFile, folder: Path) -> list[FileOnDisk]:
    return [on_disk.write(member, folder) for member in unpack(on_disk.load(archive))]


def require_one_text(file: AnyFile) -> None:
    single(on_disk.load(file))


def examine(
    kind: str,
    metric: str | None,
    options: Mapping[str, Any],
    given: Mapping[str, AnyFile],
    folder: Path,
) -> Examined:
    """`given` holds the "gold", and may hold the other files that a `Version` is given.

    With no `metric`, it is checked with the one that the kind would rank this data by.
    """
    loaded: dict[str, Any] = {role: on_disk.load(file) for role, file in given.items()}
    own = {role: file for role, file in loaded.items() if role not in REFERENCES}
    runs_program = get_kind(kind).runs_program
    # Categories are read again when a program's items are chosen.
    unread = own.pop("categories", None) if runs_program and not options.get("items") else None
    scorer = scoring.prepare(kind, options=options, **own)
    rubric, data, names = rubric_of(scorer.kind), scorer.dataset, scorer.categories
    metric = metric or scorer.kind.ranking_metric
    if runs_program:
        notes = [*scorer.notes, *_gold_in_input(loaded["gold"], loaded.get("input"))]
        notes += [_("The categories are not used until you say what an item is.")] * bool(unread)
    else:
        notes = [*scorer.notes, _against_itself(scorer, rubric.metric(metric))]
    supplied = [role for role in REFERENCES if role in loaded]
    for role in supplied:
        with naming(loaded[role]):
            notes += [f"{loaded[role].name}: " + each for each in _warnings(scorer, loaded[role])]
    methods = rubric.methods | {role: _SUPPLIED[role] for role in supplied}
    return Examined(
        gold=on_disk.write(File("gold", data.gold), folder),
        input=on_disk.write(File("input", data.input), folder),
        training=on_disk.write(File("training", data.training), folder),
        options=dict(data.options),
        scorer_version=scorer.kind.version,
        signature=scorer.signature,
        rubric=rubric.model_copy(update={"methods": methods}),
        statistics=dict(scorer.kind.describe(scorer.gold)),
        notes=notes,
        roles=list(dict.fromkeys([*scorer.kind.roles(data), *supplied])),
        found={role: file.found for role, file in loaded.items()},
        preview=previews.table(scorer.kind.preview_data(data, previews.ITEMS)),
        metric=metric,
        categories=on_disk.write(File("categories", json.dumps(names).encode()), folder)
        if names
        else None,
        category_sizes=sizes(names),
        gold_members=[] if runs_program else member_digests(loaded["gold"]),
        input_is_plain="input" in loaded and holds_only(loaded["input"], data.input),
    )


def _warnings(scorer: Scorer, run: File) -> list[str]:
    """Only a worker may run a program, so its runs are read here and not scored."""
    if scorer.kind.runs_program:
        trees.read_tree(run)
        return []
    return scorer.score(run).warnings


def _gold_in_input(gold: File, input: File | None) -> list[str]:
    """A program's input goes out as it was given. It may rightly share some files with the gold."""
    if input is None:
        return []
    secret, public = ({*member_digests(each)} for each in (gold, input))
    if gold.data == input.data or (secret and secret <= public):
        message = _("“{name}” holds the gold, and participants would get it. Give the input alone.")
        raise Invalid(message.format(name=input.name))
    message = _("“{name}” shares a file with the gold. Participants get all of it, so check it.")
    return [message.format(name=input.name)] if secret & public else []


def _against_itself(scorer: Scorer, metric: Metric) -> str:
    """The gold, taken as a run, should get a perfect score on the ranking metric."""
    score = scorer.score_parsed(scorer.kind.perfect_run(scorer.gold)).metrics.get(metric.name)
    if score is None:
        message = _("This data gives no {metric}, so it cannot rank runs. Rank by another metric.")
        raise Invalid(message.format(metric=_(metric.label)))
    perfect = metric.higher_is_better if metric.perfect is None else metric.perfect
    if math.isclose(score, perfect, abs_tol=1e-9):
        return _("The gold scores perfectly against itself.")
    message = _("The gold scores {score:.4f} on {metric} against itself, not a perfect score.")
    return message.format(score=score, metric=_(metric.label))
