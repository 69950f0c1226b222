"""A small model-labelled test set, and ways to write it."""

import json

import pytest

from scoring import File, InputError, prepare

TOKENS = [
    ["Ada", "Byron", "left", "New", "York", "."],
    ["#", "1", "fan", "of", "Oslo"],
    ["#tbt", "Acme", "hired", '"', "Bo", ","],
]
GOLD = [
    ["B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O"],
    ["O", "O", "O", "O", "B-LOC"],
    ["O", "B-ORG", "O", "O", "B-PER", "O"],
]
#: One entity each is correct, cut short, of the wrong type, spurious and missed; then one correct.
RUN = [
    ["B-PER", "I-PER", "O", "B-LOC", "O", "O"],
    ["O", "O", "B-ORG", "O", "B-PER"],
    ["O", "O", "O", "O", "B-PER", "O"],
]
TRAINING = "New\tB-ORG\n\nNew\tB-LOC\nYork\tI-LOC\n\nBo\tB-ORG\nBo\tB-PER\nor\tO\nBo\tB-PER\n"


def file(text, name="file.txt"):
    return File(name, text.encode())


def columns(tags, row="{token}\t{tag}", head="", tokens=TOKENS):
    """`row` may also name the token's {number} and {gold} tag, and `head` the {sentence}."""
    blocks = []
    for at, (words, marks) in enumerate(zip(tokens, tags, strict=False)):
        rows = [
            row.format(token=word, tag=tag, number=n + 1, gold=GOLD[at % 3][n % 5], sentence=at + 1)
            for n, (word, tag) in enumerate(zip(words, marks, strict=False))
        ]
        blocks.append(head.format(sentence=at + 1) + "\n".join(rows) + "\n\n")
    return "".join(blocks)


def records(**fields):
    rows = zip(*fields.values(), strict=True)
    return "".join(json.dumps(dict(zip(fields, row, strict=True))) + "\n" for row in rows)


def prepared(gold=None, **settings):
    return prepare("tagging", file(gold or columns(GOLD)), **settings)


def refusal(job, *arguments, **settings):
    with pytest.raises(InputError) as caught:
        job(*arguments, **settings)
    return str(caught.value)
