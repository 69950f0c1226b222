"""The one error that bad input raises."""


class InputError(ValueError):
    """A file or option cannot be used. The message names the cause, the line and the fix."""
