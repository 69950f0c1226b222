"""`bakeoff score program`: runs are scored by an organizer's own program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from bakeoff.cli.output import tell
from bakeoff.errors import Invalid
from scoring import File, InputError, Result, Scorer, prepare
from scoring.programs import environments, metadata, running, sandbox, trees
from scoring.programs.batch import Batch
from scoring.programs.outcome import Outcome, Tree
from scoring.programs.settings import Settings
from scoring.registry import check_ranking
from scoring.scorer import naming

_LOG_LINES = 30


@dataclass(frozen=True)
class Request:
    kind: str
    program: Path
    gold: Sequence[Path]
    categories: Path | None
    #: Keys of the metadata, to go by in place of the program's own.
    options: Mapping[str, str]
    metric: str | None
    significance: str | None
    sandboxed: bool


def score_all(
    request: Request, paths: Mapping[str, Path]
) -> tuple[Scorer, dict[str, Result], dict[str, File]]:
    """The results and the files of the runs that the program can score. The others are named."""
    if request.sandboxed and (problem := sandbox.problem()):
        raise _no_sandbox(problem)
    program, settings = _program(request)
    scorer = _prepare(request, settings)
    for note in scorer.notes:
        tell(f"Note: {note}")
    files, runs = _read(scorer, paths)
    folder = platformdirs.user_cache_path("bakeoff") / "environments"
    environment = environments.provide(settings, folder)
    if environment.packages:
        tell(f"Note: The program runs with {', '.join(environment.packages)}.")
    gold = trees.unpack(scorer.dataset.gold)
    batch = Batch(program, settings, environment, gold, request.sandboxed)
    try:
        wholes = batch.wholes(runs)
        batch = replace(batch, settings=_settled(request, batch, list(wholes.values())))
        if batch.settings != settings:
            scorer = _prepare(request, batch.settings)
        results = {}
        for name, whole in wholes.items():
            if _has_worked(paths[name], whole, request.metric or scorer.kind.ranking_metric):
                results[name] = batch.result(scorer, runs[name], whole)
                for doubt in results[name].warnings:
                    tell(f"Warning: {paths[name]}: {doubt}")
    except sandbox.Unavailable as error:
        raise _no_sandbox(f"The sandbox did not start: {error}") from None
    return scorer, results, files


def _no_sandbox(problem: str) -> Invalid:
    return Invalid(f"{problem}\nOr, if you trust the program, pass --no-sandbox.")


def _program(request: Request) -> tuple[Tree, Settings]:
    file = trees.read_path(request.program)
    with naming(str(request.program)):
        program, settings = metadata.read_program(file, lambda note: tell(f"Note: {note}"))
    with naming("--option"):
        settings = metadata.overridden(settings, request.options)
    if not settings.command:
        raise Invalid(
            f"{request.program} has no metadata.yaml. Add one, or give the command that starts it, "
            "as in --option 'command=python3 score.py $gold $run'."
        )
    return program, settings


def _prepare(request: Request, settings: Settings) -> Scorer:
    if len(request.gold) > 1 and any(path.is_dir() for path in request.gold):
        raise Invalid("--gold takes one folder, or several files.")
    golds = [trees.read_path(path) for path in request.gold]
    options = settings.model_dump(mode="json")
    scorer = prepare(request.kind, golds, options=options, categories=request.categories)
    if settings.metrics:  # Say so now, not after minutes of scoring.
        kind = scorer.kind
        method = request.significance or kind.significance[0]
        check_ranking(kind, request.metric or kind.ranking_metric, method, options)
    return scorer


def _read(scorer: Scorer, paths: Mapping[str, Path]) -> tuple[dict[str, File], dict[str, Tree]]:
    files, runs = {}, {}
    for name, path in paths.items():
        try:
            files[name] = trees.read_path(path)
            with naming(str(path)):
                runs[name], _warnings = scorer.validator.read(files[name])
        except InputError as error:
            tell(f"Error: {error}")
    return files, runs


def _settled(request: Request, batch: Batch, wholes: Sequence[Outcome]) -> Settings:
    first = next((each for each in wholes if not each.failure), None)
    if first is None:
        return batch.settings
    settings = batch.settings.settled(first, batch.environment.packages)
    if settings.metrics and not batch.settings.metrics:
        name = request.metric or settings.metrics[0].name
        tell(f"Note: The program lists no “metrics”, so “{name}” ranks and higher is better.")
    return settings


def _has_worked(path: Path, whole: Outcome, metric: str) -> bool:
    failure = whole.failure or ("" if metric in whole.scores else running.NO_RANKING_SCORE)
    if not failure:
        if whole.message:
            tell(f"Note: {path}: {whole.message}")
        return True
    lines = whole.log.splitlines()
    log = ["[…]"] * (len(lines) > _LOG_LINES) + lines[-_LOG_LINES:]
    message = [] if whole.message in log else whole.message.splitlines()
    tell("\n".join([f"Error: {path}: {failure}", *message, *log]).expandtabs(4))
    return False
