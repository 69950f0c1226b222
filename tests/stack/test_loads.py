"""Past editions on real servers."""

from tests.api.calls import zipped
from tests.stack.contest import run_file
from tests.stack.servers import wait_for

LOADS = "/api/v1/tasks/trial/loads"


def test_a_worker_checks_an_archive_a_backup_keeps_it_and_the_command_adds_to_it(
    new_site, tmp_path
):
    source, copy = new_site("celery").seed(teams=1).start(), new_site("embedded")
    headers = {"Authorization": f"Bearer {source.command('user', 'token', 'organizer').strip()}"}
    archive = zipped({"Gamma/past/run.json": run_file(70)})
    sent = source.http.post(LOADS, headers=headers, files={"file": ("past.zip", archive)})
    address = f"{LOADS}/{sent.json()['id']}"
    wait_for(
        lambda: source.http.get(address, headers=headers).json()["state"] == "ready", "a check"
    )
    source.command("backup", tmp_path / "backup.zip")
    source.stop()
    copy.command("restore", tmp_path / "backup.zip")
    copy.start().http.post(f"{address}/confirm", headers=headers).raise_for_status()

    folder = tmp_path / "runs"
    folder.mkdir()
    for name, data in {"Gamma": run_file(70), "Delta": run_file(40), "Broken": b""}.items():
        (folder / f"{name}.json").write_bytes(data)
    command = ["task", "load-runs", "trial", folder, "--phase", "past"]
    refused = copy.run(*command)
    assert refused.returncode != 0 and "Broken.json: " in refused.stderr
    said = copy.command(*command, "--skip-faults")
    assert "New teams: 1. New runs: 1. Runs that are here already: 1." in said
    wait_for(lambda: sorted(copy.scores("past").values()) == [0.4, 0.7], "the runs to be ranked")
