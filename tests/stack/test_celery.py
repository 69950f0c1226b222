"""Celery delivers named jobs on their queues, and outlasts a Redis that refuses commands."""

import json
import subprocess
import sys
from contextlib import suppress

import pytest
from kombu.exceptions import OperationalError

from bakeoff import queue
from tests.stack.servers import Process, free_port, program, wait_for

RESCORE = """
from bakeoff import access
from bakeoff.domain import accounts
from bakeoff.domain.setup import test_sets
from scoring import File
viewer = access.task(accounts.named("organizer"), "trial")
where = viewer.phase("test"), viewer.corpus("main")
test_sets.add_or_correct(viewer, *where, gold=File("gold", b"corrected"), input=None)
"""
UNFINISHED = "SELECT is_rescore FROM bakeoff_evaluation WHERE state <> 'scored'"


def inspect(site, what):
    """What the site's one worker answers to `celery inspect`."""
    command = [sys.executable, "-m", "celery", "-A", "bakeoff.celery", "inspect", what, "--json"]

    def ask():
        done = subprocess.run(command, env=site.env, capture_output=True, text=True, timeout=60)
        return done.returncode == 0 and list(json.loads(done.stdout).values())

    (answer,) = wait_for(ask, "the worker to answer")
    return answer


def delivers_again(site, rights):
    """Upload until the worker has been delivered a run, and has not had to recover it."""

    def is_delivered():
        run = site.finished(site.upload(next(rights)))["id"]
        ((evaluation,),) = site.query(f"SELECT current_id FROM bakeoff_submission WHERE id = {run}")
        recovered = [(x["job"], x["id"]) for x in site.logs() if x["message"] == "recovered"]
        return ("score", evaluation) not in recovered

    wait_for(is_delivered, "Celery to deliver a run")


def test_celery_delivers_named_jobs_and_can_be_inspected(new_site):
    site = new_site("celery").seed().start()
    assert {"bakeoff.score", "bakeoff.rank", "bakeoff.build", "bakeoff.mail"} <= set(
        inspect(site, "registered")
    )
    delivers_again(site, iter(range(100)))

    gate = site.gate()
    run = site.upload(70, team=1, **gate.orders)
    gate.reached()
    (active,) = inspect(site, "active")
    gate.open()

    ((evaluation,),) = site.query(f"SELECT current_id FROM bakeoff_submission WHERE id = {run}")
    assert (active["name"], active["args"]) == ("bakeoff.score", [evaluation])
    assert active["delivery_info"]["routing_key"] == "scoring"
    assert inspect(site, "stats")["total"]["bakeoff.rank"] > 0


def test_a_worker_takes_only_the_queues_that_it_is_given(new_site):
    site = new_site("celery").seed()
    assert "Choose from: scoring, bulk" in site.run("worker", "--queue", "fast").stderr
    site.start_web()
    first = site.start_worker(flags=["--queue", "scoring"])
    site.finished(site.upload(10))
    site.python(RESCORE)
    site.finished(site.upload(20))
    assert site.query(UNFINISHED) == [(True,), (True,)]

    first.stop()
    waiting = site.upload(30)
    site.start_worker(flags=["--queue", "bulk"])
    wait_for(lambda: site.query(UNFINISHED) == [(False,)], "the rescoring to finish")
    assert [each["name"] for each in inspect(site, "active_queues")] == ["bulk"]
    assert (site.read(waiting)["state"], site.read(waiting)["worker_alive"]) == ("queued", False)


def test_a_full_or_read_only_redis_does_not_end_a_worker(new_site, redis):
    site, rights = new_site("celery").seed().start(), iter(range(100))
    nobody = ("127.0.0.1", free_port())
    for fault, cure in [
        (("CONFIG", "SET", "maxmemory", 1), ("CONFIG", "SET", "maxmemory", 0)),
        (("REPLICAOF", *nobody), ("REPLICAOF", "NO", "ONE")),
    ]:
        with redis.client() as client:
            client.execute_command(*fault)
            client.client_kill_filter(_type="normal")  # Connecting again makes the worker write.
            refused = site.web.output.count("did not take a job")
            for _ in range(3):
                assert site.finished(site.upload(next(rights)))["state"] == "scored"
            assert site.web.output.count("did not take a job") > refused
            client.execute_command(*cure)
        delivers_again(site, rights)
    assert site.scorer.stop() == 0


@pytest.fixture
def tls_redis(tmp_path):
    """The port of a Redis whose certificate is for localhost, and signed by itself."""
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
    request += ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    flags = ["--bind", "127.0.0.1", "--port", 0, "--tls-port", port, "--tls-auth-clients", "no"]
    flags += ["--tls-key-file", key, "--tls-cert-file", certificate, "--save", ""]
    server = Process([program("redis-server"), *flags], tmp_path / "redis.log")
    server.wait_until(lambda: "Ready to accept" in server.output)
    yield port
    server.stop()


@pytest.mark.parametrize(
    ("url", "is_trusted"),
    [
        ("localhost:{port}/0", False),
        ("localhost:{port}/0?ssl_ca_certs={certificate}", True),
        ("127.0.0.1:{port}/0?ssl_ca_certs={certificate}", False),
        ("localhost:{port}/0?ssl_cert_reqs=none", True),
    ],
)
def test_a_certificate_is_checked_unless_the_url_says_otherwise(
    settings, tls_redis, tmp_path, url, is_trusted
):
    given = {"port": tls_redis, "certificate": tmp_path / "certificate.pem"}
    settings.REDIS_URL = f"rediss://{url.format(**given)}"
    with queue.connect(patience=5).connection() as connection:
        with suppress(OperationalError):
            connection.ensure_connection(max_retries=0)
        assert connection.connected == is_trusted
