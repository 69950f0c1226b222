"""The tasks that the machine plays with: their files, and the changes that they can take."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.world import FILES, GOLD

#: For each run file, how many of its 40 lines have an error of one sort, and how many of another.
#: The sorts weigh differently on each metric. Errors fall on the same lines in every file, so
#: the paired bootstrap tells neighbours apart where the binomial rule cannot.
ERRORS = [(2, 0), (8, 0), (0, 7), (33, 0), (14, 3), (0, 0), (5, 12), (40, 9)]


@dataclass(frozen=True)
class Material:
    kind: str
    files: dict[str, str]
    corpus: dict[str, str]
    #: The gold's text and what stands for it, in an error of either sort.
    mistakes: list[tuple[str, str]]
    #: Pairs of metric and significance method that suit any options.
    rankings: list[tuple[str, str]]
    #: What else than the gold can be corrected. Each size gives another correction.
    other_correction: Callable[[int], dict]

    def run(self, number):
        return self._with_errors(*ERRORS[number])

    def correction(self, of_gold, size):
        return {"gold": self._with_errors(size, 0)} if of_gold else self.other_correction(size)

    def _with_errors(self, *counts):
        text = self.files["gold.txt"]
        for (right, wrong), count in zip(self.mistakes, counts, strict=True):
            text = text.replace(right, wrong, count)
        return text


SEGMENTATION = Material(
    kind="segmentation",
    files={"gold.txt": GOLD, "train.txt": FILES["train.txt"]},
    corpus={"slug": "news", "training": "train.txt"},
    mistakes=[("北京", "北 京"), ("今天 下雨", "今天下雨")],
    rankings=[("recall", "bootstrap"), ("precision", "binomial"), ("f", "bootstrap")],
    other_correction=lambda size: {"training": f"我们 喜欢 北京 {'雨' * size}\n"},
)

SUMMARIZATION = Material(
    kind="summarization",
    files={
        "gold.txt": "heavy rain closed all the roads of the town\n" * 40,
        "categories.txt": "weather\n" * 32 + "roads\n" * 8,
    },
    corpus={"slug": "news"},
    mistakes=[("heavy rain", "rain heavy"), ("town", "city")],
    rankings=[("rouge1_f", "bootstrap"), ("rougeL_f", "bootstrap")],
    # Recall may rank only with a limit on words, so this metric stands or falls with its options.
    other_correction=lambda size: (
        {"own_options": {"max_words": size}}
        if size == 8
        else {"options": {"max_words": size}, "metric": "rouge2_recall"}
    ),
)
