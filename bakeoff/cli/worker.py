"""`bakeoff worker`."""

from typing import Annotated

import typer

from bakeoff.cli.site import open_site, start_service
from bakeoff.errors import Invalid, Unavailable


def worker(
    check: Annotated[
        bool, typer.Option("--check", help="Only ask whether a worker on this machine is alive.")
    ] = False,
    queue: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take only this queue's jobs. May be repeated."),
    ] = None,
) -> None:
    """Score runs as a Celery worker. Start as many as you like, on any machines."""
    if check:
        _check_worker()
        return
    start_service()
    from django.conf import settings

    from bakeoff.jobs import worker
    from bakeoff.queue import Queue
    from scoring.programs import sandbox

    if not settings.REDIS_URL:
        raise Invalid(
            "Set REDIS_URL to run a worker. Without it, `bakeoff serve` scores by itself."
        )
    if unknown := set(queue or ()) - set(Queue):
        raise Invalid(f"There is no queue “{min(unknown)}”. Choose from: {', '.join(Queue)}.")
    if Queue.PROGRAMS in (queue or ()) and (problem := sandbox.problem()):
        raise Unavailable(problem)
    from bakeoff.celery import app

    raise typer.Exit(worker.run(app, [each for each in Queue if not queue or each in queue]))


def _check_worker() -> None:
    open_site(migrate=False)
    from bakeoff.domain.evaluation import workers

    if not workers.alive_here().exists():
        raise Unavailable("No worker on this machine is alive.")
    print("A worker on this machine is alive.")
