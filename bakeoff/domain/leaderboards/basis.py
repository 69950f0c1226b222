"""What a ranking's order and verdicts rest on, and the stored scores that go with that."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from bakeoff.access import not_found
from bakeoff.domain.evaluation import vectors
from bakeoff.models import Evaluation, Version
from scoring.categories import FEW_ITEMS
from scoring.document import Document, Row, document_of
from scoring.ranking import Contender, Order


@dataclass(frozen=True)
class Basis:
    version: Version
    metric: str
    method: str
    #: The one whose items are ranked on, if not all of them.
    category: str = ""

    @property
    def is_tested(self) -> bool:
        return not self.category or dict(self.version.category_sizes)[self.category] >= FEW_ITEMS

    @property
    def _number(self) -> int:
        return list(dict(self.version.category_sizes)).index(self.category)

    def document(self, rows: list[Row]) -> Document:
        signature = self.version.signature
        return document_of(rows, signature=signature, metric=self.metric, method=self.method)

    def order(self, contenders: Sequence[Contender]) -> Order:
        return Order(self.version.rubric, self.metric, contenders)

    def divided(self, contenders: list[Contender]) -> Iterator[tuple["Basis", list[Contender]]]:
        """The contenders on all the items, and then on those of each category."""
        names = list(dict(self.version.category_sizes))
        if not names:
            yield self, contenders
            return
        rows = Evaluation.objects.filter(pk__in=[each.extra["evaluation"] for each in contenders])
        stored = dict(rows.values_list("pk", "categories"))
        if len(stored) < len(contenders):
            raise not_found()  # Their version has just been discarded.
        scores = {
            each: dict(zip(names, stored[each.extra["evaluation"]], strict=True))
            for each in contenders
        }

        def on_all(each: Contender) -> Contender:
            own = scores[each].items()
            shown = {name: {self.metric: part["metrics"].get(self.metric)} for name, part in own}
            return replace(each, extra={**each.extra, "categories": shown})

        def within(each: Contender, name: str) -> Contender:
            part = scores[each][name]
            extra = {**each.extra, "interval": part["intervals"].get(self.metric)}
            return replace(each, metrics=part["metrics"], extra=extra)

        yield self, [*map(on_all, contenders)]
        for name in names:
            yield replace(self, category=name), [within(each, name) for each in contenders]

    def read(self, evaluation_ids: Collection[int]) -> list[Contender]:
        """Nameless contenders, from those of these evaluations that there still are."""
        place = f"categories__{self._number}__metrics" if self.category else "metrics"
        rows = Evaluation.objects.filter(pk__in=evaluation_ids).values_list("pk", place)
        return [Contender("", metrics or {}, extra={"evaluation": pk}) for pk, metrics in rows]

    def with_replicates(self, contenders: Sequence[Contender]) -> list[Contender]:
        ids = {each.extra["evaluation"] for each in contenders}
        name = vectors.in_category(self._number, self.metric) if self.category else self.metric
        found = vectors.replicates(ids, name)
        without = ids - found.keys()
        if Evaluation.objects.filter(pk__in=without).count() < len(without):
            raise not_found()  # Their version has just been discarded.
        return [
            Contender(
                each.name, each.metrics, found.get(each.extra["evaluation"]), each.role, each.extra
            )
            for each in contenders
        ]
