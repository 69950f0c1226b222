"""How forms are built and drawn."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model
from django.forms.renderers import TemplatesSetting
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files, writes
from bakeoff.errors import TooLarge

MARKDOWN = _("You can use Markdown.")


class Renderer(TemplatesSetting):
    form_template_name = "forms/fields.html"


class EditForm(forms.Form):
    """A form whose fields open with what is stored of a `row`, if it has one."""

    def __init__(self, row: Any = None, **kwargs: Any) -> None:
        self.row = row
        known = self.for_display(self.stored()) if row else {}
        super().__init__(initial=known | kwargs.pop("initial", {}), **kwargs)

    def stored(self) -> dict[str, Any]:
        """The row's values, by field."""
        raise NotImplementedError

    def typed(self) -> dict[str, Any]:
        """The same values as they were sent back, in the same form."""
        return {name: self.cleaned_data.get(name) for name in self.stored()}

    def for_display(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Such values as the fields show them."""
        return dict(values)

    def reload(self) -> None:
        writes.fresh(self.row)

    def adopt(self, names: Iterable[str]) -> None:
        """Show what is stored in these fields, and what was typed in the others."""
        stored, data = self.stored(), QueryDict(mutable=True)
        data.update(self.data)
        merged = self.typed() | {name: stored[name] for name in names}
        for name, value in self.for_display(merged).items():
            field = self.fields[name]
            shown: Any = field.widget.format_value(field.prepare_value(value))
            if isinstance(field, forms.BooleanField):
                shown = ["on"] if value else []
            data.setlist(name, shown if isinstance(shown, list) else [shown or ""])
        self.data = data

    def in_words(self, name: str, value: Any) -> str:
        """A stored value as its field words it."""
        choices = getattr(self.fields[name], "choices", ())
        labels = {str(key): str(label) for key, label in choices}
        if isinstance(value, list):
            return writes.in_words(", ".join(labels.get(str(each), "?") for each in value))
        return writes.in_words(labels.get(str(value), value))


class RowForm(EditForm):
    """A form with some of a model's fields. Unlike a ModelForm, it leaves the row untouched."""

    model: ClassVar[type[Model]]
    names: Sequence[str]
    help: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, row: Model | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        own = forms.fields_for_model(self.model, list(self.names), help_texts=dict(self.help))
        self.fields = {name: self.fields.pop(name, None) or own[name] for name in own} | self.fields
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 5

    def stored(self) -> dict[str, Any]:
        return forms.model_to_dict(self.row, self.names)


class FileField(forms.FileField):
    """Cleans to an `AnyFile`. What the bytes hold, emptiness included, is the domain's call."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_empty_file=True, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> AnyFile | None:
        upload: UploadedFile | None = super().clean(data, initial)
        try:
            return files.receive(upload) if upload else None
        except TooLarge as error:
            raise forms.ValidationError(str(error)) from None


class FilesField(forms.FileField):
    """Cleans to a list of `AnyFile`."""

    class Input(forms.FileInput):
        allow_multiple_selected = True

    widget = Input

    def clean(self, data: Any, initial: Any = None) -> list[AnyFile]:
        one = FileField(required=self.required)
        return [file for each in data or [None] if (file := one.clean(each))]
