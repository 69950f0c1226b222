"""Keeps a form from acting twice, or on something other than what was on the screen.

A page carries hidden fields: a random `once`, in `seen` the facts that it showed, and in `seen_in`
their language. A script that sends none is not held to them.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.forms import BaseForm
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import TypeAdapter, ValidationError

from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files
from bakeoff.domain.writes import in_words
from bakeoff.errors import Conflict
from bakeoff.web.forms.base import EditForm

#: Gives what a page shows outside its form's fields, by label, reading it afresh each time.
Watch = Callable[[], Mapping[str, object]]

#: By field name or label: a value's digest, and how it reads.
_Facts = dict[str, tuple[str, str]]
_FACTS = TypeAdapter(_Facts)
_REMEMBERED_SECONDS = 7 * 24 * 3600


class Repeated(Exception):
    """The very same form has been carried out already."""


class Guard:
    """Put it inside the page's form, and have `check` called under the lock of the act."""

    def __init__(self, request: HttpRequest, form: BaseForm | None = None, watch: Watch = dict):
        self._request, self._form, self._watch = request, form, watch
        self._edited = form if isinstance(form, EditForm) and form.row else None
        self._once = request.POST.get("once", "")
        #: The page's. Its reader may have chosen another since, in another tab.
        self.language = request.POST.get("seen_in", "")
        if self.language not in dict(settings.LANGUAGES):
            self.language = get_language()
        try:
            self._seen: _Facts | None = _FACTS.validate_json(request.POST.get("seen", ""))
        except ValidationError:
            self._seen = None

    def __str__(self) -> SafeString:
        return format_html(
            '<input type="hidden" name="once" value="{}">'
            '<input type="hidden" name="seen" value="{}">'
            '<input type="hidden" name="seen_in" value="{}">',
            self._once or secrets.token_urlsafe(12),
            json.dumps(self._facts() if self._seen is None else self._seen, ensure_ascii=False),
            self.language,
        )

    def check(self) -> None:
        """Call it in the act's transaction, so that a refusal leaves the form unspent."""
        key = f"form:{self._fingerprint()}"
        was_sent = bool(self._once) and not cache.add(key, True, _REMEMBERED_SECONDS)
        if self._edited:
            self._edited.reload()
        seen, now = self._seen, self._facts()
        # If all is as the page showed it, whatever this form did has been undone since.
        if was_sent and not (seen and seen == now):
            raise Repeated
        if seen is not None:
            self._seen = now
            self._require_alike(seen, now)

    def _require_alike(self, seen: _Facts, now: _Facts) -> None:
        form, absent = self._edited, (_digest(None), in_words(None))
        typed = {name: _digest(value) for name, value in (form.typed() if form else {}).items()}
        both = {key: (seen.get(key, absent), now.get(key, absent)) for key in seen | now}
        changes = [
            _change(form.fields[key].label if form and key in typed else key, old[1], new[1])
            for key, (old, new) in both.items()
            if new[0] not in (old[0], typed.get(key))
        ]
        if not changes:
            return
        if form:
            form.adopt([name for name in typed if typed[name] == both[name][0][0]])
        message = _(
            "Nothing was done, because something has changed since this page was opened. "
            "{changes} Check the page, and send it again if you still mean to."
        )
        raise Conflict(message.format(changes=" ".join(changes)))

    def _facts(self) -> _Facts:
        facts = {str(label): (_digest(x), in_words(x)) for label, x in self._watch().items()}
        if form := self._edited:
            stored = form.stored().items()
            facts |= {name: (_digest(value), form.in_words(name, value)) for name, value in stored}
        return facts

    def _fingerprint(self) -> str:
        """A form that was gone back to and filled in differently is no repeat."""
        sent = self._request.POST.copy()
        for name in ("csrfmiddlewaretoken", "seen"):
            sent.pop(name, None)
        cleaned = getattr(self._form, "cleaned_data", {}).values()
        values = [each for x in cleaned for each in (x if isinstance(x, list) else [x])]
        digests = [files.digest_of(each) for each in values if isinstance(each, AnyFile)]
        return _digest([self._request.user.pk, self._request.path, sorted(sent.lists()), digests])


def _change(label: object, old: str, new: str) -> str:
    is_short = len(old + new) < 120
    message = (
        _("{label} was “{old}” and is now “{new}”.") if is_short else _("{label} is now “{new}”.")
    )
    return message.format(label=label, old=old.rstrip("."), new=new.rstrip("."))


def _digest(value: Any) -> str:
    """Alike for a stored value and for the same value as a browser sends it back."""
    spelled = "" if value is None else str(value).replace("\r\n", "\n").strip()
    return hashlib.sha256(spelled.encode(errors="replace")).hexdigest()[:24]
