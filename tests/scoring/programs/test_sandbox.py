"""What a program cannot reach or use up. Each aims only at what its test has planted."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from scoring import InputError
from scoring.programs import limits, running, sandbox
from tests.scoring.programs.calling import Caller, needs_sandbox

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    return Caller(tmp_path_factory.mktemp("environments"))


@pytest.fixture
def bare(call):
    """The same program with no sandbox shows that there was something to find."""
    return Caller(call.folder, sandboxed=False)


def marked(mark):
    """The processes whose command line is this mark, which a test has made up."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [int(path.parent.name)] * path.read_bytes().startswith(mark.encode())
    return found


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


def sleeper(mark):
    return f"bash -c 'exec -a {mark} sleep 50'"


@contextmanager
def another_run(call):
    """It is under way for the whole block, and must then be scored as if it had been alone."""
    mark = uuid.uuid4().hex
    command = f"cp $run /tmp/theirs; cp $run /dev/shm/theirs; {sleeper(mark)}; cat /tmp/theirs"
    with ThreadPoolExecutor() as pool:
        other = pool.submit(call.shell, command, run={"theirs": b"secret: 1"})
        [pid] = eventually(lambda: marked(mark))
        try:
            yield pid
        finally:
            os.kill(pid, signal.SIGKILL)
        assert other.result().scores == {"secret": 1}


def test_a_planted_file_can_be_neither_read_nor_written(call, bare, tmp_path):
    (planted := tmp_path / "planted").write_text("secret: 1")

    assert bare.shell(f"cat {planted}").scores == {"secret": 1}
    assert call.shell(f"cat {planted}").scores == {}
    call.shell(f"mkdir -p {tmp_path}; echo changed > {planted}")
    assert planted.read_text() == "secret: 1"


@pytest.mark.parametrize("name", ["scores.txt", "scores.json", "message.txt"])
def test_a_link_left_in_the_output_is_not_followed(call, tmp_path, name):
    (tmp_path / name).write_text('{"secret": 1}')

    for link in (f"ln -s {tmp_path / name} $output", f"rmdir $output; ln -s {tmp_path} $output"):
        outcome = call.shell(f"{link}; echo f: 1")

        assert (outcome.scores, outcome.message) == ({"f": 1}, "")


def test_a_pipe_or_a_folder_in_place_of_the_scores_is_passed_over(call):
    outcome = call.shell("mkfifo $output/scores.json; mkdir $output/scores.txt; echo f: 1")

    assert outcome.scores == {"f": 1}


def test_a_planted_variable_is_nowhere_to_be_seen(call, monkeypatch):
    monkeypatch.setenv("PLANTED", "hunter2")

    outcome = call.shell("env; test -e /proc; echo no_proc: $?")

    assert outcome.scores["no_proc"] == 1
    assert "hunter2" not in outcome.log and str(call.folder) not in outcome.log


def test_a_planted_server_cannot_be_reached(call, bare):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = (
            f"import socket; print('error:', socket.socket().connect_ex({server.getsockname()}))"
        )

        assert bare.python(source).scores["error"] == 0
        assert call.python(source).scores["error"] != 0


def test_another_run_cannot_be_seen(call):
    with another_run(call) as pid:
        outcome = call.shell(f"find /app /tmp /dev/shm /log; kill -0 {pid}; echo unseen: $?")

    assert outcome.scores == {"unseen": 1}
    assert "answers.txt" in outcome.log and "theirs" not in outcome.log


def test_only_its_own_folders_are_writable_and_each_call_starts_afresh(call):
    command = """for place in / /dev /usr/lib /environment /app /tmp /dev/shm
    do test -w $place; echo $place: $?; done; ls /tmp; touch /tmp/left"""

    for _ in range(2):
        outcome = call.shell(command)

        assert [at for at, code in outcome.scores.items() if not code] == [
            "/app",
            "/tmp",
            "/dev/shm",
        ]
        assert "left" not in outcome.log


@pytest.mark.parametrize("what", ["data", "home", "working", "venv"])
def test_a_site_that_lies_in_a_folder_which_programs_see_is_hidden(
    call, tmp_path, monkeypatch, what
):
    site = tmp_path / "shown/site"
    site.mkdir(parents=True)
    (site / "key").write_text("secret: 1\n")
    (site.parent / "weights").write_text("public: 1\n")
    monkeypatch.setenv("BAKEOFF_ENVIRONMENTS", str(tmp_path))
    command = f"cat {site}/key {site.parent}/weights; test -w {site}; echo shut: $?"
    assert "secret" in call.shell(command, environment="shown").scores

    {
        "data": lambda: monkeypatch.setenv("BAKEOFF_DATA_DIR", str(site)),
        "home": lambda: monkeypatch.setenv("HOME", str(site)),
        "working": lambda: monkeypatch.chdir(site),
        "venv": lambda: monkeypatch.setattr(sys, "prefix", str(site)),
    }[what]()

    assert call.shell(command, environment="shown").scores == {"public": 1, "shut": 1}


# Each is bounded, so that a sandbox which failed to stop it would do no harm.
GREEDY = {
    "log": ("for _ in range(5000): print('x' * 1000)", limits.TOO_MUCH_LOG),
    "errors": ("for _ in range(5000): sys.stderr.write('x' * 1000)", limits.TOO_MUCH_LOG),
    "disk": ("open('big', 'wb').write(bytes(20 << 20))", limits.TOO_MUCH_DISK),
    "disk, cleared up": ("tempfile.TemporaryFile().write(bytes(20 << 20))", limits.TOO_MUCH_DISK),
    "disks together": (
        "for at in ('/app', '/tmp', '/dev/shm'): open(at + '/x', 'wb').write(bytes(2 << 20))",
        limits.TOO_MUCH_DISK,
    ),
    "empty files": ("for n in range(9000): open(str(n), 'w')", limits.TOO_MUCH_DISK),
    "children": (
        "for _ in range(200): subprocess.Popen(['sleep', '30'], start_new_session=True)",
        limits.TOO_MANY_PROCESSES,
    ),
    "orphans": ("for _ in range(200): os.system('sleep 30 &')", limits.TOO_MANY_PROCESSES),
    "memory": ("held = b'x' * (400 << 20)", limits.TOO_MUCH_MEMORY),
    "shared memory": (
        "held = mmap.mmap(-1, 200 << 20)\nwhile held.tell() < len(held): held.write(bytes(4096))\n"
        "time.sleep(30)",
        limits.TOO_MUCH_MEMORY,
    ),
    "memory of children": (
        "for _ in range(3): os.fork()\nheld = b'x' * (30 << 20); time.sleep(30)",
        limits.TOO_MUCH_MEMORY,
    ),
}


@pytest.fixture
def tight(monkeypatch):
    for name, value in {"MEMORY_MB": 128, "DISK_MB": 4, "LOG_MB": 1, "PROCESSES": 16}.items():
        monkeypatch.setenv(f"BAKEOFF_PROGRAM_{name}", str(value))


@pytest.mark.parametrize("name", GREEDY)
def test_a_greedy_program_is_stopped_with_a_reason_while_another_goes_on(call, tight, name):
    source, reason = GREEDY[name]

    with another_run(call):
        outcome = call.python(
            f"import mmap, os, subprocess, sys, tempfile, time\n{source}\nprint('f: 1')"
        )

    assert (outcome.failure, outcome.scores) == (reason, {})
    assert "The limit is" in outcome.log


def test_a_program_that_hangs_is_stopped_with_its_children_while_another_goes_on(call):
    mark = uuid.uuid4().hex

    with another_run(call):
        outcome = call.shell(f"trap '' TERM; setsid {sleeper(mark)} & sleep 50", seconds=1)

    assert outcome.failure == limits.TOO_SLOW
    assert eventually(lambda: not marked(mark))


def test_neither_the_given_files_nor_pages_shared_by_children_count_against_it(call, tight):
    source = """
        import os, time
        held, first = b"x" * (50 << 20), os.getpid()
        for _ in range(2): os.fork()
        time.sleep(0.3)
        if os.getpid() == first: print("size:", os.path.getsize(os.environ["run"]))
    """

    assert call.python(source, run={"big": bytes(9 << 20)}).scores == {"size": 9 << 20}


def test_a_program_that_kills_its_shell_has_failed(call):
    assert call.shell("echo f: 1; kill -9 $PPID; sleep 50").failure == running.CRASHED


def test_a_pipeline_that_could_not_read_its_input_gives_no_score(call):
    outcome = call.shell("""bash -c 'echo "n: $(cat <(cat $run) | wc -l)"'""")

    assert outcome.failure == running.CRASHED and "temporary file" in outcome.log


def test_a_bad_limit_is_named(call, monkeypatch):
    monkeypatch.setenv("BAKEOFF_PROGRAM_DISK_MB", "lots")

    with pytest.raises(InputError, match="BAKEOFF_PROGRAM_DISK_MB"):
        call.shell("true")


def like_a_sites_child(call, statement, **popen):
    source = f"""import resource, signal
from pathlib import Path
from tests.scoring.programs.calling import Caller
for number in (signal.SIGINT, signal.SIGTERM): signal.signal(number, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, resource.getrlimit(resource.RLIMIT_DATA)[1]))
call = Caller(Path({str(call.folder)!r}))
{statement}"""
    return subprocess.Popen([sys.executable, "-c", source], cwd=Path(__file__).parents[3], **popen)


def test_a_program_takes_on_neither_its_callers_deafness_nor_its_memory_limit(call):
    source = """import multiprocessing, resource, signal
with multiprocessing.Pool(2) as pool: print("sum:", sum(pool.map(abs, [-1, -2])))
print("deaf:", int(signal.getsignal(signal.SIGTERM) == signal.SIG_IGN))
print("GiB:", resource.getrlimit(resource.RLIMIT_DATA)[0] >> 30)"""

    child = like_a_sites_child(call, f"print(call.python({source!r}).log)", stdout=subprocess.PIPE)

    assert child.communicate()[0] == b"sum: 3\ndeaf: 0\nGiB: 4\n"


def test_nothing_is_left_when_the_caller_is_killed(call, tmp_path):
    mark = uuid.uuid4().hex
    command = f"touch /tmp/x; setsid {sleeper(mark)} & sleep 50"
    env = os.environ | {"TMPDIR": str(tmp_path)}

    with like_a_sites_child(call, f"call.shell({command!r})", env=env) as child:
        was_running = eventually(lambda: marked(mark))
        child.kill()

    assert was_running and eventually(lambda: not marked(mark))
    assert list(tmp_path.iterdir()) == []


def test_calls_leave_no_file_open(call):
    call.shell("true")
    before = len(list(Path("/proc/self/fd").iterdir()))

    call.shell("true")
    call.shell("true", run={"a": b"", "a/b": b""})

    assert len(list(Path("/proc/self/fd").iterdir())) <= before


def test_without_a_working_bubblewrap_nothing_runs_and_the_cure_is_named(
    call, tmp_path, monkeypatch
):
    call.shell("true")
    monkeypatch.setattr(sandbox, "_probe", sandbox._probe.__wrapped__)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install bubblewrap" in sandbox.problem()
    with pytest.raises(sandbox.Unavailable):
        call.shell("echo f: 1")

    (tmp_path / "bwrap").write_text("#!/bin/sh\necho bwrap: No permissions >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)

    assert "bwrap: No permissions" in sandbox.problem() and "Ubuntu 24.04" in sandbox.problem()
    with pytest.raises(sandbox.Unavailable, match="No permissions"):
        call.shell("echo f: 1")
