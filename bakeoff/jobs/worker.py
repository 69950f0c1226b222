"""The Celery worker."""

from celery import signals

from bakeoff import queue
from bakeoff.jobs.runner import Runner


def run() -> None:
    """Work until told to stop."""
    runner = Runner()
    app = queue.celery_app()

    @app.task(name=queue.JOB)
    def work() -> None:
        runner.work()

    app.conf.update(
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 5},
        worker_enable_remote_control=False,
        # With a limit, the thread pool waits for acknowledgements that go out once a second.
        worker_prefetch_multiplier=0,
    )
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_shutting_down.connect(lambda **_: runner.interrupt(), weak=False)
    queue.listen(runner.wake)
    runner.start()
    try:
        # Threads are enough, since scorers run in the runner's child processes. The spare one
        # takes rings while every slot is busy.
        app.Worker(
            hostname=f"bakeoff@{runner.name}",
            pool="threads",
            concurrency=runner.slots + 1,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        runner.stop()


def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone when anything listens to this signal."""
