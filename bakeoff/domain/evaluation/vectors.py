"""Per-item statistics and bootstrap replicates, to and from the database."""

import io
import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from bakeoff.models import Evaluation, Vector
from scoring.kind import Array, Metrics
from scoring.significance import bootstrap

REPLICATE = np.dtype("<f8")

Replicates = Mapping[str, Array]
#: For each category, in the order of their names: the metrics and the replicates.
Categories = Sequence[tuple[Metrics, Replicates]]


def summary(scores: Replicates, categories: Categories) -> dict[str, Any]:
    """The fields of an evaluation that follow from these."""
    parts = [{"metrics": metrics, "intervals": _intervals(own)} for metrics, own in categories]
    return {"intervals": _intervals(scores), "categories": parts}


def _intervals(scores: Replicates) -> dict[str, list[float]]:
    return {name: list(bootstrap.interval(each)) for name, each in scores.items()}


def encode(
    evaluation: Evaluation,
    statistics: Array | None,
    scores: Replicates,
    categories: Categories = (),
) -> list[Vector]:
    """A program gives no statistics."""
    named = dict(scores)
    for number, (_metrics, own) in enumerate(categories):
        named |= {in_category(number, name): each for name, each in own.items()}
    data = {name: values.astype(REPLICATE).tobytes() for name, values in named.items()}
    if statistics is not None:
        data[Vector.STATISTICS] = _packed(statistics)
    return [Vector(evaluation=evaluation, name=name, data=each) for name, each in data.items()]


def _packed(statistics: Array) -> bytes:
    buffer = io.BytesIO()
    if isinstance(statistics, np.ndarray):
        np.save(buffer, statistics, allow_pickle=False)
    else:
        from scipy import sparse  # Slow to import, and few kinds need it.

        sparse.save_npz(buffer, statistics, compressed=False)
    return zlib.compress(buffer.getvalue(), 1)


def in_category(number: int, metric: str) -> str:
    """The name of a metric's replicates within a version's category of this number, from 0."""
    return f"{number}:{metric}"


def statistics(evaluation: Evaluation) -> Array:
    data = zlib.decompress(evaluation.vectors.get(name=Vector.STATISTICS).data)
    if data.startswith(np.lib.format.MAGIC_PREFIX):
        return np.load(io.BytesIO(data), allow_pickle=False)
    from scipy import sparse

    return sparse.load_npz(io.BytesIO(data))


def replicates(evaluation_ids: Collection[int], metric: str) -> dict[int, Array]:
    """By evaluation. A metric that is undefined on the data has none."""
    rows = Vector.objects.filter(evaluation__in=evaluation_ids, name=metric)
    return {
        pk: np.frombuffer(data, REPLICATE) for pk, data in rows.values_list("evaluation", "data")
    }
