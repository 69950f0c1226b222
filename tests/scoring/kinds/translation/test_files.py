import json

import pytest

from scoring import InputError
from scoring.errors import FieldNeeded
from tests.scoring.kinds.translation.support import file, jsonl, lines, prepare

SOURCES = ["Es regnet heute sehr.", "Die Straßen sind zu.", "Wir bleiben zu Hause."]
TEXTS = ["It rains a lot today.", "The roads are shut.", "We are staying at home."]


def table(header, *columns, name="file.txt", delimiter="\t"):
    rows = [header.split(), *zip(*columns, strict=True)]
    return file("".join(delimiter.join(row) + "\n" for row in rows), name)


def read(scorer, run):
    return scorer.validator.read(scorer.as_run(run))


@pytest.mark.parametrize("at", [0, 1])
@pytest.mark.parametrize(
    "line",
    [
        '["Yes"] he said.',
        '{"name": value} is the syntax.',
        '{"id": "1", "text": "x"}',
        "{} is empty.",
        "[1] See the note.",
        '"An open quotation',
        "A tab\tinside.",
        "First<n>second",
        "ID, please.",
        "Sorry, reference",
        "One\u2028line\x85only",
    ],
)
def test_an_odd_line_is_a_segment_like_any_other(line, at):
    texts = [*TEXTS[:at], line, *TEXTS[at:]]
    scorer = prepare(lines(*texts))
    assert scorer.gold.references == [[text] for text in texts]
    assert read(scorer, lines(*texts)) == (texts, [])
    sourced = prepare(["Four words or more."] * 4, lines(*texts))
    assert read(sourced, sourced.reference_runs()["baseline"]) == (texts, [])


@pytest.mark.parametrize(
    "given",
    [
        file("\r\n".join(TEXTS).encode("utf-8-sig")),
        file(("\n".join(TEXTS) + " \n\n\n").encode("utf-16")),
        file(json.dumps(TEXTS, indent=1)),
        file(json.dumps(dict(zip("123", TEXTS, strict=True)))),
        jsonl(
            *({"id": at, "translation": x.replace(" ", "\n", 1)} for at, x in enumerate(TEXTS, 1))
        ),
        table("id text", "123", TEXTS, delimiter=", "),
        table("id translation", "123", TEXTS, name="file.csv", delimiter=";"),
        table("id text translation", "123", SOURCES, TEXTS),
    ],
)
def test_ordinary_forms_give_what_a_clean_file_does(given):
    clean = prepare(lines(*TEXTS))
    assert prepare(given).signature == clean.signature
    assert read(clean, given)[0] == TEXTS


def test_one_table_can_serve_as_input_gold_and_run():
    made = [text.upper() for text in TEXTS]
    whole = table("id source reference translation", "abc", SOURCES, TEXTS, made)
    scorer = prepare(whole, whole)
    assert (scorer.gold.sources, scorer.gold.first_references()) == (SOURCES, TEXTS)
    assert read(scorer, whole)[0] == made
    assert scorer.kind.item_ids(scorer.gold) == ["a", "b", "c"]
    assert read(scorer, table("id text", "cba", made[::-1]))[0] == made
    assert b"rains" not in scorer.dataset.input


def test_nested_fields_and_bare_columns_are_chosen_and_never_guessed():
    pairs = list(zip(SOURCES, TEXTS, strict=True))
    nested = jsonl(*({"translation": {"de": de, "en": en}} for de, en in pairs))
    bare = lines(*map("\t".join, pairs))
    for given, names in [(nested, ["translation.de", "translation.en"]), (bare, ["1", "2"])]:
        with pytest.raises(FieldNeeded):
            prepare(given)
        with pytest.raises(FieldNeeded):
            prepare(TEXTS).score(given)
        scorer = prepare(given, given, dict(zip(["input", "gold"], names, strict=True)))
        assert scorer.dataset == prepare(TEXTS, SOURCES).dataset


def test_references_keep_their_order_in_every_form():
    others = [text.lower() for text in TEXTS]
    scorer = prepare([lines(*TEXTS), lines(*others)])
    assert scorer.gold.references[0] == [TEXTS[0], others[0]]
    assert prepare(table("ref1 ref2", TEXTS, others, name="a.tsv")).dataset == scorer.dataset
    assert prepare(table("id text", "123123", TEXTS + others)).dataset == scorer.dataset
    assert prepare([lines(*others), lines(*TEXTS)]).signature != scorer.signature


def test_the_input_is_plain_lines_and_its_copy_is_the_baseline():
    scorer = prepare(TEXTS, SOURCES)
    assert scorer.dataset.input == lines(*SOURCES).data
    assert read(scorer, scorer.reference_runs()["baseline"])[0] == SOURCES
    assert prepare(TEXTS).reference_runs() == {}


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lines(*TEXTS[:2]), "Lines in the file: 2. Segments in the test set: 3."),
        (lines("My run", *TEXTS), "Lines in the file: 4."),
        (table("id text", "124", TEXTS), "Missing ids .1.: “3”"),
        (table("id text", "122", TEXTS), "Line 4 repeats an id"),
        (jsonl(*({"text": TEXTS} for _ in TEXTS)), "Line 1 has a list of texts"),
        (file(jsonl(*({"text": x} for x in TEXTS)).data[:-4]), "Line 3 is not valid JSON"),
        (lines('<tstset trglang="en">', "<seg>Hi</seg>", "</tstset>"), "XML or SGML"),
        (lines(*(f"D-{at}\t-0.5\t{x}" for at, x in enumerate(TEXTS))), "decoder's log"),
        (lines("a", "b" * 50_001, "c"), "Line 2 has a segment of over 50000"),
    ],
)
def test_a_run_that_does_not_fit_is_refused(run, message):
    with pytest.raises(InputError, match=message):
        prepare(TEXTS).score(run)


@pytest.mark.parametrize(
    ("gold", "input", "message"),
    [
        ([lines(*TEXTS), file("One.\n", "B.txt")], None, "B.txt: Lines in the file: 1."),
        (TEXTS, SOURCES[:2], "input: Texts in the file: 2."),
        (TEXTS, TEXTS, "The sources are the same as the references"),
        (["", " "], None, "holds no texts"),
        (jsonl({"references": ["a"] * 51}, {"references": ["b"]}), None, "Line 1 has over 50"),
    ],
)
def test_a_faulty_test_set_is_refused(gold, input, message):
    with pytest.raises(InputError, match=message):
        prepare(gold, input)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([TEXTS[0], " ", TEXTS[2]], "Line 2 has an empty"),
        ([text.replace(".", " .") for text in TEXTS], "seems to be tokenized"),
        ([f"{text}</s>" for text in TEXTS], "“</s>”"),
    ],
)
def test_doubts_about_runs_and_references_are_warnings(texts, message):
    (warning,) = prepare(TEXTS).score(lines(*texts)).warnings
    (note,) = prepare(lines(*texts)).notes
    assert message in warning
    assert message in note


@pytest.mark.parametrize("name", ["output", "response"])
def test_a_reference_named_translation_is_not_scored_as_the_run(name):
    run = table(f"translation {name}", TEXTS, SOURCES)
    with pytest.raises(FieldNeeded):
        prepare(TEXTS).score(run)
    assert read(prepare(TEXTS, fields={"run": name}), run)[0] == SOURCES


@pytest.mark.parametrize("line", ["{} ||| {}", '"{}","{}"', "{1};{0}"])
def test_sources_that_hold_their_references_are_not_published(line):
    with pytest.raises(InputError, match="sources hold their references"):
        prepare(TEXTS, lines(*map(line.format, SOURCES, TEXTS)))


def test_bare_sgml_segments_are_not_scored_with_their_markup():
    with pytest.raises(InputError, match="XML or SGML"):
        prepare(TEXTS).score(lines(*(f'<seg id="1">{text}</seg>' for text in TEXTS)))
