"""The segmentation kind: what the platform sees of this package."""

from collections.abc import Mapping, Sequence
from typing import Any

from scoring.analysis import Examples, View
from scoring.files import File
from scoring.kind import Array, Dataset, Kind, Warn
from scoring.kinds.segmentation.analysis import analyse, analyse_all, describe
from scoring.kinds.segmentation.baseline import maximal_matching
from scoring.kinds.segmentation.dataset import clean
from scoring.kinds.segmentation.examples import show
from scoring.kinds.segmentation.gold import Gold
from scoring.kinds.segmentation.matching import Run, read_run
from scoring.kinds.segmentation.metrics import METRICS, count, measure
from scoring.kinds.segmentation.segmented import Segmented, scan
from scoring.language import gettext as _
from scoring.language import gettext_noop


class Segmentation(Kind[Segmented, Gold, Run]):
    """Word precision, recall and F, with maximal matching as baseline and topline."""

    name = "segmentation"
    title = gettext_noop("Word segmentation")
    metrics = METRICS
    ranking_metric = "f"
    significance = ("binomial", "bootstrap")
    margins = {"recall": "cr", "precision": "cp"}
    plots = (("recall", "precision"), ("f", "oov_recall"))
    highlights = ("oov_recall",)
    run_format = gettext_noop(
        "Upload the input with a space between words, keeping its lines and its characters as "
        "they are. CoNLL-U, one word or one tagged character per line, and lists of words in JSON "
        "are read too. "
        "The file may be in UTF-8, UTF-16, GB18030 or Big5, and may be compressed."
    )
    methods = {
        "metrics": gettext_noop(
            "A word is correct when the run and the gold standard delimit exactly the same "
            "characters. We report word recall, precision and their harmonic mean F over the "
            "whole test set, and recall separately for out-of-vocabulary (OOV) words, which do "
            "not occur in the training data, and in-vocabulary (IV) words."
        ),
        "baseline": gettext_noop(
            "The baseline is left-to-right maximal matching with the vocabulary of the training "
            "data, in which a character that starts no known word is a word by itself."
        ),
        "topline": gettext_noop(
            "The topline is left-to-right maximal matching with the vocabulary of the gold "
            "standard, and so shows what a word list achieves when no word is unknown."
        ),
    }

    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        return clean(gold, input, training, warn)

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Segmented:
        return scan(input.decode())

    def load_gold(self, dataset: Dataset) -> Gold:
        return Gold.load(dataset)

    def read_run(self, file: File, input: Segmented, warn: Warn) -> Run:
        return read_run(file, input, warn)

    def preview_run(self, run: Run, input: Segmented, count: int) -> Sequence[Mapping[str, str]]:
        first = range(min(count, len(run.text)))
        return [{gettext_noop("Text"): run.text.spaced(index)} for index in first]

    def count(self, run: Run, gold: Gold) -> Array:
        return count(run, gold)

    def measure(self, totals: Array) -> Mapping[str, Array]:
        return measure(totals)

    def perfect_run(self, gold: Gold) -> Run:
        return Run.complete(gold.text)

    def roles(self, dataset: Dataset) -> Sequence[str]:
        return ("baseline", "topline") if dataset.training else ("topline",)

    def reference_run(self, role: str, gold: Gold) -> File:
        vocabulary = gold.vocabulary if role == "baseline" else set(gold.text.each_word())
        sentences = maximal_matching(gold.input.each_sentence(), vocabulary)
        return File(role + self.suffix, self.join(list(sentences))).choosing(encoding="utf-8")

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        return describe(gold)

    def analyse(self, run: Run, gold: Gold) -> Sequence[View]:
        return analyse(run, gold)

    def analyse_all(self, runs: Sequence[Run], gold: Gold) -> Sequence[View]:
        return analyse_all(runs, gold)

    def show(self, items: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples:
        return show(_("Sentences"), items, runs, gold)
