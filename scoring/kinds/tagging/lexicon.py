"""The entities of a corpus, each with its commonest type, and the tagger that looks them up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scoring.kinds.tagging.spans import CLOSES, OPENS, PREFIXES, Spans, parse

#: From an entity's tokens, with tabs between them, to its type. Under "" is the commonest type.
Lexicon = Mapping[str, str]


def lexicon_of(spans: Spans, words: Sequence[str]) -> dict[str, str]:
    """Of equally common types, the first in the alphabet wins."""
    types = spans.types.written()
    counts = Counter(zip(spans.texts(words), types, strict=True))
    counts.update(("", each) for each in types)
    found: dict[str, str] = {}
    for text, type in sorted(counts, key=lambda pair: (pair[0], -counts[pair], pair[1])):
        found.setdefault(text, type)
    return found


def encode(lexicon: Lexicon) -> bytes:
    return "".join(f"{type}\t{text}\n" for text, type in lexicon.items()).encode()


def decode(data: bytes) -> dict[str, str]:
    rows = (line.partition("\t") for line in data.decode().split("\n")[:-1])
    return {text: type for type, _tab, text in rows}


def commonest_tags(sentences: Iterator[list[str]], lexicon: Lexicon) -> list[list[str]]:
    """For tags with no prefixes. An unknown token gets the commonest of all."""
    return [[lexicon.get(word, lexicon[""]) for word in words] for words in sentences]


def longest_matches(
    sentences: Iterator[list[str]], lexicon: Lexicon, like: Sequence[str]
) -> list[list[str]]:
    """Tags from left-to-right longest match, spelled `like` these."""
    trie: dict[str, Any] = {}
    for text, type in lexicon.items():
        node = trie
        for word in text.split("\t") if text else ():
            node = node.setdefault(word, {})
        node[""] = type
    spelling = _Spelling(like)
    tagged = []
    for words in sentences:
        tags: list[str] = []
        while len(tags) < len(words):
            length, type = _longest(trie, words, len(tags))
            tags += spelling.tags(type, length) if length else ["O"]
        tagged.append(tags)
    return tagged


def _longest(trie: dict[str, Any], words: list[str], start: int) -> tuple[int, str]:
    found, node = (0, ""), trie
    for at in range(start, len(words)):
        if words[at] not in node:
            break
        node = node[words[at]]
        if "" in node:
            found = at + 1 - start, node[""]
    return found


class _Spelling:
    """The letters that a corpus uses for its prefixes, and the mark after them."""

    def __init__(self, tags: Sequence[str]) -> None:
        prefixed = [tag for tag in sorted(tags) if parse(tag)]
        used = {PREFIXES[tag[0]]: tag[0] for tag in prefixed}
        is_closed = any(effect & CLOSES for effect in used)
        usual = "IBES" if is_closed else "IBIB"
        self.letters = [used.get(effect, letter) for effect, letter in enumerate(usual)]
        self.mark = next((tag[1] for tag in prefixed if tag[1:]), "-")

    def tags(self, type: str, length: int) -> list[str]:
        effects = (OPENS * (at == 0) + CLOSES * (at == length - 1) for at in range(length))
        return [self.letters[effect] + (type and self.mark + type) for effect in effects]
