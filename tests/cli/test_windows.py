"""A participant's commands, in an interpreter that has only what Windows has."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bakeoff.domain import accounts
from bakeoff.domain.setup import downloads
from bakeoff.models import Submission, Team
from scoring import File
from tests import programs
from tests.cli.test_remote import home, site  # noqa: F401
from tests.world import GOLD, GOOD, POOR

LAUNCHER = Path(__file__).with_name("windows.py")
TEXTS = ["the cat sat on the café mat\n" * 20, "the cat sat\n" * 20, "a 猫 sat\n" * 20]
#: The gold, a better run and a worse one.
KINDS = {
    "classification": ["好\n坏\n" * 20, "好\n坏\n" * 19 + "坏\n坏\n", "好\n好\n" * 20],
    "segmentation": [GOLD, GOOD, POOR],
    "summarization": TEXTS,
    "tagging": [
        f"北京\t{a}\nand\tO\nParis\t{b}\n\n" * 20 for a, b in [["B-LOC"] * 2, ["B-LOC", "O"], "OO"]
    ],
    "translation": TEXTS,
}


def on_windows(*arguments, piped=b"", code=0):
    """All that it prints, in the code page of a pipe in Western Europe."""
    done = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", LAUNCHER, *arguments],
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "SYSTEMROOT": "C:"},
        input=piped,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=120,
    )
    printed = done.stdout.decode("cp1252")
    assert done.returncode == code and "Traceback" not in printed, printed
    return printed


@pytest.mark.parametrize("kind", KINDS)
def test_score_expands_a_pattern_and_writes_a_report(home, kind):  # noqa: F811
    for name, text in zip(["gold.txt", "run-好.txt", "run-[2].txt"], KINDS[kind], strict=True):
        (home / name).write_text(text, "utf-8", newline="\r\n")
    printed = on_windows("score", kind, "run-*.txt", "--gold", "gold.txt", "--report", "~/r.html")
    assert printed.rindex(r"run-\u597d") < printed.rindex("run-[2]")
    assert "run-好" in (home / "r.html").read_text("utf-8")


def test_a_program_runs_only_without_the_sandbox(home):  # noqa: F811
    (home / "scorer.zip").write_bytes(programs.program(metadata=programs.COMMAND).data)
    (home / "gold.txt").write_text(programs.GOLD)
    (home / "run.txt").write_text(programs.answers(10))
    command = "score", "program", "run.txt", "--gold", "gold.txt", "--program", "scorer.zip"
    assert "need Linux" in on_windows(*command, code=1)
    printed = on_windows(*command, "--no-sandbox", "--json")
    assert json.loads(printed[printed.index("{") :])["rows"][0]["metrics"]["accuracy"] == 0.9


def test_a_participant_goes_from_login_to_the_leaderboard(site, home, monkeypatch):  # noqa: F811
    site.start()
    monkeypatch.delenv("BAKEOFF_TOKEN")
    monkeypatch.setattr(downloads, "training", lambda *_: File("aux.txt.", b"words"))
    passwordless = accounts.create("dana", email="", password=None)
    saved = f"{accounts.issue_token(passwordless, 'laptop')}\r\n".encode("utf-16")
    assert "as dana" in on_windows("login", os.environ["BAKEOFF_SERVER"], piped=saved)
    assert r"“\u5317\u4eac *”" in on_windows("team", "create", "cws", "北京 *")
    on_windows("download", "cws")
    assert (home / "cws/_aux.txt").read_bytes() == b"words"
    on_windows("submit", "cws", "r*.txt", "--track", "closed", "--no-wait")
    assert Submission.objects.get().team == Team.objects.get(name="北京 *")
    site.work()
    assert "0.727" in on_windows("leaderboard", "cws", "--track", "closed")


def test_help_works_and_what_needs_unix_says_so_in_a_sentence():
    assert "leaderboard" in on_windows("--help")
    for command in ["serve"], ["worker"], ["user", "token", "alice"]:
        (line,) = on_windows(*command, code=1).splitlines()
        assert "needs Linux or macOS" in line
