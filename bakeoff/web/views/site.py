from itertools import groupby
from operator import attrgetter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff import access, detours
from bakeoff.domain.setup import stages
from bakeoff.middleware import refuse
from bakeoff.web.shortcuts import page, paginate


def home(request: HttpRequest) -> HttpResponse:
    tasks = stages.with_stage(access.listed_tasks(request.user))
    shown = paginate(request, tasks.prefetch_related("phases", "subtasks", "corpora", "tracks"), 30)
    groups = [(stages.Stage(x), list(own)) for x, own in groupby(shown, attrgetter("stage"))]
    return page(request, None, "home.html", page=shown, groups=groups)


def resume(request: HttpRequest) -> HttpResponse:
    messages.warning(request, _("Nothing was done. If you still want it, do it again here."))
    return HttpResponseRedirect(detours.local(request.GET.get("next", "")) or reverse("home"))


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    """CSRF protection refused a form, as it does once cookies are lost or after a new sign-in."""
    back = detours.referrer(request) or detours.page_above(request.path)
    context = {"back": back, "redirect_field_value": detours.resuming(back)}
    return render(request, "403_csrf.html", context, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, access.not_found())
