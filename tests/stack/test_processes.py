"""The site's own processes die or stall."""

import signal
import socket
import subprocess

import httpx

from tests.stack.contest import UPLOADS, run_file
from tests.stack.servers import program, wait_for


def is_gone(pid):
    command = [program("ps"), "-o", "stat=", "-p", str(pid)]
    state = subprocess.run(command, capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


def test_runs_survive_the_killing_of_the_process_that_scores_them(new_site, mode):
    site = new_site(mode, BAKEOFF_SCORING_SLOTS="1").seed().start()
    gate = site.gate()
    held = site.upload(70, **gate.orders)
    gate.reached()
    waiting = site.upload(60, team=1)

    site.scorer.kill()
    wait_for(lambda: is_gone(gate.arrivals()[0]), "the scorer to follow its parent")
    gate.open()
    site.start_worker() if mode == "celery" else site.start_web()

    site.assert_scored_once({held: 0.7, waiting: 0.6})
    assert len(gate.arrivals()) == 2


def test_a_worker_that_is_told_to_stop_hands_its_run_back(new_site):
    site = new_site("celery").seed().start()
    gate = site.gate()
    run = site.upload(70, **gate.orders)
    gate.reached()
    assert site.run("worker", "--check").returncode == 0

    assert site.scorer.stop() == 0

    assert site.query("SELECT state, attempts FROM bakeoff_evaluation") == [("queued", 0)]
    assert site.read(run)["worker_alive"] is False
    assert site.http.get("/healthz").json() == {"database": True, "worker": False, "disk": True}
    assert "No worker" in site.run("worker", "--check").stderr


def test_a_job_that_two_workers_finish_is_stored_once(new_site):
    site = new_site("celery").seed().start()
    gate = site.gate()
    run = site.upload(70, **gate.orders)
    gate.reached()
    site.scorer.send(signal.SIGSTOP)  # Its child goes on, and will have a result waiting.
    site.start_worker()
    gate.reached(2)
    gate.open()
    site.assert_scored_once({run: 0.7})
    stored = "SELECT e.*, v.id FROM bakeoff_evaluation e, bakeoff_vector v ORDER BY v.id"
    before = site.query(stored)

    site.scorer.send(signal.SIGCONT)
    wait_for(lambda: "claim lost" in site.scorer.output, "the first worker to finish")

    assert site.query(stored) == before
    site.assert_scored_once({run: 0.7})


def test_a_web_server_killed_mid_upload_counts_nothing_by_halves(new_site, mode):
    site = new_site(mode).seed(runs_total=2).start()
    accepted = site.upload(50)
    site.finished(accepted)
    request = httpx.Request(
        "POST",
        site.url + UPLOADS,
        headers=site.as_team(0),
        data={"phase": "test", "track": "closed", "corpus": "main"},
        files={"file": ("run.json", run_file(70))},
    )
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    whole = f"POST {UPLOADS} HTTP/1.1\r\n{head}\r\n".encode() + request.read()
    files = site.folder / "data/files"
    stored = len(list(files.glob("*/[!.]*")))

    # One upload is half sent. Another has its file stored and waits for the lock held here.
    lock = site.connect()
    with (
        socket.create_connection(("127.0.0.1", site.port)) as half,
        socket.create_connection(("127.0.0.1", site.port)) as full,
    ):
        half.sendall(whole[:-50])
        if mode == "celery":
            lock.cursor().execute("SELECT 1 FROM bakeoff_task FOR UPDATE")
        full.sendall(whole)
        wait_for(lambda: len(list(files.glob("*/[!.]*"))) > stored, "the file to be stored")
        site.web.kill()
    lock.close()
    site.start_web()

    # SQLite has no lock to hold for one task, so there the upload may or may not have got in.
    if mode == "celery":
        assert site.query("SELECT id FROM bakeoff_submission") == [(accepted,)]
    again = site.upload(70)
    assert site.upload(70) == again
    site.assert_scored_once({accepted: 0.5, again: 0.7})
    assert site.send(80).status_code == 429
