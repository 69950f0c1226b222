"""The error that bad input raises, and its special cases."""


class InputError(ValueError):
    """A file or option cannot be used. The message names the cause, the line and the fix."""


class FieldNeeded(InputError):
    """It is not certain which field of a file's records holds the text."""

    def __init__(self, message: str, role: str, rows: dict[str, list[str]]) -> None:
        super().__init__(message, role, rows)
        self.message = message
        #: "run", "gold" or "input".
        self.role = role
        #: The fields to choose from, each with the start of its first few values.
        self.rows = rows

    def __str__(self) -> str:
        return self.message


class FaultyKind(InputError):
    """A plug-in does not keep to the protocol. No file is to blame."""
