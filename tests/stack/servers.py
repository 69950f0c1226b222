"""Real servers of a test's own: each on a free loopback port, in a temporary folder.

Each is a context manager that stops on leaving. One whose program is absent skips the test.
"""

import itertools
import json
import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import time
import uuid
from contextlib import AbstractContextManager, closing, suppress
from functools import cache
from pathlib import Path

import httpx
import psycopg2
import pytest
import redis

BAKEOFF = str(Path(sys.executable).with_name("bakeoff"))
_ROOT = Path(__file__).parents[2]
_PLACES = {"BAKEOFF_DATA_DIR", "DATABASE_URL"}
_NOT_INHERITED = ("BAKEOFF_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "AWS_")


_ports = itertools.cycle(random.SystemRandom().sample(range(20_000, 32_000), 12_000))


def free_port():
    """Below the ports that outgoing connections get, so it stays free while its server is down."""
    for port in _ports:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError


def program(name, *elsewhere):
    found = shutil.which(name) or next(map(str, elsewhere), None)
    return found or pytest.skip(f"{name} is not installed")


def wait_for(condition, what, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}.")
        time.sleep(0.05)
    return value


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


class Process:
    """A program in a process group of its own, with its output in a file."""

    def __init__(self, command, log, **options):
        self.log = Path(log)
        with self.log.open("ab") as stream:
            self._popen = subprocess.Popen(
                [str(part) for part in command],
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                start_new_session=True,
                **options,
            )
        self.pid = self._popen.pid

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    @property
    def is_running(self):
        return self._popen.poll() is None

    def wait_until(self, ready):
        try:
            wait_for(lambda: not self.is_running or ready(), f"{self._popen.args[0]} to start", 120)
            assert self.is_running, self.output
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def send(self, number):
        self._popen.send_signal(number)

    def kill(self):
        """As the kernel would: no warning, and nothing said to its children."""
        self._popen.kill()
        self._popen.wait()

    def stop(self, number=signal.SIGTERM):
        """End it and its children. Returns the exit code."""
        if self.is_running:
            self.send(signal.SIGCONT)
            self.send(number)
            with suppress(subprocess.TimeoutExpired):
                self._popen.wait(30)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        return self._popen.wait()


class _Server(AbstractContextManager):
    """Running from the moment it is made. `halt` and `start` keep its port and data."""

    _stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="bakeoff-server-"))
        self.process = None

    def halt(self, number=None):
        if self.process:
            self.process.stop(number or self._stop_signal)

    def stop(self):
        self.halt()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __exit__(self, *error):
        self.stop()

    def _run(self, command, **options):
        self.process = Process(command, self.folder / "log", cwd=self.folder, **options)
        self.process.wait_until(self._answers)


class Postgres(_Server):
    _stop_signal = signal.SIGQUIT  # PostgreSQL's immediate shutdown: the next start recovers.

    def __init__(self):
        newest_first = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        self.bin = Path(program("initdb", *newest_first)).resolve().parent
        super().__init__()
        self._owner = {"user": "postgres"} if os.geteuid() == 0 else {}
        if self._owner:
            shutil.chown(self.folder, "postgres")
        initdb = [self.bin / "initdb", "-D", "data", "-U", "postgres", "-A", "trust", "--no-sync"]
        initdb += ["--encoding=UTF8", "--locale=C"]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **self._owner)
        self.start()

    def start(self):
        listen = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        self._run([self.bin / "postgres", "-D", "data", *listen], **self._owner)

    def url(self, database="postgres"):
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"site_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement):
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    def _answers(self):
        with suppress(psycopg2.OperationalError):
            self.execute("SELECT 1")
            return True
        return False


class Redis(_Server):
    """Keeps nothing on disk, so a restart loses its queue."""

    def __init__(self):
        self._program = program("redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        self._run([self._program, "--bind", "127.0.0.1", "--port", self.port, "--save", ""])

    def client(self):
        return redis.Redis.from_url(self.url, socket_timeout=5)

    def _answers(self):
        with suppress(redis.RedisError), self.client() as client:
            return client.ping()
        return False


class S3(_Server):
    """SeaweedFS with one bucket. `env` points a site at it, and at nothing else."""

    _stop_signal = signal.SIGKILL  # Left to itself, it lingers for its peers.

    def __init__(self):
        self._program = program("weed")
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        key, secret = "bakeoff", uuid.uuid4().hex
        self.env = {
            "BAKEOFF_S3_BUCKET": "bakeoff",
            "BAKEOFF_S3_ENDPOINT": self.url,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}]}
        identities = {"identities": [identity | {"actions": ["Admin", "Read", "Write", "List"]}]}
        (self.folder / "s3.json").write_text(json.dumps(identities))
        flags = ["-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
        flags += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", f"-s3.port={self.port}"]
        flags += ["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]
        flags += ["-master.volumeSizeLimitMB=16", "-volume.max=20", "-volume.minFreeSpace=10MiB"]
        flags += [f"-{part}.port={free_port()}" for part in ("master", "volume", "filer")]
        flags += [f"-{p}.port.grpc={free_port()}" for p in ("master", "volume", "filer", "s3")]
        self._run([self._program, "server", *flags])

    def client(self):
        import boto3
        from botocore.config import Config

        return boto3.client(
            "s3",
            endpoint_url=self.url,
            aws_access_key_id=self.env["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=self.env["AWS_SECRET_ACCESS_KEY"],
            region_name=self.env["AWS_DEFAULT_REGION"],
            config=Config(retries={"max_attempts": 0}, proxies={}),
        )

    def _answers(self):
        """Not before it can store something: its parts come up one by one."""
        if not answers(f"{self.url}/healthz"):
            return False
        client = self.client()
        with suppress(client.exceptions.ClientError):
            client.create_bucket(Bucket="bakeoff")
        with suppress(client.exceptions.ClientError):
            client.put_object(Bucket="bakeoff", Key="probe", Body=b"probe")
            return client.delete_object(Bucket="bakeoff", Key="probe")
        return False


class Site(AbstractContextManager):
    """Bakeoff as an operator runs it. With `postgres` it gets a new database on that server.

    Logs stay in `folder`, and `stop` prints their ends, which pytest shows for a failed test.
    Migrating takes seconds, so a site that begins with `python` or `start_web` is given its empty
    tables, unless it `migrates`.
    """

    def __init__(self, folder, *, postgres=None, redis=None, env=None, migrates=False):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
        self.env["BAKEOFF_DATA_DIR"] = str(self.folder / "data")
        self.env["AWS_EC2_METADATA_DISABLED"] = "true"
        if postgres:
            self.env["DATABASE_URL"] = postgres.new_database()
        if redis:
            self.env["REDIS_URL"] = redis.url
        self.env |= env or {}
        self.processes = []
        self._postgres = postgres
        self._wants_tables = not migrates and not (env or {}).keys() & _PLACES

    def run(self, *args, env=None):
        """`bakeoff ...`, run to its end, whatever its exit code."""
        command, env = [BAKEOFF, *map(str, args)], self.env | (env or {})
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)

    def command(self, *args):
        """The standard output of `bakeoff ...`, which must succeed."""
        done = self.run(*args)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def python(self, code):
        """The standard output of some Python, run with the site open."""
        self._give_tables()
        code = f"from bakeoff.cli.site import open_site\nopen_site()\n{textwrap.dedent(code)}"
        done = subprocess.run(
            [sys.executable, "-c", code], env=self.env, cwd=_ROOT, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def connect(self):
        """A connection to the site's database."""
        if url := self.env.get("DATABASE_URL"):
            return psycopg2.connect(url)
        return sqlite3.connect(Path(self.env["BAKEOFF_DATA_DIR"], "bakeoff.sqlite3"), timeout=20)

    def query(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall()

    def start_web(self, *flags, env=None):
        self._give_tables()
        self.web = self.spawn("web", [BAKEOFF, "serve", "--port", self.port, *flags], env)
        return self.web.wait_until(lambda: "Bakeoff is at" in self.web.output)

    def start_worker(self, env=None, flags=()):
        worker = self.spawn("worker", [BAKEOFF, "worker", *flags], env)
        return worker.wait_until(lambda: "worker started" in worker.output)

    def spawn(self, name, command, env=None):
        log = self.folder / f"{len(self.processes)}-{name}.log"
        self.processes.append(Process(command, log, env=self.env | (env or {})))
        return self.processes[-1]

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.stop()
            print(f"--- {process.log}\n{process.output[-3000:]}")

    def __exit__(self, *error):
        self.stop()

    def _give_tables(self):
        wanted, self._wants_tables = self._wants_tables and not self.processes, False
        file = self.folder / "data/bakeoff.sqlite3"
        if wanted and not self._postgres and not file.exists():
            file.parent.mkdir(mode=0o700, exist_ok=True)
            file.write_bytes(_sqlite_tables())
        if wanted and self._postgres and not self.query("SELECT 1 FROM pg_stat_user_tables"):
            psql = [self._postgres.bin / "psql", "-1v", "ON_ERROR_STOP=1", self.env["DATABASE_URL"]]
            subprocess.run(psql, input=_postgres_tables(), check=True, capture_output=True)


@cache
def _sqlite_tables():
    with tempfile.TemporaryDirectory() as folder, Site(folder, migrates=True) as site:
        site.python("")
        with closing(site.connect()) as connection:
            return connection.serialize()


@cache
def _postgres_tables():
    with Postgres() as server, Site(server.folder / "site", postgres=server, migrates=True) as site:
        site.python("")
        return subprocess.check_output([server.bin / "pg_dump", site.env["DATABASE_URL"]])
