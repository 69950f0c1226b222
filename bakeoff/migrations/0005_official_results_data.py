"""Fills the fields of 0004 from what 1.0.0 stored. It imports nothing of today's code.

It is apart from 0004 because PostgreSQL cannot change a table in the transaction that wrote to it.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from importlib.metadata import entry_points
from math import inf
from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.utils import timezone

BAR_REASONS = ("This team is barred from ", "该队伍不得参加")
RUBRIC = ("significance", "margins", "plots", "highlights", "methods", "run_format", "suffix")


def define_metrics(apps: Any, editor: object) -> None:
    """From the installed kind, or without it from the names of the stored scores."""
    Ranking = apps.get_model("bakeoff", "Ranking")
    versions = apps.get_model("bakeoff", "Version").objects
    for version in versions.select_related("test_set__phase__task"):
        kind = _kind(version.test_set.phase.task.kind_name)
        first = version.evaluations.filter(state="scored").order_by("pk").first()
        defined = {metric.name: asdict(metric) for metric in (kind.metrics if kind else ())}
        scores = first.metrics if first else dict.fromkeys(defined)
        bare = {
            name: {"name": name, "label": name, "description": "", "count": type(score) is int}
            for name, score in scores.items()
        }
        metrics = [each for name, each in (defined | bare | defined).items() if name in bare]
        if kind:
            rest = {name: getattr(kind, name) for name in RUBRIC}
            rest["title"] = getattr(kind, "title", "") or kind.name
        else:
            ranked = Ranking.objects.filter(board__test_set=version.test_set_id)
            rest = {
                "title": "",
                "significance": sorted(set(ranked.values_list("method", flat=True))),
            }
        version.definitions = json.loads(json.dumps(rest | {"metrics": metrics}, default=dict))
        version.save(update_fields=["definitions"])


def note_terms(apps: Any, editor: object) -> None:
    """A frozen board keeps its official metric, and the team names that its rows have."""
    Board, Entry = apps.get_model("bakeoff", "Board"), apps.get_model("bakeoff", "Entry")
    names: dict[int, dict[int, str]] = defaultdict(dict)
    for board in Board.objects.select_related("track", "test_set__corpus", "test_set__phase__task"):
        phase, stored = board.test_set.phase, board.rankings.filter(is_default=True)
        documents = {each.runs: json.loads(each.document) for each in stored}
        primary = documents.get("primary", {})
        board.terms = {
            "metric": primary.get("metric", phase.task.ranking_metric),
            "significance": primary.get("significance", phase.task.significance),
            "phase": phase.name,
            "track": board.track.name,
            "track_kind": board.track.kind,
            "corpus": board.test_set.corpus.name,
        }
        if phase.frozen_at:
            board.entries.update(official=None)
            for row in _runs(primary):
                Entry.objects.filter(pk=row["entry"]).update(official=row["id"])
            names[phase.pk] |= {r["team_id"]: r["team"] for r in _runs(documents.get("all", {}))}
            board.revision += "post-evaluation" in documents
        board.save(update_fields=["terms", "revision"])
    frozen = Entry.objects.exclude(board__test_set__phase__frozen_at=None)
    for entry in frozen.select_related("team", "board__test_set"):
        entry.frozen_name = names[entry.board.test_set.phase_id].get(entry.team_id, entry.team.name)
        entry.save(update_fields=["frozen_name"])


def keep_preferences(apps: Any, editor: object) -> None:
    """The run that was settled comes first. Boards that ranked a wrong run are ranked again."""
    Board, Entry = apps.get_model("bakeoff", "Board"), apps.get_model("bakeoff", "Entry")
    runs = apps.get_model("bakeoff", "Submission").objects.filter(current__state="scored")
    living = Entry.objects.filter(board__test_set__phase__frozen_at=None)
    overruled = Q(chosen__isnull=False, official__isnull=False) & ~Q(chosen=F("official"))
    wrong = living.filter(overruled | ~Q(team__status="approved"))
    Board.objects.filter(pk__in=wrong.values("board")).update(revision=F("revision") + 1)
    for entry in living.exclude(official=None):
        test_set = entry.board.test_set
        others = runs.filter(entry__team=entry.team_id, entry__board__test_set=test_set)
        entry.preference = [
            entry.official_id,
            *_by_rule(others.exclude(pk=entry.official_id), test_set),
        ]
        entry.official, entry.noted_at = None, timezone.now()
        entry.save(update_fields=["preference", "noted_at", "official"])


def mark_runs(apps: Any, editor: object) -> None:
    runs = apps.get_model("bakeoff", "Submission").objects
    for run in runs.exclude(charged_to=None).exclude(charged_to=F("entry")):
        runs.filter(pk=run.pk).update(moved_from=run.charged_to.board.track_id)
    for reason in BAR_REASONS:
        runs.filter(
            standing="disqualified",
            reason__startswith=reason,
            entry__team__barred_from=F("entry__board__test_set__corpus"),
        ).update(barred=True)


def recall_releases(apps: Any, editor: object) -> None:
    """1.0.0 logged only a release's new values, under the name that the phase had then.

    What such a phase was before is unknown, so it counts as once blind and anonymous.
    """
    Version = apps.get_model("bakeoff", "Version")
    for phase in apps.get_model("bakeoff", "Phase").objects.all():
        others = phase.task.phases.exclude(name=phase.name).values("name")
        releases = phase.task.events.filter(action="released").exclude(subject__in=others)
        if releases.exists():
            phase.most_closed = {"results": "organizers", "anonymous": True}
        if releases.filter(note__contains="post_evaluation: False").exists():
            phase.most_closed["post_evaluation"] = False
        of_gold = releases.filter(note__contains="gold_released: True").order_by("pk")
        if phase.gold_released or of_gold.exists():
            Version.objects.filter(pk__in=phase.test_sets.values("active")).update(
                gold_exposed=True
            )
        first = of_gold.filter(subject=phase.name).first()
        if first or phase.gold_released:
            phase.gold_out_since = first.created_at if first else timezone.now()
        phase.save(update_fields=["most_closed", "gold_out_since"])


def hold_back_proposals(apps: Any, editor: object) -> None:
    """Options and training data took effect before their correction's switch. Now they wait."""
    Board = apps.get_model("bakeoff", "Board")
    for test_set in apps.get_model("bakeoff", "TestSet").objects.exclude(pending=None):
        task, corpus = test_set.phase.task, test_set.corpus
        active, pending = test_set.active, test_set.pending
        if task.options == pending.given_options != active.given_options:
            settings = ("ranking_metric", "significance", "options")
            task.proposed_scoring = {name: getattr(task, name) for name in settings}
            task.options = active.given_options
            task.ranking_metric = _allowed_metric(task)
            task.save(update_fields=["options", "ranking_metric", "proposed_scoring"])
            Board.objects.filter(track__task=task).update(revision=F("revision") + 1)
        if corpus.training_id == pending.training_id != active.training_id:
            corpus.proposed_training_id, corpus.training_id = corpus.training_id, active.training_id
            corpus.save(update_fields=["training", "proposed_training"])


def record_grants(apps: Any, editor: object) -> None:
    """One grant for each amount that a team has."""
    Entry, Grant = apps.get_model("bakeoff", "Entry"), apps.get_model("bakeoff", "Grant")
    for entry in Entry.objects.exclude(extra_runs=0, extended_until=None).order_by("pk"):
        amount = {"extra_runs": entry.extra_runs, "until": entry.extended_until}
        Grant.objects.get_or_create(team_id=entry.team_id, **amount)[0].entries.add(entry)


def name_files_in_the_log(apps: Any, editor: object) -> None:
    files = apps.get_model("bakeoff", "StoredFile").objects

    def name(found: re.Match[str]) -> str:
        return files.filter(pk=found[1]).values_list("name", flat=True).first() or found[0]

    events = apps.get_model("bakeoff", "Event").objects
    for event in events.filter(action="edited", note__contains="StoredFile object ("):
        event.note = re.sub(r"StoredFile object \((\d{1,17})\)", name, event.note)
        event.save(update_fields=["note"])


@cache
def _kind(name: str) -> Any:
    for entry in entry_points(group="bakeoff.kinds", name=name):
        with suppress(Exception):
            return entry.load()()
    return None


def _allowed_metric(task: Any) -> str:
    """The task's own if its options allow that, else the last in the log that they allow."""
    kind = _kind(task.kind_name)
    if kind is None:
        return task.ranking_metric
    notes = task.events.filter(action="edited").order_by("-pk").values_list("note", flat=True)
    rankable = {metric.name for metric in kind.metrics if metric.ranks}
    for metric in (task.ranking_metric, *(note.partition("; ")[0] for note in notes)):
        with suppress(ValueError):
            if metric in rankable:
                kind.check_ranking(metric, task.options)
                return metric
    return kind.ranking_metric


def _by_rule(runs: Any, test_set: Any) -> list[int]:
    scored = list(runs.order_by("received_at", "pk").values_list("pk", "current__metrics"))
    if test_set.phase.primary == "latest":
        return [pk for pk, _scores in reversed(scored)]
    metric = test_set.phase.task.ranking_metric
    defined = {each["name"]: each for each in test_set.active.definitions["metrics"]}
    sign = -1 if defined.get(metric, {}).get("higher_is_better", True) else 1
    scored.sort(key=lambda run: inf if run[1].get(metric) is None else sign * run[1][metric])
    return [pk for pk, _scores in scored]


def _runs(document: dict[str, Any]) -> list[dict[str, Any]]:
    return [row for row in document.get("rows", ()) if row["role"] == "run"]


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0004_official_results")]

    operations = [
        migrations.RunPython(step)
        for step in (
            define_metrics,
            note_terms,
            keep_preferences,
            mark_runs,
            recall_releases,
            hold_back_proposals,
            record_grants,
            name_files_in_the_log,
        )
    ]
