"""When two names are the same to a reader, and when a name is an address."""

import unicodedata

import regex
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from bakeoff.domain.writes import line
from bakeoff.errors import Invalid

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Format}]")


def key(name: str) -> str:
    """Equal for names that differ only in case, compatibility forms or invisible characters.

    It is for comparing alone. A name is stored as typed, since Persian and emoji need joiners.
    """
    # Unicode counts the empty Braille cell as a symbol, but it is drawn as a space.
    visible = _INVISIBLE.sub("", line(name)).replace("\N{BRAILLE PATTERN BLANK}", " ")
    folded = unicodedata.normalize("NFKD", visible).casefold()
    return line(unicodedata.normalize("NFKC", folded))


def require_visible(name: str) -> None:
    if not key(name):
        raise Invalid(_("A name needs at least one visible character."))


def is_address(name: str) -> bool:
    try:
        validate_email(key(name))
    except ValidationError:
        return False
    return True
