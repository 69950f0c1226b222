"""What a ranking's order and verdicts rest on, and the stored scores that go with that."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bakeoff.access import not_found
from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards.imported import stored
from bakeoff.models import Evaluation, Version
from bakeoff.models.imported import NO_IMPORTS, ImportedColumn, Imports
from scoring.categories import FEW_ITEMS
from scoring.document import Document, Row, document_of
from scoring.ranking import Contender, Order
from scoring.rubric import Rubric
from scoring.significance.halves import Halves


@dataclass(frozen=True)
class Basis:
    version: Version
    #: The scorer's metric and method, which rank unless an imported column does.
    own_metric: str
    own_method: str
    #: The one whose items are ranked on, if not all of them.
    category: str = ""
    imports: Imports = NO_IMPORTS

    @classmethod
    def of(cls, version: Version, terms: Mapping[str, Any]) -> "Basis":
        imports = Imports.shown(terms, version.rubric)
        return cls(version, terms["metric"], terms["significance"], imports=imports)

    @cached_property
    def column(self) -> ImportedColumn | None:
        """The imported one that ranks. It cannot rank a category in which it has no scores."""
        column = self.imports.ranking
        if column and self.category and not stored.is_divided(column, self.version):
            return None
        return column

    @property
    def metric(self) -> str:
        return self.column.name if self.column else self.own_metric

    @property
    def method(self) -> str:
        return self.column.method if self.column else self.own_method

    @property
    def methods(self) -> list[str]:
        """All that its primary runs are ranked by."""
        return list(dict.fromkeys([*self.rubric.significance, self.method]))

    @cached_property
    def rubric(self) -> Rubric:
        imports = self.imports if self.column else Imports(columns=self.imports.columns)
        return imports.joined(self.version.rubric)

    @property
    def is_tested(self) -> bool:
        return not self.category or dict(self.version.category_sizes)[self.category] >= FEW_ITEMS

    @property
    def _number(self) -> int:
        return list(dict(self.version.category_sizes)).index(self.category)

    @property
    def signature(self) -> str:
        """Verdicts are kept for as long as it stays, so it holds all that they rest on."""
        if not (column := self.column):
            return self.version.signature
        better = "higher" if column.higher_is_better else "lower"
        return f"{self.version.signature}|imported:{column.digest[:16]}|better:{better}"

    def document(self, rows: list[Row]) -> Document:
        # A score that is missing, unlike one that is undefined, says nothing of its run.
        if self.column or (self.category and self.method == Halves.name):
            for row in rows:
                if row["metrics"].get(self.metric) is None:
                    row["rank"] = None
        return document_of(rows, signature=self.signature, metric=self.metric, method=self.method)

    def order(self, contenders: Sequence[Contender]) -> Order:
        return Order(self.rubric, self.metric, contenders)

    def divided(self, contenders: list[Contender]) -> Iterator[tuple["Basis", list[Contender]]]:
        """The contenders on all the items, and then on those of each category."""
        names = list(dict(self.version.category_sizes))
        if not names:
            yield self, contenders
            return
        rows = Evaluation.objects.filter(pk__in=[each.extra["evaluation"] for each in contenders])
        found = dict(rows.values_list("pk", "categories"))
        if len(found) < len(contenders):
            raise not_found()  # Their version has just been discarded.
        # A program scores the categories some time after the whole.
        scores = {pk: dict(zip(names, parts, strict=False)) for pk, parts in found.items()}

        def within(each: Contender, name: str) -> Contender:
            part = scores[each.extra["evaluation"]].get(name, {"metrics": {}, "intervals": {}})
            extra = {**each.extra, "interval": part["intervals"].get(self.own_metric)}
            return replace(each, metrics=part["metrics"], extra=extra)

        bases = {name: replace(self, category=name) for name in names}
        parts = {
            name: basis.with_imported([within(each, name) for each in contenders])
            for name, basis in bases.items()
        }

        def on_all(at: int, each: Contender) -> Contender:
            shown = {
                name: {self.metric: part[at].metrics.get(self.metric)}
                for name, part in parts.items()
            }
            return replace(each, extra={**each.extra, "categories": shown})

        yield self, [on_all(at, each) for at, each in enumerate(contenders)]
        for name in names:
            yield bases[name], parts[name]

    def read(self, evaluation_ids: Collection[int]) -> list[Contender]:
        """Nameless contenders, from those of these evaluations that there still are."""
        place = f"categories__{self._number}__metrics" if self.category else "metrics"
        rows = Evaluation.objects.filter(pk__in=evaluation_ids).values_list("pk", place)
        return self.with_imported(
            [Contender("", metrics or {}, extra={"evaluation": pk}) for pk, metrics in rows]
        )

    def with_imported(self, contenders: list[Contender]) -> list[Contender]:
        """With the imported columns among their metrics, and the interval of one that ranks."""
        if not (columns := self.imports.columns):
            return contenders
        found = stored.scores(self.version, columns, _subjects(contenders), self.category)

        def joined(each: Contender) -> Contender:
            own = {c.name: found.get((each.extra["evaluation"], c.name)) for c in columns}
            values = {name: score.value if score else None for name, score in own.items()}
            extra = dict(each.extra)
            if self.column:
                extra["interval"] = score.interval if (score := own[self.metric]) else None
            return replace(each, metrics=each.metrics | values, extra=extra)

        return [*map(joined, contenders)]

    def with_replicates(self, contenders: Sequence[Contender]) -> list[Contender]:
        ids = {each.extra["evaluation"] for each in contenders}
        if self.column:
            wanted = _subjects(contenders)
            found = stored.replicates(self.version, self.column, wanted, self.category)
        else:
            name = vectors.in_category(self._number, self.metric) if self.category else self.metric
            found = vectors.replicates(ids, name)
        without = ids - found.keys()
        if Evaluation.objects.filter(pk__in=without).count() < len(without):
            raise not_found()  # Their version has just been discarded.
        steps = units(found, self.metric) if Halves.name in self.methods else {}
        return [
            replace(each, replicates=found.get(pk), unit=steps.get(pk, 0))
            for each in contenders
            for pk in [each.extra["evaluation"]]
        ]


def units(evaluation_ids: Collection[int], metric: str) -> dict[int, float]:
    """By evaluation, what the last digit is worth that its program printed of this metric."""
    rows = Evaluation.objects.filter(pk__in=evaluation_ids).values_list("pk", "units")
    return {pk: own.get(metric, 0) for pk, own in rows}


def _subjects(contenders: Sequence[Contender]) -> stored.Subjects:
    runs = [each.extra for each in contenders if "id" in each.extra]
    others = [each.extra["evaluation"] for each in contenders if "id" not in each.extra]
    return {stored.subject(run["id"]): run["evaluation"] for run in runs} | stored.subjects(others)
