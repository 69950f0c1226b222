"""How `prepare` lines categories up with the gold. The data is model-labelled."""

import numpy as np
import pytest

from scoring import File, prepare

INPUT = File("input.csv", b"id,text\n3,so good\n1,so bad\n2,so so\n")


@pytest.mark.parametrize(
    ("gold", "names"),
    [
        (b"a\nb\nb\n", ["x", "y", "z"]),
        (b"id,label\n1,b\n2,b\n3,a\n", ["z", "x", "y"]),
        (b'{"1": "b", "2": "b", "3": "a"}', ["z", "x", "y"]),
    ],
)
def test_gold_has_an_order_of_its_own_only_if_it_has_ids(gold, names):
    scorer = prepare("classification", File("gold", gold), input=INPUT, categories=["x", "y", "z"])
    assert scorer.categories == names


def test_categories_may_be_an_array_of_numbers():
    assert prepare("classification", ["a", "b"], categories=np.arange(2)).categories == ["0", "1"]
