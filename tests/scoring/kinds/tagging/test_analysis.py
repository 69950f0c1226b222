from scoring import prepare
from tests.scoring.kinds.tagging.samples import GOLD, RUN, TRAINING, file, prepared


def parsed(scorer, tags):
    return scorer.validator.read(scorer.as_run(tags))[0]


def views(scorer, tags):
    return {view.title: view for view in scorer.kind.analyse(parsed(scorer, tags), scorer.gold)}


def text(passage):
    return "".join(span.text for span in passage.spans)


def test_each_error_is_of_one_kind():
    found = views(prepared(), RUN)
    counts = {row[0]: row[1] for row in found["Kinds of error"].rows}
    assert counts == {"Missed": 1, "Spurious": 1, "Wrong type": 1, "Wrong boundary": 1}
    assert found["Most-confused types"].rows == [["LOC", "PER", 1]]
    assert found["Most often missed"].rows[0] == ["New York", "LOC", 1, 1, "Sentence 1"]
    assert list(views(prepared(), GOLD)) == ["Scores by type", "Kinds of error"]


def test_sentences_are_marked():
    scorer = prepared()
    [example] = scorer.kind.show([0], {"ours": parsed(scorer, RUN)}, scorer.gold).items
    gold, run = example.passages
    assert text(gold) == "[Ada Byron]PER left [New York]LOC ."
    assert text(run) == "[Ada Byron]PER left [New]LOC York ."
    marks = [span.mark for each in (gold, run) for span in each.spans if span.mark]
    assert marks == ["good", "missed", "good", "bad"]


def test_a_long_sentence_is_cut_around_its_first_error():
    scorer = prepare("tagging", [[(f"w{n}", "NOUN" if n % 2 else "VERB") for n in range(500)]])
    run = [["X" if n == 300 else "NOUN" if n % 2 else "VERB" for n in range(500)]]
    shown = text(views(scorer, run)["Worst sentences"].items[0].passages[1])
    assert shown.startswith("… w292 ")
    assert " w300/X " in shown
    assert shown.endswith("w371 …")


def test_what_every_run_misses():
    scorer = prepared(training=file(TRAINING))
    runs = [parsed(scorer, tags) for tags in (RUN, [RUN[0], *GOLD[1:]])]
    [table] = scorer.kind.analyse_all(runs, scorer.gold)
    assert table.rows == [["New York", "LOC", 1, 1, "Sentence 1", "Yes"]]


def test_a_test_set_is_described():
    scorer = prepared(training=file(TRAINING))
    assert list(scorer.kind.describe(scorer.gold).values()) == [3, 17, 5, 3, 0.6]
    assert scorer.kind.preview_data(scorer.dataset, 2)[1] == {
        "Tokens": "# 1 fan of Oslo",
        "Tags": "O O O O B-LOC",
    }
