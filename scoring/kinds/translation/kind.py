"""Translation as a kind of task."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from scoring.analysis import Examples, View
from scoring.files import File
from scoring.kind import Array, Dataset, Kind, Warn
from scoring.kinds.translation import analysis, metrics, runs
from scoring.kinds.translation.dataset import Gold, clean, has_sources, load_gold, load_ids, preview
from scoring.kinds.translation.examples import examples
from scoring.kinds.translation.metrics import METRICS
from scoring.kinds.translation.options import TranslationOptions
from scoring.kinds.translation.runs import Input, Run
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.registry import parse_options
from scoring.texts.stored import dump_field


class Translation(Kind[Input, Gold, Run]):
    """BLEU, chrF and chrF++ over the whole test set, as sacreBLEU gives them."""

    name = "translation"
    title = gettext_noop("Translation")
    metrics = METRICS
    ranking_metric = "chrf"
    plots = (("bleu", "chrf"),)
    highlights = ("bleu",)
    options = TranslationOptions
    run_format = gettext_noop(
        "Send plain text with one translation a line, in the order of the input, and do not "
        "tokenize it. JSON Lines, JSON, CSV or TSV with the fields “id” and “text” will do too. "
        "If the input has no ids, its lines are numbered from 1."
    )
    methods = {
        "metrics": gettext_noop(
            "Translations were scored with BLEU (Papineni et al., 2002), chrF (Popović, 2015) and "
            "chrF++ (Popović, 2017), over the whole test set and with case kept, as sacreBLEU "
            "(Post, 2018) computes them by default."
        ),
        "baseline": gettext_noop("The baseline copies each source segment unchanged."),
    }

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        self._settings = settings or {}

    def configured(self, options: Mapping[str, Any]) -> "Translation":
        return type(self)(parse_options(self, options).model_dump())

    @cached_property
    def signatures(self) -> Mapping[str, str]:  # type: ignore[override]
        """None until the data has settled the tokenizer and the number of references."""
        tokenizer, nrefs = self._settings.get("tokenizer"), self._settings.get("nrefs")
        return (
            metrics.signatures(tokenizer, nrefs)
            if tokenizer and nrefs and tokenizer != "auto"
            else {}
        )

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
        return Input(load_ids(input), options["tokenizer"])

    def load_gold(self, dataset: Dataset) -> Gold:
        return load_gold(dataset)

    def read_run(self, file: File, input: Input, warn: Warn) -> Run:
        return runs.read_run(file, input, warn)

    def count(self, run: Run, gold: Gold) -> Array:
        return gold.prepared.count(run)

    def measure(self, totals: Array) -> Mapping[str, Array]:
        return metrics.measure(totals)

    def perfect_run(self, gold: Gold) -> Run:
        return gold.first_references()

    def join(self, items: Sequence[str]) -> bytes:
        """As JSON, so that no segment can pass for a header or a table."""
        return json.dumps(list(items)).encode()

    def roles(self, dataset: Dataset) -> Sequence[str]:
        return ("baseline",) if has_sources(dataset.input) else ()

    def reference_run(self, role: str, gold: Gold) -> File:
        return File(f"{role}.jsonl", dump_field(gold.ids, "text", gold.sources))

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        return analysis.describe(gold)

    def analyse(self, run: Run, gold: Gold) -> Sequence[View]:
        return analysis.analyse(run, gold)

    def analyse_all(self, runs: Sequence[Run], gold: Gold) -> Sequence[View]:
        return analysis.analyse_all(runs, gold)

    def show(self, items: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples:
        return examples(_("Translations beside their references"), items, runs, gold)
