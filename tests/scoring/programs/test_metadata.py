import hashlib
import random
from contextlib import suppress

import pytest
from pydantic import ValidationError

from scoring import File, InputError
from scoring.programs import metadata, trees
from scoring.programs.outcome import Outcome
from scoring.programs.settings import Column, Settings

COMMAND = "command: python $program/score.py $input $output\n"
FULL = (
    COMMAND + "description: Scores it\nitems: lines\nwhole: [labels.txt]\nseconds: 60\nlog: team\n"
    "metrics:\n  - {name: f, label: F, digits: 2}\n  - {name: no, higher_is_better: no}\n  - 1\n"
)


def read(files, notes=None):
    tree = {name: x if isinstance(x, bytes) else x.encode() for name, x in files.items()}
    file = File("scorer.zip", trees.pack(tree))
    return metadata.read_program(file, pytest.fail if notes is None else notes.append)


@pytest.mark.parametrize("name", metadata.NAMES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_metadata_is_read_however_it_was_saved(name, encoding):
    saved = FULL.strip().replace("\n", "\r\n").encode(encoding)
    tree, settings = read({f"scorer/{name}": saved, "scorer/score.py": "", "__MACOSX/._x": "x"})
    assert tree == {name: saved, "score.py": b""}
    assert settings == Settings(
        program=hashlib.sha256(trees.pack(tree)).hexdigest(),
        command="python $program/score.py $input $output",
        metrics=[
            Column(name="f", label="F", digits=2),
            Column(name="no", higher_is_better=False),
            Column(name="1"),
        ],
        items="lines",
        whole=["labels.txt"],
        seconds=60,
        log="team",
    )


@pytest.mark.parametrize(
    ("command", "name", "count"),
    [("bash go.sh", "go.sh", 1), ("./go.py $run", "go.py", 1), ("python ./go.py", "go.py", 0)],
)
def test_windows_line_ends_are_named_where_they_would_break_a_script(command, name, count):
    notes = []
    read({"metadata": f"command: {command}", name: "#!/bin/sh\r\necho f: 1\r\n"}, notes)
    assert ["Windows line ends" in note for note in notes] == [True] * count


def test_a_perfect_score_does_not_leave_a_column_with_two_decimals():
    outcome = Outcome({"perfect": 1, "rounded": 0.85}, {"perfect": 0.1, "rounded": 0.01})
    assert [each.digits for each in Settings().settled(outcome, ()).metrics] == [3, 2]


def test_pasted_spaces_and_joined_letters_are_plain_text():
    _tree, settings = read({"metadata": "command: sh\xa0go\nmetrics: [{name: f, label: a\u200cb}]"})
    assert (settings.command, settings.metrics[0].label) == ("sh go", "a\u200cb")


def test_a_lone_script_is_a_program_with_no_command():
    tree, settings = metadata.read_program(File("score.py", b"pass"), pytest.fail)
    assert (tree, settings.command) == ({"score.py": b"pass"}, "")


def test_what_is_not_read_is_named():
    notes = []
    own = COMMAND + "item: lines\npackages: [a==1]\nitems:\nenvironment: null\n"
    _tree, settings = read({"metadata.yaml": own, "metadata": "command: other"}, notes)
    assert (settings.items, settings.packages, settings.environment) == (None, None, "")
    read({"README": "", "scorer/metadata": COMMAND}, notes)
    for note, words in zip(notes, ["Only the first", "“item”, “packages”", "top"], strict=True):
        assert words in note


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no “command”"),
        ("python score.py", "no “command”"),
        ("command: [python]", "command: "),
        (COMMAND + "description: a: b", "Line 2 is not valid YAML"),
        (COMMAND + "items: rows", "items: .*'lines'"),
        (COMMAND + "seconds: 0", "seconds: "),
        (COMMAND + "environment: ../x", "environment: "),
        (COMMAND + "metrics: {f: 1}", "metrics: it must be a list"),
        (COMMAND + "metrics: [f, {name: g, sort: asc}]", r"metrics\.2\.sort: there is no such"),
        (COMMAND + "metrics: [f, f]", "“f” only once"),
        (COMMAND + "metrics: ['*statistics']", r"metrics\.1\.name: .*cannot begin"),
        (COMMAND + "metrics: ['0:f']", "cannot begin"),
        (COMMAND + 'metrics: ["a\\0"]', "plain text"),
        (COMMAND + 'metrics: [{name: f, label: "\\ud800"}]', "label: "),
        (COMMAND + "metrics: [{name: f, ranks: false}]", "first score ranks"),
        (COMMAND + "metrics: [{name: f, perfect: nan}]", "perfect: "),
        (COMMAND + "metrics: [{name: f, computation: avg}]", "goes with “of”"),
        (COMMAND + "metrics: [{name: f, computation: avg, of: [f]}]", "goes with “of”"),
        (COMMAND + f"metrics: {list(range(51))}", "metrics: .*50"),
        pytest.param("command: " + "[" * 1000, "not valid YAML", id="deep"),
        pytest.param(COMMAND + "#" * 70_000, "larger than 64 KiB", id="long"),
    ],
)
def test_a_refusal_names_the_file_and_the_key(text, words):
    with pytest.raises(InputError, match=f"^metadata: .*{words}"):
        read({"metadata": text, "score.py": ""})


def test_aliases_are_never_spelled_out():
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(80))
    with pytest.raises(InputError, match="whole"):
        read({"metadata": f"{COMMAND}a0: &a0 x\n{doubling}whole: *a80"}, [])


def test_damaged_metadata_is_read_or_refused():
    chance, worked = random.Random(1), 0
    for _round in range(200):
        text = list(FULL)
        for _change in range(chance.randint(1, 3)):
            text[chance.randrange(len(text))] = chance.choice([*":-[]{}&*!|'\"\n\t ?,", ""])
        with suppress(InputError):
            worked += bool(read({"metadata": "".join(text)}, [])[1].command)
    assert 0 < worked < 200


def test_requirements_are_names_and_versions():
    text = "\ufeff# Ours\r\nnumpy == 1.26.4  # old\r\n\r\nnltk[tgrep]; python_version > '3'"
    _tree, settings = read({"requirements.txt": text.encode("utf-16-le")})
    assert settings.requirements == ("numpy==1.26.4", 'nltk[tgrep]; python_version > "3"')
    assert read({"requirements.txt": "\ufeff\r\n"})[1].requirements == ()
    named = {"metadata": COMMAND + "environment: py27", "requirements.txt": "-e ."}
    assert read(named)[1].requirements == ()


@pytest.mark.parametrize(
    "line",
    ["-e .", "-r more.txt", "--pre", "./a", "a @ file:a", "a.whl", "a-1.tar.gz", "a==1 --hash=x"],
)
def test_other_requirements_are_refused_wherever_they_come_from(line):
    with pytest.raises(InputError, match=r"^requirements\.txt: Line 2: .*not a package's name"):
        read({"requirements.txt": f"numpy\n{line}"})
    for field in ("requirements", "packages"):
        with pytest.raises(ValidationError):
            Settings(**{field: [line]})


def test_typed_values_take_the_place_of_the_metadata():
    _tree, settings = read({"metadata": FULL})
    typed = {"items": "", "whole": "a, b", "metrics": "[g, {name: h, digits: 1}]"}
    other = metadata.overridden(settings, typed)
    assert (other.items, other.whole, other.seconds) == (None, ("a", "b"), 60)
    assert other.metrics == (Column(name="g"), Column(name="h", digits=1))
    with pytest.raises(InputError, match="“program” is not an option"):
        metadata.overridden(settings, {"program": ""})


def test_a_first_run_settles_only_what_is_open():
    scores = dict.fromkeys(["*odd", "f", *map(str, range(60))], 1.0)
    outcome = Outcome(scores, {"f": 0.01, "0": 1e-16})
    settled = Settings(requirements=["a"]).settled(outcome, ["a==1"])
    assert settled.is_settled and settled == Settings(**settled.model_dump())
    assert [(x.name, x.digits) for x in settled.metrics[:3]] == [("f", 3), ("0", 4), ("1", 3)]
    assert settled.settled(Outcome({"g": 1}), ["a==2"]) == settled
