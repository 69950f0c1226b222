"""Shares the web server's threads, so that uploads hold up neither pages nor others' uploads."""

import re
import threading
from collections import deque
from functools import partial
from types import SimpleNamespace
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

#: An export, or an attachment from a bucket, keeps its thread for as long as it takes to copy.
_LARGE_DOWNLOAD = re.compile(r"/(attachments/\d+|export)$")


class Lanes(ThreadedTaskDispatcher):
    """Requests that carry files have threads of their own, and each sender's go one at a time."""

    def __init__(self, threads: int) -> None:
        super().__init__()
        self._uploads = ThreadedTaskDispatcher()
        self._downloads = ThreadedTaskDispatcher()
        self._waiting: dict[str, deque[HTTPChannel]] = {}
        self._waiting_lock = threading.Lock()
        for lane in (self, self._uploads, self._downloads):
            lane.set_thread_count(threads)

    def add_task(self, task: Any) -> None:
        """The task is a channel, whatever waitress's type hints say."""
        if _LARGE_DOWNLOAD.search(getattr(task.requests[0], "path", "")):
            self._downloads.add_task(task)
            return
        headers = task.requests[0].headers
        if not headers.get("CONTENT_TYPE", "").lower().startswith("multipart/"):
            super().add_task(task)
            return
        sender = headers.get("AUTHORIZATION", "") + headers.get("COOKIE", "")
        with self._waiting_lock:
            line = self._waiting.setdefault(sender, deque())
            line.append(task)
            if len(line) == 1:
                self._queue(sender)

    def _queue(self, sender: str) -> None:
        turn: Any = SimpleNamespace(service=partial(self._serve, sender))
        self._uploads.add_task(turn)

    def _serve(self, sender: str) -> None:
        line = self._waiting[sender]
        try:
            line[0].service()
        finally:
            with self._waiting_lock:
                line.popleft()
                if line:
                    self._queue(sender)
                else:
                    del self._waiting[sender]
