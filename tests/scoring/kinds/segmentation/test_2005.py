import json
from functools import cache

import pytest

from scoring import File, compare, leaderboard, prepare

ENCODINGS = {"as": "Big5-HKSCS", "cityu": "Big5-HKSCS", "msr": "GB18030", "pku": "GB18030"}
COUNTS = ("gold_words", "system_words", "correct", "oov_words", "oov_correct")

pytestmark = pytest.mark.parametrize("corpus", ENCODINGS)


def files(data, corpus, suffix="utf8"):
    return {
        "gold": next(data.glob(f"icwb2/gold/{corpus}_test*_gold.{suffix}")),
        "input": data / f"icwb2/testing/{corpus}_test.{suffix}",
        "training": data / f"icwb2/gold/{corpus}_training_words.utf8",
    }


@cache
def scored(data, corpus):
    scorer = prepare("segmentation", **files(data, corpus))
    runs = {path.stem: scorer.score(path) for path in data.glob(f"icwb2-runs/{corpus}/*.utf8")}
    expected = json.loads((data / "icwb2-runs/expected.json").read_text())[corpus]
    return scorer, runs, expected


def test_every_metric_and_group_is_the_expected_one(real_data, corpus):
    scorer, runs, expected = scored(real_data, corpus)
    rows = {row["name"]: row for row in leaderboard(scorer, runs)["rows"]}
    assert rows.keys() == expected["metrics"].keys()
    slack = 2 if corpus in ("as", "msr") else 0
    for name, metrics in expected["metrics"].items():
        for metric, value in metrics.items():
            words = metrics["oov_words" if metric == "oov_recall" else "gold_words"]
            tolerance = slack if metric in COUNTS else 1e-12 + 2 * slack / words
            assert rows[name]["metrics"][metric] == pytest.approx(value, abs=tolerance), name
    groups = {}
    for name, row in rows.items():
        if row["role"] == "run":
            groups.setdefault(row["group"], []).append(name)
    assert list(groups.values()) == expected["binomial_groups"]


def test_the_bootstrap_gives_the_expected_verdicts(real_data, corpus):
    _, runs, expected = scored(real_data, corpus)
    for pair, p_value in expected["bootstrap_p_10000_resamples"].items():
        first, second = pair.split(" vs ")
        assert compare(runs[first], runs[second]).significant == (p_value < 0.05), pair


def test_honest_runs_get_no_warning(real_data, corpus):
    _, runs, _ = scored(real_data, corpus)
    assert {name: run.warnings for name, run in runs.items()} == {name: [] for name in runs}


def test_the_organizer_hears_of_each_line_where_input_and_gold_differ(real_data, corpus):
    scorer, _, _ = scored(real_data, corpus)
    lines = {"msr": 16, "as": 1}.get(corpus, 0)
    assert len(scorer.notes) == lines + bool(lines)
    assert scorer.score_parsed(scorer.kind.perfect_run(scorer.gold)).metrics["f"] == 1


def test_legacy_files_give_the_same_dataset_and_name_their_encoding(real_data, corpus):
    scorer, _, _ = scored(real_data, corpus)
    paths = files(real_data, corpus, "txt")
    legacy = prepare("segmentation", **paths)
    assert legacy.dataset == scorer.dataset
    assert sum(f"read as {ENCODINGS[corpus]}." in note for note in legacy.notes) == 2
    assert prepare("segmentation", paths["gold"]).dataset.gold == scorer.dataset.gold


def test_a_legacy_run_scores_as_its_utf8_twin(real_data, corpus):
    scorer, _, _ = scored(real_data, corpus)
    legacy, twin = (scorer.score(files(real_data, corpus, end)["gold"]) for end in ("txt", "utf8"))
    assert (legacy.metrics, legacy.warnings[1:]) == (twin.metrics, twin.warnings)
    assert f"read as {ENCODINGS[corpus]}." in legacy.warnings[0]


def test_the_input_itself_is_scored_with_a_warning(real_data, corpus):
    scorer, _, _ = scored(real_data, corpus)
    [warning] = scorer.score(files(real_data, corpus)["input"]).warnings
    assert "almost no word breaks" in warning


@pytest.mark.parametrize("style", ["{}/ ", "{}|", "{} / ", "{}/n ", "{}_v "])
def test_marked_runs_score_as_plain_ones(real_data, corpus, style):
    scorer, runs, _ = scored(real_data, corpus)
    lines = (real_data / f"icwb2-runs/{corpus}/jieba.utf8").read_text().split("\n")
    marked = "\n".join("".join(map(style.format, line.split())) for line in lines)
    assert scorer.score(File("run", marked.encode())).metrics == runs["jieba"].metrics


def test_a_run_for_another_corpus_is_refused_as_such(real_data, corpus):
    scorer, _, _ = scored(real_data, corpus)
    for other in ENCODINGS.keys() - {corpus}:
        with pytest.raises(ValueError, match="another corpus"):
            scorer.score(real_data / f"icwb2-runs/{other}/jieba.utf8")
