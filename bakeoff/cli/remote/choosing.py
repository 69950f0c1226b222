"""The options that name a server and a board, and what they mean when left out."""

from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bakeoff.errors import Invalid

if TYPE_CHECKING:
    from scoring import Metric

#: A task as the API describes it.
Task = dict[str, Any]

TaskName = Annotated[str, Argument(help="The task's short name, as in its address.")]
Server = Annotated[str | None, Option(metavar="URL", help="In place of the latest login's.")]
Slug = Annotated[str | None, Option(metavar="NAME", help="Needed only if there is a choice.")]
Answers = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="An answer to an organizers' question. May be repeated."),
]


def one(noun: str, named: str | None, known: Sequence[str], likely: Sequence[str] = ()) -> str:
    """What was named; else the only one that is likely, or the only one there is."""
    known = list(dict.fromkeys(known))
    if not known:
        raise Invalid(f"There is no {noun} with data in this task yet.")
    if named in known:
        return str(named)
    if named is not None:
        raise Invalid(f"There is no {noun} “{named}” here. Choose from: {', '.join(known)}.")
    only, *others = [each for each in known if each in likely] or known
    if others:
        raise Invalid(f"Say which {noun} with --{noun}: {', '.join(known)}.")
    return only


def phase(task: Task, named: str | None, *, visible: bool = False) -> str:
    """An open phase is likelier meant than a shut one, and if `visible`, one whose boards show."""
    known = [each["phase"] for each in task["boards"]]
    likely = [each for each in task["phases"] if each["slug"] in known]
    for flag in ["boards_visible"] * visible + ["is_open"]:
        likely = [each for each in likely if each[flag]] or likely
    return one("phase", named, known, [each["slug"] for each in likely])


def boards(task: Task, phase: str) -> list[dict[str, str]]:
    return [each for each in task["boards"] if each["phase"] == phase]


def board(task: Task, phase: str, track: str | None, corpus: str | None) -> dict[str, str]:
    known = boards(task, phase)
    track = one("track", track, [each["track"] for each in known])
    corpus = one("corpus", corpus, [each["corpus"] for each in known if each["track"] == track])
    return {"phase": phase, "track": track, "corpus": corpus}


def subtask(task: Task, corpus: str) -> Task:
    """What says how this corpus is scored: its subtask or, on a server of 1.0.0, the task."""
    slug = next((each.get("subtask") for each in task["corpora"] if each["slug"] == corpus), None)
    return next((each for each in task.get("subtasks", ()) if each["slug"] == slug), task)


def metrics(task: Task, board: dict[str, Any] | None = None) -> list["Metric"]:
    """The server's own account of them, so that the task's kind need not be installed here.

    A `board` has an account of its own, unless the server is of release 1.0.0.
    """
    from scoring import Metric

    names = {field.name for field in fields(Metric)}
    defined = (board or {}).get("metric_definitions") or task["metrics"]
    return [Metric(**{k: v for k, v in each.items() if k in names}) for each in defined]
