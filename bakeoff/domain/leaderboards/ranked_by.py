"""What ranks each subtask's boards, as far as one viewer may know it."""

from collections import defaultdict

from bakeoff.access import Viewer
from bakeoff.models import Subtask
from scoring import Metric

#: Each metric, with the test sets that it ranks. Those of the usual one are not listed.
Metrics = list[tuple[Metric, list[str]]]


def of_subtasks(viewer: Viewer) -> list[tuple[Subtask, Metrics]]:
    """The scorer's metric, unless imported scores rank all that it would, and those that do."""
    imported: dict[int, dict[Metric, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
    for board in viewer.boards().filter(terms__has_key="imported"):
        if viewer.sees_board(board.phase) and board.imports.rank_by:
            name = f"{board.place.phase} · {board.place.corpus}"
            imported[board.corpus.subtask_id][board.metric][board.test_set_id] = name
    return [
        (each, _metrics(viewer, each, imported[each.pk])) for each in viewer.task.subtasks.all()
    ]


def _metrics(viewer: Viewer, subtask: Subtask, imported: dict[Metric, dict[int, str]]) -> Metrics:
    taken = [pk for test_sets in imported.values() for pk in test_sets]
    rest = viewer.boards().filter(test_set__corpus__subtask=subtask).exclude(test_set__in=taken)
    found: Metrics = [(metric, [*test_sets.values()]) for metric, test_sets in imported.items()]
    if not found or rest.exists():
        return [(subtask.metric, []), *found]
    return found if found[1:] else [(found[0][0], [])]
