"""Lets the sender of a file say which of its fields is which, and asks when it must be said."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bakeoff.domain import builds
from bakeoff.domain.writes import line
from bakeoff.models import User
from scoring.errors import FieldNeeded

#: By role: the input's name, and its label.
_INPUTS = {
    "run": ("field", gettext_lazy("The field that holds your output")),
    "gold": ("gold_field", gettext_lazy("The field that holds the gold")),
    "input": ("input_field", gettext_lazy("The field that holds the input")),
    "id": ("id_field", gettext_lazy("The field that holds the id")),
}
_MOST_KEPT = 50


@dataclass(frozen=True)
class Choice:
    """One input of forms/choices.html."""

    name: str
    label: Any
    value: str
    #: If it is being asked for: the file's own fields, each with its first values.
    rows: Mapping[str, list[str]] | None


class ChoosingForm(forms.Form):
    """A browser cannot be given a file back, so the site keeps it until the form comes again."""

    #: For each role, the form's field that takes its file.
    sources: ClassVar[Mapping[str, str]]
    #: The form's other files, which are kept with those.
    companions: ClassVar[Sequence[str]] = ()

    question: FieldNeeded | None = None
    #: By the form's field, the keys of the files that are kept for it, apart by spaces.
    kept: dict[str, str]

    def restore(self, user: User) -> None:
        """Put kept files in the place of those that were not sent anew. Call it before cleaning."""
        self._user, self.kept = user, {}
        self.files = self.files.copy()
        for name in (*self.sources.values(), *self.companions):
            keys = [] if name in self.files else self.data.get(f"kept_{name}", "").split()
            if not keys:
                continue
            found = [builds.kept(user, key) for key in keys[:_MOST_KEPT]]
            if not all(found):
                self.fields[name].required = True
                lost = _("The file that you sent is no longer kept. Choose it again.")
                self.fields[name].error_messages["required"] = lost
                continue
            uploads = [_as_upload(*each) for each in found if each]
            self.files.setlist(name, [*uploads])
            self._note(name, keys, [str(each.name) for each in uploads])

    @property
    def chosen(self) -> dict[str, str]:
        """The names that were given, by role."""
        roles = (*self.sources, "id")
        typed = {role: line(self.data.get(_INPUTS[role][0], ""))[:200] for role in roles}
        return {role: name for role, name in typed.items() if name}

    @property
    def choices(self) -> list[Choice]:
        asked = {self.question.role: self.question.rows} if self.question else {}
        return [
            Choice(*_INPUTS[role], self.chosen.get(role, ""), asked.get(role))
            for role in (*self.sources, "id")
        ]

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except FieldNeeded as question:
            self.ask(question)

    def ask(self, question: FieldNeeded) -> None:
        if question.role not in (*self.sources, "id"):
            raise question
        for name in {*self.sources.values(), *self.companions} - self.kept.keys():
            if sent := self.cleaned_data.get(name):
                files = sent if isinstance(sent, list) else [sent]
                keys = [builds.keep(self._user, file) for file in files]
                self._note(name, keys, [file.name for file in files])
        self.question = question
        advice = _("Choose below, and send the form again.")
        self.add_error(None, f"{question.cause} {advice}")

    def _note(self, name: str, keys: list[str], names: list[str]) -> None:
        self.kept[name] = " ".join(keys)
        self.fields[name].required = False
        note = _("Kept: {names}. Choose a file only to send another.")
        # Cleaning has bound the field, and the bound one has its own copy of the help.
        self[name].help_text = note.format(names=", ".join(names))


def _as_upload(name: str, stream: Any) -> TemporaryUploadedFile:
    upload = TemporaryUploadedFile(name, None, 0, None)
    with stream:
        shutil.copyfileobj(stream, upload)
    upload.flush()
    upload.size = upload.tell()
    return upload
