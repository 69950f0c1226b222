"""Template tags and filters that every template has."""

from datetime import datetime
from typing import Any

import nh3
from django import template
from django.conf import settings
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timeuntil
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from markdown_it.token import Token

from bakeoff import access, zones
from bakeoff.domain import providers
from bakeoff.domain.notices import reading
from bakeoff.domain.setup import prose
from bakeoff.models import Task, User
from bakeoff.reports import numbers
from bakeoff.web.forms.notices import TopicsForm
from scoring import Metric

register = template.Library()

_ADDRESSES = {"image": "src", "link_open": "href"}


@register.filter
def markdown(source: str, task: Task | None = None) -> SafeString:
    """Users' Markdown as safe HTML, with the task's images, and headings below the page's own."""
    tokens = prose.MARKDOWN.parse(source)
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
    if linking := [each for each in prose.inline(tokens) if each.type in _ADDRESSES]:
        known = {each.name: each.get_absolute_url() for each in task.images.all()} if task else {}
        for token in linking:
            _point_at_image(token, known, task)
    html = prose.MARKDOWN.renderer.render(tokens, prose.MARKDOWN.options, {})
    return mark_safe(nh3.clean(html, link_rel="nofollow noopener noreferrer"))


def _point_at_image(token: Token, known: dict[str, str], task: Task | None) -> None:
    """An image that is missing, or on another site and so blocked, leaves its description."""
    attribute = _ADDRESSES[token.type]
    written = str(token.attrs[attribute])
    address = prose.shortened(written, task) if task else written
    if name := prose.meant(address, known):
        token.attrs[attribute] = known[name]
    elif token.type == "image" and not address.startswith("/"):
        token.type = "text"


@register.filter
def when(instant: datetime | str | None, zone: str = "UTC") -> SafeString:
    """A time in the zone named. The page's script adds the reader's local time."""
    if not instant:
        return mark_safe("–")
    moment = datetime.fromisoformat(instant) if isinstance(instant, str) else instant
    shown = "\N{NO-BREAK SPACE}".join(zones.spell(moment, zone).rsplit(" ", 1))
    exact = moment.astimezone(zones.named(zone)).isoformat()
    return format_html('<time datetime="{}">{}</time>', exact, shown)


@register.filter
def time_left(instant: datetime | None) -> str:
    if instant is None or instant < timezone.now():
        return ""
    return _("in {time}").format(time=timeuntil(instant))


@register.filter
def number(value: float | None, metric: Metric | None = None) -> str:
    """A score at its metric's precision. With no metric, an int is a count and a float a score."""
    if value is None or isinstance(value, str):
        return value or numbers.DASH
    if metric:
        return numbers.score(value, metric)
    return numbers.fixed(value, 0 if isinstance(value, int) else 3 if abs(value) < 10 else 1)


@register.filter
def get(mapping: dict[Any, Any] | None, key: object) -> Any:
    return (mapping or {}).get(key)


@register.filter
def pairs(mapping: dict[Any, Any]) -> list[tuple[Any, Any]]:
    """In a template, `.items` would give the value of a key of that name."""
    return list(mapping.items())


@register.filter
def may_create_tasks(person: access.Person) -> bool:
    return access.may_create_tasks(person)


@register.simple_tag
def has_mail() -> bool:
    return settings.HAS_MAIL


@register.simple_tag
def sign_in_providers() -> list[providers.Provider]:
    return list(providers.offered().values())


@register.filter
def unread_notices(user: User) -> int:
    return reading.count_unread(user)


@register.inclusion_tag("notices/topics.html")
def notice_topics(user: User) -> dict[str, Any]:
    code = user.language if user.chose_language else get_language()
    language = dict(settings.LANGUAGES).get(code, code)
    return {"form": TopicsForm(user), "language": language, "has_mail": settings.HAS_MAIL}


@register.filter
def translated(message: str) -> str:
    """A kind's label, or another constant that was marked for translation elsewhere."""
    return _(message) if message else ""


@register.filter
def option(value: object) -> str:
    """A scoring option's value, as it is typed."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
