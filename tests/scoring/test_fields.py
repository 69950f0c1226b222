"""The text that is scored is the one that was meant, or else nothing is scored."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import File, InputError, prepare
from scoring.errors import FieldNeeded
from scoring.files import roles
from scoring.files.entries import read_entries
from scoring.files.file import Choices

CASES = Path(__file__).parents[1] / "cases"


def score(case, run, /, **fields):
    (gold,) = (CASES / case).glob("refs.*")
    return prepare("summarization", gold, fields=fields).score(CASES / case / run)


def records(*names, **choices):
    """Two records, in which every field says its own name."""
    rows = [{"id": id} | {name: f"the {name} of {id}" for name in names} for id in "ab"]
    return File("file.json", json.dumps(rows).encode(), choices=Choices(**choices))


def read(role, file):
    warnings = []
    return read_entries(file, role, warnings.append).texts, warnings


@pytest.mark.parametrize(
    ("case", "run", "field"),
    [
        ("reference-column-scored-as-run", "run.jsonl", "model_summary"),
        ("reference-column-scored-as-run", "plain.txt", "model_summary"),
        ("source-scored-as-run", "run.jsonl", ""),
        ("predict-field", "generated_predictions.jsonl", ""),
        ("tab-columns-in-txt", "three.txt", "3"),
        ("header-not-recognised", "run.csv", "Large-Model"),
    ],
)
def test_the_systems_own_text_is_scored(case, run, field):
    assert score(case, run, run=field).metrics["rouge1_f"] == 0.375


@pytest.mark.parametrize(
    ("case", "run", "message"),
    [
        ("reference-column-scored-as-run", "run.jsonl", "“summary”, “model_summary”.*--field run="),
        ("tab-columns-in-txt", "three.txt", "3 columns.*“Council opens new bridge”"),
        ("header-not-recognised", "run.csv", "“small-model”, “large-model”.*“question”"),
        ("fairseq-log", "generate-test.txt", "Line 3 .* decoder's log"),
        ("fenced-json", "run.json", "Line 1 is not JSON"),
    ],
)
def test_a_doubtful_run_is_refused_with_its_true_cause(case, run, message):
    with pytest.raises(InputError, match=message):
        score(case, run)


@pytest.mark.parametrize(
    ("run", "tokens", "value"),
    [("pad.txt", "“<pad>”, “<s>”, “</s>”", 4 / 7), ("bpe.txt", "“@@ ”", 8 / 15)],
)
def test_a_decoders_tokens_are_scored_as_they_stand_and_named(run, tokens, value):
    result = score("decoder-tokens", run)
    assert result.metrics["rouge1_f"] == pytest.approx(value)
    assert tokens in result.warnings[0]


@pytest.mark.parametrize(
    ("role", "right", "others"),
    [
        (roles.RUN, "decoded", "text summary reference"),
        (roles.RUN, "summary", "text article reference_summary"),
        (roles.RUN, "bartPrediction", "source target"),
        (roles.RUN, "model_summary", "gold_summary"),
        (roles.RUN, "text", "bart"),
        (roles.GOLD, "reference", "summary model_summary text"),
        (roles.GOLD, "highlights", "article abstract"),
        (roles.GOLD, "label", "predict"),
        (roles.INPUT, "article", "text highlights"),
        (roles.INPUT, "dialogue", "summary"),
        (roles.INPUT, "article", "article_title"),
    ],
)
def test_a_certain_field_is_read_and_the_other_texts_are_named(role, right, others):
    texts, (warning,) = read(role, records(*others.split(), right))
    assert texts[0] == [f"the {right} of a"]
    assert all(f"“{name}”" in warning for name in others.split())


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (roles.RUN, "summary bart_summary"),
        (roles.RUN, "prediction raw_prediction"),
        (roles.RUN, "output model"),
        (roles.RUN, "text headline"),
        (roles.RUN, "text predicted_highlights"),
        (roles.RUN, "summary generated_target"),
        (roles.RUN, "reference article"),
        (roles.GOLD, "summary human_summary"),
        (roles.GOLD, "text abstract"),
        (roles.GOLD, "summary summary2"),
        (roles.GOLD, "reference summary1"),
        (roles.INPUT, "text body"),
        (roles.INPUT, "document source_text"),
    ],
)
def test_rival_fields_are_refused_until_one_is_chosen(role, names):
    with pytest.raises(FieldNeeded) as question:
        read(role, records(*names.split()))
    for name in names.split():
        assert f"“{name}”" in str(question.value)
        assert question.value.rows[name] == [f"the {name} of a", f"the {name} of b"]
        chosen = read(role, records(*names.split(), text=name))
        assert chosen == ([[f"the {name} of a"], [f"the {name} of b"]], [])


@pytest.mark.parametrize(
    "names", ["ref1 ref2 summary", "reference reference2", "summary1 summary2 text"]
)
def test_numbered_references_of_one_set_go_together(names):
    texts, _warnings = read(roles.GOLD, records(*names.split()))
    assert texts[0] == [f"the {name} of a" for name in names.split()[:2]]


def test_facts_about_a_text_are_no_rivals_to_it():
    facts = {"model": "BART large", "pred_score": 0.5, "summary_length": 7, "gen_tokens": [1, 2]}
    facts |= {"model_checkpoint": "org/bart", "generation_mode": "beam", "output_format": "json"}
    rows = [facts | {"id": id, "summary": "a b"} for id in "ab"]
    assert read(roles.RUN, File("run", json.dumps(rows).encode()))[0] == [["a b"]] * 2


def test_empty_outputs_are_not_passed_over_for_the_reference_beside_them():
    rows = [{"summary": "a b", "model_summary": ""}] * 2
    with pytest.raises(FieldNeeded):
        read(roles.RUN, File("run", json.dumps(rows).encode()))


def test_a_newspapers_name_is_not_taken_for_the_source():
    with pytest.raises(FieldNeeded):
        read(roles.INPUT, File("in.csv", b"id,source,text\n1,CNN,a b\n2,BBC,c d"))
    with pytest.raises(FieldNeeded):
        read(roles.INPUT, File("in.csv", b"id,source,text\n1,Daily Mail," + b"a b " * 20))


def test_a_chosen_field_must_be_there_and_a_usual_one_need_not():
    with pytest.raises(FieldNeeded, match=r"no field “sumary”. It has “id”, “summary”"):
        read(roles.RUN, records("summary", text="sumary"))
    assert read(roles.RUN, records("summary", usual="bart"))[0][0] == ["the summary of a"]
    assert read(roles.RUN, records("summary", "bart", usual="bart"))[0][0] == ["the bart of a"]


def test_a_chosen_id_pairs_the_texts():
    gold = File("gold.csv", b"doi,abstract\nx,a b\ny,c d")
    scorer = prepare("summarization", gold, fields={"id": "doi", "gold": "abstract"})
    for run in (b"doi,text\ny,c d\nx,a b", b"id,text\ny,c d\nx,a b"):
        assert scorer.score(File("run.csv", run)).metrics["rouge1_f"] == 1
    assert gold.found == {"encoding": "utf-8", "text": "abstract", "id": "doi"}


@pytest.mark.parametrize(
    "file", [records("summary", "model_summary"), File("run", b"the summary of a\tx\ny\tz")]
)
def test_what_a_site_has_accepted_is_read_as_it_was(file):
    texts, _warnings = read(roles.RUN, file.choosing(is_accepted=True))
    assert texts[0][0].startswith("the summary of a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Here is the JSON:\n[\n  "a",\n  "b"\n]\n', "Line 1 is not valid JSON"),
        ("```\na b\nc d\n```\n", "Line 1 is a Markdown code fence"),
        ("SENT 1: ['a']\nPRED 1: a b\nPRED SCORE: -1\n", "Line 2 .* decoder's log"),
        ("H-1\t-0.5\ta b\nH-0\t-0.2\tc d\n", "decoder's log"),
    ],
)
@pytest.mark.parametrize("role", [roles.RUN, roles.GOLD, roles.INPUT])
def test_a_reply_or_a_log_is_not_taken_for_lines(role, text, message):
    with pytest.raises(InputError, match=message):
        read(role, File("file.txt", text.encode()))


def test_references_may_come_in_parallel_files_or_under_one_id():
    folder = CASES / "several-gold-flags"
    golds = [folder / "ref0.txt", folder / "ref1.txt"]
    lines = [each.read_text().splitlines() for each in golds]
    rows = "".join(f"{id},{text}\n" for each in lines for id, text in enumerate(each, 1))
    parallel = prepare("summarization", golds)
    repeated = prepare("summarization", File("gold.csv", f"id,summary\n{rows}".encode()))
    assert parallel.dataset == repeated.dataset
    assert parallel.score(folder / "run.txt").metrics["rouge1_f"] == 1
    assert parallel.notes == [] and "share an id" in repeated.notes[0]


def test_a_parallel_file_may_leave_gaps_but_not_be_short():
    first = File("a.txt", b"a b\nc d\n")
    scorer = prepare("summarization", [first, File("b.txt", b"\ne f\n")])
    assert scorer.gold.references == [["a b"], ["c d", "e f"]]
    with pytest.raises(InputError, match=r"^b.txt: Lines in the file: 1"):
        prepare("summarization", [first, File("b.txt", b"e f\n")])
    with pytest.raises(InputError, match=r"^b.txt: Line 2 .* no words"):
        prepare("summarization", [first, File("b.txt", b"e f\n...\n")])


def test_one_file_may_serve_as_input_and_as_gold_with_repeated_ids():
    both = File("both.csv", b"id,article,summary\n1,x y z,a b\n1,x y z,c d\n2,u v w,e f")
    scorer = prepare("summarization", both, input=both)
    assert scorer.gold.sources() == ["x y z", "u v w"]
    assert scorer.gold.references == [["a b", "c d"], ["e f"]]


NAMES = "text summary output prediction model_summary reference article bart label abstract"


@given(st.lists(st.sampled_from(NAMES.split()), min_size=1, unique=True), st.randoms())
def test_no_text_goes_unread_in_silence_whatever_the_order_of_the_fields(names, random):
    def outcome(role, names):
        try:
            texts, warnings = read(role, records(*names))
        except FieldNeeded as question:
            return set(question.rows)
        unread = {name for name in names if texts[0] != [f"the {name} of a"]}
        assert len(unread) == len(names) - 1
        assert all(f"“{name}”" in "".join(warnings) for name in unread)
        return texts

    for role in (roles.RUN, roles.GOLD, roles.INPUT):
        assert outcome(role, names) == outcome(role, random.sample(names, len(names)))


REFERENCES, OUTPUTS = ["a b", "c d"], ["a x", "c y"]


def rouge(run, name="run.json", /, **fields):
    data = run if isinstance(run, str) else json.dumps(run)
    return prepare("summarization", REFERENCES, fields=fields).score(File(name, data.encode()))


@pytest.mark.parametrize(
    "run",
    [
        {"summary": REFERENCES, "model_summary": OUTPUTS},
        {"summary": {"1": "a b", "2": "c d"}, "model_summary": {"2": "c y", "1": "a x"}},
        {"data": [{"summary": each} for each in REFERENCES], "model_summary": OUTPUTS},
    ],
)
def test_columns_in_one_json_object_are_fields_like_any_others(run):
    with pytest.raises(FieldNeeded, match="“model_summary”"):
        rouge(run)
    assert rouge(run, run="model_summary").metrics["rouge1_f"] == 0.5


def test_predictions_are_read_beside_a_list_of_references():
    assert rouge({"references": REFERENCES, "predictions": OUTPUTS}).metrics["rouge1_f"] == 0.5


@pytest.mark.parametrize("wrap", [lambda text: {"text": text}, lambda text: [{"text": text}]])
def test_a_text_inside_a_records_object_is_a_field_too(wrap):
    pairs = list(zip(REFERENCES, OUTPUTS, strict=True))
    run = [{"summary": gold, "model_output": wrap(own)} for gold, own in pairs]
    with pytest.raises(FieldNeeded, match=r"“model_output\.text”"):
        rouge(run)
    assert rouge(run, run="model_output.text").metrics["rouge1_f"] == 0.5
    run = [{"summary": gold, "bart": wrap(own), "meta": {"model": "A B"}} for gold, own in pairs]
    assert "not from “bart.text”." in rouge(run).warnings[-1]


def test_uneven_columns_never_pass_for_one_text_in_silence():
    run = "a b\ta x y\nc d\tc y\tc z\n"
    with pytest.raises(InputError, match=r"no header row .* “a b”, “a x y”"):
        rouge(run, "run.tsv")
    assert "Most lines hold tabs" in rouge(run, "run.txt").warnings[0]


def test_a_header_of_long_names_is_listed_and_may_be_chosen_from():
    run = "Article number,Summary by our system\n1,a x\n2,c y\n"
    with pytest.raises(InputError, match="“Article number”, “Summary by our system”"):
        rouge(run, "run.csv")
    assert rouge(run, "run.csv", run="Summary by our system").metrics["rouge1_f"] == 0.5


def test_records_by_id_are_still_found_beside_their_scores():
    run = {"summaries": {"1": {"text": "a x"}, "2": {"text": "c y"}}, "scores": {"1": 1, "2": 1}}
    assert rouge(run).metrics["rouge1_f"] == 0.5
