"""How many connections fit under the process's limit on open files."""

import logging
import resource
from contextlib import suppress

_MOST_CONNECTIONS = 900
_FEWEST_CONNECTIONS = 10
#: A socket, and a temporary file each for a large request and a large response.
_FILES_PER_CONNECTION = 3
#: For the database, stored files, the scorers' pipes and Python itself.
_OTHER_FILES = 100

log = logging.getLogger(__name__)


def make_room_for_connections() -> int:
    """Raise the limit as far as is needed and allowed, and say how many connections then fit."""
    needed = _MOST_CONNECTIONS * _FILES_PER_CONNECTION + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return _MOST_CONNECTIONS
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    with suppress(ValueError, OSError):  # macOS has a ceiling below its hard limit.
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        soft = allowed
    fitting = max(_FEWEST_CONNECTIONS, (soft - _OTHER_FILES) // _FILES_PER_CONNECTION)
    if fitting < _MOST_CONNECTIONS:
        log.warning(
            "The limit of %d open files allows %d connections. Raise it to %d.",
            soft,
            fitting,
            needed,
        )
    return fitting
