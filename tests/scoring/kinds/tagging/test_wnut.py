import json

import pytest

from scoring import compare, prepare


@pytest.mark.parametrize(("scheme", "key"), [("conlleval", "conlleval"), ("strict", "strict_iob2")])
def test_every_expected_value(real_data, scheme, key):
    folder = real_data / "wnut17"
    expected = json.loads((folder / "expected.json").read_text())
    scorer = prepare(
        "tagging",
        folder / "emerging.test.annotated",
        input=folder / "emerging.test",
        training=folder / "wnut17train.conll",
        options={"scheme": scheme},
    )
    assert scorer.notes == []
    results = {}
    for path in (folder / "runs").iterdir():
        wanted, oddities = dict(expected[key][path.stem]), expected["oddities"][path.stem]
        run, warnings = scorer.validator.read(scorer.as_run(path))
        result = results[path.stem] = scorer.score_parsed(run)
        by_type = {row[0]: row[1:] for row in scorer.kind.analyse(run, scorer.gold)[0].rows}
        names = ["gold_entities", "system_entities", "correct", "precision", "recall", "f"]
        assert by_type == {
            type: pytest.approx([values[name] for name in names], abs=1e-9)
            for type, values in wanted.pop("per_type").items()
        }
        assert {name: result.metrics[name] for name in wanted} == pytest.approx(wanted, abs=1e-9)
        counts = {
            "Altered tokens: {} of": oddities["altered_tokens"],
            "Invalid transitions in the file: {}.": oddities["invalid_transitions"],
        }
        phrases = [phrase.format(count) for phrase, count in counts.items() if count]
        assert all(phrase in each for phrase, each in zip(phrases, warnings, strict=True))
    assert results.keys() == expected[key].keys()
    assert compare(results["uh_ritual"], results["drexel_cci"]).p_value < 0.05
