"""Imports sacreBLEU, on first use and without the library that locks its downloads.

We download nothing, and that library, portalocker, needs `fcntl` or its Windows counterpart. It
also imports Redis's client, which takes longer than all of sacreBLEU.
"""

import sys
from functools import cache
from importlib import import_module
from threading import Lock
from types import ModuleType
from typing import Any

_LOCKER = "portalocker"
_importing = Lock()


class _Deferred(ModuleType):
    """A caller of ours who does download through sacreBLEU gets the real lock at that moment."""

    def Lock(self, *arguments: Any, **options: Any) -> Any:
        return import_module(_LOCKER).Lock(*arguments, **options)


@cache
def sacrebleu() -> Any:
    with _importing:
        deferred = _Deferred(_LOCKER)
        sys.modules.setdefault(_LOCKER, deferred)
        try:
            return import_module("sacrebleu")
        finally:
            if sys.modules[_LOCKER] is deferred:
                del sys.modules[_LOCKER]
