import json

import pytest

import scoring
from tests.scoring.kinds.summarization.support import assert_same_as_rouge_score, load


def prepare(folder, **options):
    return scoring.prepare(
        "summarization",
        folder / "references.jsonl",
        input=folder / "sources.jsonl",
        options=options,
    )


@pytest.mark.parametrize("corpus", ["realsumm", "scitldr", "csl"])
def test_the_expected_means_are_reproduced(real_data, corpus):
    folder = real_data / corpus
    for setting, runs in json.loads((folder / "expected.json").read_text()).items():
        scorer = prepare(folder, **dict([setting.split("=")] if "=" in setting else []))
        tolerance = 2e-5 if "pooled" in setting else 1e-9
        for name, expected in runs.items():
            metrics = scorer.score(folder / "runs" / f"{name}.jsonl").metrics
            assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("stem", [False, True])
@pytest.mark.parametrize("corpus", ["realsumm", "scitldr"])
def test_every_document_scores_as_in_rouge_score(real_data, corpus, stem):
    references = load(real_data / corpus / "references.jsonl")
    runs = [load(path) for path in sorted((real_data / corpus / "runs").iterdir())]
    assert runs
    assert_same_as_rouge_score(
        [references[id] for run in runs for id in run],
        [text for run in runs for text in run.values()],
        stem=stem,
    )


def test_identical_systems_share_a_rank_and_a_group_below_the_topline(real_data):
    folder = real_data / "realsumm"
    scorer = prepare(folder)
    results = {path.stem: scorer.score(path) for path in sorted((folder / "runs").iterdir())}
    board = scoring.leaderboard(scorer, results)["rows"]
    rows = {row["name"]: row for row in board}
    for column in ("rank", "group", "rank_range"):
        assert rows["abs_bart"][column] == rows["ext_bart"][column] is not None
    assert board[0]["role"] == "topline"
    # These sources have no line breaks. Three sentences of lead are known to score about 0.17.
    assert 0.15 < rows["baseline"]["metrics"]["rouge2_f"] < 0.2


def test_the_baseline_of_one_sentence_references_is_the_first_line(real_data):
    folder = real_data / "scitldr"
    scorer = prepare(folder)
    lead = scorer.score(folder / "runs" / "derived_lead1.jsonl")
    assert scorer.score(scorer.reference_runs()["baseline"]).metrics == lead.metrics
    assert lead.warnings == scorer.notes == []


def test_chinese_references_choose_the_unicode_tokenizer(real_data):
    assert "tokenizer:unicode" in prepare(real_data / "csl").signature
