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

_WHAT_RUNS = {"program", "environment", "requirements"}


def settle(subtask: Subtask, used: Settings, outcome: Outcome, packages: Sequence[str]) -> None:
    """Under the task's lock, wherever the subtask runs this very program."""
    subtask.refresh_from_db()
    # Corpora share their subtask's columns and packages, even if they have commands of their own.
    corpora = subtask.corpora.all()
    special = {x.options.get("command") for each in corpora for x in (each, each.intended)}

    def filled(options: Mapping[str, Any]) -> dict[str, Any]:
        own = Settings.model_validate(options)
        is_same = own.model_dump(include=_WHAT_RUNS) == used.model_dump(include=_WHAT_RUNS)
        if is_same and (own.command == used.command or special & {own.command, used.command}):
            own = own.settled(outcome, packages)
        return own.model_dump(mode="json")

    def scoring(given: Mapping[str, Any]) -> dict[str, Any]:
        options = filled(given["options"])
        metric = _ranking(given["ranking_metric"], given["options"], options)
        return {**given, "options": options, "ranking_metric": metric}

    proposed = subtask.proposed_scoring and scoring(subtask.proposed_scoring)
    rows = Subtask.objects.filter(pk=subtask.pk)
    rows.update(**scoring(subtask.scoring), proposed_scoring=proposed)
    for version in Version.objects.filter(test_set__corpus__subtask=subtask):
        if (options := filled(version.options)) != version.options:
            _amend(subtask, version, options)


def _ranking(metric: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    """The metric, unless it only stood in for the first column."""
    return after["metrics"][0]["name"] if after["metrics"] and not before["metrics"] else metric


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
        metric = _ranking(board.terms["metric"], version.options, options)
        boards.filter(pk=board.pk).update(terms=board.terms | {"metric": metric})
    upkeep.rank_again(test_set__active=version)
