"""Summarization as a kind of task."""

import copy
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scoring.analysis import Examples, View
from scoring.errors import InputError
from scoring.files import File
from scoring.kind import Array, Dataset, Kind, Metric, Warn
from scoring.kinds.summarization import analysis, extracts, overlap, runs
from scoring.kinds.summarization.dataset import Gold, clean, load_gold, preview
from scoring.kinds.summarization.metrics import METRICS, metrics_for
from scoring.kinds.summarization.options import RougeOptions
from scoring.kinds.summarization.rouge import columns
from scoring.kinds.summarization.runs import Input, Run
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.registry import parse_options
from scoring.texts.stored import dump_field, has_sources, load_ids

_EXTRACTS = {"baseline": extracts.lead, "topline": extracts.oracle}
_EXTRA_METHOD = gettext_noop(
    "Summaries were scored with ROUGE (Lin, 2004): clipped n-gram overlap (ROUGE-N), the longest "
    "common subsequence over the whole text (ROUGE-L) and over its sentences (ROUGE-Lsum) and, "
    "where reported, the overlap of unigrams and of bigrams that skip up to four words "
    "(ROUGE-SU4). Precision, recall and F were computed for each document and then averaged."
)


class Summarization(Kind[Input, Gold, Run]):
    """ROUGE for each document, then a plain mean."""

    name = "summarization"
    title = gettext_noop("Summarization")
    metrics: Sequence[Metric] = METRICS
    ranking_metric = "rouge2_f"
    plots = (("rouge2_recall", "rouge2_precision"),)
    options = RougeOptions
    suffix = ".jsonl"
    run_format = gettext_noop(
        "Send one summary for each document: JSON Lines, JSON, CSV or TSV with the fields “id” "
        "and “text”, in any order, or plain text with one summary a line, in the order of the "
        "input. Separate sentences with line breaks or, in plain text, with <n>."
    )
    methods = {
        "metrics": gettext_noop(
            "Summaries were scored with ROUGE (Lin, 2004): clipped unigram and bigram overlap "
            "(ROUGE-1 and ROUGE-2), and the longest common subsequence over the whole text "
            "(ROUGE-L) and over its sentences (ROUGE-Lsum). Precision, recall and F were "
            "computed for each document and then averaged."
        ),
        "baseline": gettext_noop(
            "The baseline takes the first k sentences of each source, where k is the mean "
            "number of sentences in a reference, rounded."
        ),
        "topline": gettext_noop(
            "The topline is a greedy extractive oracle: it repeatedly adds the source sentence "
            "that most raises the mean of ROUGE-1 and ROUGE-2 F against the references, and "
            "stops when none does."
        ),
    }
    _columns = columns()

    def configured(self, options: Mapping[str, Any]) -> "Summarization":
        chosen: Any = parse_options(self, options)
        if columns(chosen.extras) == self._columns:
            return self
        kind = copy.copy(self)
        kind._columns = columns(chosen.extras)
        kind.metrics = metrics_for(kind._columns)
        kind.methods = type(self).methods | ({"metrics": _EXTRA_METHOD} if chosen.extras else {})
        return kind

    def item_ids(self, gold: Gold) -> Sequence[str]:
        return gold.ids

    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        return clean([gold], input, options, warn)

    def clean_several(
        self,
        golds: Sequence[File],
        input: File | None,
        training: File | None,
        options: Any,
        warn: Warn,
    ) -> Dataset:
        return clean(golds, input, options, warn)

    def preview_data(self, dataset: Dataset, count: int) -> Sequence[Mapping[str, str]]:
        return preview(dataset, count)

    def preview_run(self, run: Run, input: Input, count: int) -> Sequence[Mapping[str, str]]:
        pairs = zip(input.ids[:count], run, strict=False)
        return [{gettext_noop("Id"): id, gettext_noop("Text"): text} for id, text in pairs]

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Input:
        return Input(load_ids(input), RougeOptions(**options))

    def load_gold(self, dataset: Dataset) -> Gold:
        return load_gold(dataset)

    def read_run(self, file: File, input: Input, warn: Warn) -> Run:
        return runs.read_run(file, input, warn)

    def count(self, run: Run, gold: Gold) -> Array:
        """Each document's scores, then a 1, whose sum is the divisor of the mean."""
        return np.column_stack([gold.rouge.score(run).values, np.ones(len(run))])

    def measure(self, totals: Array) -> Mapping[str, Array]:
        return {name: totals[:, at] / totals[:, -1] for at, name in enumerate(self._columns)}

    def perfect_run(self, gold: Gold) -> Run:
        return [references[0] for references in gold.references]

    def join(self, items: Sequence[str]) -> bytes:
        """As JSON, which keeps line breaks."""
        return json.dumps(list(items)).encode()

    def roles(self, dataset: Dataset) -> Sequence[str]:
        return tuple(_EXTRACTS) if has_sources(dataset.input) else ()

    def reference_run(self, role: str, gold: Gold) -> File:
        summaries = _EXTRACTS[role](gold.sources(), gold.rouge)
        return File(role + self.suffix, dump_field(gold.ids, "text", summaries))

    def check_ranking(self, metric: str, options: Mapping[str, Any]) -> None:
        if metric.startswith("rougeLsum") and options.get("sentences") != "auto":
            raise InputError(
                _(
                    "A run can raise its ROUGE-Lsum just by breaking lines. "
                    "To rank by it, set the option sentences to auto."
                )
            )
        if metric.endswith("recall") and not options.get("max_words"):
            raise InputError(
                _(
                    "A run can raise its recall just by being long. "
                    "To rank by it, set the option max_words."
                )
            )

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        return analysis.describe(gold)

    def analyse(self, run: Run, gold: Gold) -> Sequence[View]:
        return analysis.analyse(run, gold)

    def analyse_all(self, runs: Sequence[Run], gold: Gold) -> Sequence[View]:
        return analysis.analyse_all(runs, gold)

    def show(self, items: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples:
        return overlap.examples(_("Summaries beside their references"), items, runs, gold)
