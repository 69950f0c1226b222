import pytest

from scoring.kinds.summarization import sentences, tokens
from tests.scoring.kinds.summarization.support import score


@pytest.mark.parametrize(
    ("tokenizer", "text", "expected"),
    [
        ("ascii", "Café-au_lait, 2x!", "caf au lait 2x"),
        ("unicode", "Cafe\u0301-au_lait, 2x!", "café au lait 2x"),
        ("unicode", "GPT4模型。テスト", "gpt4 模 型 テ ス ト"),
        ("unicode", "Новые МЕРЫ 한국어 단어", "новые меры 한국어 단어"),
        ("unicode", "नमस्ते दुनिया।", "नमस्ते दुनिया"),
        ("unicode", "ไทย", "ไ ท ย"),
        ("characters", "Ab，\u3000中\t.", "A b ， 中 ."),
    ],
)
def test_each_tokenizer_finds_its_tokens(tokenizer, text, expected):
    assert tokens.SPACERS[tokenizer](text).split() == expected.split()


def test_unusual_spaces_are_not_characters():
    assert score("甲乙", "甲\u3000\xa0\t乙\x85", tokenizer="characters")["rouge2_f"] == 1


def test_an_endless_run_of_marks_stays_one_token():
    assert len(tokens.SPACERS["unicode"]("a" + "\u0301\u0316" * 100_000).split()) == 1


@pytest.mark.parametrize(("letters", "expected"), [(199, "ascii"), (198, "unicode")])
def test_auto_is_ascii_from_995_in_1000_letters(letters, expected):
    assert tokens.suitable_tokenizer(["a" * letters, "é — 12"]) == expected
    assert tokens.suitable_tokenizer(["a" * letters, "e\u0301"]) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["It rained.", "Did it?", "Yes!"],
        ["Dr. J. Smith of the U.S. Navy paid 3.50 at example.org today."],
        ['He said "stop."', "Then he left (quickly.)", "Fine"],
        ["it is hard . ''", "plan b .", "we left ."],
        ["Wait...", "what?!", "No."],
    ],
)
def test_sentences_end_at_punctuation_but_not_at_abbreviations(expected):
    assert sentences.lines(sentences.arrange(" ".join(expected), "auto")) == expected


def test_chinese_sentences_need_no_space_between_them():
    expected = ["他说：“下雨了。”", "真的？！", "增长3.5倍.", "很好"]
    assert sentences.lines(sentences.arrange("".join(expected), "auto")) == expected
