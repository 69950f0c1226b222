"""Runs the real `bakeoff` command in a process of its own."""

import json
import os
import subprocess
import sys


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


def scored_rows(*arguments, **settings):
    """The rows that `bakeoff score --json` prints, by name."""
    done = bakeoff("score", "--json", *arguments, **settings)
    assert done.returncode == 0, done.stderr
    return {row["name"]: row for row in json.loads(done.stdout)["rows"]}
