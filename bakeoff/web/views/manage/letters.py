"""Writing to teams: choose them and see who they are, then write."""

from functools import partial
from itertools import groupby

from django.conf import settings
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain.notices import letters
from bakeoff.models import Membership, Team
from bakeoff.web.forms.notices import AudienceForm, LetterForm
from bakeoff.web.shortcuts import bind, for_organizers, form_page, page, paginate, perform


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = AudienceForm(viewer, request.GET)
    teams = letters.recipients(viewer, form.audience())
    listed = paginate(request, teams.prefetch_related("memberships__user"))
    sent = viewer.task.letters.select_related("author").annotate(
        people=Count("notices"), mailed=Count("notices", filter=Q(notices__is_mailed=True))
    )
    context = {"page": listed, "by_mail": letters.reached_by_mail(viewer)}
    return page(
        request, viewer, "manage/letters.html", form=form, sent=sent.order_by("-id"), **context
    )


@for_organizers
def write(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    audience = AudienceForm(viewer, request.GET).audience()
    can_take_replies = settings.HAS_MAIL and viewer.user.has_verified_address
    form = bind(request, LetterForm, can_take_replies=can_take_replies)
    teams = letters.recipients(viewer, audience)
    named = Truncator(_with_members(teams)).chars(600)  # The page before lists them all.

    def watch() -> dict[str, object]:
        last = viewer.task.letters.first()
        return {
            _("Recipients"): _with_members(letters.recipients(viewer, audience)),
            _("The latest letter"): last and f"#{last.pk} {last.subject}",
        }

    return form_page(
        request,
        viewer,
        form,
        partial(letters.send, viewer, audience),
        back=reverse("letters", args=[viewer.task.slug]),
        done=_("The letter is on its way."),
        watch=watch,
        title=_("Write to teams"),
        intro=_("To these teams ({count}): {teams}").format(count=teams.count(), teams=named),
        button=_("Send"),
    )


def _with_members(teams: QuerySet[Team]) -> str:
    members = Membership.objects.filter(team__in=teams).order_by("team", "pk")
    rows = groupby(members.values_list("team__name", "user__username"), lambda row: row[0])
    named = (f"{team} ({', '.join(name for _team, name in group)})" for team, group in rows)
    return "; ".join(named) or "–"


@require_POST
@for_organizers
def withdraw(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    back = reverse("letters", args=[viewer.task.slug])
    done = _("The letter is withdrawn. Mail that has gone cannot be called back.")
    return perform(request, partial(letters.withdraw, viewer, pk), back=back, done=done)
