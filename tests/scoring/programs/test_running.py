"""The contract, which is the same with the sandbox and without."""

import subprocess
import sys

import pytest

from scoring.programs import limits, running
from scoring.programs.settings import Column
from tests.scoring.programs.calling import Caller, needs_sandbox


@pytest.fixture(
    scope="module",
    params=[pytest.param(True, marks=needs_sandbox, id="sandbox"), pytest.param(False, id="bare")],
)
def call(request, tmp_path_factory):
    return Caller(tmp_path_factory.mktemp("environments"), sandboxed=request.param)


def test_a_program_scores_the_run_against_the_gold(call):
    source = b"""import sys
gold, run = (open(path).read().split() for path in sys.argv[1:])
print(f"accuracy:{sum(map(str.__eq__, gold, run)) / len(gold):.3f}")
"""
    twice = Column(name="twice", computation="sum", of=("accuracy", "accuracy"))

    outcome = call.shell(
        "python3 $program/a.py $gold $run", program={"a.py": source}, metrics=(twice,)
    )

    assert (outcome.failure, outcome.log) == ("", "accuracy:0.500")
    assert outcome.scores == {"accuracy": 0.5, "twice": 1}
    assert outcome.units == {"accuracy": 0.001, "twice": 0.002}


def test_files_keep_their_names_and_folders_under_every_variable(call):
    command = """set -e; ls -A $output
    cat $hidden/a/g $input/ref/h $predictions/x/r /app/input/res/s data /app/program/data
    echo new > data; echo f: 1 > $tmp/scores.txt; echo Well done > /app/output/message.txt"""
    trees = {"gold": {"a/g": b"1", "h": b"2"}, "run": {"x/r": b"3", "s": b"4"}}

    outcome = call.shell(command, program={"data": b"5"}, **trees)

    assert (outcome.log, outcome.scores, outcome.message) == ("123455", {"f": 1}, "Well done")


def test_a_script_runs_by_its_own_name(call):
    assert call.shell("./go", program={"go": b"#!/bin/sh\necho f: 1"}).scores == {"f": 1}


def test_a_runs_name_never_enters_the_command(call):
    outcome = call.shell("cat $run; basename $run", run={"a b; echo g=2 $(echo h=3)": b"f: 1\n"})

    assert outcome.log == "f: 1\nrun"
    assert call.shell("basename $run", run={"mine.NPZ": b""}).log.startswith("run.npz\n")


def test_the_default_environment_has_only_the_standard_library(call):
    outcome = call.python("import json, sqlite3, ssl; print('f: 1'); import pytest")

    assert outcome.log.startswith("f: 1")
    assert "No module named 'pytest'" in outcome.log


def test_a_set_is_in_the_same_order_at_every_call(call):
    source = "print('f:', hash('word') % 10**9)"

    assert call.python(source).scores == call.python(source).scores != {}


@pytest.mark.parametrize(
    ("command", "failure", "logged"),
    [
        ("echo f: 1; cat $gold; exit 3", running.CRASHED, "Exit code 3"),
        ("absent", running.CRASHED, "not found"),
        ("cat $gold", running.NO_SCORES, "yes\nno"),
        ("echo f: nan; echo g: 1", running.NO_RANKING_SCORE, "No finite “f” among the scores: g"),
        ("echo f: 1 | tee $output/scores.json", running.UNREADABLE, "line 1 column 1"),
        ("yes f: 1 | head -c 5000000 > $output/scores.txt", running.UNREADABLE, "4 MiB"),
        ("echo f: 1 >&2", running.NO_SCORES, "f: 1"),
        (" ", running.NO_COMMAND, ""),
    ],
)
def test_a_failure_is_in_our_words_and_its_details_are_in_the_log(call, command, failure, logged):
    outcome = call.shell(command, metrics=(Column(name="f"),))

    assert outcome.failure == failure
    assert logged in outcome.log


def test_scores_of_which_none_can_be_a_column_are_no_scores(call):
    outcome = call.shell("echo '*** F1: 0.5'")

    assert outcome.failure == running.NO_SCORES and "cannot begin with “*”" in outcome.log


def test_a_command_for_one_file_says_so_when_there_are_several(call):
    two = {"a": b"", "b": b""}

    assert call.shell("cat ${run}", run=two).failure == running.NOT_ONE_RUN
    assert call.shell("cat $gold", gold=two).failure == running.NOT_ONE_GOLD
    assert call.shell("echo f: 1$running", run=two).scores == {"f": 1}


@pytest.mark.parametrize("other", ["a/b", "词" * 100, "../../program/a", "x\0"])
def test_a_name_that_cannot_be_a_files_fails_the_run(call, other):
    assert call.shell("echo f: 1", run={"a": b"", other: b""}).failure == running.BAD_NAMES


def test_a_run_is_tried_as_sent_and_then_unwrapped(call):
    run = {"mine/a": b"f: 1"}

    as_sent = call.shell("cat $predictions/mine/a", run=run)
    unwrapped = call.shell("cat $predictions/a", run=run)

    assert (as_sent.scores, as_sent.is_unwrapped) == ({"f": 1}, False)
    assert (unwrapped.scores, unwrapped.is_unwrapped) == ({"f": 1}, True)


def test_a_run_that_fails_both_ways_gets_both_messages(call):
    command = "echo I found $(ls $predictions) | tee $output/message.txt; exit 1"

    outcome = call.shell(command, run={"mine/a": b""})

    assert (outcome.failure, outcome.message) == (running.CRASHED, "I found mine\nI found a")
    assert "I found mine" in outcome.log and "I found a" in outcome.log


def test_a_long_log_keeps_its_ends_and_all_of_it_is_read_for_scores(call):
    outcome = call.python(r"""
        import os, sys
        sys.stdout.buffer.write(b"first\0\xff\n" + b"." * 10**5 + b"\nf: 1\n" + b"." * 10**5)
        print("last", file=sys.stderr)
        open(os.environ["output"] + "/message.txt", "w").write("\0" * 10**5)
    """)

    assert outcome.scores == {"f": 1}
    assert outcome.log.startswith("first\ufffd\ufffd\n") and outcome.log.endswith("\nlast")
    assert len(outcome.log) <= running.MOST_LOG
    assert 0 < len(outcome.message) <= running.MOST_MESSAGE and "\0" not in outcome.message


def test_a_program_that_hangs_is_stopped_once_and_keeps_its_log(call):
    outcome = call.shell("echo begun; sleep 60", seconds=1, run={"mine/a": b""})

    assert outcome.failure == limits.TOO_SLOW
    assert outcome.log == "begun\n[Stopped. The limit is 1 s.]"


def test_the_modules_import_without_those_that_only_unix_has():
    source = """import sys, platformdirs, subprocess, tempfile, uv, scoring.programs.settings
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios"]))
from scoring.programs import running, sandbox
sys.platform = "darwin"
print(sandbox.problem())"""

    assert b"need Linux" in subprocess.check_output([sys.executable, "-c", source])
