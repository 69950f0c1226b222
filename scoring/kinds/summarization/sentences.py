"""Finds where sentences end. Inside the package, a text holds one sentence a line."""

import re

_MARKER = re.compile(r"<(?:n|q|/?t)>")
_ABBREVIATIONS = (
    "mr mrs ms dr prof st jr sr vs mt gen gov sen rep rev col lt sgt capt fig eq al cf inc corp ltd"
)
_NOT_SHORTENED = "".join(rf"(?<!\b{word}\.)" for word in ["[a-z]", *_ABBREVIATIONS.split()])
_CLOSERS = r"""["'”’»)\]」』）]*+"""
# One character class comes first, which lets the engine skip quickly to each candidate.
_END = re.compile(
    rf"""[.!?。！？｡؟۔।॥።။។](?:
        (?<=[.!?]) (?={_CLOSERS}\s) (?:(?<=\s.)|{_NOT_SHORTENED}) {_CLOSERS} (?:\ (?:''|”)(?=\s))?
      | (?<=[^\d.].)(?<=[.!?]) (?=[\u3040-\u30ff\u4e00-\u9fff])
      | (?<![.!?]) [。！？]*+ [”’」』）]*+
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def unmark(text: str) -> str:
    """Turn the sentence markers of common toolkits into line breaks."""
    return _MARKER.sub("\n", text) if "<" in text else text


def lines(text: str) -> list[str]:
    """The lines that are not blank, trimmed."""
    return [line for line in map(str.strip, text.split("\n")) if line]


def break_by_rule(text: str) -> str:
    """Add a line break wherever punctuation ends a sentence."""
    return _END.sub(lambda end: end[0] + "\n", text)


def arrange(text: str, mode: str) -> str:
    """The text with one sentence a line, under that value of the `sentences` option."""
    return break_by_rule(text.replace("\n", " ")) if mode == "auto" else text
