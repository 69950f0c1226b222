import json
from functools import cache

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

import scoring
from scoring.kinds.summarization.rouge import VARIANTS


def load(path):
    records = map(json.loads, path.read_bytes().splitlines())
    return {each["id"]: each.get("references", each.get("text")) for each in records}


def prepare(references, sources=None, /, **options):
    if isinstance(references, list) and not all(isinstance(each, str) for each in references):
        references = file(
            jsonl(*({"id": id, "references": each} for id, each in enumerate(references)))
        )
    return scoring.prepare("summarization", references, input=sources, options=options)


def score(reference, summary, **options):
    return prepare([reference], **options).score([summary]).metrics


def file(text, name="file.txt"):
    return scoring.File(name, text if isinstance(text, bytes) else text.encode())


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@cache
def rouge_score(stem=False, variants=VARIANTS):
    tokenizer = DefaultTokenizer(stem)
    if stem:
        tokenizer._stemmer.stem = cache(tokenizer._stemmer.stem)
    return RougeScorer(variants, tokenizer=tokenizer)


def assert_same_as_rouge_score(references, summaries, stem=False):
    ours = prepare(references, stem=stem, tokenizer="ascii").score(summaries).statistics[:, :-1]
    theirs = []
    for texts, summary in zip(references, summaries, strict=True):
        scores = rouge_score(stem).score_multi(
            [texts] if isinstance(texts, str) else texts, summary
        )
        theirs.append([value for variant in VARIANTS for value in scores[variant]])
    np.testing.assert_array_equal(ours, theirs)


def random_text(rng, types, sentences, words):
    """Few types make many ties, which is where implementations of Lsum part ways."""
    return "\n".join(
        " ".join(f"w{rng.randrange(types)}" for _ in range(rng.randint(1, words)))
        for _ in range(rng.randint(1, sentences))
    )
