import json

import pytest

from scoring import InputError
from scoring.kinds.summarization.dataset import MAX_REFERENCE_TOKENS
from scoring.registry import check_ranking, get_kind
from tests.scoring.kinds.summarization.support import file, jsonl, prepare

GOLD = jsonl({"id": "b", "references": ["red bus", "big bus"]}, {"id": "a", "references": "a cat"})


def test_without_sources_the_input_is_just_the_ids():
    scorer = prepare(file(GOLD))
    assert scorer.dataset.input == b'{"id": "b"}\n{"id": "a"}\n'
    assert scorer.reference_runs() == {}


def test_the_input_holds_only_ids_and_sources_in_their_own_order():
    sources = file("id,article,summary\na,One,a cat\nb,Two,red bus\n")
    scorer = prepare(file(GOLD), sources)
    assert scorer.dataset.input == b'{"id": "a", "text": "One"}\n{"id": "b", "text": "Two"}\n'
    assert scorer.score(["a cat", "big bus"]).metrics["rouge2_f"] == 1


def test_plain_sources_take_the_ids_of_the_references():
    assert prepare(file(GOLD), file("One\nTwo")).dataset.input.startswith(
        b'{"id": "b", "text": "One"}'
    )


def test_an_empty_source_is_named_by_its_line_as_well_as_its_id():
    sources = file('\n{"text": "One"}\n\n{"text": ""}\n', "sources.jsonl")
    assert prepare(["a b", "c d"], sources).notes == [
        "sources.jsonl: Line 4 has an empty source. Ids of empty sources (1): “2”."
    ]


def test_a_clean_dataset_reads_back_as_itself():
    ids = ['a"}, \\', "中\u2028文"]
    first = prepare(file(json.dumps(dict.fromkeys(ids, "a b"))), ["x\ny", "z"])
    assert prepare(file(first.dataset.gold), file(first.dataset.input)).dataset == first.dataset
    assert first.score(file(json.dumps(dict.fromkeys(ids, "a b")))).metrics["rouge2_f"] == 1


def test_numbered_columns_are_several_references():
    scorer = prepare(file("id,Reference 1,Reference 2\nb,red bus,big bus\na,a cat,\n", "gold.csv"))
    assert scorer.dataset == prepare(file(GOLD)).dataset
    assert scorer.notes == []


@pytest.mark.parametrize(
    ("gold", "sources", "message"),
    [
        ("a b\n\nc d\n", None, "^gold.txt: Line 2 .* no words"),
        (GOLD.replace("big bus", "..."), None, "^gold.txt: Line 1 .*“b”.* no words"),
        (GOLD.replace('"a cat"', "[]"), None, "^gold.txt: Line 2 .* no words"),
        (GOLD, "id,text\na,x\nb,y\na,z", "^input.txt: Line 4 repeats an id"),
        ("a " * (MAX_REFERENCE_TOKENS + 1), None, "^gold.txt: Line 1 .* over 20000 tokens"),
        ("d1\ta b\nd2\tc d", None, "^gold.txt: .* no header"),
        (GOLD, '{"a": "x", "c": "y"}', "^gold.txt: Missing ids .*“c”.* Unknown ids .*“b”"),
        (GOLD, "x\ny\nz", "^input.txt: Lines in the file: 3"),
        ("a b\nc d", "a b\nc d", "^input.txt: The sources are the same as the references"),
    ],
    ids=range(9),
)
def test_wrong_data_is_refused_naming_the_file(gold, sources, message):
    with pytest.raises(InputError, match=message):
        prepare(file(gold, "gold.txt"), sources and file(sources, "input.txt"))


@pytest.mark.parametrize(
    ("gold", "options", "note"),
    [
        ("café crème", {"tokenizer": "ascii"}, "drops many"),
        ("Cats sleep. Dogs bark.", {}, "Lsum is understated"),
        ('{"1": ["a b", "c d"]}', {}, "read as several references"),
    ],
)
def test_the_organizer_is_told_of_doubts(gold, options, note):
    (found,) = prepare(file(gold), **options).notes
    assert note in found


def test_options_may_be_typed_and_are_stored_resolved():
    options = prepare(["a b"], stem="true", max_words="none").dataset.options
    assert (options["stem"], options["max_words"], options["tokenizer"]) == (True, None, "ascii")
    assert prepare(["今天"], max_words="100").dataset.options["max_words"] == 100


@pytest.mark.parametrize("value", [0, "-1", "many", True, 1.5, "9" * 30])
def test_a_senseless_length_limit_is_refused(value):
    with pytest.raises(InputError, match="max_words"):
        prepare(["a b"], max_words=value)


@pytest.mark.parametrize(
    ("metric", "needs"),
    [
        ("rougeLsum_f", {"sentences": "auto"}),
        ("rouge1_recall", {"max_words": 100}),
        ("rougeLsum_recall", {"sentences": "auto", "max_words": "100"}),
    ],
)
def test_a_ranking_that_could_be_gamed_needs_its_option(metric, needs):
    kind = get_kind("summarization")
    check_ranking(kind, metric, "bootstrap", needs)
    for name in needs:
        with pytest.raises(InputError, match=name):
            check_ranking(
                kind, metric, "bootstrap", {key: needs[key] for key in needs.keys() - {name}}
            )
