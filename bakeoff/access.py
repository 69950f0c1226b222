"""Who may see and do what. Pages, the API, exports and downloads all ask here, and only here.

A method named `sees_…` answers; one named `require_…` raises a refusal that says what to do.
One named for a noun fetches that object and authorises it in the same call.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import Model, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff import zones
from bakeoff.errors import Forbidden, NotFound, SignInNeeded
from bakeoff.models import (
    Acceptance,
    Attachment,
    Board,
    Corpus,
    Entry,
    Evaluation,
    Image,
    Load,
    Membership,
    Notice,
    Phase,
    Program,
    Question,
    Submission,
    Subtask,
    Task,
    Team,
    TestSet,
    User,
)
from scoring.categories import FEW_ITEMS

Person = User | AnonymousUser
M = TypeVar("M", bound=Model)


def find(rows: QuerySet[M], **lookup: object) -> M:
    """The one matching row. What is hidden gets the same answer as what does not exist."""
    if "\0" not in "".join(map(str, lookup.values())):
        for row in rows.filter(**lookup).order_by()[:1]:  # Django is slow to order wide queries.
            return row
    raise not_found()


def allows(requirement: Callable[[M], object], subject: M) -> bool:
    """Whether a `require_…` would pass, for deciding what to offer on a page."""
    try:
        requirement(subject)
    except (Forbidden, SignInNeeded):
        return False
    return True


def require_account(person: Person) -> User:
    if not isinstance(person, User):
        raise SignInNeeded(_("Sign in first. For the API, send “Authorization: Bearer TOKEN”."))
    return person


def may_create_tasks(person: Person) -> bool:
    return isinstance(person, User) and (person.is_organizer or person.is_superuser)


def require_task_creator(person: Person) -> User:
    user = require_account(person)
    if not may_create_tasks(user):
        raise Forbidden(_("Only organizers can create tasks. Ask this site's admin."))
    return user


def require_admin(person: Person) -> User:
    user = require_account(person)
    if not user.is_superuser:
        raise Forbidden(_("Only this site's admins can do that."))
    return user


def tasks(person: Person) -> QuerySet[Task]:
    """Those whose address works: published tasks, and the drafts that this person organizes."""
    if not isinstance(person, User):
        return Task.objects.filter(published=True)
    if person.is_superuser:
        return Task.objects.all()
    return Task.objects.filter(Q(published=True) | Q(pk__in=person.organized_tasks.values("pk")))


def listed_tasks(person: Person) -> QuerySet[Task]:
    """Those that this person may come upon. An unlisted one is shown to its own people alone."""
    if not isinstance(person, User):
        return tasks(person).filter(unlisted=False)
    if person.is_superuser:
        return tasks(person)
    organized, joined = person.organized_tasks.values("pk"), person.memberships.values("task")
    return tasks(person).filter(Q(unlisted=False) | Q(pk__in=organized) | Q(pk__in=joined))


def task(person: Person, slug: str, *, preview: str | None = None) -> "Viewer":
    """This person's view of a task. `preview` names a task to see as a participant would."""
    return Viewer(person, find(tasks(person), slug=slug), previewing=preview == slug)


def run(
    person: Person, pk: int, *, slug: str = "", preview: str | None = None
) -> tuple["Viewer", Submission]:
    """A run that this person may know of, with their view of its task.

    Numbers can be guessed, so outsiders need the `slug` of an unlisted task too.
    """
    found = find(Submission.objects.with_related(), pk=pk)
    own = found.team.task
    viewer = task(person, own.slug, preview=preview)
    is_led_here = slug == own.slug if slug else not own.unlisted or viewer.organizes or viewer.team
    if not (is_led_here and viewer.sees_run(found)):
        raise not_found()
    return viewer, found


def notices(user: User) -> QuerySet[Notice]:
    """A person's notices, for as long as they have the role that each was written for."""
    organizes = Q(team__task__in=user.organized_tasks.values("pk"))
    belongs = Q(team__in=Membership.objects.filter(user=user).values("team"))
    is_for_organizers = Q(about=Notice.About.WAITING)
    is_released = Q(phase__results=Phase.Results.PUBLIC) | Q(
        phase__results=Phase.Results.TEAM, was=Phase.Results.ORGANIZERS
    )
    return user.notices.filter(
        (is_for_organizers & organizes) | (~is_for_organizers & belongs),
        Q(team__task__published=True) | organizes,
        ~Q(about=Notice.About.RELEASE) | is_released,
    )


@dataclass(frozen=True, eq=False)
class Viewer:
    """One person in one task, for the length of one request."""

    person: Person
    task: Task
    previewing: bool = False
    #: Checks that raise a refusal unless things are as this person last saw them.
    preconditions: list[Callable[[], None]] = field(default_factory=list)

    def refresh(self) -> None:
        """Read the task again, and forget this person's team, role and licences."""
        try:
            self.task.refresh_from_db()
        except Task.DoesNotExist:
            raise not_found() from None
        for name in ("organizes", "team", "_accepted"):
            vars(self).pop(name, None)

    # Who this is

    @property
    def user(self) -> User:
        return require_account(self.person)

    @cached_property
    def organizes(self) -> bool:
        if self.previewing or not isinstance(self.person, User):
            return False
        return self.person.is_superuser or self.task.organizers.contains(self.person)

    @cached_property
    def team(self) -> Team | None:
        if not isinstance(self.person, User):
            return None
        return self.task.teams.filter(memberships__user=self.person).first()

    def belongs_to(self, team_id: int | None) -> bool:
        return self.team is not None and self.team.pk == team_id

    def is_insider(self, team_id: int | None) -> bool:
        """Members and organizers see a team's page, files, receipts, warnings and real names."""
        return self.organizes or self.belongs_to(team_id)

    def require_organizer(self) -> User:
        if self.user and not self.organizes:
            raise Forbidden(_("Only this task's organizers can do that."))
        return self.user

    def require_team(self) -> Team:
        if self.user and self.team is not None:
            return self.team
        raise Forbidden(_("You have no team in this task yet. Create one, or join by invitation."))

    def require_member(self, team: Team) -> None:
        if self.user and not self.belongs_to(team.pk):
            raise Forbidden(_("Only the team's members can do that."))
        self.require_verified()

    @property
    def must_verify(self) -> bool:
        """A site that sends no mail gives people no way to verify, so there no task asks it."""
        is_asked = self.task.require_verified_email and settings.HAS_MAIL
        if not is_asked or self.organizes or not isinstance(self.person, User):
            return False
        return not self.person.has_verified_address

    def require_verified(self) -> None:
        """Making or joining a team, acting for it, and data that is not open to visitors."""
        if self.must_verify:
            raise Forbidden(
                _("This task requires a verified email address. Verify yours on your account page.")
            )

    # Results

    def sees_board(self, phase: Phase) -> bool:
        """Ranks, groups, rivals, baseline, topline and the statistics of the gold."""
        return self.organizes or phase.results == Phase.Results.PUBLIC

    def sees_own_scores(self, phase: Phase) -> bool:
        return self.organizes or not phase.is_blind

    def sees_names(self, phase: Phase, team_id: int | None) -> bool:
        """The team's name, affiliation and description, and its runs' names and resources."""
        return (self.sees_board(phase) and not phase.anonymous) or self.is_insider(team_id)

    def sees_answer(self, question: Question, phase: Phase, team_id: int | None) -> bool:
        """One that is shown tells who a team is, as its name does."""
        return self.sees_names(phase, team_id) if question.shown else self.is_insider(team_id)

    def sees_run(self, run: Submission) -> bool:
        return self.is_insider(run.entry.team_id) or (
            self.sees_board(run.board.phase) and run.is_listed
        )

    def sees_score(self, run: Submission) -> bool:
        return self.sees_run(run) and self.sees_own_scores(run.board.phase)

    def sees_message(self, run: Submission) -> bool:
        """What a program wrote for the team. Unless the run failed, it may hint at the scores."""
        has_failed = run.state == Evaluation.State.FAILED
        return self.is_insider(run.entry.team_id) and (has_failed or self.sees_score(run))

    def sees_log(self, run: Submission) -> bool:
        """It may quote gold and scores. Sharing it waits for a switch; taking it back does not."""
        if self.organizes:
            return True
        settings = (run.evaluation.version.options, run.board.corpus.intended.all_options)
        is_shared = all(each.get("log") == "team" for each in settings)
        return is_shared and self.belongs_to(run.entry.team_id) and self.sees_score(run)

    def sees_default_primary(self, phase: Phase) -> bool:
        """Which run is best is a score in disguise."""
        return phase.primary == Phase.Primary.LATEST or self.sees_own_scores(phase)

    def require_board(self, phase: Phase) -> None:
        if not self.sees_board(phase):
            raise Forbidden(_("The organizers have not made this phase's results public yet."))

    def categories(self, test_set: TestSet) -> dict[str, int]:
        """The sizes of those whose scores go with the board's. A few items' would show gold."""
        sizes = dict(test_set.version.category_sizes)
        large = {name: size for name, size in sizes.items() if size >= FEW_ITEMS}
        return sizes if large == sizes or self.sees_gold(test_set) else large

    # Data

    def sees_gold(self, test_set: TestSet) -> bool:
        """Gold, and all that shows it: marked errors, missed words and per-item scores."""
        return allows(self.require_gold, test_set)

    def has_licence(self, corpus: Corpus) -> bool:
        return self.organizes or not corpus.licence or (corpus.pk, corpus.licence) in self._accepted

    @cached_property
    def _accepted(self) -> set[tuple[int, str]]:
        """Each corpus's id, with each wording of its licence that this person has accepted."""
        if not isinstance(self.person, User):
            return set()
        rows = Acceptance.objects.filter(user=self.person, corpus__task=self.task)
        return set(rows.values_list("corpus", "licence"))

    def require_training(self, corpus: Corpus) -> None:
        """Training data and attachments, the addresses of links included."""
        if self.organizes:
            return
        is_by_approval = self.task.registration == Task.Registration.APPROVAL
        if is_by_approval or corpus.licence:
            self.require_verified()
        if is_by_approval:
            _require_approved(self.require_team())
        if not self.has_licence(corpus) and self.user:
            raise Forbidden(
                _("Accept the licence of {corpus} first, on the task's page.").format(corpus=corpus)
            )

    def require_input(self, test_set: TestSet) -> None:
        if not self.organizes and not test_set.phase.has_opened():
            raise Forbidden(_("The test input unlocks when its phase opens."))
        self.require_training(test_set.corpus)

    def require_given_input(self, test_set: TestSet) -> None:
        """The organizer's own file, which may hold more than the input."""
        self.require_input(test_set)
        if not self.organizes and not test_set.version.offers_input:
            raise Forbidden(_("The organizers offer this input only in its clean form."))
        if test_set.version.input_is_gold:
            self.require_gold(test_set)

    def require_gold(self, test_set: TestSet) -> None:
        if not self.organizes and not test_set.phase.gold_released:
            raise Forbidden(_("The organizers have not released this phase's gold."))
        self.require_input(test_set)

    def require_file(self, run: Submission) -> None:
        """Even when its score is public: a good run is nearly the gold."""
        if self.user and not self.is_insider(run.entry.team_id):
            raise Forbidden(_("Only a run's team and the organizers can download it."))

    # Taking part

    def require_upload(self, entry: Entry, at: datetime, *, for_team: bool = False) -> None:
        """Organizers who upload `for_team` are not bound by the phase's dates."""
        phase, corpus = entry.board.phase, entry.board.corpus
        if for_team:
            self.require_organizer()
        else:
            self.require_member(entry.team)
        _require_approved(entry.team)
        if entry.team.barred_from.contains(corpus):
            raise Forbidden(_("This team is barred from {corpus}.").format(corpus=corpus))
        if phase.is_frozen:
            if not phase.post_evaluation:
                raise Forbidden(_("This phase's results are frozen, and it takes no more runs."))
        elif not for_team:
            _require_in_time(entry, at)

    def require_choice(self, run: Submission) -> None:
        """Picking a primary run, or withdrawing one."""
        self.require_member(run.team)
        require_unfrozen(run)
        if not run.post_evaluation and run.entry.is_past_deadline(timezone.now()):
            raise Forbidden(_("Your deadline has passed, so your runs on this board are fixed."))

    def require_details(self, run: Submission) -> None:
        """Renaming a run, or declaring its resources."""
        self.require_member(run.team)
        require_unfrozen(run)

    def require_answering(self, run: Submission) -> None:
        """Changing a run's answers, which a freeze does not wholly end."""
        if self.user and not self.is_insider(run.entry.team_id):
            raise Forbidden(_("Only a run's team and the organizers can change its answers."))

    def may_replace_answers(self, run: Submission) -> bool:
        """What a team declared of a frozen run stands, unless an organizer corrects it."""
        return self.organizes or not run.is_frozen

    # Fetching

    def phase(self, slug: str) -> Phase:
        return find(self.task.phases.all(), slug=slug)

    def subtask(self, slug: str) -> Subtask:
        return find(self.task.subtasks.all(), slug=slug)

    def program(self, subtask: str, pk: int) -> Program:
        """Its files and its trials may hold gold."""
        self.require_organizer()
        return find(self.subtask(subtask).programs.select_related("file"), pk=pk)

    def image(self, name: str) -> Image:
        """It is as visible as its task."""
        return find(self.task.images.select_related("file"), name=name)

    def corpus(self, slug: str) -> Corpus:
        return find(self.task.corpora.all(), slug=slug)

    def attachment(self, corpus: str, pk: int) -> Attachment:
        found = self.corpus(corpus)
        self.require_training(found)
        return find(found.attachments.select_related("file"), pk=pk)

    def test_sets(self) -> QuerySet[TestSet]:
        rows = TestSet.objects.filter(phase__task=self.task)
        return rows.select_related("phase__task", "corpus__subtask", "active", "pending")

    def test_sets_with_files(self) -> QuerySet[TestSet]:
        """With all that `require_given_input` reads."""
        files = ("active__input", "active__clean_input", "active__gold")
        return self.test_sets().select_related(*files)

    def test_set(self, phase: str, corpus: str) -> TestSet:
        return find(self.test_sets(), phase__slug=phase, corpus__slug=corpus)

    def boards(self) -> QuerySet[Board]:
        """Which boards exist is no secret. Their results are read through `require_board`."""
        return Board.objects.with_related().filter(track__task=self.task)

    def board(self, phase: str, track: str, corpus: str) -> Board:
        return find(
            self.boards(),
            test_set__phase__slug=phase,
            track__slug=track,
            test_set__corpus__slug=corpus,
        )

    def inside_team(self, pk: int) -> Team:
        if self.user and not self.is_insider(pk):
            raise not_found()
        return find(self.task.teams.all(), pk=pk)

    def loads(self) -> QuerySet[Load]:
        self.require_organizer()
        return self.task.loads.all()

    def load(self, pk: int) -> Load:
        return find(self.loads(), pk=pk)

    def runs(self) -> QuerySet[Submission]:
        """Every run for an organizer; for anyone else, their own team's."""
        rows = Submission.objects.with_related().filter(entry__team__task=self.task)
        return rows if self.user and self.organizes else rows.filter(entry__team=self.team)

    def scored(self, test_set: TestSet, *keys: str) -> list[Evaluation]:
        """Scores that may be seen, each by its run's number or as "baseline" or "topline".

        Those two are the ones that were scored with the runs.
        """
        runs = {key: self._scored_run(test_set, key) for key in keys if _is_number(key)}
        version = next((each.version for each in runs.values()), test_set.version)
        references = version.evaluations.filter(state=Evaluation.State.SCORED, submission=None)
        if runs.keys() != set(keys):
            self.require_board(test_set.phase)
        return [runs.get(key) or find(references, role=key) for key in keys]

    def _scored_run(self, test_set: TestSet, key: str) -> Evaluation:
        rows = Submission.objects.with_related().filter(current__state=Evaluation.State.SCORED)
        found = find(rows, pk=int(key), entry__board__test_set=test_set)
        if not self.sees_score(found):
            raise not_found()
        found.evaluation.submission = found
        return found.evaluation


def require_unfrozen(subject: Phase | Submission) -> None:
    """Official results never change, whoever asks."""
    if subject.is_frozen:
        raise Forbidden(_("This phase's official results are frozen and cannot change."))


def _is_number(key: str) -> bool:
    return key.isascii() and key.isdecimal() and len(key) < 18


def _require_approved(team: Team) -> None:
    if team.status == Team.Status.WAITING:
        raise Forbidden(_("The team is waiting for an organizer's approval."))
    if not team.is_approved:
        raise Forbidden(_("The team was not admitted to this task. Ask the organizers."))


def _require_in_time(entry: Entry, at: datetime) -> None:
    phase = entry.board.phase
    if phase.opens and not phase.has_opened(at):
        message = _("This phase opens at {time}. Upload then.")
        raise Forbidden(message.format(time=zones.spell(phase.opens, phase.zone)))
    if entry.deadline and entry.is_past_deadline(at):
        if phase.gold_out_since:
            message = _("The deadline was {time}. It cannot be extended: the gold is out.")
        else:
            message = _("The deadline was {time}. Only organizers can extend it.")
        raise Forbidden(message.format(time=zones.spell(entry.deadline, phase.zone)))


def not_found() -> NotFound:
    return NotFound(_("There is nothing at this address, or you may not see it."))
