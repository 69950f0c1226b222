"""The error that bad input raises, and its special cases."""

from scoring.language import gettext as _


class InputError(ValueError):
    """A file or option cannot be used. The message names the cause, the line and the fix."""


class FieldNeeded(InputError):
    """It is not certain which field of a file's records holds the text."""

    def __init__(self, cause: str, role: str, rows: dict[str, list[str]]) -> None:
        super().__init__(cause, role, rows)
        self.cause = cause
        #: "run", "gold" or "input".
        self.role = role
        #: The fields to choose from, each with the start of its first few values.
        self.rows = rows

    def __str__(self) -> str:
        if self.role == "run":
            advice = _("Choose with “--field run=NAME”, or with “field” in the API.")
        else:
            advice = _("Choose with “--field {role}=NAME”, or with “fields” in the task file.")
        alone = _("Or keep only the right one, and name it “text”.")
        return f"{self.cause} {advice.format(role=self.role)} {alone}"


class FaultyKind(InputError):
    """A plug-in does not keep to the protocol. No file is to blame."""
