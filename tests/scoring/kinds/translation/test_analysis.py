import random

import pytest

from scoring.analysis import Examples
from tests.scoring.kinds.translation.support import lines, prepare

SOURCES = ["Es regnet heute sehr.", "Die Straßen sind zu."]
RUN = ["It rains a lot today.", "The streets are closed."]


@pytest.fixture(scope="module")
def scorer():
    first = lines("It rains a lot today.", "The roads are shut.")
    return prepare([first, lines("It pours.", "All roads are closed.")], SOURCES)


def test_the_test_set_is_described_and_previewed(scorer):
    facts = scorer.kind.describe(scorer.gold)
    assert (facts["Segments"], facts["References per segment"]) == (2, 2)
    assert facts["Reference tokens"] == 19
    (item,) = scorer.kind.preview_data(scorer.dataset, 1)
    assert item == {"Id": "1", "Input": SOURCES[0], "Gold": RUN[0]}
    assert scorer.validator.preview(RUN, 1) == [{"Id": "1", "Text": RUN[0]}]


def test_analysis_finds_the_wrong_words_and_the_worst_segment(scorer):
    views = {view.title: view for view in scorer.kind.analyse(RUN, scorer.gold)}
    assert views["BLEU by length of phrase"].rows[0][:3] == [1, 11, 10]
    assert views["Words most often left out"].rows == [["roads", 1]]
    assert views["Words most often added"].rows == [["streets", 1]]
    assert views["Scores by reference length"].rows[-1] == ["6", 1, 100, 100, 1]
    (worst,) = views["Worst translations"].items
    assert worst.label == "Segment 2"
    assert [span.text for span in worst.passages[1].spans if span.mark == "missed"] == [
        "roads",
        "shut",
    ]
    assert [span.text for span in worst.passages[-1].spans if span.mark] == ["The", "are closed."]


def test_the_hardest_segment_is_shown_with_its_closest_translation(scorer):
    table, examples = scorer.kind.analyse_all([["Rain.", "No."], RUN], scorer.gold)
    assert [row[0] for row in table.rows] == ["2", "1"]
    assert "".join(span.text for span in examples.items[0].passages[-1].spans) == RUN[1]
    assert scorer.kind.analyse_all([], scorer.gold) == []


@pytest.mark.parametrize("tokenizer", ["13a", "zh", "intl", "char", "none"])
def test_marking_loses_no_text_and_blank_segments_break_nothing(tokenizer):
    rng, bits = random.Random(1), [*'ab .,"天', "&quot;", "<skipped>"]
    gold, run = (["".join(rng.choices(bits, k=at)).rstrip() for at in range(20)] for _ in "ab")
    scorer = prepare(gold, tokenizer=tokenizer)
    shown = scorer.kind.show(range(20), {"Run": run}, scorer.gold)
    texts = [["".join(s.text for s in each.spans) for each in x.passages] for x in shown.items]
    assert texts == [list(pair) for pair in zip(gold, run, strict=True)]
    assert isinstance(scorer.kind.analyse([""] * 20, scorer.gold)[-1], Examples)
