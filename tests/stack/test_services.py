"""Redis, PostgreSQL and storage fail under a running site."""

import hashlib
import signal
import time

import pytest

from bakeoff import queue
from tests.stack.contest import Gate, run_file
from tests.stack.servers import S3, wait_for


def messages_sent(redis):
    with redis.client() as client:
        return client.info("commandstats").get("cmdstat_lpush", {}).get("calls", 0)


def waiting_messages(redis):
    with redis.client() as client:
        return client.llen("scoring")


def test_the_site_works_while_redis_is_frozen_down_or_flushed(new_site, redis):
    site = new_site("celery").seed().start()
    expected = {site.upload(10): 0.1}
    site.assert_scored_once(expected)
    wait_for(
        lambda: messages_sent(redis) and not waiting_messages(redis), "the worker to take a message"
    )

    def still_works(*scores):
        for right in scores:
            began = time.monotonic()
            expected[site.upload(right)] = right / 100
            assert time.monotonic() - began < 2
        assert site.signs_in()
        site.assert_scored_once(expected)

    redis.process.send(signal.SIGSTOP)
    still_works(20, 21, 22)
    redis.halt(signal.SIGKILL)
    still_works(30, 31, 32)

    redis.start()
    scores = iter(range(40, 100))

    def sends_again():
        right = next(scores)
        expected[site.upload(right)] = right / 100
        time.sleep(0.5)
        return messages_sent(redis)

    wait_for(sends_again, "the web server to find Redis again")
    wait_for(lambda: not waiting_messages(redis), "the worker to find Redis again")

    site.scorer.stop()
    expected[site.upload(1)] = 0.01
    wait_for(lambda: waiting_messages(redis), "a message to wait in Redis")
    with redis.client() as client:
        client.flushall()
    site.start_worker()
    still_works(2)


def test_a_worker_outlives_a_redis_that_dies_in_the_middle_of_a_job(new_site, redis, tmp_path):
    site, gate = new_site("celery").seed().start(), Gate(tmp_path / "gate")
    site.finished(first := site.upload(10))
    wait_for(lambda: not waiting_messages(redis), "the worker to take a message")
    second = site.upload(20, **gate.orders)
    gate.reached()

    redis.halt(signal.SIGKILL)
    wait_for(lambda: "Connection to broker lost" in site.scorer.output, "the worker to notice")
    redis.start()
    gate.open()

    site.assert_scored_once({first: 0.1, second: 0.2, site.upload(30): 0.3})
    assert site.scorer.is_running and "Unrecoverable" not in site.scorer.output


def test_a_site_starts_and_stops_without_its_redis(new_site, redis):
    site = new_site("celery").seed()
    redis.halt()
    site.start()

    site.assert_scored_once({site.upload(70): 0.7})
    assert site.scorer.stop() == 0


def test_messages_that_come_many_times_score_a_run_once(new_site, redis, settings):
    site = new_site("celery").seed().start()
    gate = site.gate()
    run = site.upload(70, **gate.orders)
    settings.REDIS_URL = redis.url
    with queue.connect(patience=5) as app:
        for _ in range(20):
            app.send_task(queue.SCORE, site.query("SELECT id FROM bakeoff_evaluation")[0])
    gate.reached()
    wait_for(lambda: not waiting_messages(redis), "the worker to take every message")
    gate.open()

    site.assert_scored_once({run: 0.7})
    assert len(gate.arrivals()) == 1


def test_runs_survive_a_crash_of_postgresql(new_site, postgres):
    site = new_site("celery", BAKEOFF_SCORING_SLOTS="1").seed(runs_total=3).start()
    gate = site.gate()
    held = site.upload(70, **gate.orders)
    gate.reached()
    waiting = site.upload(60)

    postgres.halt()
    gate.open()
    refused = site.send(50)
    assert refused.status_code == 503
    assert "database is not answering" in refused.json()["detail"]
    assert site.http.get("/").status_code == 503
    health = site.http.get("/healthz")
    assert (health.status_code, health.json()["database"]) == (503, False)
    postgres.start()

    site.assert_scored_once({held: 0.7, waiting: 0.6, site.upload(50): 0.5})
    assert site.http.get("/healthz").json() == {"database": True, "worker": True, "disk": True}


def test_storage_that_fails_costs_no_quota_and_no_run(new_site, mode):
    site = new_site(mode, BAKEOFF_SCORING_SLOTS="1").seed(runs_total=1).start()
    files = site.folder / "data/files"
    digest = hashlib.sha256(run_file(70)).hexdigest()
    obstacle = files / digest[:2] / digest
    obstacle.mkdir(parents=True)  # Not even root can write a file over a folder.

    refused = site.send(70)

    assert refused.status_code == 503
    assert "nothing was counted" in refused.json()["detail"]
    assert not list(files.glob("*/.draft-*"))
    obstacle.rmdir()

    gate = site.gate()
    first = site.upload(10, team=1, **gate.orders)
    gate.reached()
    run = site.upload(70)
    files.rename(site.folder / "away")
    gate.open()
    wait_for(lambda: "attempt postponed" in site.scorer.output, "the worker to miss the file")
    (site.folder / "away").rename(files)

    site.assert_scored_once({first: 0.1, run: 0.7})


@pytest.fixture
def s3(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with S3() as server:
        yield server


def test_a_worker_on_another_machine_gets_files_through_s3(s3, new_site, tmp_path):
    site = new_site("celery", **s3.env).seed(runs_total=2)
    site.start_web()
    site.start_worker({"BAKEOFF_DATA_DIR": str(tmp_path / "elsewhere")})

    run = site.upload(70)

    site.assert_scored_once({run: 0.7})
    digest = hashlib.sha256(run_file(70)).hexdigest()
    key = f"{digest[:2]}/{digest}"
    assert s3.client().get_object(Bucket="bakeoff", Key=key)["Body"].read() == run_file(70)
    assert site.http.get(f"{s3.url}/bakeoff/{key}").status_code == 403
    assert not list(tmp_path.glob("**/files"))

    site.command("backup", tmp_path / "backup.zip")
    copy = new_site("embedded")
    copy.command("restore", tmp_path / "backup.zip")
    assert (copy.folder / "data/files" / key).read_bytes() == run_file(70)

    s3.halt()
    assert site.send(80).status_code == 503
    assert site.query("SELECT id FROM bakeoff_submission") == [(run,)]
    assert site.scores() == {run: 0.7}
    assert "No backup was made" in site.run("backup", tmp_path / "partial.zip").stderr
    assert not (tmp_path / "partial.zip").exists()
