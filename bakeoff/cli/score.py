"""`bakeoff score`: a leaderboard from files, with no server or database."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from bakeoff.cli import flags
from bakeoff.cli.output import tell
from bakeoff.errors import Refusal

if TYPE_CHECKING:
    from scoring import File, Result, Scorer


def score(
    kind: Annotated[
        str,
        Argument(
            help="classification, segmentation, summarization, tagging, translation or a plug-in's."
        ),
    ],
    runs: Annotated[list[Path], Argument(help="System outputs to rank.")],
    gold: Annotated[
        list[Path],
        Option(metavar="FILE", help="The right answers. Repeat it for parallel references."),
    ],
    input: Annotated[
        list[Path] | None, Option(metavar="FILE", help="What the systems were given.")
    ] = None,
    training: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Training data, or a word list.")
    ] = None,
    categories: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Each item's category, to score each apart.")
    ] = None,
    field: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="The field that holds the id, input, gold or run."),
    ] = None,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A scoring option. May be repeated.")
    ] = None,
    metric: Annotated[
        str | None, Option(metavar="NAME", help="Rank by this, not by the kind's usual metric.")
    ] = None,
    significance: Annotated[str | None, Option(help="How differences are tested.")] = None,
    no_baselines: Annotated[
        bool, Option("--no-baselines", help="Leave out the baseline and the topline.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every metric.")] = False,
    report: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Also write charts, comparisons and errors to this file."),
    ] = None,
) -> None:
    """Score runs against gold and print their leaderboard."""
    from scoring import InputError, leaderboard, prepare
    from scoring.faults import blaming

    # A forgotten name would otherwise make the first run the report, and overwrite it.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report takes a file name that ends in .html, not “{report}”.")
    with blaming(kind, Refusal, Exit):
        scorer = prepare(
            kind,
            gold,
            input=flags.only("--input", input),
            training=flags.only("--training", training),
            categories=flags.only("--categories", categories),
            options=flags.pairs("--option", "NAME=VALUE", option),
            fields=flags.pairs("--field", "ROLE=NAME", field),
        )
        for note in scorer.notes:
            tell(f"Note: {note}")
        roles = () if no_baselines else scorer.kind.roles(scorer.dataset)
        paths = dict(zip(_names(runs, roles), runs, strict=True))
        results, files = _score_each(scorer, paths, keep_files=report is not None)
        if not results:
            raise Exit(1)
        board = leaderboard(
            scorer, results, metric=metric, significance=significance, baselines=not no_baselines
        )
        for name, result in results.items():
            if result.metrics[board["metric"]] is None:
                label = scorer.kind.metric(board["metric"]).label
                reason = f"Its {label} is undefined, so it stands last and is not tested."
                tell(f"Warning: {paths[name]}: {reason}")
        if as_json:
            print(json.dumps(board, indent=2))
        else:
            from bakeoff.cli.board import print_leaderboard

            print_leaderboard(board, scorer.kind.metrics)
        if report:
            from bakeoff.reports.report import render

            report.write_text(render(scorer, board, files), encoding="utf-8", errors="replace")
            tell(f"Wrote {report}")
    if len(results) < len(paths):
        raise Exit(1)


def _score_each(
    scorer: "Scorer", paths: Mapping[str, Path], *, keep_files: bool
) -> tuple[dict[str, "Result"], dict[str, "File"]]:
    """Those of the runs that can be read. The others are named."""
    from scoring.errors import FaultyKind, InputError
    from scoring.scorer import naming

    results, files = {}, {}
    for name, path in paths.items():
        try:
            file = scorer.as_run(path)
            with naming(str(path)):
                results[name] = scorer.score(file)
        except FaultyKind:
            raise
        except InputError as error:
            tell(f"Error: {error}")
            continue
        if keep_files:
            files[name] = file
        for warning in results[name].warnings:
            tell(f"Warning: {path}: {warning}")
    return results, files


def _names(paths: Sequence[Path], reserved: Collection[str]) -> list[str]:
    """Each file's stem; where that would be ambiguous its path, numbered if need be."""
    stems = Counter([*reserved, *(path.stem for path in paths)])
    names: list[str] = []
    for path in paths:
        name = base = path.stem if stems[path.stem] == 1 else path.as_posix()
        copy = 1
        while name in names or name in reserved:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names
