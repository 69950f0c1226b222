"""Per-item statistics and bootstrap replicates, to and from the database."""

import io
import zlib
from collections.abc import Collection, Mapping

import numpy as np

from bakeoff.models import Evaluation, Vector
from scoring.kind import Array

_REPLICATE = np.dtype("<f8")


def encode(evaluation: Evaluation, statistics: Array, scores: Mapping[str, Array]) -> list[Vector]:
    buffer = io.BytesIO()
    if isinstance(statistics, np.ndarray):
        np.save(buffer, statistics, allow_pickle=False)
    else:
        from scipy import sparse  # Slow to import, and few kinds need it.

        sparse.save_npz(buffer, statistics, compressed=False)
    data = {name: values.astype(_REPLICATE).tobytes() for name, values in scores.items()}
    data[Vector.STATISTICS] = zlib.compress(buffer.getvalue(), 1)
    return [Vector(evaluation=evaluation, name=name, data=each) for name, each in data.items()]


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
        pk: np.frombuffer(data, _REPLICATE) for pk, data in rows.values_list("evaluation", "data")
    }
