"""docker-compose.yml as Compose reads it, and its commands run without containers."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from scoring.programs import sandbox
from tests.stack.servers import free_port, program, wait_for

ROOT = Path(__file__).parents[2]
PASSWORD = "p@ss/word:#1"


def compose(folder, dotenv, *args):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text(dotenv)
    command = [program("docker-compose"), "config", *args]
    env = {"HOME": str(folder)}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.fixture
def services(tmp_path):
    dotenv = f"POSTGRES_PASSWORD='{PASSWORD}'\nBAKEOFF_SCORING_SLOTS=1\n"
    done = compose(tmp_path, dotenv, "--format", "json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_compose_has_no_default_password(tmp_path):
    done = compose(tmp_path, "")

    assert done.returncode != 0
    assert "Set POSTGRES_PASSWORD" in done.stderr


def test_settings_in_dotenv_win_and_single_quotes_keep_them_whole(tmp_path):
    given = {
        "DATABASE_URL": "postgres://me@db.example.org/site",
        "PGPASSWORD": "an$other",
        "REDIS_URL": "redis://:pa$word@cache.example.org/1",
        "BAKEOFF_SECRET_KEY": "k$ey",
        "BAKEOFF_OIDC_URL": "https://login.example.org",
        "BAKEOFF_GITHUB_SECRET": "se$cret",
        "BAKEOFF_ORCID_CLIENT_ID": "APP-1",
    }
    dotenv = "POSTGRES_PASSWORD=own\n" + "".join(f"{k}='{v}'\n" for k, v in given.items())

    services = json.loads(compose(tmp_path, dotenv, "--format", "json").stdout)["services"]

    for name in ("web", "worker"):
        # Compose doubles each $ in what it prints.
        assert {k: services[name]["environment"][k].replace("$$", "$") for k in given} == given
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == "own"


def test_four_services_keep_their_data_and_only_the_web_has_a_port(services):
    assert set(services) == {"web", "worker", "postgres", "redis"}
    for service in services.values():
        assert service["restart"] == "unless-stopped"
        assert [volume["type"] for volume in service["volumes"]] == ["volume"]
        assert "container_name" not in service  # It would forbid --scale.
    ports = [(name, p["host_ip"]) for name, each in services.items() for p in each.get("ports", [])]
    assert ports == [("web", "127.0.0.1")]
    assert services["web"]["volumes"] == services["worker"]["volumes"]


@pytest.fixture
def with_programs(tmp_path):
    dotenv = f"POSTGRES_PASSWORD='{PASSWORD}'\nBAKEOFF_SCORING_SLOTS=1\nCOMPOSE_PROFILES=programs\n"
    done = compose(tmp_path, dotenv, "--format", "json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_only_the_worker_for_programs_is_less_confined_and_it_is_opt_in(services, with_programs):
    programs = with_programs.pop("programs")

    assert set(with_programs) == set(services)
    assert "unconfined" not in json.dumps(with_programs)
    relaxed = set(programs["security_opt"]) ^ set(services["worker"]["security_opt"])
    assert relaxed == {"seccomp=unconfined", "apparmor=unconfined"}
    assert programs["cap_drop"] == ["ALL"]
    assert not {"privileged", "cap_add", "ports"} & set(programs)
    assert programs["environment"] == with_programs["worker"]["environment"]
    assert [volume["target"] for volume in programs["volumes"]] == ["/data", "/data/environments"]


def create_database(postgres, env):
    """As the image does, and like it, refuse connections that lack the password."""
    user = env["POSTGRES_USER"]
    postgres.execute(f"CREATE ROLE {user} LOGIN PASSWORD '{env['POSTGRES_PASSWORD']}'")
    postgres.execute(f"CREATE DATABASE {env['POSTGRES_DB']} OWNER {user}")
    rules = postgres.folder / "data/pg_hba.conf"
    rules.write_text(f"host all {user} 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
    postgres.halt()
    postgres.start()
    with pytest.raises(psycopg2.OperationalError, match="password"):
        psycopg2.connect(host="127.0.0.1", port=postgres.port, user=user)


def workers_for_programs_alone(database):
    with database, database.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM bakeoff_worker WHERE runs_programs AND slots = 0")
        return cursor.fetchone()[0]


def test_the_commands_and_health_checks_work_when_all_start_together(
    with_programs, postgres, new_site
):
    if problem := sandbox.problem():
        pytest.skip(problem)
    services = with_programs
    site, redis_port = new_site("embedded"), str(free_port())
    create_database(postgres, services["postgres"]["environment"])
    addresses = {"0.0.0.0": "127.0.0.1", "8000": str(site.port)}
    hosts = {"postgres:5432": f"127.0.0.1:{postgres.port}", "redis:6379": f"127.0.0.1:{redis_port}"}

    def native(text, changes):
        for inside, outside in changes.items():
            text = text.replace(inside, outside)
        return text

    def command(parts):
        return [native(part, addresses) for part in parts]

    assert services["web"]["environment"] == services["worker"]["environment"]
    site.env |= {k: native(v, hosts) for k, v in services["web"]["environment"].items()}
    site.env |= {"BAKEOFF_DATA_DIR": str(site.folder / "data"), "PGPORT": str(postgres.port)}
    site.env["PATH"] = f"{Path(sys.executable).parent}:{postgres.bin}:{site.env['PATH']}"
    program("redis-server")
    local = ["--bind", "127.0.0.1", "--port", redis_port, "--dir", site.folder]
    site.spawn("redis", [*services["redis"]["command"], *local])
    for name in ("web", "worker", "worker", "programs"):
        site.spawn(name, command(services[name]["command"]))

    for name, service in services.items():
        form, first, *rest = command(service["healthcheck"]["test"])
        check = [first, *(["-p", redis_port] if name == "redis" else []), *rest]
        assert form == "CMD"
        wait_for(
            lambda check=check: not subprocess.run(check, env=site.env).returncode,
            f"{name} to be healthy",
        )
    site.seed()
    assert site.finished(site.upload(70))["metrics"] == {"score": 0.7}
    wait_for(lambda: "bakeoff_workers 2.0" in site.http.get("/metrics").text, "both workers")
    with closing(psycopg2.connect(site.env["DATABASE_URL"], password=PASSWORD)) as database:
        wait_for(lambda: workers_for_programs_alone(database) == 1, "the worker for programs")
    assert list(site.folder.glob("appendonly*"))
