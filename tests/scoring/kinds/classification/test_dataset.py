import json

import pytest

from scoring import InputError
from tests.scoring.kinds.classification.support import file, prepare

TEXTS = ["A fine, dry day.", "It broke at once.", "Too slow for me.", "Best kettle yet."]
LABELS = ["pos", "neg", "neg", "pos"]


def rows(pattern):
    items = zip(LABELS, TEXTS, strict=True)
    return "".join(pattern.format(n=n, label=a, text=b) + "\n" for n, (a, b) in enumerate(items, 1))


FORMS = [
    file(rows("{label}\t{text}")),
    file(rows("{text}\t{label}"), "gold.tsv"),
    file(rows("{n}\t{text}\t{label}")),
    file(rows('"{text}",{label}'), "gold.csv"),
    file(rows("__label__{label} {text}")),
    file("Tweet,Sentiment\n" + rows('"{text}",{label}'), "gold.csv"),
    file(rows('{{"id": {n}, "text": "{text}", "label": "{label}", "why": "It is {label}."}}')),
]


@pytest.mark.parametrize("both", FORMS)
def test_a_file_with_texts_and_labels_serves_in_every_role(both):
    clean = prepare(LABELS, input=TEXTS, training=LABELS).dataset
    assert prepare(both, training=both).dataset == clean
    assert prepare(both, input=both, training=both).dataset == clean
    assert b"pos" not in clean.input


def test_pairs_of_texts_are_both_public():
    gold = file("premise,hypothesis,label\nIt rains.,It is wet.,yes\nIt rains.,It is dry.,no\n")
    first = json.loads(prepare(gold).dataset.input.splitlines()[0])
    assert first == {"id": "1", "premise": "It rains.", "hypothesis": "It is wet."}


@pytest.mark.parametrize("pattern", ["{label}", "{text},{label}", "{label} {text}"])
def test_an_input_that_holds_the_labels_is_refused(pattern):
    with pytest.raises(InputError, match="txt: The texts of the input hold the gold's"):
        prepare(LABELS, input=file(rows(pattern), "input.txt"))


def test_order_and_ids_that_give_labels_away_are_named():
    gold = "".join(f"{label}_{n}\t{label}\n" for label in ("pos", "neg") for n in range(20))
    sorting, ids = prepare(file(gold)).notes
    assert "sorted by label" in sorting
    assert "The ids hold the labels" in ids


def test_resolved_options_are_plain_and_give_the_same_data_again():
    gold = ["b", "10", "2.0", 'arts, "fine"']
    dataset = prepare(gold, training=["B", "z", "z"], positive="B").dataset
    classes = '2,10,"arts, ""fine""",b,z'
    assert dataset.options == {"classes": classes, "multilabel": False, "positive": "b"}
    assert prepare(gold, training=["z"], **dataset.options).dataset == dataset


def test_training_data_follows_the_field_chosen_for_the_gold():
    both = file("id,task_a,task_b\n1,x,p\n2,y,q\n3,y,q\n", "both.csv")
    assert prepare(both, training=both, fields={"gold": "task_b"}).dataset.training == b"q"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a\n\nb\n", {}, "Line 2 has no label"),
        ("a\nb\nc\n", {"classes": "a,b"}, "Line 3 has the label “c”"),
        ("a\nb\nA\n", {}, "“A”, “a” differ only"),
        ("a\nb\na.\n", {}, "“a”, “a.” differ only"),
        ("klasse\n0\n1\n", {}, "If it is a header"),
        ("a\nb\n", {"positive": "c"}, "positive cannot be “c”"),
        ("a\n" + "b" * 201, {}, "Line 2 has a label of over 200"),
        ("\n".join(map(str, range(5001))), {}, "5001 different labels"),
        ("id,label\n1,a\n1,b\n", {}, "Line 3 repeats an id"),
    ],
    ids=range(9),
)
def test_faulty_gold_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        prepare(file(text, "gold.txt"), **options)


@pytest.mark.parametrize("text", ["m{n},{label},so it goes", "{n} {label} so it goes", "{alias}"])
def test_an_input_that_shows_the_labels_anywhere_is_refused(text):
    gold = LABELS * 10
    texts = [text.format(n=n, label=x, alias=x[::-1]) for n, x in enumerate(gold)]
    with pytest.raises(InputError, match="hold the gold's labels"):
        prepare(gold, input=texts)


@pytest.mark.parametrize(
    ("id", "tells"),
    [("test/{label}/{n}.txt", True), ("{label}{n}", True), ("{sorted}", True), ("m{n}", False)],
)
def test_ids_that_give_the_labels_away_are_noted(id, tells):
    lines = (
        f"{id.format(n=n, label=x, sorted=n + 100 * (x == 'pos'))},{x}\n"
        for n, x in enumerate(LABELS * 10)
    )
    notes = prepare(file("id,label\n" + "".join(lines), "gold.csv")).notes
    assert any("The ids hold the labels" in note for note in notes) == tells
