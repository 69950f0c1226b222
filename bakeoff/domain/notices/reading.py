"""One person's notices: those that they may see, and that are still true."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.notices import wording
from bakeoff.domain.notices.wording import Words
from bakeoff.models import Evaluation, Notice, Phase, Submission, Team, User

About = Notice.About

_LOST_BY_RESCORING = Submission.objects.filter(
    current__state=Evaluation.State.FAILED, current__is_rescore=True
)
_RUNS_IN_PHASE = Submission.objects.filter(
    entry__team=OuterRef("team"), entry__board__test_set__phase=OuterRef("phase")
)
#: The other acts replace or delete the notices that they make untrue.
_STILL_TRUE = (
    Q(is_void=False)
    & (~Q(about=About.WAITING) | Q(team__status=Team.Status.WAITING))
    & (~Q(about=About.FAILURE) | Q(run__current__state=Evaluation.State.FAILED))
    & (~Q(about=About.RESCORING) | Q(team__in=_LOST_BY_RESCORING.values("entry__team")))
    & (~Q(about=About.RELEASE, phase__results=Phase.Results.TEAM) | Exists(_RUNS_IN_PHASE))
    & ~Q(run__standing=Submission.Standing.WITHDRAWN)
)


def current(user: User) -> QuerySet[Notice]:
    return access.notices(user).filter(_STILL_TRUE)


def wanted(user: User) -> QuerySet[Notice]:
    """Leaving out the topics that they have opted out of."""
    muted = [about for about, topic in Notice.TOPICS.items() if topic in user.muted]
    return current(user).exclude(about__in=muted)


def count_unread(user: User) -> int:
    """Every page shows it, so the usual case takes one plain query, and any other case two."""
    if not user.notices.filter(is_read=False, is_void=False).exists():
        return 0
    return wanted(user).filter(is_read=False).count()


def worded(user: User, notices: QuerySet[Notice]) -> list[tuple[Notice, Words]]:
    rows = notices.select_related(
        *("team__task", "corpus", "phase__task", "announcement", "letter__author"),
        *("run__current", "run__entry__board__track"),
        *("run__entry__board__test_set__corpus", "run__entry__board__test_set__phase"),
    )
    viewers: dict[int, Viewer] = {}
    found = []
    for notice in rows:
        viewer = viewers.setdefault(notice.team.task_id, Viewer(user, notice.team.task))
        if words := wording.word(viewer, notice):
            found.append((notice, words))
    return found


def mark_read(user: User, notices: Iterable[int]) -> None:
    user.notices.filter(pk__in=notices).update(is_read=True)
