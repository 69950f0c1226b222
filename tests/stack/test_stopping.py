import os
import signal
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

from tests.stack.contest import UPLOADS, run_file
from tests.stack.servers import BAKEOFF, wait_for

THREADS = 8


def send(site, run, missing=0, team=0):
    """Returns once the bytes are sent, without waiting for the answer."""
    request = site.http.build_request(
        "POST",
        UPLOADS,
        headers=site.as_team(team),
        data={"phase": "test", "track": "closed", "corpus": "main"},
        files={"file": ("run.json", run)},
    )
    body, connection = request.read(), HTTPConnection("127.0.0.1", site.port, timeout=60)
    connection.request("POST", UPLOADS, body[: len(body) - missing], dict(request.headers))
    return closing(connection)


def test_uploads_that_have_arrived_are_finished_on_sigterm(new_site):
    site = new_site("embedded").seed().start()
    gate = site.gate()
    runs = [run_file(n, on_arrival="wait", gate=gate.path) for n in range(THREADS + 3)]
    with ExitStack() as stack:
        whole = [stack.enter_context(send(site, run)) for run in runs]
        stack.enter_context(send(site, run_file(99), missing=5))
        gate.reached()

        os.kill(gate.arrivals()[0], signal.SIGTERM)  # systemd tells the children too.
        site.web.send(signal.SIGTERM)
        wait_for(lambda: "web server stopping" in site.web.output, "the signal to be taken")
        gate.open()

        assert [each.getresponse().status for each in whole] == [202] * len(runs)
        wait_for(lambda: not site.web.is_running, "the server to stop")
    assert site.web.stop() == 0
    assert "cut off" not in site.web.output
    assert site.query("SELECT count(*) FROM bakeoff_submission") == [(len(runs),)]


def test_a_second_signal_ends_the_checks_and_blames_no_file(new_site, tmp_path):
    teams, temporary = 6, tmp_path / "temporary"
    temporary.mkdir()
    site = new_site("embedded", TMPDIR=str(temporary)).seed(teams).start()
    gate = site.gate()
    run = run_file(1, on_arrival="wait", gate=gate.path, padding="x" * 3_000_000)
    with ExitStack() as stack:
        sent = [stack.enter_context(send(site, run, team=team)) for team in range(teams)]
        gate.reached(2)
        wait_for(lambda: len(list(temporary.iterdir())) == teams, "the rest to wait for a check")

        site.web.send(signal.SIGTERM)
        wait_for(lambda: "web server stopping" in site.web.output, "the signal to be taken")
        site.web.send(signal.SIGTERM)

        wait_for(lambda: not site.web.is_running, "the server to stop", 15)
        for each in sent:
            with suppress(ConnectionError):
                assert each.getresponse().status == 503
    assert site.web.stop() == 0
    assert not list(temporary.iterdir())


def test_an_import_that_is_stopped_leaves_nothing_behind(new_site, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    site = new_site("embedded", TMPDIR=str(temporary)).seed(1)
    (tmp_path / "gold.txt").write_text("gold")
    (tmp_path / "task.yaml").write_text(
        "{slug: more, title: More, kind: trial, tracks: [{slug: open, kind: open}],"
        " corpora: [{slug: main}], phases: [{slug: test, data: {main: {gold: gold.txt}}}]}"
    )
    command = [BAKEOFF, "task", "import", tmp_path / "task.yaml", "--owner", "organizer"]
    importing = site.spawn("import", command)
    importing.wait_until(lambda: any(temporary.glob("bakeoff-*")))

    assert importing.stop() == 128 + signal.SIGTERM
    assert not list(temporary.iterdir())
    assert site.query("SELECT slug FROM bakeoff_task") == [("trial",)]
