"""Fills in what a program's settings leave open, its columns and packages, from a call that worked.

This is the one change that a version can undergo. No score rests on a version until it is made.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bakeoff.domain.leaderboards import upkeep
from bakeoff.models import Board, Subtask, Version
from scoring.programs.outcome import Outcome
from scoring.programs.settings import Settings
from scoring.registry import configure, get_kind
from scoring.rubric import rubric_of
from scoring.scorer import signature

_WHAT_RUNS = {"program", "command", "environment", "requirements"}


def settle(subtask: Subtask, used: Settings, outcome: Outcome, packages: Sequence[str]) -> None:
    """Under the task's lock, wherever the subtask runs this very program."""
    subtask.refresh_from_db()

    def filled(options: Mapping[str, Any]) -> dict[str, Any]:
        own = Settings.model_validate(options)
        is_same = own.model_dump(include=_WHAT_RUNS) == used.model_dump(include=_WHAT_RUNS)
        return (own.settled(outcome, packages) if is_same else own).model_dump(mode="json")

    def scoring(given: Mapping[str, Any]) -> dict[str, Any]:
        options = filled(given["options"])
        metric = _ranking(subtask, options, given["ranking_metric"])
        return {**given, "options": options, "ranking_metric": metric}

    proposed = subtask.proposed_scoring and scoring(subtask.proposed_scoring)
    rows = Subtask.objects.filter(pk=subtask.pk)
    rows.update(**scoring(subtask.scoring), proposed_scoring=proposed)
    for version in Version.objects.filter(test_set__corpus__subtask=subtask):
        if (options := filled(version.options)) != version.options:
            _amend(subtask, version, options)


def _ranking(subtask: Subtask, options: Mapping[str, Any], metric: str) -> str:
    """The metric, unless it only stood in for the first column."""
    kind = configure(get_kind(subtask.kind_name), options)
    return metric if metric in rubric_of(kind).names else kind.ranking_metric


def _amend(subtask: Subtask, version: Version, options: dict[str, Any]) -> None:
    kind = configure(get_kind(subtask.kind_name), options)
    rubric, (*_others, data) = rubric_of(kind), re.findall(r"\|data:(\w+)", version.signature)
    # The version's own sentences on a supplied baseline and topline stay.
    rubric = rubric.model_copy(update={"methods": version.rubric.methods | rubric.methods})
    Version.objects.filter(pk=version.pk).update(
        options=options,
        given_options=options,
        signature=signature(kind, options, data),
        definitions=rubric.model_dump(mode="json"),
    )
    boards = Board.objects.filter(test_set__active=version)
    for board in boards.exclude(terms={}):
        metric = _ranking(subtask, options, board.terms["metric"])
        boards.filter(pk=board.pk).update(terms=board.terms | {"metric": metric})
    upkeep.rank_again(test_set__active=version)
