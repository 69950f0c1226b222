"""`bakeoff score`: a leaderboard from files, with no server or database."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bakeoff.cli.output import tell


def score(
    kind: Annotated[str, Argument(help="segmentation, summarization or a plug-in's kind.")],
    runs: Annotated[list[Path], Argument(help="System outputs to rank.")],
    gold: Annotated[Path, Option(metavar="FILE", help="The right answers.")],
    input: Annotated[
        Path | None, Option(metavar="FILE", help="What the systems were given.")
    ] = None,
    training: Annotated[
        Path | None, Option(metavar="FILE", help="Training data, or a word list.")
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
    from scoring import File, InputError, leaderboard, prepare
    from scoring.scorer import naming

    # A forgotten name would otherwise make the first run the report, and overwrite it.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report takes a file name that ends in .html, not “{report}”.")
    scorer = prepare(kind, gold, input=input, training=training, options=_options(option or []))
    for note in scorer.notes:
        tell(f"Note: {note}")
    roles = () if no_baselines else scorer.kind.roles(scorer.dataset)
    paths = dict(zip(_names(runs, roles), runs, strict=True))
    results, files = {}, {}
    for name, path in paths.items():
        file = File.read(path)
        with naming(str(path)):
            results[name] = scorer.score(file)
        if report:
            files[name] = file
        for warning in results[name].warnings:
            tell(f"Warning: {path}: {warning}")
    board = leaderboard(
        scorer, results, metric=metric, significance=significance, baselines=not no_baselines
    )
    for name, path in paths.items():
        if results[name].metrics[board["metric"]] is None:
            label = scorer.kind.metric(board["metric"]).label
            tell(f"Warning: {path}: Its {label} is undefined, so it stands last and is not tested.")
    if as_json:
        print(json.dumps(board, indent=2))
    else:
        from bakeoff.cli.board import print_leaderboard

        print_leaderboard(board, scorer.kind.metrics)
    if report:
        from bakeoff.reports.report import render

        report.write_text(render(scorer, board, files), encoding="utf-8", errors="replace")
        tell(f"Wrote {report}")


def _options(settings: Sequence[str]) -> dict[str, str]:
    from scoring import InputError

    options: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"--option takes NAME=VALUE, but “{setting}” has no “=”.")
        if options.setdefault(name, value) != value:
            raise InputError(f"The option {name} is given two values. Keep one.")
    return options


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
