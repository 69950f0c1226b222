import json

import numpy as np
import pytest

import scoring
from scoring.kinds.translation.metrics import BLEU
from tests.scoring.kinds.translation.support import prepare

NAMES = {"bleu": "bleu", "chrf": "chrf", "chrf++": "chrfpp"}


@pytest.mark.parametrize("setting", ["references=A", "references=all"])
@pytest.mark.parametrize("pair", ["de-en", "en-zh"])
def test_wmt22_is_reproduced(real_data, pair, setting):
    folder = real_data / "wmt22" / pair
    expected = json.loads((folder.parent / "expected.json").read_text())[pair]
    golds = sorted(folder.glob("*.ref.A.*" if setting.endswith("A") else "*.ref.*"))
    scorer = prepare(golds, next(folder.glob("*.src.*")))
    signatures = {label.lower(): each for label, each in scorer.kind.signatures.items()}
    assert signatures == expected["signatures"][setting]
    assert scorer.notes == []
    results = []
    for system, values in expected[setting].items():
        result = scorer.score(next(folder.glob(f"runs/*.{system}.*")))
        results.append(result)
        for theirs, ours in NAMES.items():
            assert result.metrics[ours] == pytest.approx(values[theirs], abs=1e-9)
        counts = values["bleu_counts"]
        lengths = counts["system_length"], counts["reference_length"]
        totals = result.statistics[:, BLEU].sum(axis=0).tolist()
        assert totals == [*lengths, *counts["correct"], *counts["total"]]
        for domain, bleu in values.get("bleu_per_domain", {}).items():
            slices = (folder / "slices.tsv").read_text().splitlines()
            rows = np.flatnonzero([line.startswith(f"{domain}\t") for line in slices])
            scores = scorer.kind.summarise(result.statistics[rows])
            assert scores["bleu"] == pytest.approx(bleu, abs=1e-9)
    results.sort(key=lambda each: each.metrics["bleu"])
    assert len(results) == 6
    assert scoring.compare(results[-1], results[0], metric="bleu").p_value < 0.05
