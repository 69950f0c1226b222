from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import File, InputError, read_lines
from scoring.files import decodings, read_text, single

SIMPLIFIED = "我们 喜欢 北京\n今天 下雨\n"
TRADITIONAL = "我們 喜歡 北京\n今天 下雨\n"


def read(data):
    warnings = []
    return read_text(single(File("file", data)), warnings.append), warnings


@pytest.mark.parametrize("text", [SIMPLIFIED, "plain words\n", "naïve café\n", "мы любим\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_read_with_or_without_its_mark(text, mark, encoding):
    assert read((mark + text).encode(encoding)) == (text, [])


def test_utf16_is_read_even_with_no_zero_byte():
    assert read("我们喜欢北京今天下雨".encode("utf-16-le"))[0] == "我们喜欢北京今天下雨"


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
        ("学习 中\n", "gbk", "GB18030"),
        ("𠮷 野家 很 好吃\n", "gb18030", "GB18030"),
        (TRADITIONAL, "cp950", "Big5"),
        ("佢哋 喺 香港 食 嘢\n", "big5hkscs", "Big5-HKSCS"),
        ("The mayor’s “new” café – opened…\n", "cp1252", "Windows-1252"),
        ("it’s\n", "cp1252", "Windows-1252"),
        ("Ärger über größere Straßen\n", "cp1252", "Windows-1252"),
        ("«Ação» à São Paulo, ¿qué pasó?\n", "cp1252", "Windows-1252"),
        ("It cost £5 or €6 at 20°C\n", "cp1252", "Windows-1252"),
        ("Вчера вечером в нашем городе открылся новый мост через реку.\n" * 3, "cp1251", "1251"),
        (
            "今日 は 雨 が 降って いる ので 、 私 たち は 家 に います 。\n" * 3,
            "cp932",
            "Shift-JIS",
        ),
        ("今日 は 雨 が 降って いる ので 、 私 たち は 家 に います 。\n" * 3, "euc_jp", "EUC-JP"),
        ("오늘은 비가 와서 우리는 집에서 책을 읽었습니다.\n", "euc_kr", "EUC-KR"),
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


def test_the_euro_sign_of_chinese_windows_is_read():
    assert read("价格 是 五 ".encode("gbk") + b"\x80")[0] == "价格 是 五 €"


def test_the_encoding_is_judged_where_the_text_stops_being_ascii():
    text = "plain words\n" * 9000 + SIMPLIFIED
    assert read(text.encode("gbk"))[0] == text


def test_big5_is_also_offered_as_gb18030():
    names = [name for name, _ in decodings(File("file", TRADITIONAL.encode("cp950")))]
    assert names[0] == "Big5"
    assert "GB18030" in names


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SIMPLIFIED.encode()[:-2], "UTF-8, but line 2"),
        (SIMPLIFIED.encode() + "下雨\n".encode("gbk"), "UTF-8, but line 3"),
        ("it’s\r\n".encode() + "café".encode("cp1252"), "UTF-8, but line 2"),
        (b"\xef\xbb\xbfa\n\xe9", "UTF-8, but line 2"),
        (SIMPLIFIED.encode("gbk") * 20 + b"\xce \xd2", "GB18030, but line 41"),
        (TRADITIONAL.encode("cp950") * 20 + b"\xa7 ", "Big5, but line 41"),
        (SIMPLIFIED.encode("utf-16")[:-1], "UTF-16-LE, but line 2"),
        (b"some words\n" * 20 + "more\n".encode("utf-16"), "Line 21 holds a zero byte"),
        (SIMPLIFIED.encode() * 20 + b"\0", "Line 41 holds a zero byte"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_text_is_refused_at_its_line_and_not_read_as_something_else(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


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
