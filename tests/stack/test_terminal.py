"""What `make demo` and a worker show in a real terminal."""

import json
import os
import pty
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.stack.servers import BAKEOFF, Site, wait_for

ROOT = Path(__file__).parents[2]


@contextmanager
def on_terminal(command, env):
    """Gives the lines shown so far, and ends the command on leaving."""
    ours, theirs = pty.openpty()
    streams, lines = dict.fromkeys(["stdin", "stdout", "stderr"], theirs), []

    def read():
        with suppress(OSError), os.fdopen(ours, encoding="utf-8") as screen:
            for line in screen:
                lines.append(line.rstrip())

    reader = threading.Thread(target=read, daemon=True)
    with subprocess.Popen(command, env=env, cwd=ROOT, start_new_session=True, **streams) as child:
        os.close(theirs)
        reader.start()
        try:
            yield lines
        finally:
            child.terminate()
            with suppress(subprocess.TimeoutExpired):
                child.wait(60)
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            reader.join(60)


def showing(lines, words):
    return wait_for(lambda: next((x for x in lines if words in x), None), f"“{words}”", 180)


def test_the_demo_ends_with_its_sign_ins_and_its_address(tmp_path):
    site = Site(tmp_path)
    make = ["make", "--no-print-directory", "--old-file=.venv/base", "demo", f"PORT={site.port}"]
    with on_terminal([*make, f"BIN={Path(BAKEOFF).parent}"], site.env) as lines:
        showing(lines, "Bakeoff is at")
        unscored = "SELECT 1 FROM bakeoff_evaluation WHERE state != 'scored'"
        wait_for(lambda: not site.query(unscored), "the demo's runs", 180)
        assert httpx.get(site.url, trust_env=False, timeout=120).is_success
        *_, organizer, participant, address = lines
    assert "demo-organizer" in organizer and "demo-participant" in participant
    assert address == f"Bakeoff is at {site.url}/"


def test_a_server_is_quiet_and_a_worker_readable_unless_json_is_asked_for(tmp_path, redis):
    site = Site(tmp_path, redis=redis)
    with on_terminal([BAKEOFF, "serve", "--port", str(site.port)], site.env) as lines:
        showing(lines, "Bakeoff is at")
        assert httpx.get(site.url, trust_env=False, timeout=120).is_success
    assert [line.split(" ", 1)[1] for line in lines[1:]] == ["web server stopping"]
    with on_terminal([BAKEOFF, "worker"], site.env) as lines:
        assert "slots: 2; queues: scoring, " in showing(lines, "worker started")
    with on_terminal([BAKEOFF, "worker"], site.env | {"BAKEOFF_LOG_FORMAT": "json"}) as lines:
        assert json.loads(showing(lines, "worker started"))["slots"] == 2
