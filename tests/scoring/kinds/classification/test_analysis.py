import random

from tests.cli.command import bakeoff
from tests.scoring.kinds.classification.support import prepare


def read(scorer, run):
    return scorer.validator.read(scorer.as_run(run))[0]


def marks(passage):
    return [(span.text, span.mark) for span in passage.spans if span.mark]


def test_a_run_is_analysed_by_class_confusion_and_example():
    scorer = prepare(list("aaabb"), input=["One.", "Two.", "Three.", "Four.", "Five."])
    run = read(scorer, ["a", "b", "b", "b", None])
    classes, matrix, commonest, examples = scorer.kind.analyse(run, scorer.gold)
    assert classes.rows[0] == ["a", 3, 1, 1, 1 / 3, 0.5]
    assert matrix.columns == ["Gold", "a", "b", "(no label)"]
    assert matrix.rows == [["a", 1, 2, None], ["b", None, 1, 1]]
    assert commonest.rows == [["a", "b", 2], ["b", "(no label)", 1]]
    text, _gold, answer = examples.items[0].passages
    assert (text.spans[0].text, marks(answer)) == ("Two.", [("b", "bad")])


def test_a_thousand_classes_stay_readable_and_lose_no_item():
    draw = random.Random(0)
    gold = [at % 1000 for at in range(2000)]
    scorer = prepare(gold)
    run = read(scorer, [draw.choice([each, draw.randrange(1000)]) for each in gold])
    classes, matrix, *_rest = scorer.kind.analyse(run, scorer.gold)
    assert (len(classes.rows), len(matrix.rows), len(matrix.columns)) == (100, 21, 22)
    assert sum(cell or 0 for row in matrix.rows for cell in row[1:]) == len(gold)


def test_sets_of_labels_show_what_is_right_wrong_and_missed():
    scorer = prepare([["a", "b"], ["c"]], multilabel=True)
    (example,) = scorer.kind.show([0], {"x": read(scorer, [{"a", "c"}, []])}, scorer.gold).items
    assert marks(example.passages[-1]) == [("a", "good"), ("c", "bad"), ("b", "missed")]
    assert scorer.kind.describe(scorer.gold)["Labels per item"] == 1.5


def test_items_on_which_all_runs_agree_against_the_gold_come_first():
    scorer = prepare(list("abca"))
    runs = [read(scorer, list(each)) for each in ("aaaa", "acab")]
    hardest, unsolved = scorer.kind.analyse_all(runs, scorer.gold)
    assert [row[0] for row in hardest.rows] == ["b", "c", "a"]
    assert [each.label for each in unsolved.items] == ["Item 3", "Item 2"]


def test_the_command_writes_a_report_in_which_labels_stay_text(tmp_path):
    for name, run in {"gold": "aabb", "one": "abbb", "two": "abab"}.items():
        (tmp_path / f"{name}.txt").write_text("".join(f"<{each}>x\n" for each in run))
    arguments = "score classification one.txt two.txt --gold gold.txt --report report.html"
    done = bakeoff(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Confusion matrix" in page
    assert "&lt;b&gt;x" in page
    assert "<b>x" not in page
