import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import InputError
from tests.scoring.kinds.summarization.support import file, jsonl, prepare

A, B, C = "Cats sleep\ndogs bark, loudly", 'He said "go" home', "Rain fell"
REFERENCES = ["dogs bark\ncats sleep", "he said stay home", "rain fell today"]
CLEAN = jsonl({"id": "1", "text": A}, {"id": "2", "text": B}, {"id": "3", "text": C})
PLAIN = f"Cats sleep<n>dogs bark, loudly\n{B}\n{C}\n"
ROWS = f'3,{C}\n1,"{A}"\n2,"He said ""go"" home"\n'
FORMS = {
    "shuffled.jsonl": jsonl({"id": 3, "text": C}, {"id": 1, "text": A}, {"id": 2, "text": B}),
    "extra.jsonl": CLEAN.replace("{", '{"score": 0.5, "meta": {"a": []}, '),
    "floats.jsonl": CLEAN.replace('"1"', "1.0").replace('"2"', '"002"'),
    "doc_id.jsonl": CLEAN.replace('"id"', '"Doc_ID"'),
    "own_id.jsonl": CLEAN.replace('"id"', '"story_id"'),
    "no_ids.jsonl": jsonl({"summary": A}, {"summary": B}, {"summary": C}),
    "strings.txt": jsonl(A, B, C),
    "markers.jsonl": CLEAN.replace("\\n", "<n>"),
    "list.json": json.dumps(list(map(json.loads, CLEAN.splitlines())), indent=2),
    "strings.json": json.dumps([A, B, C]),
    "object.json": json.dumps({"2": B, "3": C, "1": A}),
    "nested.json": json.dumps({"2": {"text": B}, "3": {"text": C}, "1": {"text": A}}),
    "wrapped.json": json.dumps({"predictions": {"2": B, "3": C, "1": A}}),
    "columns.json": json.dumps({"id": [2, 1, 3], "text": [B, A, C]}),
    **{
        f"{name}.csv": f"ID,{name}\n{ROWS}"
        for name in ("Text", "SUMMARY", "prediction", "Hypothesis")
    },
    "csv.txt": f"id,text\n{ROWS}",
    "title.csv": f"Run 3, final\n\nid,text\n{ROWS},\n",
    "semicolons.csv": f'text;id;note\n{C};3;x\n"{A}";1;\n{B};2\n',
    "tabs.tsv": f"id\ttext\n2\t{B}\n3\t{C}\n1\tCats sleep<q>dogs bark, loudly\n",
    "plain.txt": PLAIN,
    "q.txt": PLAIN.replace("<n>", " <q> "),
    "t.txt": f"<t> Cats sleep </t> <t> dogs bark, loudly </t>\n<t> {B} </t>\n<t> {C} </t>",
    "blank_end.txt": PLAIN + "\n\n",
    "separators.txt": PLAIN.replace("Rain ", "Rain\u2028\x85\x0c"),
    "crlf.csv": f"\ufeffid,text\n{ROWS}".replace("\n", "\r\n"),
    "cr.txt": PLAIN.replace("\n", "\r"),
    "utf16.jsonl": CLEAN.encode("utf-16"),
    "run.csv.gz": gzip.compress(f"id,text\n{ROWS}".encode(), mtime=0),
}


@pytest.fixture(scope="module")
def scorer():
    return prepare(REFERENCES)


@pytest.mark.parametrize("name", FORMS)
def test_every_ordinary_form_scores_as_the_clean_one(scorer, name):
    result = scorer.score(file(FORMS[name], name))
    assert result.statistics.tolist() == scorer.score([A, B, C]).statistics.tolist()
    assert result.warnings == []


@pytest.mark.parametrize("name", FORMS)
def test_every_ordinary_form_serves_as_references(name):
    sources = file(jsonl(*({"id": id, "text": "A source"} for id in (1, 2, 3))))
    scorer = prepare(file(FORMS[name], name), sources)
    clean = prepare(file(CLEAN), sources)
    assert scorer.score(REFERENCES).metrics == clean.score(REFERENCES).metrics
    assert scorer.notes == []
    assert scorer.dataset == clean.dataset or name == "separators.txt"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace('"2"', '"9"'), r"Missing ids \(1\): “2”. Line 2 .* Unknown ids \(1\): “9”"),
        (CLEAN + jsonl({"id": 4, "text": ""}), "Line 4 .* “4”"),
        (CLEAN + jsonl({"id": 2, "text": ""}), "Line 4 repeats an id.* “2”"),
        ('{"1": "a", "2": "b", "3": "c", "2": "d"}', "repeats “2”"),
        (CLEAN.replace('"2"', "null"), "Line 2 has no id"),
        (CLEAN.replace('"2", "text"', '"2", "txet"'), "Line 2 must have the field “text”"),
        (CLEAN.replace('"text"', '"words"'), "the file has “id”, “words”"),
        (CLEAN.replace('"Rain fell"', '{"a": "b"}'), "Line 3 has something other than text"),
        (CLEAN + "[1]", "Line 4 is not a record"),
        ("id,prediction,hypothesis\n1,a,b\n2,a,b\n3,a,b", "“prediction”, “hypothesis”"),
        ("a\nb\n", "Lines in the file: 2. Documents in the test set: 3"),
        ("My run\n" + PLAIN, "Lines in the file: 4. Documents in the test set: 3"),
        ('["a", "b"]', "Texts in the file: 2. Documents in the test set: 3"),
        ("3\ta\n2\tb\n1\tc\n", "no header"),
        ("3,a\n2,b\n1,c\n", "no header"),
        ("[]", "no texts"),
    ],
)
def test_a_wrong_run_is_refused_with_its_cause(scorer, text, message):
    with pytest.raises(InputError, match=message):
        scorer.score(file(text))


def test_a_table_with_no_header_is_known_by_its_ids():
    scorer = prepare(file('{"red": "a b", "blue": "c d"}'))
    with pytest.raises(InputError, match="no header"):
        scorer.score(file("blue\tc d\nred\ta b"))


@pytest.mark.parametrize("first", ["[CLS] cats", "{cats}", '"Cats," he said', "In all, text, too"])
def test_prose_that_looks_like_something_else_is_prose(scorer, first):
    assert scorer.validator.read(file(f"{first}\nb\nc"))[0] == [first, "b", "c"]


@pytest.mark.parametrize(
    "run",
    [
        file(f"{REFERENCES[1]}\n\n..."),
        file(json.dumps({1: REFERENCES[1], 2: None, 3: float("nan")})),
        file(f"id,text\n1,{REFERENCES[1]}\n2,\n3, "),
    ],
)
def test_empty_summaries_score_zero_stay_in_the_mean_and_are_named(run):
    result = prepare([REFERENCES[1]] * 3).score(run)
    assert result.metrics["rouge1_f"] == 1 / 3
    (warning,) = result.warnings
    assert "“2”, “3”" in warning


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('\n{"text": "a"}\n\n{"text": ""}\n{"text": "c"}\n', "Line 4"),
        ("id,text\n\n3,c\n1,a\n2,\n", "Line 5"),
        ('["a", "", "c"]', "Item 2"),
    ],
)
def test_an_empty_summary_is_named_by_its_place_in_the_file_as_well_as_its_id(scorer, text, place):
    (warning,) = scorer.score(file(text)).warnings
    assert warning.startswith(f"{place} has a summary with no words.")
    assert warning.endswith("Their ids (1): “2”.")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (PLAIN.replace("<n>", ". "), "Lsum is understated"),
        (PLAIN.replace("<n>", "\\n"), "backslash"),
        (PLAIN.replace("\n", " ||| -1.5\n"), "“ ||| ”"),
        (CLEAN.replace('"text"', '"text": "A source", "summary"'), "“summary”, not from “text”"),
        (CLEAN.replace('"id"', '"number"'), "in the order of the file"),
        (json.dumps([A.split("\n"), [B], [C]]), "read as its sentences"),
    ],
)
def test_a_doubtful_run_is_scored_with_a_warning(scorer, text, warning):
    (found,) = scorer.score(file(text)).warnings
    assert warning in found


def test_automatic_sentences_need_no_breaks():
    assert prepare(["a b"], sentences="auto").score(["Cats sleep. Dogs bark."]).warnings == []


def test_a_refusal_stays_short_and_printable(scorer):
    run = jsonl(*({"id": f"\ud800\0\x1b{id}" + "x" * 500, "text": "a"} for id in range(500)))
    with pytest.raises(InputError) as refusal:
        scorer.score(file(run))
    assert len(str(refusal.value)) < 500
    assert str(refusal.value).isprintable()


PIECES = st.sampled_from(
    [*'{}[]":,;\t\n \\123', "id", '"id"', "text", '"text"', '"ref1"', "null", "\\ud800", "<n>", "é"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1, 3) | st.sampled_from(["", "a b", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["id", "text", "Text", "ref1", "ref2", "1", "2", "3"]), inner
        )
    ),
)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from([each for each in FORMS.values() if isinstance(each, str)]))
    at = draw(st.integers(0, len(text)))
    return text[:at] + draw(PIECES) + text[at + draw(st.integers(0, 5)) :]


@settings(max_examples=400)
@given(
    st.binary() | st.lists(PIECES).map("".join) | VALUES.map(json.dumps) | damaged(),
    st.sampled_from(["a.txt", "a.csv", "a.tsv", "a.json"]),
)
def test_any_bytes_give_a_result_or_a_refusal(scorer, data, name):
    def as_gold(given):
        own = prepare(given)
        return own.score_parsed(own.kind.perfect_run(own.gold))

    def as_sources(given):
        own = prepare(REFERENCES, given)
        return own.score(own.reference_runs()["topline"])

    for use in (scorer.score, as_gold, as_sources):
        try:
            assert 0 <= use(file(data, name)).metrics["rouge1_f"] <= 1
        except InputError as refusal:
            assert str(refusal).encode()
