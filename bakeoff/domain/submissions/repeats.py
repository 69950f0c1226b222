"""A team's identical file is the run that it already has, so a retried request costs nothing.

A file sent alone is a wish about that run: it brings it back if it was withdrawn, and its name,
resources and answers replace the run's. An archive is sent again for the sake of its other files,
so it only fills in resources and answers that are missing.
"""

import re
from collections.abc import Mapping

from django.db.models import Q
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.questions import answers
from bakeoff.domain.writes import amend, record
from bakeoff.models import Board, Entry, Evaluation, Event, StoredFile, Submission
from scoring.programs.settings import Settings

Standing = Submission.Standing

_ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.\w+)?)$", re.IGNORECASE)


def earlier(
    entry: Entry, digest: str, read: StoredFile | None, *, system: str, is_chosen: bool
) -> Submission | None:
    """The team's run of this file that is on this board, or else was moved away from it.

    Once the file has been `read`, other fields of it make another run. So does another `system`,
    unless an organizer has disqualified the run or moved it away.
    """
    board = entry.board
    twins = (
        Submission.objects.with_related()
        .filter(Q(entry__board=board) | Q(moved_from=board.track_id))
        .filter(entry__team=entry.team, entry__board__test_set=board.test_set, file__sha256=digest)
        .exclude(current__state=Evaluation.State.FAILED)
    )
    if system:
        is_ruled_on = Q(standing=Standing.DISQUALIFIED) | ~Q(entry__board=board)
        twins = twins.filter(Q(system=system) | is_ruled_on)
    if read and _goes_by_name(board, read):
        twins = twins.filter(file__name=read.name)
    alike = [each for each in twins if not read or _is_alike(each.file, read, is_chosen=is_chosen)]
    return min(alike, key=lambda twin: twin.board != board, default=None)


def _goes_by_name(board: Board, file: StoredFile) -> bool:
    """A scoring program that looks for a lone file by name may score it otherwise once renamed."""
    if not board.corpus.subtask.runs_program or _ARCHIVE.search(file.name):
        return False
    return not Settings.model_validate(board.test_set.version.options).uses("run")


def _is_alike(old: StoredFile, new: StoredFile, *, is_chosen: bool) -> bool:
    """Release 1 stored no fields, and let nobody choose them."""
    was, now = ([each.choices.get(key) for key in ("text", "id")] for each in (old, new))
    return was == now or not (any(was) or is_chosen)


def answer(
    viewer: Viewer, twin: Submission, board: Board, sent: Mapping[str, str], *, alone: bool
) -> list[str]:
    """Do what sending `twin` to `board` again asks, with the details `sent`. Say what was done."""
    differing = {key: value for key, value in sent.items() if value not in ("", getattr(twin, key))}
    was_withdrawn, changes = twin.standing == Standing.WITHDRAWN, {}
    if twin.board == board and not twin.is_frozen:
        if alone:
            changes = differing | ({"standing": Standing.COUNTED} if was_withdrawn else {})
        elif twin.is_counted and not twin.resources:
            changes = differing
    notes = [_status(twin, board, is_restored="standing" in changes)]
    if changes:
        note = amend(twin, **changes)
        upkeep.rank_again(pk=board.pk)
        if not viewer.belongs_to(twin.entry.team_id):
            record(viewer, Event.Action.EDITED, twin, note)
    return notes + [_detail(key, is_taken=key in changes) for key in differing]


def take_answers(
    viewer: Viewer, twin: Submission, board: Board, sent: answers.Given, *, alone: bool
) -> list[str]:
    """Likewise, for the answers that were sent with it."""
    differing = answers.changed(twin, {slug: text for slug, text in sent.items() if text.strip()})
    is_open = twin.board == board and not twin.is_frozen
    taken = {
        question.slug: new
        for question, (old, new) in differing.items()
        if is_open and (alone or not old)
    }
    if (note := answers.store(twin, taken)) and not viewer.belongs_to(twin.entry.team_id):
        record(viewer, Event.Action.EDITED, twin, note)
    return [
        (
            _("The run now has your answer to “{question}”.")
            if question.slug in taken
            else _("Your answer to “{question}” was not used. Change it on the run's page.")
        ).format(question=question)
        for question in differing
    ]


def _status(twin: Submission, board: Board, *, is_restored: bool) -> str:
    if is_restored:
        message = _(
            "This very file is run #{id}, which your team had withdrawn. It is back on its "
            "board, at no cost."
        )
    elif twin.board != board and twin.standing == Standing.WITHDRAWN:
        message = _(
            "This very file is run #{id}, which was moved to the track {track} and is withdrawn. "
            "To bring it back, send the file by itself to that track."
        )
    elif twin.board != board:
        message = _(
            "This very file is run #{id}, which an organizer has moved to the track {track}. "
            "It stays there, and nothing is added."
        )
    elif twin.standing == Standing.DISQUALIFIED:
        message = _("This very file is run #{id}, which is disqualified. It stays so.")
    elif twin.is_frozen:
        message = _("This very file is run #{id}, which came before the freeze. Nothing changes.")
    elif twin.standing == Standing.WITHDRAWN:
        message = _(
            "This very file is run #{id}, which your team has withdrawn. It stays so. "
            "To bring it back, send the file by itself."
        )
    else:
        message = _(
            "Your team has already sent this very file to this board, as run #{id}, so it costs "
            "nothing and adds no run. If it should be your primary run, pick it as such."
        )
    return message.format(id=twin.pk, track=twin.board.place.track)


def _detail(key: str, *, is_taken: bool) -> str:
    if key == "name":
        if is_taken:
            return _("The run now has the name that you sent.")
        return _("The name that you sent was not used: the run keeps its own.")
    if is_taken:
        return _("The run now has the resources that you sent.")
    return _("The resources that you sent were not used: the run keeps its own.")
