"""Reads and checks every file of an archive, and makes a plan. It holds no lock."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_noop

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files, names
from bakeoff.domain.evaluation import datasets
from bakeoff.domain.leaderboards.reading import require_one_of
from bakeoff.domain.loads import layout, sources, tables
from bakeoff.domain.loads.plan import Plan, PlannedRun, PlannedTeam
from bakeoff.domain.loads.tables import Cells
from bakeoff.domain.questions import answers
from bakeoff.domain.writes import assign, line, text
from bakeoff.errors import Invalid
from bakeoff.models import Board, Load, Question, StoredFile, Submission, Team
from scoring import InputError
from scoring.files import limits
from scoring.files.file import too_large_unpacked_message
from scoring.language import gettext as _
from scoring.language import joined

#: What the zip of all runs says of those that no unfrozen board could rank.
FAILED, POST_EVALUATION = "failed", "post-evaluation"
_DOCUMENTS = gettext_noop("These are documents, and are left out: {names}")
_COPIES = gettext_noop("These are copies of other runs in the archive, and are left out: {names}")
_UNRANKED = gettext_noop("These runs failed or came after a freeze, and are left out: {names}")
_PACKED = re.compile(r"\.(zip|tgz|tar(\.\w+)?)$", re.IGNORECASE)
_YES = (*answers.YES, "x")


def check(
    load: Load, members: Sequence[AnyFile], tick: Callable[[], object] = bool
) -> tuple[Plan, list[StoredFile]]:
    """The plan, and its runs' files, whose rows are unsaved. `tick` is called before each file."""
    if not members:
        raise Invalid(_("The archive is empty. Check what was put into it."))
    with ExitStack() as stack:
        checker = _Checker(load, sorted(members, key=lambda each: each.name), stack)
        for file in checker.files:
            tick()
            checker.take(file)
        return checker.result()


class _Checker:
    def __init__(self, load: Load, members: Sequence[AnyFile], stack: ExitStack) -> None:
        self.task, self.stack = load.task, stack
        self.tables = tables.Tables(list(self.task.questions.all()))
        own = tables.among(members, load.name)
        for table in own:
            self.tables.read(table)
        if (
            load.phase
            and len({x.cells["phase"] for x in self.tables.rows if "phase" in x.cells}) > 1
        ):
            raise Invalid(_("The table names several phases. Send it again with no phase chosen."))
        others = [each for each in members if each not in own]
        self.rows, faults = self.tables.by_path([each.name for each in others])
        self.plan = Plan(faults=faults, notes=self.tables.notes)
        #: A file that is an archive of a team's runs adds its own to these.
        self.files = [x for x in others if x.name in self.rows or not layout.is_document(x.name)]
        self.unpacked = 0
        boards = list(Board.objects.with_related().filter(track__task=self.task))
        if self.files and not boards:
            raise Invalid(_("This task has no boards yet. Add its test data first."))
        paths = [each.name for each in self.files]
        self.layout = layout.Layout(boards, load.name, paths, load.phase, load.track)
        #: The paths that are left out on purpose, by the note that says why.
        self.left_out = defaultdict(list)
        self.left_out[_DOCUMENTS] = sorted({each.name for each in others} - set(paths))
        self.team_rows = self.tables.by_team()
        self.accepted: list[tuple[PlannedRun, StoredFile, Cells]] = []
        #: The path of the first run with each content, and of each entry's primary run.
        self.firsts: dict[object, str] = {}

    def take(self, file: AnyFile) -> None:
        with self._naming(file.name):
            own = _merged(self.rows.get(file.name, []))
            if own.get("standing") in (FAILED, POST_EVALUATION):
                self.left_out[_UNRANKED].append(file.name)
                return
            team = own.get("team") or self.layout.team_of(file.name)
            cells = _merged(self.team_rows.get(names.key(team), [])) | own | {"team": team}
            try:
                self._take_run(file, self.layout.board_of(file.name, cells), cells)
            except layout.NoCorpus:
                if not _PACKED.search(file.name) or file.name not in self.layout.paths:
                    raise
                self._open(file)

    def _open(self, packed: AnyFile) -> None:
        """An archive that is for no one corpus stands for a folder."""
        if self.unpacked <= limits().unpacked:
            inner = self.stack.enter_context(checks.unpacked(packed))
            self.unpacked += sum(map(on_disk.size, inner))
        if self.unpacked > limits().unpacked:
            raise Invalid(too_large_unpacked_message())
        sources.require_few([*self.files, *inner])
        for each in inner:
            name = f"{_PACKED.sub('', packed.name)}/{each.name}"
            if layout.is_document(name):
                self.left_out[_DOCUMENTS].append(name)
            else:
                self.rows[name] = self.rows.get(packed.name, [])
                self.files.append(replace(each, name=name))

    def _take_run(self, file: AnyFile, board: Board, cells: Cells) -> None:
        system = cells.get("system") or cells.get("name") or self.layout.system_of(file.name)
        details = _details(cells, system or cells["team"])
        given = self._answers(Question.About.RUN, cells)
        if on_disk.size(file) > limits().unpacked:
            raise Invalid(too_large_unpacked_message())
        usual = board.corpus.fields
        file = on_disk.choosing(
            file,
            text=cells.get("field", ""),
            usual=usual.get("run", ""),
            id=cells.get("id_field") or usual.get("id", ""),
        )
        checked = datasets.validate(board.test_set.version, file)
        stored = files.accept(file, checked.found)
        run = PlannedRun(
            path=file.name,
            team=cells["team"],
            board=board.pk,
            version=board.test_set.version.pk,
            answers=given,
            sha256=stored.sha256,
            warnings=checked.warnings,
            preview=checked.preview,
            **details,
        )
        entry = names.key(run.team), run.board
        content = entry, run.sha256, run.system, run.received_at, cells.get("field")
        if not run.primary and self.firsts.setdefault(content, run.path) != run.path:
            self.left_out[_COPIES].append(run.path)
        elif run.primary and self.firsts.setdefault(entry, run.path) != run.path:
            message = _("“{name}” is the team's primary run on this board too. Mark only one.")
            raise Invalid(message.format(name=self.firsts[entry]))
        else:
            self.firsts.setdefault(content, run.path)
            self.accepted.append((run, stored, cells))

    def result(self) -> tuple[Plan, list[StoredFile]]:
        said = {key: [row.cells for row in rows] for key, rows in self.team_rows.items()}
        for run, _file, cells in self.accepted:
            said.setdefault(names.key(run.team), []).append(cells)
        teams = {}
        for key, rows in sorted(said.items()):
            with self._naming(rows[0]["team"]):
                teams[key] = self._team(rows)
        kept = [(run, file) for run, file, _cells in self.accepted if names.key(run.team) in teams]
        for run, _file in kept:
            run.team = teams[names.key(run.team)].name
        self.plan.teams, self.plan.runs = list(teams.values()), [run for run, _file in kept]
        self.plan.notes += [
            _(why).format(names=", ".join(paths)) for why, paths in self.left_out.items() if paths
        ]
        self.plan.faults = list(map(line, self.plan.faults))
        self.plan.notes = list(map(line, self.plan.notes))
        return self.plan, [file for _run, file in kept]

    def _team(self, rows: Sequence[Cells]) -> PlannedTeam:
        asked = [x for x in self.tables.questions if x.about == Question.About.TEAM]
        cells: Cells = {}
        for column in (*tables.OF_TEAM[1:], *map(tables.column_of, asked)):
            values = list(dict.fromkeys(row[column] for row in rows if column in row))
            if values[1:]:
                message = _("Its “{column}” is both “{first}” and “{second}”. Keep one.")
                raise Invalid(message.format(column=column, first=values[0], second=values[1]))
            if values:
                cells[column] = values[0]
        names.require_visible(rows[0]["team"])
        status = cells.get("status", Team.Status.APPROVED).lower()
        require_one_of("status", status, Team.Status.values)
        words = {column: cells.get(column, "") for column in ("affiliation", "description")}
        team = assign(Team(), name=rows[0]["team"], **words)
        return PlannedTeam(
            name=team.name,
            affiliation=team.affiliation,
            description=team.description,
            status=status,
            answers=self._answers(Question.About.TEAM, cells),
        )

    def _answers(self, about: str, cells: Cells) -> dict[int, str]:
        asked = {tables.column_of(x): x.slug for x in self.tables.questions if x.about == about}
        given = {slug: cells[column] for column, slug in asked.items() if column in cells}
        checked = answers.checked(self.task, about, given) if given else {}
        return {question.pk: value for question, value in checked.items() if value}

    @contextmanager
    def _naming(self, subject: str) -> Iterator[None]:
        """Note a fault, and go on to the next."""
        try:
            yield
        except (Invalid, InputError) as fault:
            self.plan.faults.append(joined(": ", [subject, fault]))


def _merged(rows: Sequence[tables.Row]) -> Cells:
    return {column: cell for row in rows for column, cell in row.cells.items()}


def _details(cells: Mapping[str, str], system: str) -> dict[str, Any]:
    """What the tables say of a run, checked."""
    standing = cells.get("standing", Submission.Standing.COUNTED).lower()
    require_one_of("standing", standing, Submission.Standing.values)
    primary = cells.get("primary", "no").lower()
    if primary not in _YES + answers.NO:
        require_one_of("primary", primary, ("yes", "no"))
    system = line(system)[-100:] or "run"
    run = assign(Submission(), name=cells.get("name", system), resources=cells.get("resources", ""))
    return {
        "name": run.name,
        "system": system,
        "resources": run.resources,
        "received_at": _time(cells["received"]) if "received" in cells else None,
        "standing": standing,
        "reason": text(cells.get("reason", "")),
        "primary": primary in _YES,
    }


def _time(cell: str) -> datetime:
    try:
        instant = datetime.fromisoformat(cell)
    except ValueError:
        message = _("“{value}” is not a time. Write “received” like 2017-06-30 18:00, in UTC.")
        raise Invalid(message.format(value=cell)) from None
    instant = instant if instant.tzinfo else instant.replace(tzinfo=UTC)
    if not datetime.fromtimestamp(0, UTC) < instant <= timezone.now():
        raise Invalid(_("“{value}” is in the future, or before 1970.").format(value=cell))
    return instant
