"""Guesses an undeclared encoding, by how much like real text each reading looks.

Statistical detectors need more text than a short run holds, and Big5 is always valid GB18030. So
the encodings that people bring most are judged here, and charset-normalizer names the rest.
"""

import codecs
import re
from functools import cache

#: Python's name for each encoding, and the name that people know it by.
_WINDOWS_HKSCS = "cp951"
BIG5 = {"cp950": "Big5", _WINDOWS_HKSCS: "Big5-HKSCS", "big5hkscs": "Big5-HKSCS"}
_CHINESE = {"gb18030": "GB18030"} | BIG5
_WIDE = {name.lower(): name for name in ("UTF-32-LE", "UTF-32-BE", "UTF-16-LE", "UTF-16-BE")}
_OTHERS = {
    "cp932": "Shift-JIS",
    "euc_jp": "EUC-JP",
    "euc_kr": "EUC-KR",
    "cp949": "Windows-949",
    "cp874": "Windows-874",
    "koi8_r": "KOI8-R",
    "mac_roman": "Mac Roman",
} | {f"cp{page}": f"Windows-{page}" for page in (1250, 1251, 1253, 1254, 1255, 1256, 1257)}
NAMES = _CHINESE | _WIDE | _OTHERS | {"cp1252": "Windows-1252", "utf-8": "UTF-8"}

_EURO_SIGNS = {"gb18030": b"\x80", "big5hkscs": b"\xa3\xe1"}
_MOST_EUROS = 200_000
_EURO, _EURO_OR_REPLACE = "bakeoff-euro", "bakeoff-euro-or-replace"
#: Where Windows and browsers read Big5 otherwise than Python's Big5-HKSCS codec does.
_WINDOWS_PUNCTUATION = dict(zip("•､‾∼♁☉¥¢£", "‧﹑¯～⊕⊙￥￠￡", strict=True))

#: Each encoding's own script, and the least share of a text that it makes up.
_SCRIPTS = {"euc_kr": ("[가-힣]", 0.9), "euc_jp": ("[ぁ-ヶ]", 0.4), "cp932": ("[ぁ-ヶ]", 0.4)}

_SAMPLE = 1 << 15
_CONVINCING = 0.8
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_LATIN = re.compile(r"[A-Za-z]")
_WESTERN_MARKS = set("‘’‚“”„–—…•«»¿¡€£°©®™·½¼¾±×\xa0\xad")


def decode(data: bytes, encoding: str) -> str:
    """As `bytes.decode`, with the characters that Windows adds to GB18030 and to Big5-HKSCS."""
    codec = _codec(encoding)
    # Each euro sign costs a call back into Python, so a file made of them is refused instead.
    has_euros = codec in _EURO_SIGNS and data.count(_EURO_SIGNS[codec]) < _MOST_EUROS
    text = data.decode(codec, _EURO if has_euros else "strict")
    if encoding != _WINDOWS_HKSCS:
        return text
    for standard, windows in _WINDOWS_PUNCTUATION.items():
        text = text.replace(standard, windows)
    return text


def _codec(encoding: str) -> str:
    return "big5hkscs" if encoding == _WINDOWS_HKSCS else encoding


def _read_euro(error: UnicodeError) -> tuple[str, int] | None:
    if isinstance(error, UnicodeDecodeError):
        sign = _EURO_SIGNS.get(error.encoding)
        if sign and error.object.startswith(sign, error.start):
            return "€", error.start + len(sign)
    return None


codecs.register_error(_EURO, lambda error: _read_euro(error) or codecs.strict_errors(error))
codecs.register_error(
    _EURO_OR_REPLACE, lambda error: _read_euro(error) or codecs.replace_errors(error)
)


def is_broken_utf8(data: bytes) -> bool:
    """Whether bytes that are not valid UTF-8 were meant to be."""
    valid = data.decode(errors="ignore")
    size = len(valid.encode())
    if size - len(valid.encode("ascii", "ignore")) < 2 * (len(data) - size):
        return False
    # Legacy text is valid UTF-8 for a byte pair here and there, which may be most of a few words.
    return all(_chineseness(_sample(_telling_lines(data), name)) < 0.9 for name in _CHINESE)


def wide_encodings(data: bytes) -> list[str]:
    """The forms of UTF-16 and UTF-32 in which these bytes read as text, likeliest first."""
    scores = {name: _familiarity(_sample(data, name)) for name in _WIDE}
    return sorted((name for name in scores if scores[name] > 0.7), key=lambda name: -scores[name])


def legacy_encodings(data: bytes) -> list[str]:
    """The encodings that bytes other than UTF-8 may be in, likeliest first."""
    lines = _telling_lines(data)
    scores = {name: _chineseness(_sample(lines, name)) for name in _CHINESE}
    scores["cp1252"] = _westernness(_sample(lines, "cp1252"))
    if len(set(re.findall(rb"[\x80-\xff]", lines))) > 3:
        scores["cp1250"] = 0.85 * _westernness(_sample(lines, "cp1250"))
    # One line of Chinese in UTF-16 need not hold a zero byte.
    scores |= {name: 0.9 * _chineseness(_sample(data, name)) for name in wide_encodings(data)}
    if other := _by_script(lines):
        scores[other] = 2
    elif max(scores.values()) < _CONVINCING and (other := _detect(lines)):
        scores[other] = _CONVINCING
    return sorted((name for name in scores if scores[name] > 0), key=lambda name: -scores[name])


def _telling_lines(data: bytes) -> bytes:
    """A sample from shortly before the first byte that is not ASCII."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 100) if first else 0
    return data[start : start + _SAMPLE]


def _sample(data: bytes, encoding: str) -> str:
    """The start of the text. A character that the cut splits is left out."""
    decoder = codecs.getincrementaldecoder(_codec(encoding))(errors=_EURO_OR_REPLACE)
    return decoder.decode(data[:_SAMPLE], final=len(data) < _SAMPLE)


@cache
def _common() -> frozenset[str]:
    """The punctuation and the frequent characters of the GB2312 and Big5 standards."""
    blocks = [("gb2312", 0xA1A1, 0xA1FE), ("gb2312", 0xA3A1, 0xA3FE), ("gb2312", 0xB0A1, 0xD7F9)]
    blocks += [("cp950", 0xA140, 0xA1FE), ("cp950", 0xA440, 0xC67E)]
    return frozenset(
        character
        for encoding, first, last in blocks
        for code in range(first, last + 1)
        for character in code.to_bytes(2).decode(encoding, "ignore")
        if not character.isascii()
    )


def _familiarity(text: str) -> float:
    common = _common()
    known = sum(
        1.0
        if " " <= each <= "~" or each in "\t\r\n" or each in common
        else 0.8 * (each.isprintable() and not "\u3400" <= each <= "\ua7ff" and each != "\ufffd")
        for each in text
    )
    return known / max(1, len(text))


def _touches_latin(text: str, stretch: re.Match[str]) -> bool:
    start, end = stretch.span()
    return bool(_LATIN.search(text[max(0, start - 1) : start] + text[end : end + 1]))


def _chineseness(text: str) -> float:
    common, score, total = _common(), 0.0, 0
    for stretch in _NOT_ASCII.finditer(text):
        found = stretch[0]
        # An accented letter and the letter after it read as one character inside a Latin word.
        weight = 0.5 if len(found) == 1 and _touches_latin(text, stretch) else 1.0
        score += weight * sum(1 if each in common else 0.1 * (each != "\ufffd") for each in found)
        total += len(found)
    # Bytes that do not decode rule an encoding out for a few words, but not for a damaged page.
    return max(0, score - 4 * text.count("\ufffd")) / max(1, total)


def _westernness(text: str) -> float:
    score, total = 0.0, 0
    for stretch in _NOT_ASCII.finditer(text):
        found = stretch[0]
        letters = [each for each in found if each not in _WESTERN_MARKS]
        in_word = _touches_latin(text, stretch)
        if len(letters) <= (3 if in_word else 1) and all(each.isalpha() for each in letters):
            score += len(found)
        elif len(found) == 1:
            score += 0.5
        total += len(found)
    return max(0.01, 0.99 * score / max(1, total + 4 * len(CONTROL.findall(text))))


def _by_script(data: bytes) -> str | None:
    """Korean and Japanese read as common Chinese characters, but Chinese does not read as them."""
    for encoding, (script, share) in _SCRIPTS.items():
        text = "".join(_NOT_ASCII.findall(_sample(data, encoding)))
        letters = re.findall(script, text)
        if len(set(letters)) >= 12 and len(letters) > share * len(text) and "\ufffd" not in text:
            return encoding
    return None


def _detect(data: bytes) -> str | None:
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    whole = data if len(data) < _SAMPLE else data[: max(data.rfind(b"\n"), data.rfind(b" "))]
    match = from_bytes(whole, cp_isolation=list(_OTHERS), preemptive_behaviour=False).best()
    return match.encoding if match and match.coherence > 0.1 else None
