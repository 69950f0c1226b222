from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from bakeoff.domain.setup.images import MOST_MIB
from bakeoff.web.forms.base import FileField, FilesField

_LIMITS = format_lazy(_("PNG, JPEG, GIF or WebP, up to {size} MiB for an image."), size=MOST_MIB)
_ACCEPTED = "image/png,image/jpeg,image/gif,image/webp"


class ImagesForm(forms.Form):
    sent = FilesField(
        label=_("Add images"), help_text=_LIMITS, widget=FilesField.Input({"accept": _ACCEPTED})
    )


class ReplacementForm(forms.Form):
    file = FileField(
        label=_("File"), help_text=_LIMITS, widget=forms.FileInput({"accept": _ACCEPTED})
    )
