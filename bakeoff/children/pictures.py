"""Finds out whether a file is a picture that browsers show, and that can hold no script."""

import warnings
from dataclasses import dataclass

from PIL import Image

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from scoring import InputError
from scoring.language import gettext as _

MOST_MEGAPIXELS = 50
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


@dataclass(frozen=True)
class Picture:
    media_type: str
    width: int
    height: int


def examine(file: AnyFile) -> Picture:
    """By decoding it, whatever its name says."""
    try:
        with on_disk.stream(file) as stream, warnings.catch_warnings(action="ignore"):
            image = Image.open(stream, formats=_FORMATS)
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            image.load()
    except Image.DecompressionBombError:
        message = _("It has more than {count} million pixels. Scale it down.")
        raise InputError(message.format(count=MOST_MEGAPIXELS)) from None
    except Image.UnidentifiedImageError:
        if b"<svg" in file.data[:4096].lower():
            message = _("SVG is not taken, since it can hold scripts. Save it as PNG.")
        else:
            message = _("It is not a PNG, JPEG, GIF or WebP image. Save it as one.")
        raise InputError(message) from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(_("The image is damaged or incomplete. Save it again.")) from None
    format = "JPEG" if image.format == "MPO" else image.format  # As some cameras save a JPEG.
    return Picture(f"image/{format}".lower(), image.width, image.height)
