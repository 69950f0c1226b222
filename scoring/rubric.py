"""What it takes to read a kind's scores, as plain data that outlives the kind's code."""

from functools import lru_cache

from pydantic import BaseModel, ConfigDict

from scoring.kind import AnyKind, Metric


class Rubric(BaseModel):
    """Each field means what the `Kind` attribute of its name means."""

    model_config = ConfigDict(frozen=True)

    title: str
    metrics: tuple[Metric, ...] = ()
    significance: tuple[str, ...] = ()
    margins: dict[str, str] = {}
    plots: tuple[tuple[str, str], ...] = ()
    highlights: tuple[str, ...] = ()
    methods: dict[str, str] = {}
    signatures: dict[str, str] = {}
    run_format: str = ""
    suffix: str = ".txt"

    @property
    def names(self) -> set[str]:
        return {metric.name for metric in self.metrics}

    def metric(self, name: str) -> Metric:
        """Of a metric that is not defined here, only the name is known."""
        defined = (metric for metric in self.metrics if metric.name == name)
        return next(defined, Metric(name, name, "", ranks=False))


@lru_cache(maxsize=256)
def rubric_of(kind: AnyKind) -> Rubric:
    given = {name: getattr(kind, name) for name in Rubric.model_fields if name != "title"}
    return Rubric(title=getattr(kind, "title", "") or kind.name, **given)
