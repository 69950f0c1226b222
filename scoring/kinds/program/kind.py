"""A kind of task that reads any files, and leaves the scoring to a program."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from scoring.errors import InputError
from scoring.files import File
from scoring.kind import Array, Dataset, Kind, Metric, Warn
from scoring.kinds.program.gold import Gold, clean, is_blank, listing
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.programs import trees
from scoring.programs.outcome import Tree
from scoring.programs.settings import Settings
from scoring.registry import parse_options

#: It holds the place of the columns until a first run has shown what they are.
_STAND_IN = Metric("score", gettext_noop("Score"), gettext_noop("The scoring program's score."))
_DIGEST = 12


class Program(Kind[Settings, Gold, Tree]):
    """Its options name the program. `scoring.programs` runs it."""

    name = "program"
    title = gettext_noop("Your own scoring program")
    options = Settings
    runs_program = True
    run_format = gettext_noop(
        "Send one file, or a zip of several, named and laid out as the task describes. "
        "The organizers' scoring program reads them as they are."
    )
    methods = {"metrics": gettext_noop("Runs were scored with the organizers' own program.")}

    def __init__(self, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self.metrics = settings.definitions or (_STAND_IN,)
        self.ranking_metric = self.metrics[0].name
        self.significance = ("halves",) if settings.items else ("none",)

    def configured(self, options: Mapping[str, Any]) -> "Program":
        return type(self)(self._settings(options))

    def signed(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """How a score is shown, how long it may take and who reads the log change no score."""
        settings = self._settings(options)
        computed = {x.name: [x.computation, x.of] for x in settings.metrics if x.computation}
        whole = sorted(set(settings.whole)) if settings.items else []
        asked = settings.requirements if settings.packages is None else settings.packages
        packages = [] if settings.environment else sorted(asked)
        return {
            "program": settings.program[:_DIGEST] or None,
            "packages": _digest(packages) if packages else None,
            "settings": _digest(
                [settings.command, settings.items, whole, settings.environment, computed]
            ),
        }

    def open(self, file: File) -> File:
        return file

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

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Settings:
        """Only the program knows what fits the input."""
        return self._settings(options)

    def load_gold(self, dataset: Dataset) -> Gold:
        return Gold(trees.unpack(dataset.gold), self._settings(dataset.options))

    def read_run(self, file: File, input: Settings, warn: Warn) -> Tree:
        if not (input.program and input.command):
            raise InputError(
                _("The organizers have not set up the scoring program yet. Try again later.")
            )
        if is_blank(tree := trees.read_tree(file)):
            raise InputError(_("The file is empty. Check that it is the right one and was saved."))
        return tree

    def item_ids(self, gold: Gold) -> Sequence[str] | None:
        return gold.items.ids if gold.items else None

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        items = {gettext_noop("Items"): len(gold.items.ids)} if gold.items else {}
        return {**items, gettext_noop("Gold files"): len(gold.tree)}

    def preview_data(self, dataset: Dataset, count: int) -> Sequence[Mapping[str, str]]:
        return listing(trees.unpack(dataset.gold), count, with_text=True)

    def preview_run(self, run: Tree, input: Settings, count: int) -> Sequence[Mapping[str, str]]:
        return listing(run, count, with_text=False)

    def count(self, run: Tree, gold: Gold) -> Array:
        _refuse_counting()

    def measure(self, totals: Array) -> Mapping[str, Array]:
        _refuse_counting()

    def perfect_run(self, gold: Gold) -> Tree:
        _refuse_counting()

    def _settings(self, options: Mapping[str, Any]) -> Settings:
        settings = parse_options(self, options)
        assert isinstance(settings, Settings)
        return settings


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:_DIGEST]


def _refuse_counting() -> NoReturn:
    raise InputError(
        _(
            "A scoring program gives totals, not counts for each item. "
            "Score its runs on a site, or with “bakeoff score program”."
        )
    )
