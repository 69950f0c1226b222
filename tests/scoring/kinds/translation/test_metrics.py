import random
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest
from sacrebleu import BLEU, CHRF

import scoring
from scoring.kinds.translation import counting, tokens
from scoring.registry import configure, get_kind, parse_options
from tests.scoring.kinds.translation.support import jsonl, lines, prepare

TOKENIZERS = ["13a", "zh", "intl", "char", "none"]
BITS = [
    *"aab1 2 ..,,-()'\"$  \t\u00a0\u3000天气一龥龦。，é€😀²",
    "&amp;",
    "&quot;",
    "<skipped>",
    "<n>",
]


def random_text(rng, bits, longest):
    return "".join(rng.choices(bits, k=rng.randint(0, longest)))


@pytest.mark.parametrize("seed", range(15))
def test_segment_statistics_scores_and_signatures_are_sacrebleus(seed, monkeypatch):
    monkeypatch.setattr(counting, "_BATCH_CHARACTERS", 300)
    rng, tokenizer = random.Random(seed), TOKENIZERS[seed % 5]
    # Few letters make many ties between references.
    bits, longest = [(BITS, 30), ("ab  ", 12), ("abc ", 5)][seed // 5]
    counts = [rng.randint(1, 3) if seed % 2 else 2 for _ in range(40)]
    references = [[random_text(rng, bits, longest) for _ in range(count)] for count in counts]
    run = [random_text(rng, bits, longest) for _ in references]
    scorer = prepare(jsonl(*({"references": each} for each in references)), tokenizer=tokenizer)
    result = scorer.score(run)
    streams = [[each[at] if at < len(each) else None for each in references] for at in range(3)]
    peers = {"bleu": BLEU(tokenize=tokenizer), "chrf": CHRF(), "chrfpp": CHRF(word_order=2)}
    expected = [peer._extract_corpus_statistics(run, streams) for peer in peers.values()]
    np.testing.assert_array_equal(result.statistics, np.hstack(expected))
    for (name, peer), rows in zip(peers.items(), expected, strict=True):
        assert result.metrics[name] == pytest.approx(peer._aggregate_and_compute(rows).score)
        # One segment alone reaches the smoothing, and the lengths that have no n-grams.
        alone = scorer.kind.measure(result.statistics.astype(float))[name]
        assert alone == pytest.approx([peer._compute_score_from_stats(row).score for row in rows])
        assert scorer.kind.signatures[scorer.kind.metric(name).label] == str(peer.get_signature())


@pytest.mark.parametrize("tokenizer", ["13a", "zh"])
def test_tokenizing_by_parts_gives_the_words_of_the_whole(tokenizer):
    rng, whole = random.Random(0), BLEU(tokenize=tokenizer).tokenizer
    texts = [random_text(rng, BITS, 14) for _ in range(2000)]
    assert tokens.bleu_words(texts, tokenizer) == [whole(text.rstrip()).split() for text in texts]


def test_the_tokenizers_keep_no_segments():
    tokens.bleu_words(["a secret, kept"], "13a")
    tokenizer = BLEU().tokenizer
    for each in (tokenizer, tokenizer._post_tokenizer):
        assert each.__call__.cache_info().currsize == 0


def test_the_gold_scores_what_the_metrics_call_perfect():
    scorer = prepare([lines("", "It rains a lot today."), lines("Roads are shut.", "It pours.")])
    scores = scorer.score_parsed(scorer.kind.perfect_run(scorer.gold)).metrics
    assert [scores[each.name] for each in scorer.kind.metrics if each.perfect] == [100] * 3


@pytest.mark.parametrize(
    ("reference", "given", "chosen", "advice"),
    [
        ("It rains in 北京 today.", "auto", "13a", None),
        ("今天北京用iPhone看天气。", "auto", "zh", None),
        ("今日は東京で雨が降っています。", "auto", "13a", "“char”"),
        ("今天下雨。", "13a", "13a", "“zh”"),
    ],
)
def test_the_tokenizer_suits_the_references(reference, given, chosen, advice):
    scorer = prepare([reference], tokenizer=given)
    assert scorer.signature.startswith(f"translation|nrefs:1|tokenizer:{chosen}|data:")
    assert [advice in note for note in scorer.notes] == [True] * bool(advice)


def test_only_the_tokenizer_is_for_people_to_choose():
    kind = get_kind("translation")
    assert list(kind.options.model_json_schema()["properties"]) == ["tokenizer"]
    assert parse_options(kind, {}).model_dump() == {"tokenizer": "auto"}
    assert configure(kind, {"tokenizer": "zh"}).signatures == {}
    scorer = prepare(["It rains."], nrefs=3)
    assert parse_options(kind, scorer.dataset.options).nrefs == 1
    assert "nrefs is ignored" in scorer.notes[0]
    with pytest.raises(scoring.InputError, match="tokenizer cannot be “flores200”"):
        prepare(["It rains."], tokenizer="flores200")


def test_loading_the_kind_does_not_import_sacrebleu():
    code = "import sys, scoring.kinds.translation; sys.exit('sacrebleu' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_sacrebleus_lock_is_imported_only_for_a_caller_who_uses_it(tmp_path):
    code = """
        import sys, scoring
        scoring.prepare("translation", ["It rains."]).score(["It pours."])
        assert "portalocker" not in sys.modules
        with sys.modules["sacrebleu.utils"].portalocker.Lock("lock"):
            assert "portalocker" in sys.modules
    """
    assert (
        subprocess.run([sys.executable, "-c", dedent(code)], cwd=tmp_path, timeout=60).returncode
        == 0
    )
