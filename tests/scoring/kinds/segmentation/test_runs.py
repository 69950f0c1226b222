import gzip
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import InputError
from tests.scoring.kinds.segmentation.samples import (
    GOLD,
    INPUT,
    RUN,
    conllu,
    counts,
    each_form,
    file,
    prepared,
    refusal,
    score,
    tagged,
)

LONGER = (
    "他們 在 ２００５年 參加 了 第二 屆 比賽 。\n"
    "這 個 系統 叫做 Bakeoff ， 速度 很 快 。\n"
    "學生 們 喜歡 閱讀 關於 語言 的 書 。\n"
    "明天 早上 ， 火車 從 臺北 開往 高雄 。\n"
)
LINES = LONGER.splitlines(keepends=True)


@each_form
def test_any_form_of_a_run_scores_as_the_clean_one(form):
    result = score(form(RUN))
    assert (counts(result), result.warnings) == ((4, 5, 6), [])


def test_a_compressed_run_scores_as_the_clean_one():
    assert counts(score(gzip.compress(RUN.encode()))) == (4, 5, 6)


@pytest.mark.parametrize("encoding", ["gb18030", "cp950", "big5hkscs"])
def test_a_legacy_run_scores_as_the_clean_one(encoding):
    result = score(LONGER.encode(encoding), LONGER)
    [warning] = result.warnings
    assert result.metrics["f"] == 1
    assert "not in UTF-8" in warning


def test_a_refusal_of_damaged_utf8_names_the_damaged_line():
    run = LONGER.encode().replace("書".encode(), "書".encode()[:2])
    assert "meant to be UTF-8, mend line 3." in refusal(run, LONGER)


def test_a_legacy_run_may_have_a_changed_character_too():
    result = score(LONGER.replace("書", "報").encode("cp950"), LONGER)
    assert counts(result) == (36, 37, 37)


@pytest.mark.parametrize("mark", ["/ ", "|", "/", " | ", ",", "\u200b"])
def test_marks_between_words_are_read_with_a_warning(mark):
    result = score(RUN.replace(" ", mark))
    assert counts(result) == (4, 5, 6)
    assert "marked with" in result.warnings[0]


@pytest.mark.parametrize("tag", ["/r", "_nr", "#NN", "/PUNCT"])
def test_tags_are_read_with_a_warning(tag):
    result = score(re.sub(r"\S+", rf"\g<0>{tag}", RUN))
    assert counts(result) == (4, 5, 6)
    assert f"marked with “{tag[0]}”" in result.warnings[0]


@pytest.mark.parametrize("mark", ["/ ", "/", " / ", "|"])
def test_slashes_of_the_input_survive_among_marks(mark):
    gold = "约 1/2 的 男 / 女\n/ 每 km/h\n见 http://a 或 /\n"
    assert score(gold.replace(" ", mark), gold, input=gold.replace(" ", "")).metrics["f"] == 1


def test_a_run_that_matches_as_it_stands_keeps_its_slashes():
    gold = "甲/a 乙/b\n"
    result = score(gold, gold, input="甲/a乙/b\n")
    assert (result.metrics["f"], result.warnings) == (1, [])


@pytest.mark.parametrize(
    "run", ["我们|喜欢|北平\n今天 下雨", "我们/r 喜欢/v 北平/ns\n今天/t 下雨/v"]
)
def test_marks_on_changed_text_are_refused(run):
    assert "From line 1 on, the words seem to be marked" in refusal(run)


def test_a_slash_that_could_belong_to_either_word_is_refused():
    gold = "我们 喜欢 北京 1/ 2 今天 下雨\n"
    assert "marked with “/”" in refusal(gold.replace(" ", "/"), gold)


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("我们 喜欢\n今天 下雨", (4, 5, 6)),
        ("我们 喜欢 北\n今天 下雨", (4, 5, 6)),
        ("我们 [UNK] 北京\n今天 下雨", (4, 5, 5)),
        ("我们 喜[UNK] 北京\n<unk> 下雨", (3, 5, 5)),
        ("我们 喜欢 北平\n今天 下雨", (4, 5, 5)),
        ("我们 很 喜欢 北京\n今天 下雨", (5, 5, 6)),
        ("我们 很喜欢 北京\n今天 下雨", (4, 5, 5)),
        ("我们 喜不欢 北京\n今天 下雨", (4, 5, 5)),
    ],
)
def test_a_few_changes_cost_only_the_words_that_they_touch(run, expected):
    result = score(run)
    assert counts(result) == expected
    assert "Line 1 has" in result.warnings[0]


@pytest.mark.parametrize(
    ("gold", "run", "expected"),
    [
        ("到 中国 中心 去", "到 中心 去", (3, 4, 5)),
        ("到 中国 外国 去", "到 中国 去", (3, 4, 5)),
        ("哈哈 哈 好 的", "哈哈 好 的", (3, 4, 4)),
        ("用 AaA 的 人", "用 aaa 的 人", (3, 4, 4)),
        ("甲 乙 丙 丁 戊", "[UNK] 乙 [UNK] 丁 [UNK]", (2, 5, 5)),
    ],
)
def test_repeated_characters_beside_a_change_do_not_spread_it(gold, run, expected):
    assert counts(score(run, gold)) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (LINES[:1] + LINES[2:], "should come at line 4"),
        (LINES[:2], "ends too soon, after line 4"),
        ([*LINES, "多 了\n"], "Line 10 .* is extra"),
        ([LINES[0], LINES[1].strip() + LINES[2], LINES[3]], "Line 4 joins"),
        ([LINES[0], LINES[1].upper(), *LINES[2:]], "Line 4 has"),
    ],
)
def test_a_refusal_counts_the_blank_lines_of_the_file(lines, expected):
    assert re.search(expected, refusal("".join(f"\n{line}" for line in lines), LONGER))


def test_a_warning_names_lines_as_the_file_numbers_them():
    [warning] = score("\n\n我们 喜欢 北平\n\n今天 下雪\n").warnings
    assert "lines: 3, 5" in warning
    [warning] = score(tagged("我们 喜欢 北京\n今天 下雪\n")).warnings
    assert "lines: 8" in warning


def test_one_character_in_a_hundred_may_change_and_no_more():
    gold = GOLD * 100
    assert counts(score(gold.replace("雨", "雪", 10), gold)) == (490, 500, 500)
    assert "than the 10 that are tolerated" in refusal(gold.replace("雨", "雪", 11), gold)
    assert "than the 3 that are tolerated" in refusal("我们 喜欢\n今天")


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (LONGER.translate(str.maketrans("２０５，", "205,")), "Line 1 .* half-width"),
        (
            LONGER.translate(str.maketrans("們參屆賽這個統", "们参届赛这个统")),
            "Line 1 .* simplified",
        ),
        (LONGER.upper(), "Line 2 .* lower case"),
        (re.sub("[，。]", "", LONGER), "Punctuation was left out"),
        (re.sub("[們的了]", "[UNK]", LONGER), "placeholder"),
        ("".join(line[:12] + "\n" for line in LINES), "Text was left out"),
        ("".join(f"{n}\t{line}" for n, line in enumerate(LINES)), "begin with ids"),
        ("".join(f"No.{n} {line}" for n, line in enumerate(LINES)), "Text was added"),
        (LONGER.encode().decode("cp1252", "ignore"), "garbled"),
        (GOLD * 2, "another corpus"),
        (GOLD, "another corpus"),
        ("".join(LINES[:1] + LINES[2:]), "missing: the input's “這個.*” should come at line 2"),
        ("".join(LINES[:2]), r"ends too soon, after line 2.*missing: 2"),
        ("Results\n" + LONGER, r"Line 1 \(“Results”\) is extra"),
        ("Results\n" + "".join(LINES[:3]), r"Line 1 \(“Results”\) is extra"),
        (LONGER + "\nDone\n", r"Line 6 \(“Done”\) is extra"),
        (LONGER.replace("快 。\n", "快 。 "), "Line 2 joins"),
        (LONGER.replace("閱讀 ", "閱讀\n"), "Line 3 holds only the start"),
        ("".join(LINES[:2] + LINES[:1:-1]), "Line 3 .* in order"),
        (LONGER.replace("了", "過").replace(LINES[2], ""), "should come at line 3"),
        (conllu(LONGER).replace("\t在\t_", "\t在"), "CoNLL-U, but line 3"),
        (conllu(LONGER).replace("\n\n", "\n"), "line 12 has word number 1 where 10"),
        (tagged(LONGER).replace("在\tS", "在\tO"), "but line 3 .* does not end in B, M, E, S"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_run_too_far_from_the_input_is_refused_with_its_cause(run, cause):
    assert re.search(cause, refusal(run, LONGER))


def test_a_run_far_longer_than_the_input_is_refused_at_the_first_extra_line():
    assert "Line 3 (“我们喜欢北京”) is extra" in refusal(GOLD * 100_000)
    assert "Line 14" in refusal(tagged(GOLD).replace("\n\n", "\n\n\n", 1) * 5000)


def test_the_input_itself_is_scored_with_a_warning():
    result = score(INPUT)
    assert counts(result) == (0, 5, 2)
    assert "almost no word breaks" in result.warnings[0]


def test_a_tag_that_continues_no_word_starts_one_with_a_warning():
    result = score(tagged(RUN).replace("北\tB", "北\tM"))
    assert counts(result) == (4, 5, 6)
    assert "lines: 5" in result.warnings[0]


def test_runs_are_checked_against_the_input_and_never_the_gold():
    scorer = prepared("我们 喜欢 秘密\n今天 下雨\n", input=INPUT)
    result = scorer.score(file(GOLD))
    assert (counts(result), result.warnings) == ((4, 5, 5), [])
    assert "秘" not in scorer.score(file("我们 喜欢 北\n今天 下雨")).warnings[0]


def test_a_character_that_only_the_gold_has_is_not_left_out():
    assert counts(score(GOLD, "我们 喜欢 北京 “\n今天 下雨\n", input=INPUT)) == (5, 6, 5)


PIECES = [*"我们喜欢北京今天下雨 \t\n\n/|_#BMES1-.", "[UNK]", "\tB\n", "1\t我" + "\t_" * 8 + "\n"]
scraps = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(max_examples=400)
@given(
    st.sampled_from([RUN, conllu(RUN), tagged(RUN), RUN.replace(" ", "/"), ""]),
    st.integers(0, 300),
    st.integers(0, 9),
    st.binary(max_size=8) | scraps.map(str.encode),
)
def test_any_damage_gives_a_score_or_a_refusal(run, at, length, scrap):
    data = run.encode()
    at %= len(data) + 1
    with suppress(InputError):
        assert 0 <= score(data[:at] + scrap + data[at + length :]).metrics["f"] <= 1


@settings(max_examples=300)
@given(scraps, st.none() | scraps, st.none() | scraps)
def test_any_organizers_files_give_a_usable_test_set_or_a_refusal(gold, input, training):
    others = {"input": input, "training": training}
    try:
        scorer = prepared(gold, **{name: text for name, text in others.items() if text})
    except InputError:
        return
    assert scorer.score_parsed(scorer.kind.perfect_run(scorer.gold)).metrics["f"] == 1
    for reference in scorer.reference_runs().values():
        run, _ = scorer.validator.read(reference)
        assert scorer.kind.analyse(run, scorer.gold)
