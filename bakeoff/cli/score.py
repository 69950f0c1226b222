"""`bakeoff score`: a leaderboard from files, with no server or database."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from bakeoff.cli import flags
from bakeoff.cli.output import tell
from bakeoff.errors import Invalid, Refusal

if TYPE_CHECKING:
    from scoring import File, Result, Scorer
    from scoring.document import Document


def score(
    kind: Annotated[
        str,
        Argument(
            help="classification, segmentation, summarization, tagging, translation, "
            "program or a plug-in's."
        ),
    ],
    runs: Annotated[list[Path], Argument(help="System outputs to rank.")],
    gold: Annotated[
        list[Path],
        Option(metavar="PATH", help="The right answers. Repeat it for parallel references."),
    ],
    program: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="For the kind program: the scorer's folder or zip."),
    ] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run the program with all your rights, if you trust it.")
    ] = False,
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
    from scoring.registry import get_kind

    # A forgotten name would otherwise make the first run the report, and overwrite it.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report takes a file name that ends in .html, not “{report}”.")
    runs, gold = flags.paths(runs), flags.paths(gold)
    options = flags.pairs("--option", "NAME=VALUE", option)
    named = flags.only("--categories", categories)
    with blaming(kind, Refusal, Exit):
        if get_kind(kind).runs_program:
            from bakeoff.cli.score_program import Request, score_all

            _refuse(kind, {"--input": input, "--training": training, "--field": field})
            if not (path := flags.only("--program", program)):
                raise InputError("Name the scoring program's folder or zip with --program.")
            asked = Request(kind, path, gold, named, options, metric, significance, not no_sandbox)
            scorer, results, files = score_all(asked, _paths(runs))
        else:
            _refuse(kind, {"--program": program, "--no-sandbox": no_sandbox})
            scorer = prepare(
                kind,
                gold,
                input=flags.only("--input", input),
                training=flags.only("--training", training),
                categories=named,
                options=options,
                fields=flags.pairs("--field", "ROLE=NAME", field),
            )
            paths = _paths(runs, () if no_baselines else scorer.kind.roles(scorer.dataset))
            results, files = _score_each(scorer, paths, metric, keep_files=report is not None)
        if not results:
            raise Exit(1)
        board = leaderboard(
            scorer, results, metric=metric, significance=significance, baselines=not no_baselines
        )
        _print(scorer, board, as_json=as_json)
        if report:
            from bakeoff.reports.report import render

            page = render(scorer, board, files, results)
            report.write_text(page, encoding="utf-8", errors="replace")
            tell(f"Wrote {report}")
    if len(results) < len(runs):
        raise Exit(1)


def _refuse(kind: str, given: Mapping[str, object]) -> None:
    for flag in filter(given.get, given):
        raise Invalid(f"{flag} has no use with the kind “{kind}”. Leave it out.")


def _print(scorer: "Scorer", board: "Document", *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(board, indent=2))
    else:
        from bakeoff.cli.board import print_leaderboard

        print_leaderboard(board, scorer.kind.metrics)


def _score_each(
    scorer: "Scorer", paths: Mapping[str, Path], metric: str | None, *, keep_files: bool
) -> tuple[dict[str, "Result"], dict[str, "File"]]:
    """Those of the runs that can be read. The others are named."""
    from scoring.errors import FaultyKind, InputError
    from scoring.scorer import naming

    for note in scorer.notes:
        tell(f"Note: {note}")
    ranking = metric or scorer.kind.ranking_metric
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
        if results[name].metrics.get(ranking, 0) is None:
            label = scorer.kind.metric(ranking).label
            tell(f"Warning: {path}: Its {label} is undefined, so it stands last and is not tested.")
    return results, files


def _paths(paths: Sequence[Path], reserved: Collection[str] = ()) -> dict[str, Path]:
    """By each file's stem; where that would be ambiguous by its path, numbered if need be."""
    own = [path.resolve().name if path.is_dir() else path.stem for path in paths]
    stems = Counter([*reserved, *own])
    names: dict[str, Path] = {}
    for path, stem in zip(paths, own, strict=True):
        name = base = stem if stems[stem] == 1 else path.as_posix()
        copy = 1
        while name in names or name in reserved:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = path
    return names
