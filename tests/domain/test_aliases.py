"""A small task file cannot stand for a large one."""

import pytest

from bakeoff.domain.setup.bundles import spec
from bakeoff.errors import Invalid

START = "slug: a\ntitle: A\nkind: segmentation\ntracks: []\nphases: []\n"
TOO_MANY, NOT_A_NAME = "too many values", "line 7: A list or mapping cannot name a setting"


def nest(levels, seed="x", shape="[{}]", item="*a{}"):
    """One value, which stands for 9 ** levels of the seed."""
    text = f"&a0 {seed}"
    for level in range(levels):
        more = ", ".join([item.format(level)] * 8)
        text = f"&a{level + 1} " + shape.format(f"{text}, {more}")
    return text


# Each is small enough to end quickly even if nothing stops it.
@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(f"? {nest(4)}\n: x", NOT_A_NAME, id="list as key"),
        pytest.param(f"options: {{? {{a: {nest(4)}}} : x}}", NOT_A_NAME, id="mapping as key"),
        pytest.param("options: &a {*a : x}", NOT_A_NAME, id="its own key"),
        pytest.param(f"{'k' * 201}: x", "at most 200", id="long key"),
        pytest.param(f"organizers: {nest(6)}", TOO_MANY, id="values"),
        pytest.param(f"organizers: {nest(4, 'x' * 2000)}", TOO_MANY, id="text"),
        pytest.param(f"options: {{stem: {nest(4)}}}", TOO_MANY, id="option"),
        pytest.param(f"<<: {{options: {{stem: {nest(4)}}}}}", TOO_MANY, id="merged option"),
        pytest.param(f"<<: {nest(6, '{}', '{{<<: {}}}', '<<: *a{}')}", TOO_MANY, id="merges"),
        pytest.param("options: &a {a: [*a]}", TOO_MANY, id="recursion"),
        pytest.param("options: &a {<<: *a}", TOO_MANY, id="recursive merge"),
        pytest.param(f"options: {{a: {'[' * 60}{']' * 60}}}", TOO_MANY, id="depth"),
    ],
)
def test_what_multiplies_is_refused_in_few_words(text, message):
    with pytest.raises(Invalid, match=message) as refusal:
        spec.parse(f"{START}corpora: []\n{text}")
    assert len(str(refusal.value)) < 100


def test_many_corpora_can_share_a_long_licence():
    first = f"- &first {{slug: c, licence: {'x' * 10_000}}}\n"
    others = "".join(f"- {{<<: *first, slug: c{number}}}\n" for number in range(299))
    corpora = spec.parse(f"{START}corpora:\n{first}{others}").corpora
    assert [len(corpus.licence) for corpus in corpora] == [10_000] * 300
