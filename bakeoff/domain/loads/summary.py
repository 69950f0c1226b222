"""An outlook by team, as the page, the API and the command show it."""

from collections import defaultdict
from dataclasses import dataclass

from bakeoff.domain.loads.outlook import Outlook
from bakeoff.domain.loads.plan import PlannedRun
from bakeoff.models import Board


@dataclass(frozen=True)
class Share:
    """What one team gets."""

    name: str
    affiliation: str
    is_new: bool
    #: The user names of those who are in it already, and so could read its runs.
    members: list[str]
    runs: list[tuple[PlannedRun, Board]]


def by_team(outlook: Outlook) -> list[Share]:
    """Only the teams that are made, or that get runs."""
    runs = defaultdict(list)
    for run in outlook.new_runs:
        if board := outlook.boards.get(run.board):
            runs[run.team].append((run, board))
    new, shares = {each.name for each in outlook.new_teams}, []
    for each in outlook.plan.teams:
        if each.name in new or each.name in runs:
            team = outlook.existing.get(each.name)
            members = [x.user.username for x in team.memberships.all()] if team else []
            shown = team or each
            shares.append(
                Share(shown.name, shown.affiliation, each.name in new, members, runs[each.name])
            )
    return shares
