"""Starts Django for the commands that need the database."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bakeoff.errors import Unavailable

_MIGRATION_LOCK = 2005
_SHORTEST_KEY = 50

log = logging.getLogger(__name__)


def open_site(*, migrate: bool = True) -> None:
    """Set Django up, and create or migrate the database."""
    _require_unix()
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError, connection

    os.environ["DJANGO_SETTINGS_MODULE"] = "bakeoff.settings"
    try:
        django.setup()
        if migrate:
            with migrating():
                pass
        else:
            connection.ensure_connection()
    except ImproperlyConfigured as error:
        raise Unavailable(str(error)) from None
    except OperationalError as error:
        raise Unavailable(f"The database cannot be opened: {str(error).strip()}") from None


def _require_unix() -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        raise Unavailable(
            "This command runs a site, which needs Linux or macOS, so on Windows use WSL or Docker."
        ) from None


def start_service() -> None:
    """Open the site for a process that runs until it is told to stop."""
    # Runs are scored side by side already, and NumPy's threads would fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    open_site()
    # Ranking or reading a large board makes many small objects, and few of them cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    logging.captureWarnings(True)
    _warn_of_a_short_key()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _warn_of_a_short_key() -> None:
    from django.conf import settings

    if len(settings.SECRET_KEY) < _SHORTEST_KEY:
        log.warning(
            "BAKEOFF_SECRET_KEY is short: use %d or more random characters. "
            "Compose cuts a value in .env at a $, unless it is in single quotes.",
            _SHORTEST_KEY,
        )


@contextmanager
def migrating() -> Iterator[None]:
    """Keep other processes from starting until the block has run and the tables are up to date."""
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    with _one_at_a_time():
        yield
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """The web server and any number of workers may start together."""
    import fcntl

    from django.conf import settings
    from django.db import connection

    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            connection.close()
    else:
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
