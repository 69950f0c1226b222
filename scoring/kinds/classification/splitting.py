"""Takes apart a set of labels that is written as one string."""

import re

from scoring.kinds.classification.classes import Classes

SEPARATOR = re.compile(r"[,;|\t，、；]")
_BRACKETED = re.compile(r"\[(.*)\]|\((.*)\)|\{(.*)\}", re.DOTALL)
_MEMBER = re.compile(r"""'([^']*+)'|"([^"]*+)"|([^\s,'"]++(?: (?![\d-])[^\s,'"]++)*+)""")


def split(text: str, classes: Classes, *, by_spaces: bool = False) -> list[str]:
    """Separators or a printed list set labels apart. So do spaces, between allowed labels."""
    text = text.strip()
    if text in classes:
        return [text]
    if listed := _BRACKETED.fullmatch(text):
        members = _MEMBER.findall("".join(listed.groups("")))
        return [label for each in members if (label := "".join(each).strip())]
    labels: list[str] = []
    for piece in filter(str.strip, SEPARATOR.split(text)):
        words = piece.split()
        is_several = piece not in classes and (by_spaces or all(x in classes for x in words))
        labels += words if is_several else [piece.strip()]
    return labels
