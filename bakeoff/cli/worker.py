"""`bakeoff worker`."""

from typing import Annotated

import typer

from bakeoff.cli.site import open_site, start_service
from bakeoff.errors import Invalid, Unavailable


def worker(
    check: Annotated[
        bool, typer.Option("--check", help="Only ask whether a worker on this machine is alive.")
    ] = False,
) -> None:
    """Score runs as a Celery worker. Start as many as you like, on any machines."""
    if check:
        _check_worker()
        return
    start_service()
    from django.conf import settings

    from bakeoff.jobs import worker

    if not settings.REDIS_URL:
        raise Invalid(
            "Set REDIS_URL to run a worker. Without it, `bakeoff serve` scores by itself."
        )
    worker.run()


def _check_worker() -> None:
    open_site(migrate=False)
    from bakeoff.domain.evaluation import workers

    if not workers.alive_here().exists():
        raise Unavailable("No worker on this machine is alive.")
    print("A worker on this machine is alive.")
