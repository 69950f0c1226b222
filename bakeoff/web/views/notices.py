"""A person's notices, and opting out of them."""

from functools import partial

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from bakeoff import access
from bakeoff.domain.notices import preferences, reading
from bakeoff.errors import Invalid
from bakeoff.models import Topic
from bakeoff.web.forms.notices import TopicsForm
from bakeoff.web.shortcuts import bind, page, paginate, perform


def index(request: HttpRequest) -> HttpResponse:
    user = access.require_account(request.user)
    listed = paginate(request, reading.current(user).values_list("pk", flat=True), 30)
    rows = reading.worded(user, reading.current(user).filter(pk__in=list(listed)))
    reading.mark_read(user, list(listed))
    is_unmailed = settings.HAS_MAIL and not user.has_verified_address
    return page(request, None, "notices/index.html", page=listed, rows=rows, unmailed=is_unmailed)


@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    user = access.require_account(request.user)
    form = bind(request, TopicsForm, user)
    if not form.is_valid():
        raise Invalid(_("There is no such topic. Open your account page again."))
    act = partial(preferences.choose, user, **form.changes())
    return perform(request, act, back=reverse("account"), done=_("Your choice is saved."))


@csrf_exempt  # A mail program sends this form with no cookie. The secret is the permission.
def unsubscribe(request: HttpRequest, secret: str, topic: str) -> HttpResponse:
    """Opening it changes nothing, since scanners open every link. A POST is never redirected."""
    if topic not in Topic.values:
        raise access.not_found()
    user = preferences.subscriber(secret)
    if request.method == "POST":
        topics = Topic.values if "all" in request.POST else [topic]
        if "undo" in request.POST:
            preferences.choose(user, unmute=topics)
        else:
            preferences.choose(user, mute=topics)
    return page(
        request,
        None,
        "notices/unsubscribe.html",
        topic=Topic(topic).label,
        is_muted=topic in user.muted,
        are_all_muted=user.muted == Topic.values,
    )
