from typing import Any

from django import forms
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files
from bakeoff.errors import TooLarge
from bakeoff.models import Attachment
from bakeoff.web.forms.base import EditForm, RowForm


class AttachmentForm(RowForm):
    model = Attachment
    names = ["name", "url"]
    help = {
        "name": _("What participants see, such as “Development set”."),
        "url": _("In place of a file. Only those who may download the corpus see the address."),
    }

    file = forms.FileField(label=_("File"), required=False, allow_empty_file=True)

    def __init__(self, row: Attachment | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        self.order_fields(["name", "file", "url"])
        if row and row.file:
            advice = gettext("Up to {size}. If you choose none, “{name}” stays.")
        else:
            advice = gettext("Up to {size}, in any form. Participants get it as it is.")
        size = filesizeformat(files.most_attached())
        self.fields["file"].help_text = advice.format(size=size, name=row and row.file)

    def clean_file(self) -> AnyFile | None:
        upload = self.cleaned_data["file"]
        try:
            return files.receive_attachment(upload) if upload else None
        except TooLarge as error:
            raise forms.ValidationError(str(error)) from None


class GivenInputForm(EditForm):
    """Its row is a test set."""

    offered = forms.BooleanField(
        label=_("Let participants download this file as it is"), required=False
    )

    def stored(self) -> dict[str, Any]:
        return {"offered": self.row.version.offers_input}
