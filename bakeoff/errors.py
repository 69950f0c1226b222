"""One family of refusals. Each door turns them into a page, JSON or a line on standard error."""


class Refusal(Exception):
    """The message says what is wrong and how to mend it."""

    status = 400


class SignInNeeded(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """Things are no longer as the person saw them."""

    status = 409


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal):
    status = 422


class TooMany(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503
