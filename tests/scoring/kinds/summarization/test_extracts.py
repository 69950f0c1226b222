import random

import pytest

from tests.scoring.kinds.summarization.support import prepare, random_text, rouge_score


def extracts(role, references, sources, /, **options):
    scorer = prepare(references, sources, **options)
    return scorer.validator.read(scorer.kind.reference_run(role, scorer.gold))[0]


@pytest.mark.parametrize(
    "source",
    ["One up. Two up. Three up.", "One up.\nTwo up.\nThree up.", "One up. Two up. Six.\nTen."],
)
def test_the_lead_is_as_many_sentences_as_a_reference_has(source):
    assert extracts("baseline", ["a\nb", "c"], [source, "Only"]) == ["One up.\nTwo up.", "Only"]


def test_lines_that_are_sentences_need_no_punctuation():
    assert extracts("baseline", ["a"], ["first one\nsecond one"]) == ["first one"]


def test_the_oracle_keeps_the_order_of_the_source():
    source = "Dogs bark. Fish swim. Cats sleep all day."
    found = extracts("topline", ["cats sleep all day\ndogs bark"], [source])
    assert found == ["Dogs bark.\nCats sleep all day."]


def test_with_nothing_in_common_the_oracle_takes_the_first_sentence():
    assert extracts("topline", ["x y", "x y"], ["One up. Two up.", ""]) == ["One up.", ""]


def test_the_oracle_finds_a_sentence_in_a_book():
    book = "The end came. " * 5000 + "The cats sleep all day."
    assert extracts("topline", ["the cats sleep"], [book]) == ["The cats sleep all day."]


def merit(references, summary, options):
    if options.get("references") == "pooled":
        metrics = prepare([references], **options).score([summary]).metrics
        return metrics["rouge1_f"] + metrics["rouge2_f"]
    summary = " ".join(summary.split()[: options.get("max_words")])
    scores = rouge_score(variants=("rouge1", "rouge2")).score_multi(references, summary)
    return sum(each.fmeasure for each in scores.values())


def greedy(references, source, options):
    lines, chosen, best = source.split("\n"), [], 0
    while left := [at for at in range(len(lines)) if at not in chosen]:
        trials = [sorted([*chosen, at]) for at in left]
        merits = [
            merit(references, "\n".join(lines[at] for at in each), options) for each in trials
        ]
        if max(merits) <= best:
            break
        chosen, best = trials[merits.index(max(merits))], max(merits)
    return "\n".join(lines[at] for at in chosen or [0])


@pytest.mark.parametrize("options", [{}, {"max_words": 7}, {"references": "pooled"}], ids=str)
def test_the_oracle_chooses_as_a_plain_greedy_search_does(options):
    rng = random.Random(1)
    count = 12 if "references" in options else 150
    references = [
        [random_text(rng, 9, 3, 7) for _ in range(rng.randint(1, 3))] for _ in range(count)
    ]
    sources = [random_text(rng, 11, 8, 6) + "\nw0" for _ in range(count)]
    expected = [greedy(*each, options) for each in zip(references, sources, strict=True)]
    assert extracts("topline", references, sources, **options) == expected
