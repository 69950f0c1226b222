"""Standings made in memory, for tables that need scores of a test's choosing."""

from itertools import count

from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.models import Board, Corpus, Phase, Subtask, Task, TestSet, Track, Version
from bakeoff.reports.tables.overview import RankedBoard, RankedOverall, Standings
from scoring import overall
from scoring.registry import get_kind
from scoring.rubric import rubric_of

RUBRIC = rubric_of(get_kind("segmentation"))
_ids = count(1)


def make(boards, metric="f", rubric=RUBRIC):
    """`boards` maps "track/corpus" to scores by team, best first. Roles are named in lower case."""
    task = Task(slug="task", title="Task")
    subtask = Subtask(pk=next(_ids), task=task, slug="main", name="Main", kind_name="segmentation")
    subtask.ranking_metric = metric
    phase = Phase(task=task, slug="test", name="Test")
    tracks, corpora, made = {}, {}, []
    for place, scores in boards.items():
        t, c = place.split("/")
        track = tracks.setdefault(t, Track(pk=next(_ids), slug=t, name=t.title(), kind=t))
        corpus = corpora.setdefault(
            c, Corpus(pk=next(_ids), slug=c, name=c.upper(), subtask=subtask)
        )
        test_set = TestSet(
            phase=phase, corpus=corpus, active=Version(definitions=rubric.model_dump())
        )
        made.append(RankedBoard(Board(track=track, test_set=test_set), document(scores, metric)))
    return Standings(phase, made, [across(s, made) for s in scopes.among(e.board for e in made)])


def across(scope, made):
    """The untested overall ranking of a scope's boards."""
    slugs, entrants = [board.corpus.slug for board in scope.boards], {}
    for ranked in (each for each in made if each.board.track == scope.first.track):
        for row in ranked.document["rows"]:
            name = row.get("team", row["name"])
            new = overall.Entrant(name, dict.fromkeys(slugs), row["role"], {"team": name})
            score = row["metrics"][scope.metric.name]
            entrants.setdefault(name, new).scores[ranked.board.corpus.slug] = score
    corpora = [{"slug": slug, "name": slug.upper(), "entered": True} for slug in slugs]
    names = {"phase": "Test", "track": scope.first.track.name}
    ranking = overall.ranking(scope.metric, [*entrants.values()], {}, slugs)
    return RankedOverall(scope, ranking | {"runs": "primary", "corpora": corpora, "names": names})


def document(scores, metric):
    rows, ranks = [], count(1)
    undefined = {each.name: None for each in RUBRIC.metrics}
    for name, score in scores.items():
        metrics = undefined | (score if isinstance(score, dict) else {metric: score})
        row = {"name": name, "role": name, "metrics": metrics, "interval": None}
        row |= dict.fromkeys(["rank", "group", "rank_range", "beats_baseline"])
        if name not in ("baseline", "topline"):
            rank = next(ranks)
            row |= {"role": "run", "name": "run", "team": name, "team_id": None, "id": next(_ids)}
            row |= {"rank": rank, "group": rank, "rank_range": [rank, rank]}
        rows.append(row)
    heading = {"signature": "kind|data:0", "metric": metric, "significance": "bootstrap"}
    return heading | {"resamples": 1000, "seed": 7, "runs": "primary", "rows": rows}


def texts(table):
    """The printed rows, each by its columns' labels."""
    table = table.printed()
    labels = [column.label for column in table.columns]
    return [dict(zip(labels, (c.text for c in row.cells), strict=True)) for row in table.rows]
