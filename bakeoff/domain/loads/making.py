"""Inserts an outlook's teams and runs in bulk, quickly enough for the task's lock."""

from collections.abc import Mapping, Sequence

from django.utils import timezone

from bakeoff.access import Viewer
from bakeoff.domain import bulk
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.loads.outlook import Outlook
from bakeoff.domain.loads.plan import PlannedRun
from bakeoff.models import Answer, Entry, Submission, Team

_OF_TEAM = {"name", "affiliation", "description", "status"}
_OF_RUN = ("name", "system", "resources", "standing", "reason", "warnings", "preview")


def make(viewer: Viewer, outlook: Outlook) -> tuple[dict[str, Team], list[Submission]]:
    """The new teams by name, and the new runs. Those use none of their teams' quotas."""
    task, now, planned = viewer.task, timezone.now(), outlook.new_runs
    made = {x.name: Team(task=task, **x.model_dump(include=_OF_TEAM)) for x in outlook.new_teams}
    Team.objects.bulk_create(made.values())
    entries = _entries(viewer, planned, {**outlook.existing, **made})
    runs = Submission.objects.bulk_create(
        Submission(
            entry_id=entry.pk,
            uploader_id=viewer.user.pk,
            file_id=each.file,
            received_at=each.received_at or now,
            **{name: getattr(each, name) for name in _OF_RUN},
        )
        for each, entry in zip(planned, entries, strict=True)
    )
    placed = list(zip(planned, runs, entries, strict=True))
    evaluations.enqueue_many([(run, outlook.boards[x.board].test_set) for x, run, _entry in placed])
    picks = {entry.pk: run.pk for x, run, entry in placed if x.primary and not entry.chosen_id}
    bulk.update_each(Entry, "chosen", picks)
    # Since the check, a question may have been deleted, or put to teams in place of runs.
    asked = set(task.questions.values_list("pk", "about"))
    of_teams = [("team", made[x.name], x.answers) for x in outlook.new_teams]
    of_runs = [("run", run, x.answers) for x, run, _entry in placed]
    Answer.objects.bulk_create(
        Answer(question_id=question, value=value, **{about: owner})
        for about, owner, answers in (*of_teams, *of_runs)
        for question, value in answers.items()
        if (question, about) in asked
    )
    return made, runs


def _entries(viewer: Viewer, runs: Sequence[PlannedRun], teams: Mapping[str, Team]) -> list[Entry]:
    """Each run's, made where its team has none on the board."""
    found = {(x.team_id, x.board_id): x for x in Entry.objects.filter(team__task=viewer.task)}
    places = [(teams[run.team].pk, run.board) for run in runs]
    new = {at: Entry(team_id=at[0], board_id=at[1]) for at in places if at not in found}
    Entry.objects.bulk_create(new.values())
    found |= new
    return [found[at] for at in places]
