"""Calls small programs, for the tests of the sandbox."""

from textwrap import dedent

import pytest

from scoring.programs import environments, running, sandbox
from scoring.programs.settings import Settings

needs_sandbox = pytest.mark.skipif(bool(sandbox.problem()), reason=sandbox.problem())


class Caller:
    def __init__(self, folder, sandboxed=True):
        self.folder, self.sandboxed = folder, sandboxed

    def shell(self, command, *, program=None, gold=None, run=None, **options):
        settings = Settings(command=command, **{"seconds": 60} | options)
        return running.score_run(
            program or {},
            settings,
            environments.provide(settings, self.folder),
            gold or {"gold.txt": b"yes\nno\n"},
            run or {"answers.txt": b"yes\nyes\n"},
            sandboxed=self.sandboxed,
        )

    def python(self, source, **options):
        return self.shell(
            "python score.py", program={"score.py": dedent(source).encode()}, **options
        )
