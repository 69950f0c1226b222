import re
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scoring import File, InputError, prepare, read_lines
from scoring.files import ENCODINGS, read_text, single
from scoring.files.file import Choices

SIMPLIFIED = "我们 喜欢 北京\n今天 下雨\n"
TRADITIONAL = "我們 喜歡 北京\n今天 下雨\n"


def read(data):
    warnings = []
    return read_text(single(File("file", data)), warnings.append), warnings


@pytest.mark.parametrize("text", [SIMPLIFIED, "plain words\n", "naïve café\n", "мы любим\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_its_mark_is_read_without_a_warning(text, encoding):
    assert read(f"\ufeff{text}".encode(encoding)) == (text, [])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_unicode_with_no_mark_is_read_and_named(encoding):
    text, [warning] = read((SIMPLIFIED * 3).encode(encoding))
    assert text == SIMPLIFIED * 3
    assert f"read as {encoding.upper()}." in warning


@settings(max_examples=500)
@given(st.text(st.characters(categories="LMNPS") | st.sampled_from(" \t\n"), min_size=1))
@example("BMW 很 贵")
@example("MZ")
@example("# coding: cp1251")
@example('<meta charset="gbk"> 学习')
@example("+/v8 ~{VP~}")
def test_utf8_however_short_is_read_as_utf8(text):
    if text.strip():
        assert read(text.encode()) == (text, [])


def test_items_in_memory_are_not_guessed_at():
    run = prepare("segmentation", ["a b"]).as_run(["# coding: cp1251"])
    read_text(run)
    assert run.found["encoding"] == "utf-8"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("last", [True, False])
def test_any_line_end_gives_the_same_lines(end, last):
    assert read_lines(File("file", f"a{end}{end}b{end * last}".encode())) == ["a", "", "b"]


@pytest.mark.parametrize("inside", "\u2028\u2029\x85\f\v\x1c")
def test_other_separators_do_not_end_a_line(inside):
    assert read_lines(File("file", f"a{inside}b\n".encode())) == [f"a{inside}b"]


def test_files_joined_with_their_marks_read_as_one():
    assert read("a\n".encode("utf-8-sig") * 2 + b"\x1a")[0] == "a\na\n"


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        (SIMPLIFIED, "gbk", "GB18030"),
        (TRADITIONAL, "gbk", "GB18030"),
        (TRADITIONAL, "cp950", "Big5-HKSCS"),
        (TRADITIONAL * 3 + "‧﹑¯～⊕⊙￥￠￡\n", "cp950", "Big5-HKSCS"),
        (TRADITIONAL * 3 + "佢哋 喺 香港 食 嘢\n", "big5hkscs", "Big5-HKSCS"),
        ("The mayor’s “new” café – opened…\n", "cp1252", "Windows-1252"),
        ("Ärger über größere Straßen\n", "cp1252", "Windows-1252"),
        ("Вчера вечером в нашем городе открылся новый мост через реку.\n" * 3, "cp1251", "1251"),
        (
            "今日 は 雨 が 降って いる ので 、 私 たち は 家 に います 。\n" * 3,
            "cp932",
            "Shift-JIS",
        ),
        ("今日 は 雨 が 降って いる ので 、 私 たち は 家 に います 。\n" * 3, "euc_jp", "EUC-JP"),
        ("오늘은 비가 와서 우리는 집에서 책을 읽었습니다.\n", "euc_kr", "Windows-949"),
        ("วันนี้ ฝน ตก หนัก มาก เรา จึง อยู่ บ้าน และ อ่าน หนังสือ\n" * 3, "cp874", "874"),
        (
            "Wczoraj otwarto nowy most, który łączy północną część miasta z południową.\n",
            "cp1250",
            "1250",
        ),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_legacy_encoding_is_detected_and_named(text, encoding, name):
    found, [warning] = read(text.encode(encoding))
    assert found == text
    assert f"{name}." in warning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "cp950"])
def test_the_encoding_that_was_found_can_be_chosen(encoding):
    file = File("file", TRADITIONAL.encode(encoding))
    assert read_text(file) == TRADITIONAL
    assert file.found["encoding"] in ENCODINGS
    assert read_text(file.choosing(encoding=file.found["encoding"])) == TRADITIONAL


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_chosen_encoding_is_used_and_noted(encoding):
    data = "a°".encode(encoding.replace("cp951", "big5hkscs").replace("cp874", "ascii"), "ignore")
    file = File("file", data, choices=Choices(encoding=encoding))
    assert read_text(single(file)) == ("a" if encoding == "cp874" else "a°")
    assert file.found == {"encoding": encoding}


def test_an_accepted_file_may_hold_the_euro_sign_of_chinese_windows():
    file = File("file", "五 ".encode("gbk") + b"\x80", choices=Choices(encoding="gb18030"))
    assert read_text(file.choosing(is_accepted=True)) == "五 €"
    with pytest.raises(InputError, match="GB18030, but line 1"):
        read_text(file)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SIMPLIFIED.encode()[:-2], "UTF-8, but line 2"),
        (b"\xef\xbb\xbfa\n\xe9", "UTF-8, but line 2"),
        (SIMPLIFIED.encode("utf-16")[:-1], "UTF-16, but line 2"),
        (SIMPLIFIED.encode() * 20 + b"\0", "Line 41 holds a zero byte"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_text_is_refused_at_its_line(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@given(st.integers(0, 50), st.sampled_from([b"\xe4\xb8 ", b"\xe9 ", b"\xcf\xc2\xd3\xea"]))
def test_damaged_utf8_is_never_read_without_its_line_being_named(before, damage):
    try:
        _, [message] = read(SIMPLIFIED.encode() * before + damage + SIMPLIFIED.encode())
    except InputError as error:
        message = str(error)
    assert re.search(rf"line {2 * before + 1}\b", message)


def test_utf8_with_utf16_appended_is_not_misread_in_silence():
    _, [warning] = read(b"some words\n" * 20 + "more\n".encode("utf-16"))
    assert "read as UTF-16-LE." in warning


@given(st.lists(st.text(st.characters(categories="LMNPSZ")), max_size=5))
def test_utf8_lines_come_back_as_written(lines):
    lines = ["first", *lines]
    assert read_lines(File("file", "".join(f"{line}\r\n" for line in lines).encode())) == lines


@settings(max_examples=300)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\xce\xd2"]), st.binary())
def test_any_bytes_give_text_or_a_refusal(start, rest):
    with suppress(InputError):
        text, _ = read(start + rest)
        assert text.strip()
        assert not {"\r", "\0"} & set(text)
