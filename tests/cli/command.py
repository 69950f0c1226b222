"""Runs the real `bakeoff` command."""

import io
import json
import os
import subprocess
import sys
from unittest.mock import patch

import pytest

from bakeoff.cli import main


def bakeoff(*arguments, cwd=None, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, "-c", "from bakeoff.cli import main; main()", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": ""} | environment,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=120,
    )


def in_process(*arguments, **environment):
    """Like `bakeoff`, without the second or so that a new interpreter takes."""
    out, err, words = io.StringIO(), io.StringIO(), ["bakeoff", *map(str, arguments)]
    with (
        patch.dict(os.environ, environment),
        patch.multiple(sys, argv=words, stdin=io.StringIO(), stdout=out, stderr=err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(words, ended.value.code, out.getvalue(), err.getvalue())


def succeed(*arguments, **environment):
    done = in_process(*arguments, **environment)
    assert done.returncode == 0, done.stderr
    return done


def refused(*arguments, **environment):
    """The one line of a command that fails."""
    done = in_process(*arguments, **environment)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def scored_rows(*arguments, run=bakeoff, **settings):
    """The rows that `bakeoff score --json` prints, by name."""
    done = run("score", "--json", *arguments, **settings)
    assert done.returncode == 0, done.stderr
    return {row["name"]: row for row in json.loads(done.stdout)["rows"]}
