"""The tagging kind: what the platform sees of this package."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise
from typing import Any

from scoring.analysis import Examples, View
from scoring.files import File
from scoring.kind import Array, Dataset, Kind, Metric, Warn
from scoring.kinds.tagging import lexicon
from scoring.kinds.tagging.analysis import analyse, analyse_all, describe
from scoring.kinds.tagging.dataset import clean
from scoring.kinds.tagging.examples import show
from scoring.kinds.tagging.gold import Gold
from scoring.kinds.tagging.metrics import SPAN_METRICS, TOKEN_METRICS, count, measure
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.runs import Input, Run, read_run
from scoring.kinds.tagging.sentences import Sentences
from scoring.language import gettext as _
from scoring.language import gettext_noop

_STRICT_METHOD = gettext_noop(
    "An entity is correct when the run and the gold standard give it the same tokens and type. "
    "Tags that break the tagging scheme belong to no entity, as in seqeval's strict mode. We "
    "report precision, recall and their harmonic mean F over all entities, the mean of F over "
    "types, and recall separately for entities that are not in the training data (OOV) and "
    "those that are (IV)."
)
_TOKEN_METHODS = {
    "metrics": gettext_noop(
        "We report the share of tokens that have the gold standard's tag, overall and separately "
        "for tokens that are not in the training data (OOV) and those that are (IV), and the "
        "mean of F over tags."
    ),
    "baseline": gettext_noop(
        "The baseline gives each token its commonest tag in the training data, and an unknown "
        "token the commonest tag of all."
    ),
    "topline": gettext_noop(
        "The topline gives each token its commonest tag in the gold standard, and so shows what "
        "a word list achieves when no token is unknown."
    ),
}


class Tagging(Kind[Input, Gold, Run]):
    """Entity precision, recall and F as conlleval gives them, or accuracy over plain tags."""

    name = "tagging"
    title = gettext_noop("Sequence tagging")
    metrics: Sequence[Metric] = SPAN_METRICS
    ranking_metric = "f"
    options = TaggingOptions
    plots: Sequence[tuple[str, str]] = (("recall", "precision"), ("f", "oov_recall"))
    highlights = ("oov_recall",)
    run_format = gettext_noop(
        "Upload the input with a tag after each token: a token a line, a tab or a space before "
        "its tag, and a blank line after each sentence. Tags alone, CoNLL-U, and JSON Lines with "
        "a list of “tags” for each sentence are read too. The file may be compressed."
    )
    methods = {
        "metrics": gettext_noop(
            "An entity is correct when the run and the gold standard give it the same tokens and "
            "type. A tag that continues no entity starts one, as in conlleval. We report "
            "precision, recall and their harmonic mean F over all entities, the mean of F over "
            "types, and recall separately for entities that are not in the training data (OOV) "
            "and those that are (IV)."
        ),
        "baseline": gettext_noop(
            "The baseline is left-to-right longest match with the entities of the training data, "
            "each with its commonest type."
        ),
        "topline": gettext_noop(
            "The topline is left-to-right longest match with the entities of the gold standard, "
            "and so shows what a list of names achieves when none is unknown."
        ),
    }

    def configured(self, options: Mapping[str, Any]) -> "Tagging":
        kind = type(self)()
        if options.get("prefixes") == "none":
            kind.metrics, kind.ranking_metric = TOKEN_METRICS, "token_accuracy"
            kind.plots, kind.methods = (("token_accuracy", "oov_recall"),), _TOKEN_METHODS
        elif options.get("scheme") == "strict":
            kind.methods = {**kind.methods, "metrics": _STRICT_METHOD}
        return kind

    def signed(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        names = ["prefixes"] if options.get("prefixes") == "none" else ["prefixes", "scheme"]
        return {name: options[name] for name in names if name in options}

    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        return clean(gold, input, training, options, warn)

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Input:
        return Input(Sentences.decode_input(input), TaggingOptions(**options))

    def load_gold(self, dataset: Dataset) -> Gold:
        return Gold.load(dataset)

    def read_run(self, file: File, input: Input, warn: Warn) -> Run:
        return read_run(file, input, warn)

    def count(self, run: Run, gold: Gold) -> Array:
        return count(run, gold)

    def measure(self, totals: Array) -> Mapping[str, Array]:
        return measure(totals)

    def perfect_run(self, gold: Gold) -> Run:
        return Run(gold.sentences.tags, gold.spans)

    def item_ids(self, gold: Gold) -> Sequence[str] | None:
        return gold.sentences.ids

    def preview_data(self, dataset: Dataset, count: int) -> Sequence[Mapping[str, str]]:
        input = Sentences.decode_input(dataset.input)
        lines = dataset.gold.decode().split("\n", count)[:count]
        return [
            {gettext_noop("Tokens"): " ".join(words), gettext_noop("Tags"): tags.replace("\t", " ")}
            for words, tags in zip(input.cut(input.words()), lines, strict=False)
        ]

    def preview_run(self, run: Run, input: Input, count: int) -> Sequence[Mapping[str, str]]:
        bounds = islice(pairwise(input.sentences.firsts), count)
        return [{gettext_noop("Tags"): " ".join(run.tags.written(slice(*at)))} for at in bounds]

    def join(self, items: Sequence[str | Sequence[str]]) -> bytes:
        """A sentence is a list of tags, of tokens or of (token, tag), or a string of them."""
        sentences = [item.split() if isinstance(item, str) else list(item) for item in items]
        return json.dumps(sentences, default=lambda array: array.tolist()).encode()

    def roles(self, dataset: Dataset) -> Sequence[str]:
        if dataset.training:
            return ("baseline", "topline")
        return ("topline",) if Sentences.decode_input(dataset.input).tokens else ()

    def reference_run(self, role: str, gold: Gold) -> File:
        known = gold.lexicon if role == "baseline" else lexicon.lexicon_of(gold.spans, gold.words)
        sentences = gold.sentences.cut(list(gold.words))
        if gold.is_plain:
            tagged = lexicon.commonest_tags(sentences, known)
        else:
            tagged = lexicon.longest_matches(sentences, known, gold.sentences.tags.names)
        return File(f"{role}.json", self.join(tagged)).choosing(encoding="utf-8")

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        return describe(gold)

    def analyse(self, run: Run, gold: Gold) -> Sequence[View]:
        return analyse(run, gold)

    def analyse_all(self, runs: Sequence[Run], gold: Gold) -> Sequence[View]:
        return analyse_all(runs, gold)

    def show(self, items: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples:
        return show(_("Sentences"), items, runs, gold)
