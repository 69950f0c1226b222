"""Every page of a board gives the board's own verdict."""

from itertools import combinations
from typing import NamedTuple

import pytest

from tests.domain.stateful.reader import runs_of


class Claim(NamedTuple):
    """What a board says of two of its rows."""

    a: int
    b: int | str
    lead: float
    differ: bool


class Verdicts:
    """A pair is asked about again when its scores, its verdict or a ranking setting changes."""

    def __init__(self, reader):
        self.reader, self.asked = reader, set()

    def check(self, boards):
        task, new = self.reader.stage.task, []
        for (phase, track, view), document in boards.items():
            if view == "primary":
                # A board on which nothing is rated states no method.
                by_method = boards.get((phase, track, document["significance"]), document)
                assert document["rows"] == by_method["rows"]
                assert _beat_baseline(document) == _beat_baseline(boards[phase, track, "all"])
            query = {"significance": view} if view == document["significance"] else {}
            settings = [document[name] for name in ["signature", "metric", "significance"]]
            settings += [document["frozen"], task.main.ranking_metric, task.main.significance]
            for claim in _claims(document):
                if (question := (phase, claim, *settings)) not in self.asked:
                    self.asked.add(question)
                    self._ask_api(phase, document, claim, query)
                    new.append((phase, claim, query))
        # Pages are slow. The closest pair is where the methods are most likely to disagree.
        if apart := [(phase, claim, query) for phase, claim, query in new if claim.lead]:
            self._ask_page(*min(apart, key=lambda each: each[1].lead))

    def _ask_api(self, phase, document, claim, query):
        found = self.reader.comparison(phase, claim.a, claim.b, **query)
        assert found["metric"] == document["metric"]
        assert found["significance"] == document["significance"]
        assert found["significant"] == claim.differ, claim
        assert found["difference"] == pytest.approx(claim.lead)

    def _ask_page(self, phase, claim, query):
        page = self.reader.comparison_page(phase, claim.a, claim.b, **query)
        assert page.context["finding"].significant == claim.differ, claim


def _beat_baseline(document):
    return {row["id"]: row["beats_baseline"] for row in runs_of(document) if row["primary"]}


def _claims(document):
    matrix, metric = document.get("matrix", []), document["metric"]
    rows = [row for row in document["rows"] if row["interval"]]
    runs = [row for row in rows if row["role"] == "run"]

    def lead(first, second):
        return first["metrics"][metric] - second["metrics"][metric]

    for a, b in combinations(range(len(matrix)), 2):
        yield Claim(runs[a]["id"], runs[b]["id"], lead(runs[a], runs[b]), matrix[a][b])
    for baseline in (row for row in rows if row["role"] == "baseline"):
        for run in runs:
            if lead(run, baseline) > 0:
                yield Claim(run["id"], "baseline", lead(run, baseline), run["beats_baseline"])
            else:
                assert not run["beats_baseline"], run
