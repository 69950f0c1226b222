from contextlib import suppress
from functools import partial

from allauth.account.views import password_reset, password_set
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bakeoff import access, detours
from bakeoff.domain import accounts, providers, verification
from bakeoff.domain.writes import line
from bakeoff.errors import NotFound, TooMany
from bakeoff.models import User
from bakeoff.web.forms.accounts import EmailForm, PasswordForm, RolesForm, TokenForm
from bakeoff.web.presence import owner_present
from bakeoff.web.shortcuts import bind, form_page, page, paginate, perform, refusals

#: The cookie that carries a new token over one redirect, so that the server never stores it.
_NEW_TOKEN = "new_token"


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = access.require_account(request.user)
    form = bind(request, TokenForm)
    if form.is_valid():
        response = redirect("account")
        with refusals(request):
            response.set_cookie(
                _NEW_TOKEN,
                accounts.issue_token_once(user, **form.cleaned_data),
                max_age=60,
                path=request.path,
                secure=request.is_secure(),
                httponly=True,
                samesite="Strict",
            )
        return response
    secret = request.COOKIES.get(_NEW_TOKEN)
    token = accounts.token(secret) if secret else None
    shown = secret if token and token.user == user else None
    linked = providers.linked(user)
    answer = page(
        request,
        None,
        "accounts/account.html",
        form=form,
        secret=shown,
        links=providers.links(user),
        unlinked=[each for each in providers.offered().values() if each not in linked],
        is_stranded=not linked and not user.has_usable_password(),
        may_verify=verification.is_due(user),
    )
    if secret:
        answer.delete_cookie(_NEW_TOKEN, path=request.path)
    return answer


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = access.require_account(request.user)

    def revoke() -> None:
        with suppress(NotFound):  # A double click has revoked it already.
            accounts.revoke_token(user, pk)

    return perform(request, revoke, back=reverse("account"), done=_("The token no longer works."))


@owner_present
def change_email(request: HttpRequest) -> HttpResponse:
    user = access.require_account(request.user)
    form = bind(request, EmailForm, request, initial={"email": user.email})
    change, title = partial(accounts.change_email, user), _("Change your email address")
    intro = _(
        "We mail a link to the new address. Until you open it, you get no notices by mail, and "
        "cannot take part in tasks that require a verified address."
    )
    return form_page(
        request,
        None,
        form,
        change,
        back=reverse("account"),
        title=title,
        intro=intro if settings.HAS_MAIL else "",
    )


@require_POST
def send_verification(request: HttpRequest) -> HttpResponse:
    user = access.require_account(request.user)
    back = detours.local(request.POST.get("next", "")) or reverse("account")
    if not verification.is_due(user):
        return redirect(back)

    def send() -> None:
        if not ratelimit.consume(request, action="confirm_email"):
            raise TooMany(_("Several links are on their way. Look in your spam folder, or wait."))
        verification.send_link(user)

    done = _("A link is on its way to {email}.").format(email=user.email)
    return perform(request, send, back=back, done=done)


def verify_email(request: HttpRequest, key: str) -> HttpResponse:
    if not request.user.is_authenticated:
        messages.info(request, _("Sign in to finish verifying your address."))
    user = access.require_account(request.user)
    follow = partial(verification.follow_link, user, key)
    return perform(request, follow, back=reverse("account"), done=_("Your address is verified."))


set_password = owner_present(password_set)


@owner_present
def delete(request: HttpRequest) -> HttpResponse:
    user = access.require_account(request.user)

    def leave() -> None:
        accounts.delete(user)
        logout(request)

    return form_page(
        request,
        None,
        bind(request, PasswordForm, request),
        leave,
        back=reverse("home"),
        done=_("Your account is deleted."),
        title=_("Delete your account"),
        intro=_(
            "This cannot be undone. Your teams' runs and results stay, under the teams' names. "
            "Organizers keep the record of each licence that you accepted, with your user name."
        ),
        button=_("Delete my account"),
        danger=True,
    )


def forgot_password(request: HttpRequest) -> HttpResponse:
    if settings.HAS_MAIL:
        return password_reset(request)
    return page(request, None, "accounts/no_mail.html")


def users(request: HttpRequest) -> HttpResponse:
    access.require_admin(request.user)
    search = line(request.GET.get("q", ""))
    found = User.objects.filter(Q(username__icontains=search) | Q(email__icontains=search))
    listed = paginate(request, found.order_by("username"))
    return page(request, None, "accounts/users.html", page=listed, search=search)


def user(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.require_admin(request.user)
    found = access.find(User.objects.all(), pk=pk)
    form, change = bind(request, RolesForm, found), partial(accounts.set_roles, admin, found)
    return form_page(request, None, form, change, back=reverse("users"), title=found.username)


@require_POST
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    access.require_admin(request.user)
    found = access.find(User.objects.all(), pk=pk)
    link = request.build_absolute_uri(accounts.reset_path(found))
    return page(request, None, "accounts/reset_link.html", person=found, link=link)
