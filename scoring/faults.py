"""Says in one message what went wrong in a plug-in, in place of a traceback."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from scoring.errors import FaultyKind, InputError
from scoring.files.file import shortened
from scoring.kind import Kind
from scoring.language import gettext as _


@contextmanager
def blaming(kind: str, *passed: type[Exception]) -> Iterator[None]:
    """Turn whatever else goes wrong while this kind is at work into `FaultyKind`."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (InputError, OSError, MemoryError, *passed)):
            raise
        frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
        own = [each for each in frames if isinstance(each.f_locals.get("self"), Kind)]
        facts = {"kind": kind, "error": shortened(f"{type(error).__name__}: {error}", 200)}
        if own:
            method, metrics = (
                own[-1].f_code.co_name,
                getattr(own[-1].f_locals["self"], "metrics", ()),
            )
            facts |= {"method": method, "metrics": ", ".join(each.name for each in metrics)}
            message = _(
                "The kind “{kind}” is faulty: it failed in {method}() with {error}. "
                "Its metrics ({metrics}) cannot be computed. Tell its author."
            )
        else:
            message = _("The kind “{kind}” could not be used: {error}. Tell its author.")
        raise FaultyKind(message.format(**facts)) from error
