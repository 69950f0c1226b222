"""The encodings that are read, and which of them some bytes are in."""

import codecs

_WINDOWS_HKSCS = "cp951"
#: Each codec, and the name that people know it by. The likeliest for Chinese come first.
ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GB18030",
    "cp950": "Big5",
    _WINDOWS_HKSCS: "Big5-HKSCS",
    "big5hkscs": "Big5-HKSCS",
    **{
        f"utf-{bits}{order}": f"UTF-{bits}{order.upper()}"
        for bits in (16, 32)
        for order in ("", "-le", "-be")
    },
    "cp932": "Shift-JIS",
    "euc_jp": "EUC-JP",
    "euc_kr": "EUC-KR",
    **{
        f"cp{page}": f"Windows-{page}"
        for page in (949, 874, 1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257)
    },
    "koi8-r": "KOI8-R",
    "mac-roman": "Mac Roman",
}
#: The codec for each of chardet's answers that is not taken as it stands. It answers None for
#: whatever opens as some binary format does, which "BMW" and "MZ" are enough for.
_CODECS = {
    None: "utf-8",
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "big5hkscs": _WINDOWS_HKSCS,
    "euc_jis_2004": "euc_jp",
}
_CANDIDATES = {*ENCODINGS, *filter(None, _CODECS)} - {_WINDOWS_HKSCS, "euc_jp"}
#: Where Windows and browsers read Big5 otherwise than Python's Big5-HKSCS codec does.
_WINDOWS_PUNCTUATION = dict(zip("•､‾∼♁☉¥¢£", "‧﹑¯～⊕⊙￥￠￡", strict=True))

#: As "strict", but for the euro sign that Windows adds to GB18030 and to Big5-HKSCS.
WITH_EUROS = "bakeoff-euros"
_EURO_SIGNS = {"gb18030": b"\x80", "big5hkscs": b"\xa3\xe1"}


def detect(data: bytes) -> str:
    """The one of `ENCODINGS` that these bytes seem to be in."""
    import chardet  # Slow to import, and not needed where the encoding is known.

    name = chardet.detect(
        data,
        max_bytes=max(1, len(data)),
        include_encodings=_CANDIDATES,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    return _CODECS.get(name) or str(name)


def decode(data: bytes, encoding: str, errors: str = "strict") -> str:
    """As `bytes.decode`, for any of `ENCODINGS`."""
    if encoding != _WINDOWS_HKSCS:
        return data.decode(encoding, errors)
    text = data.decode("big5hkscs", errors)
    for standard, windows in _WINDOWS_PUNCTUATION.items():
        text = text.replace(standard, windows)
    return text


def _read_euro(error: UnicodeError) -> tuple[str, int]:
    if isinstance(error, UnicodeDecodeError):
        sign = _EURO_SIGNS.get(error.encoding)
        if sign and error.object.startswith(sign, error.start):
            return "€", error.start + len(sign)
    raise error


codecs.register_error(WITH_EUROS, _read_euro)
