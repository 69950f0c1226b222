import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scoring.kinds.summarization.support import file, jsonl, prepare


def passages(reference, summary, **options):
    scorer = prepare([reference], **options)
    return scorer.kind.show([0], {"mine": [summary]}, scorer.gold).items[0].passages


def marked(passage, mark):
    return [span.text for span in passage.spans if span.mark == mark]


def test_the_corpus_is_described():
    scorer = prepare([["runs run\nfar", "run"], ["a b"]], ["a b c d", "e f"], stem=True)
    assert scorer.kind.describe(scorer.gold) == {
        "Documents": 2,
        "References per document": 1.5,
        "Tokens per source": 3,
        "Tokens per reference": 2,
        "Sentences per reference": 4 / 3,
        "Reference tokens": 6,
        "Reference types": 5,
    }


def test_overlap_is_marked_as_often_as_it_counts_and_phrases_come_first():
    reference, summary = passages("The mayor opened it.", "the old, the Mayor opens", stem=True)
    assert marked(summary, "good") == ["the Mayor opens"]
    assert marked(reference, "good") == ["The mayor opened"]
    assert marked(reference, "missed") == ["it"]


def test_chinese_overlap_is_marked_by_character():
    reference, summary = passages("今天下雨", "明天下雪")
    assert marked(summary, "good") == ["天下"]
    assert marked(reference, "missed") == ["今", "雨"]


def test_words_past_the_limit_earn_no_mark():
    reference, summary = passages("one two three", "one two three", max_words=2)
    assert marked(summary, "good") == ["one two"]
    assert marked(reference, "missed") == ["three"]


@given(
    st.text("aB é中.\n\u3000<", max_size=30), st.sampled_from(["ascii", "unicode", "characters"])
)
def test_marking_loses_no_text(text, tokenizer):
    summary = passages("a b 中", text, tokenizer=tokenizer)[1]
    assert "".join(span.text for span in summary.spans) == text.strip()


def test_a_run_is_analysed_by_length_and_by_its_best_and_worst():
    scorer = prepare(["a b", "c d e f", "g h"])
    by_summary, by_reference, best, worst = scorer.kind.analyse(["x", "c d e f", "g"], scorer.gold)
    assert [row[:3] for row in by_summary.rows] == [["1", 2, 0.5], ["4", 1, 1.0]]
    assert [row[:2] for row in by_reference.rows] == [["2", 2], ["4", 1]]
    assert [item.label for item in best.items] == ["Document 2", "Document 3"]
    assert [item.label for item in worst.items] == ["Document 1"]


def test_the_hardest_document_is_the_one_that_no_run_does_well_on():
    scorer = prepare(["a b", "c d", "e f"])
    table, examples = scorer.kind.analyse_all([["a b", "x", "x"], ["x", "c x", "e f"]], scorer.gold)
    assert table.rows[0] == ["2", pytest.approx(0.25), pytest.approx(0.125)]
    assert marked(examples.items[0].passages[1], "good") == ["c"]


def views_that_name_documents(gold):
    scorer, run = prepare(file(gold)), ["a b", "x"]
    *_tables, best, worst = scorer.kind.analyse(run, scorer.gold)
    compared = scorer.kind.show([1], {"mine": run}, scorer.gold)
    return [best, worst, compared, *scorer.kind.analyse_all([run], scorer.gold)]


def test_documents_without_ids_are_numbered_and_every_view_says_how():
    views = views_that_name_documents('\n{"text": "a b"}\n\n{"text": "c d"}\n')
    assert views[1].items[0].label == "Document 2"
    assert all("blank lines and headers do not count" in view.note for view in views)
    assert views[0].note.startswith("By the mean of ROUGE-1 and ROUGE-2 F. Documents")


@pytest.mark.parametrize("ids", [("a", "b"), (2, 1)])
def test_documents_with_ids_of_their_own_are_not_said_to_be_numbered(ids):
    views = views_that_name_documents(jsonl(*({"id": id, "text": "a b"} for id in ids)))
    assert not any("numbered" in view.note for view in views)


def test_views_stay_small_whatever_the_run():
    scorer = prepare([["a b"] * 20] * 100)
    run = ["a x " * 2000] * 100
    views = [*scorer.kind.analyse(run, scorer.gold), *scorer.kind.analyse_all([run], scorer.gold)]
    assert len(repr(views)) < 60_000
