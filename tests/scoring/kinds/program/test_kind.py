import zipfile
from io import BytesIO

import pytest

from scoring import File, InputError, prepare
from scoring.files.file import Choices
from scoring.programs import trees

GOLD = File("gold.txt", b"\xef\xbb\xbfyes\r\nno\r\nno")
READY = {"program": "a" * 64, "command": "python3 score.py"}


def test_gold_can_come_before_the_program_but_runs_cannot():
    scorer = prepare("program", GOLD, input=File("input.png", b"\x89PNG\r\n"))
    assert trees.unpack(scorer.dataset.gold) == {"gold.txt": GOLD.data}
    assert scorer.dataset.input == b"\x89PNG\r\n"
    assert (scorer.kind.ranking_metric, scorer.kind.significance) == ("score", ("none",))
    with pytest.raises(InputError, match="have not set up the scoring program"):
        scorer.validator.read(GOLD)


def test_a_run_is_any_files_and_only_a_program_scores_it():
    scorer = prepare("program", GOLD, options=READY)
    tree = {"a.txt": b"private\nwords", "b.npy": b"\x93NUMPY\0"}
    assert scorer.validator.read(File("run.zip", trees.pack(tree))) == (tree, [])
    assert scorer.validator.preview(tree, 5) == [
        {"File": "a.txt", "Bytes": "13", "Lines": "2"},
        {"File": "b.npy", "Bytes": "7", "Lines": "–"},
    ]
    with pytest.raises(InputError, match="empty"):
        scorer.validator.read(File("run.txt", b""))
    with pytest.raises(InputError, match="bakeoff score program"):
        scorer.score(GOLD)


def test_several_gold_files_keep_their_own_names():
    files = {"2020-en.txt": b"a", "labels.zip": trees.pack({"x": b"x"})}
    numbered = BytesIO()
    with zipfile.ZipFile(numbered, "w") as archive:
        for number, (name, data) in enumerate(files.items(), 1):
            archive.writestr(f"{number}-{name}", data)
    stored = File("gold.zip", numbered.getvalue(), choices=Choices(is_parallel=True))
    for gold in (stored, [File(*each) for each in files.items()]):
        assert trees.unpack(prepare("program", gold).dataset.gold) == files
    with pytest.raises(InputError, match=r"Two files are named “gold\.txt”"):
        prepare("program", [GOLD, GOLD])


def test_items_give_intervals_and_categories():
    options = {"items": "lines", "metrics": [{"name": "f"}, {"name": "p"}]}
    scorer = prepare("program", GOLD, options=options, categories=["a", "b", "a"])
    kind = scorer.kind
    assert (kind.ranking_metric, kind.significance) == ("f", ("halves",))
    assert kind.describe(scorer.gold) == {"Items": 3, "Gold files": 1}
    assert kind.preview_data(scorer.dataset, 5)[0]["First line"] == "yes"
    assert scorer.categories == ["a", "b", "a"]
    with pytest.raises(InputError, match="Say what an item is"):
        prepare("program", GOLD, categories=["a", "b", "a"])
    with pytest.raises(InputError, match="Line 1 is not valid JSON"):
        prepare("program", GOLD, options={"items": "records"})


def test_categories_are_found_by_the_golds_ids():
    gold = File("gold.csv", b"id,label\nx,1\ny,0\n")
    named = File("domains.csv", b"id,category\ny,web\nx,news\n")
    scorer = prepare("program", gold, input=gold, options={"items": "table"}, categories=named)
    assert scorer.categories == ["news", "web"]


def test_what_may_surprise_the_program_is_noted():
    gold = File("gold.zip", trees.pack({"data/a": b"1\n2\n3\n", "data/labels": b"x\ny\n"}))
    folder, uneven = prepare("program", gold, options={"items": "lines"}).notes
    assert "$hidden/data/" in folder and "data/a (3), data/labels (2)" in uneven
    assert "still compressed" in prepare("program", File("a.gz", b"x")).notes[0]


def test_the_signature_changes_with_all_that_changes_a_score_and_nothing_else():
    base = READY | {"items": "lines", "metrics": [{"name": "f"}], "requirements": ["a"]}
    base["packages"] = ["a==1", "b==1"]

    def signature(change):
        return prepare("program", GOLD, options=base | change).signature

    changes = [
        {"program": "b" * 64},
        {"packages": ["a==1", "b==2"]},
        {"requirements": [], "packages": ["c==1"]},
        {"requirements": [], "packages": None},
        {"command": "python3 score.py --strict"},
        {"items": None},
        {"whole": ["labels"]},
        {"environment": "py27"},
        {"metrics": [{"name": "f", "computation": "avg", "of": ["p", "r"]}]},
        {"metrics": [{"name": "f", "computation": "min", "of": ["p", "r"]}]},
    ]
    assert len(set(map(signature, [{}, *changes]))) == len(changes) + 1
    shown = {"metrics": [{"name": "g"}, {"name": "f", "label": "F", "digits": 1}]}
    assert signature(shown | {"log": "team", "seconds": 5}) == signature({})
