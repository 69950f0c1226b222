"""What most views share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.errors import Refusal, SignInNeeded
from bakeoff.models import Submission
from bakeoff.reports.static_site.visits import Visit
from bakeoff.web.forms.guard import Guard, Repeated, Watch
from scoring import InputError

View = Callable[..., HttpResponseBase]
F = TypeVar("F", bound=BaseForm)

#: The session key that names the task which an organizer is previewing as a participant.
PREVIEW = "preview"


def in_task(view: View) -> View:
    """Calls `view(request, viewer, …)` for the task that the route names."""

    @wraps(view)
    def wrapper(request: HttpRequest, task: str, **kwargs: Any) -> HttpResponseBase:
        viewer = access.task(request.user, task, preview=request.session.get(PREVIEW))
        response = view(request, viewer, **kwargs)
        if viewer.task.unlisted:  # A page says so itself, but a download cannot.
            response["X-Robots-Tag"] = "noindex"
        return response

    return wrapper


def for_organizers(view: View) -> View:
    """Like `in_task`, for organizers alone. Coming here ends a preview."""

    @wraps(view)
    def wrapper(request: HttpRequest, task: str, **kwargs: Any) -> HttpResponseBase:
        viewer = access.task(access.require_account(request.user), task)
        viewer.require_organizer()
        request.session.pop(PREVIEW, None)
        return view(request, viewer, **kwargs)

    return wrapper


def on_run(view: Callable[[HttpRequest, Viewer, Submission], HttpResponse]) -> View:
    """Calls `view(request, viewer, run)` for the run that the route names."""

    @wraps(view)
    def wrapper(request: HttpRequest, run: int, task: str = "") -> HttpResponse:
        preview = request.session.get(PREVIEW)
        return view(request, *access.run(request.user, run, slug=task, preview=preview))

    return wrapper


def page(
    request: HttpRequest, viewer: Viewer | None, template: str, **context: Any
) -> HttpResponse:
    """Render a page, inside its task's frame if it has a viewer."""
    frame: dict[str, Any] = {"viewer": viewer, "task": viewer.task} if viewer else {}
    if request.resolver_match and "/manage/" in request.resolver_match.route:
        frame["tab"] = "manage"
    return render(request, template, frame | context)


def bind(request: HttpRequest, form_class: type[F], *args: Any, **kwargs: Any) -> F:
    """The form as posted, or blank."""
    if request.method == "POST":
        kwargs |= {"data": request.POST, "files": request.FILES}
    return form_class(*args, **kwargs)


@contextmanager
def refusals(place: BaseForm | HttpRequest) -> Iterator[None]:
    """Show a refusal on the form, which keeps what was typed, or else atop the next page."""
    try:
        yield
    except SignInNeeded:
        raise
    except (Refusal, InputError) as error:
        if isinstance(place, BaseForm):
            place.add_error(None, str(error))
        else:
            messages.error(place, str(error))


def carry_out(
    request: HttpRequest,
    viewer: Viewer | None,
    guard: Guard,
    act: Callable[[], object],
    done: str = "",
) -> None:
    """Do the act and say `done`, unless the guard refuses it or knows it to be done already."""
    try:
        with translation.override(guard.language):
            if viewer is None:
                with transaction.atomic():
                    guard.check()
                    act()
            else:
                viewer.preconditions.append(guard.check)
                act()
    except Repeated:
        messages.info(request, _("This form was sent twice, and took effect once."))
    else:
        messages.success(request, done)


def form_page(
    request: HttpRequest,
    viewer: Viewer | None,
    form: BaseForm,
    act: Callable[..., object],
    *,
    back: str,
    done: str = "",
    watch: Watch = dict,
    **context: Any,
) -> HttpResponse:
    """A page that is one form: call `act` with what was typed, then go `back` and say `done`.

    The context takes a `title`, and may take an `intro`, `warnings`, a `button` and `danger`.
    """
    guard = Guard(request, form, watch)
    if form.is_valid():
        with refusals(form):
            carry_out(request, viewer, guard, partial(act, **form.cleaned_data), done)
            return redirect(back)
    return page(request, viewer, "forms/page.html", form=form, guard=guard, back=back, **context)


def confirm(
    request: HttpRequest, viewer: Viewer | None, act: Callable[[], object], **context: Any
) -> HttpResponse:
    """Ask before an act that cannot be undone."""
    return form_page(request, viewer, bind(request, Form), act, danger=True, **context)


def confirm_deletion(
    request: HttpRequest, viewer: Viewer, name: object, delete: Callable[[], object], *, back: str
) -> HttpResponse:
    return confirm(
        request,
        viewer,
        delete,
        back=back,
        title=_("Delete {name}?").format(name=name),
        intro=_("This cannot be undone."),
        button=_("Delete"),
    )


def perform(
    request: HttpRequest,
    act: Callable[[], object],
    *,
    back: str,
    done: str = "",
    viewer: Viewer | None = None,
    watch: Watch = dict,
) -> HttpResponse:
    """The work of a single button. One that has a `Guard` on its page needs the `viewer`."""
    with refusals(request):
        if viewer:
            carry_out(request, viewer, Guard(request, watch=watch), act, done)
        else:
            act()
            messages.success(request, done)
    return redirect(back)


def paginate(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    """The page that `?page=` names. Show it with pager.html."""
    if isinstance(request, Visit):  # It has no search but the browser's own.
        size = 1000
    return Paginator(rows, size).get_page(request.GET.get("page"))
