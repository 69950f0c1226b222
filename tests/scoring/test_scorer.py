import gzip
import re

import pytest

from scoring import Dataset, File, InputError, prepare
from scoring.registry import get_kind
from scoring.scorer import signature

GOLD = ["他们 打算 参观 博物馆", "火车 准时 到达"]
RUN = ["他们 打算 参观 博物 馆", "火车 准时 到达"]


def test_a_run_scores_the_same_however_it_is_handed_over(tmp_path):
    path = tmp_path / "run.txt"
    path.write_text("\n".join(RUN), encoding="utf-8")
    packed = File("run.gz", gzip.compress(path.read_bytes()))
    broken_lines = [f"{line}\n".replace(" ", "\r\n", 1) for line in RUN]
    scorer = prepare("segmentation", GOLD)
    for run in (RUN, tuple(RUN), broken_lines, path, str(path), packed):
        assert scorer.score(run).metrics["f"] == pytest.approx(0.8)


@pytest.mark.parametrize(
    "gold", [[["火车", "到达"]], {"1": "火车 到达"}, {"火车"}, b"text", [None]]
)
def test_items_that_are_not_a_list_of_strings_are_refused(gold):
    with pytest.raises(TypeError, match="one string per item"):
        prepare("segmentation", gold)


def test_an_unreadable_file_is_named():
    with pytest.raises(InputError, match=r"^words\.gz: "):
        prepare("segmentation", GOLD, training=File("words.gz", gzip.compress(b"words")[:-9]))


def test_a_signature_names_the_kind_options_data_and_version():
    kind = get_kind("segmentation")
    options = {"stem": True, "limit": None, "mode": "null", "n": 3}
    assert signature(kind, options, "0a1b") == (
        f"segmentation|limit:none|mode:null|n:3|stem:true|data:0a1b|version:{kind.version}"
    )


def test_the_digest_is_pinned_and_tells_the_parts_apart():
    assert Dataset(b"a", b"b").digest == "3110524ce4405f7b"
    parts = [(b"a", b"b", b""), (b"ab", b"", b""), (b"b", b"a", b""), (b"a", b"b", b"c")]
    assert len({Dataset(*each).digest for each in parts}) == 4


def test_encodings_line_ends_and_spacing_leave_the_signature_alone():
    untidy = File("gold.txt", "\r\n".join(GOLD).replace(" ", "\u3000").encode("utf-16"))
    assert prepare("segmentation", untidy).signature == prepare("segmentation", GOLD).signature


def test_whatever_changes_scores_changes_the_signature():
    scorers = [
        prepare("segmentation", GOLD),
        prepare("segmentation", RUN),
        prepare("segmentation", GOLD, training=["火车"]),
        prepare("summarization", ["boats sail"]),
        prepare("summarization", ["boats sail"], options={"stem": True}),
    ]
    assert len({scorer.signature for scorer in scorers}) == len(scorers)


def test_an_option_typed_as_text_is_the_same_option():
    typed = prepare("summarization", ["boats sail"], options={"stem": "true", "max_words": "9"})
    given = prepare("summarization", ["boats sail"], options={"stem": True, "max_words": 9})
    assert typed.signature == given.signature


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("parsing", {}, "“parsing” is not a kind of task. Choose from: "),
        ("segmentation", {"stem": True}, "This kind has no options. Remove “stem”."),
        ("summarization", {"stemming": True}, "“stemming” is not an option here."),
        ("summarization", {"stem": "perhaps"}, "The option stem cannot be “perhaps”"),
        ("summarization", {"stem": "x" * 5000}, f"cannot be “{'x' * 40}…”: "),
        ("summarization", {"stem": [0] * 5000}, f"cannot be “[{'0, ' * 13}…”: "),
        ("summarization", {"x" * 5000: True}, f"“{'x' * 40}…” is not an option here."),
    ],
)
def test_unknown_kinds_and_options_are_refused(kind, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        prepare(kind, ["boats sail"], options=options)
