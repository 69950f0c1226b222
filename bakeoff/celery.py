"""The Celery app, with its jobs: `celery -A bakeoff.celery inspect registered` lists them.

Importing it opens no database. `bakeoff worker` is what runs it.
"""

import os

from bakeoff import queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bakeoff.settings")

app = queue.connect(patience=5)
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A full or read-only Redis answers with errors, which would otherwise end the worker.
    broker_channel_error_retry=True,
    # A worker takes a message only for a free slot, so an urgent job never waits behind others.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_prefetch_count_reduction=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)


@app.task(name=queue.SCORE)
def score(evaluation_id: int) -> None:
    from bakeoff.jobs import work, worker

    worker.runner().run(work.score, evaluation_id)


@app.task(name=queue.RANK)
def rank(board_id: int) -> None:
    from bakeoff.jobs import work, worker

    worker.runner().run(work.rank, board_id)


@app.task(name=queue.BUILD)
def build(build_id: int) -> None:
    from bakeoff.jobs import worker

    worker.runner().build(build_id)


@app.task(name=queue.LOAD)
def load(_id: int) -> None:
    from bakeoff.jobs import worker

    worker.runner().wake(queue.Queue.BULK)


@app.task(name=queue.PROGRAM)
def program(_id: int) -> None:
    from bakeoff.jobs import worker

    worker.runner().wake(queue.Queue.PROGRAMS)


@app.task(name=queue.MAIL)
def mail(_id: int) -> None:
    from bakeoff.jobs import worker

    worker.runner().mailer.wake()
