"""Scores morpheme segmentation as the SIGMORPHON 2022 shared task did.

Usage: python3 score.py GOLD RUN [OUTPUT_FOLDER]

A line holds a word or a sentence, a tab, and its morphemes, as in “un @@kind @@ness”.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn


def read(path: str, role: str) -> list[str]:
    """The second field of each line, with “|” between its morphemes."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        refuse(f"The {role} is not in UTF-8.")
    found = []
    for number, line in enumerate(text.rstrip("\n").split("\n"), 1):
        fields = line.split("\t")
        if len(fields) < 2:
            refuse(f"Line {number} of the {role} has no tab before its morphemes.")
        found.append(fields[1].replace(" @@", "|").replace(" ", "|"))
    return found


def refuse(message: str) -> NoReturn:
    """A team reads what is in message.txt, so it never quotes the gold."""
    if len(sys.argv) > 3:
        Path(sys.argv[3], "message.txt").write_text(message, encoding="utf-8")
    sys.exit(message)


def places(pieces: Sequence[str]) -> dict[str, int]:
    """For each piece, a number with one bit set for each place that it is at."""
    bits: dict[str, int] = {}
    for at, piece in enumerate(pieces):
        bits[piece] = bits.get(piece, 0) | 1 << at
    return bits


def common(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of their longest common subsequence. A row of the usual table is one number."""
    bits, full = places(first), (1 << len(first)) - 1
    level = full
    for piece in second:
        matched = level & bits.get(piece, 0)
        level = ((level + matched) | (level - matched)) & full
    return len(first) - level.bit_count()


def distance(first: str, second: str) -> int:
    """Levenshtein's. A row of the usual table is kept as the places where it rises and falls."""
    if first == second:
        return 0
    bits, full = places(first), (1 << len(first)) - 1
    rises, falls = full, 0
    for character in second:
        equal = bits.get(character, 0) | falls
        same = (((equal & rises) + rises) ^ rises) | equal
        more, less = (falls | ~(same | rises)) << 1 | 1, (rises & same) << 1
        rises, falls = (less | ~(same | more)) & full, more & same & full
    return len(second) + rises.bit_count() - falls.bit_count()


def main() -> None:
    gold, run = read(sys.argv[1], "gold"), read(sys.argv[2], "run")
    if len(gold) != len(run):
        refuse(f"The run has {len(run)} lines, but {len(gold)} are expected.")
    pairs = list(zip(gold, run, strict=True))
    correct = sum(common(right.split("|"), given.split("|")) for right, given in pairs)
    precision = 100 * correct / sum(line.count("|") + 1 for line in run)
    recall = 100 * correct / sum(line.count("|") + 1 for line in gold)
    print("f_measure:", 2 * precision * recall / (precision + recall) if correct else 0.0)
    print("precision:", precision)
    print("recall:", recall)
    print("distance:", sum(distance(*pair) for pair in pairs) / len(pairs))


if __name__ == "__main__":
    main()
