"""The name of a part of a task whose task file gives it none."""

from scoring.language import gettext, gettext_noop

#: The usual slugs of tracks and phases. Each reader sees their names in their own language.
_USUAL = {
    gettext_noop("Closed"),
    gettext_noop("Open"),
    gettext_noop("Constrained"),
    gettext_noop("Unconstrained"),
    gettext_noop("Main"),
    gettext_noop("Practice"),
    gettext_noop("Trial"),
    gettext_noop("Dev"),
    gettext_noop("Development"),
    gettext_noop("Validation"),
    gettext_noop("Test"),
    gettext_noop("Evaluation"),
    gettext_noop("Final"),
}


def name(slug: str) -> str:
    english = slug.capitalize()
    return gettext(english) if english in _USUAL else english
