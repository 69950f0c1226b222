"""`bakeoff serve` and `bakeoff worker`."""

import logging
import os
import signal
import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from bakeoff.cli.site import open_site
from bakeoff.errors import Invalid, Unavailable


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add two small tasks with runs.")] = False,
) -> None:
    """Serve the site. Without REDIS_URL, score its runs too."""
    _start_service()
    from django.conf import settings

    from bakeoff import queue, server
    from bakeoff.jobs.runner import Runner

    try:
        listener = server.listen(host, port)
    except (OSError, ValueError) as error:
        raise Unavailable(f"Cannot listen on {host}:{port} ({error}). Try --port.") from None
    with ExitStack() as stack:
        stack.enter_context(server.reporting())
        if not settings.REDIS_URL:
            runner = Runner()
            queue.listen(runner.wake)
            runner.start()
            stack.callback(runner.stop)
        if demo:
            from bakeoff.demo.loading import load

            for name, password in load().items():
                print(f"Sign in as {name} with the password {password}")
        shown = f"[{host}]" if ":" in host else host
        print(f"Bakeoff is at {settings.SITE_URL or f'http://{shown}:{port}'}/")
        listener.run()


def worker(
    check: Annotated[
        bool, typer.Option("--check", help="Only ask whether a worker on this machine is alive.")
    ] = False,
) -> None:
    """Score runs as a Celery worker. Start as many as you like, on any machines."""
    if check:
        _check_worker()
        return
    _start_service()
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


def _start_service() -> None:
    # Runs are scored side by side already, and NumPy's threads would fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    open_site()
    logging.captureWarnings(True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
