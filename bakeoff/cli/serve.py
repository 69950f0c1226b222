"""`bakeoff serve`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from bakeoff.cli.site import start_service
from bakeoff.errors import Unavailable


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add three small tasks with runs.")] = False,
) -> None:
    """Serve the site. Without REDIS_URL, score its runs too."""
    start_service()
    from django.conf import settings

    from bakeoff import queue, server
    from bakeoff.domain import checks
    from bakeoff.jobs.runner import Runner

    try:
        answer_requests = server.listen(host, port)
    except (OSError, ValueError) as error:
        raise Unavailable(f"Cannot listen on {host}:{port} ({error}). Try --port.") from None
    with ExitStack() as stack:
        stack.enter_context(server.reporting())
        checks.start()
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
        answer_requests()
