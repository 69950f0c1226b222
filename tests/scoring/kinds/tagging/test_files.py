import csv
import io
import json
import random
from contextlib import suppress

import numpy as np
import pytest

from scoring import InputError, prepare
from tests.scoring.kinds.tagging.samples import (
    GOLD,
    RUN,
    TOKENS,
    TRAINING,
    columns,
    file,
    prepared,
    records,
    refusal,
)

CONLLU = "{number}\t{token}\t_\t{tag}\tx\t_\t0\tdep\t_\t_"


def table(rows, delimiter=","):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue()


def token_rows(tags):
    for at, pair in enumerate(zip(TOKENS, tags, strict=True)):
        yield from ([at + 1, *each] for each in zip(*pair, strict=True))


def spaced(rows):
    return (row for at in (1, 2, 3) for row in [*(r[1:] for r in rows if r[0] == at), []])


FORMS = {
    "spaces": lambda tags: columns(tags, "{token} {tag}"),
    "padded": lambda tags: columns(tags, " {token:9} \t {tag} \t").replace("\n\n", "\n \t\n\n"),
    "windows": lambda tags: "\ufeff" + columns(tags).rstrip().replace("\n", "\r\n"),
    "2003": lambda tags: "-DOCSTART- -X- O\n\n" + columns(tags, "{token} NN {tag}"),
    "docstart, no gap": lambda tags: "-DOCSTART- O\n" + columns(tags, "{token} {tag}"),
    "comments": lambda tags: columns(tags, head="# written by a tagger\n# text = a b\n"),
    "multiconer": lambda tags: columns(tags, "{token} _ _ {tag}", "# id {sentence}\tdomain=en\n"),
    "numbered": lambda tags: columns(tags, "{number}\t{token}\t{tag}"),
    "conllu": lambda tags: columns(
        tags, CONLLU, "# sent_id = {sentence}\n1-2\tab" + "\t_" * 8 + "\n"
    ),
    "header": lambda tags: "token\ttag\n" + columns(tags),
    "spaced header": lambda tags: "word label\n" + columns(tags, "{token} {tag}"),
    "csv by token": lambda tags: table([["Sentence #", "Word", "Tag"], *token_rows(tags)]),
    "csv with empty rows": lambda tags: table([["id", "word", "tag"], *token_rows(tags)]).replace(
        "\n1,left", "\n,,\n1,left"
    ),
    "bare csv": lambda tags: table(spaced(list(token_rows(tags))), ";"),
    "slashes": lambda tags: columns(tags, "{token}/{tag} ").replace(" \n", " "),
    "json lines": lambda tags: records(tokens=TOKENS, ner_tags=tags),
    "json columns": lambda tags: json.dumps({"tokens": TOKENS, "tags": tags}, indent=1),
    "python lists": lambda tags: table([["tokens", "tags"], *zip(TOKENS, tags, strict=True)]),
    "numpy lists": lambda tags: table(
        [["tokens", "tags"], *zip(map(np.array, TOKENS), map(np.array, tags), strict=True)]
    ),
}
TAGS_ONLY = {
    "a line each": lambda tags: columns(tags, "{tag}"),
    "sentence lines": lambda tags: "".join(" ".join(each) + "\n" for each in tags),
    "lists": lambda tags: "".join(json.dumps(each) + "\n" for each in tags),
    "ids from 0": lambda tags: records(id=[2.0, 1.0, 0.0], tags=tags[::-1]),
    "ids": lambda tags: records(id=[3, 2, 1], tags=tags[::-1]),
}


@pytest.mark.parametrize("form", FORMS | TAGS_ONLY)
def test_each_form_is_the_same_run(form):
    scorer = prepared()
    result = scorer.score(file((FORMS | TAGS_ONLY)[form](RUN)))
    assert (result.metrics, result.warnings) == (scorer.score(RUN).metrics, [])
    assert result.metrics["f"] == 0.4


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_the_same_gold(form):
    scorer = prepared(FORMS[form](GOLD))
    assert scorer.dataset.gold == prepared().dataset.gold
    assert scorer.gold.words == prepared().gold.words
    assert scorer.notes == []


@pytest.mark.parametrize(
    "input",
    [columns(GOLD, "{token}"), "\n".join(map(" ".join, TOKENS)), records(tokens=TOKENS)],
    ids=["column", "lines", "records"],
)
def test_tags_alone_take_their_tokens_from_the_input(input):
    assert prepared(columns(GOLD, "{tag}"), input=file(input)).dataset == prepared().dataset


def test_tags_can_be_added_to_the_input_as_it_is_given_out():
    tokens = [["New York", *TOKENS[0][1:]], *TOKENS[1:]]
    scorer = prepared(records(id=["a 1", "b", "c"], tokens=tokens, tags=GOLD))
    tags = iter(tag for each in RUN for tag in each)
    lines = scorer.dataset.input.decode().split("\n")
    text = "\n".join(f"{x}\t{next(tags)}" if x and " = " not in x else x for x in lines)
    result = scorer.score(file("\n\n".join(text.split("\n\n")[::-1])))
    assert (result.metrics["f"], result.warnings) == (0.4, [])
    assert scorer.kind.item_ids(scorer.gold) == ["a 1", "b", "c"]


def test_of_gold_and_prediction_columns_the_last_is_read_unless_chosen():
    run = file(columns(RUN, "{token} {gold} {tag}"))
    result = prepared().score(run)
    assert result.metrics["f"] == 0.4
    assert "last of 3 columns" in result.warnings[0]
    swapped = file(columns(RUN, "{token} {tag} {gold}"))
    assert prepared(fields={"run": "2"}).score(swapped).metrics["f"] == 0.4


def test_predictions_are_read_before_labels_unless_chosen():
    run = file(records(tokens=TOKENS, labels=GOLD, pred_tags=RUN))
    result = prepared().score(run)
    assert result.metrics["f"] == 0.4
    assert "not from “labels”" in result.warnings[0]
    assert prepared(fields={"run": "labels"}).score(run).metrics["f"] == 1


def test_runs_in_conllu_use_the_column_of_the_gold():
    text = columns(GOLD, CONLLU.replace("{tag}\tx", "x\t{tag}"))
    assert prepared(text, fields={"gold": "xpos"}).score(file(text)).metrics["f"] == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            columns(RUN).replace("left\tO\n", ""),
            "Line 1 begins sentence 1, whose length is 5, not 6",
        ),
        (columns(RUN).replace("left\tO", "left"), "Line 3 (“left”) does not have as many"),
        (columns(RUN).replace("left\tO", "left\t0"), "Line 3 has “0” where a tag belongs"),
        (columns(RUN[:2]), "Line 12 is the last, so the file may have been cut short"),
        (columns(RUN) + "more\tO\n", "Line 21 begins a sentence after the last"),
        (columns(RUN, "{token}"), "holds the tokens and no tags"),
        (columns(RUN, "{token} {tag} 0.93"), "--field run=NAME"),
        (records(tokens=TOKENS, tags=[RUN[0], ["O"], RUN[2]]), "Line 2 does not have one tag"),
        (records(tags=[[0] * len(each) for each in RUN]), "not by numbers"),
        (records(tags=[RUN[0], None, RUN[2]]), "Line 2 has something other than a list"),
        (records(id=[1, 2, 2], tags=RUN), "Line 3 repeats the id"),
        (records(ner_tags=RUN, pos_tags=RUN), "Any of the fields"),
        ("# nothing here\n", "holds no sentences"),
    ],
    ids=range(13),
)
def test_a_run_is_refused_with_the_cause(text, words):
    assert words in refusal(prepared().score, file(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (columns(RUN).replace("left", "lef").replace("Bo", "Bob"), "Altered tokens: 2 of 17"),
        (columns(RUN).replace("Oslo\tB", "Oslo\tI"), "Line 12 has “I-PER” where it continues no"),
        (columns(RUN).replace("ORG", "org"), "Line 10 has a type that the task does not list"),
        (columns(RUN).replace("\n\n", "\n"), "where sentences end"),
    ],
    ids=range(4),
)
def test_a_doubtful_run_is_scored_with_a_warning(text, words):
    result = prepared(training=file(TRAINING)).score(file(text))
    [warning] = result.warnings
    assert words in warning
    assert result.metrics["f"] == 0.4


@pytest.mark.parametrize(
    ("gold", "others", "words"),
    [
        (columns(GOLD), {"input": columns(GOLD)}, "The input holds the gold's tags"),
        (columns(GOLD), {"input": columns(GOLD[:2], "{token}")}, "cut short"),
        (columns(GOLD, "{token}"), {"input": columns(GOLD)}, "holds the tokens and no tags"),
        (columns(GOLD), {"training": "O\nB-PER\n"}, "needs both tokens and tags"),
        (columns(GOLD).replace("B-ORG", "ORG"), {}, "Line 15 has “ORG”"),
        (columns(GOLD, "{token}\tO"), {}, "marks no entities"),
        (columns(GOLD, "{token}\t{number}"), {}, "The tags are numbers"),
        ("\n".join(f"word{n}" for n in range(40)), {}, "does not seem to be tags"),
    ],
    ids=range(8),
)
def test_a_test_set_is_refused_with_the_cause(gold, others, words):
    assert words in refusal(prepared, gold, **{role: file(x) for role, x in others.items()})


def test_damaged_files_are_read_or_refused():
    stream, scorer = random.Random(1), prepared()
    pieces = ["", "\n", "\n\n", "\t", " ", "#", '"', "[", "]", ",", "O", "1", "null", "-DOCSTART-"]
    scores = []
    for form in (FORMS | TAGS_ONLY).values():
        for _ in range(12):
            text = form(RUN)
            at = stream.randrange(len(text))
            damaged = file(
                text[:at] + stream.choice(pieces) + text[at + stream.choice([0, 2, 999]) :]
            )
            with suppress(InputError):
                scores.append(scorer.score(damaged).metrics["f"])
            with suppress(InputError):
                own = prepare("tagging", damaged)
                perfect = own.score_parsed(own.kind.perfect_run(own.gold))
                assert perfect.metrics[own.kind.ranking_metric] == 1
    assert scores
    assert all(0 <= each <= 1 for each in scores)


@pytest.mark.parametrize("name", ["bert", "y_hat", "true_predictions"])
def test_a_copy_of_the_gold_is_not_scored_as_the_run(name):
    run = file(records(tokens=TOKENS, ner_tags=GOLD, **{name: RUN}))
    assert f"“ner_tags”, “{name}”" in refusal(prepared().score, run)
    assert prepared(fields={"run": name}).score(run).metrics["correct"] == 2


@pytest.mark.parametrize(("header", "row"), [("tags", '"{1}"'), (",tags", '{},"{}"')])
def test_a_data_frame_with_just_tags_is_read(header, row):
    text = "\n".join([header, *(row.format(*each) for each in enumerate(RUN))])
    assert prepared().score(file(text, "run.csv")).metrics["correct"] == 2


def test_sentences_follow_the_input_and_categories_the_gold():
    gold = file(records(id="abc", tags=GOLD))
    input = file(records(id="cba", tokens=TOKENS[::-1]))
    result = prepare("tagging", gold, input=input, categories=["x", "y", "z"]).score(RUN[::-1])
    assert [each.metrics["f"] for each in result.categories.values()] == [0.5, 0, 2 / 3]


def test_gold_with_no_ids_follows_the_input_whatever_its_ids():
    scorer = prepare("tagging", GOLD, input=file(records(id=[3, 2, 1], tokens=TOKENS)))
    assert scorer.gold.words[0] == "Ada"
    assert scorer.score(file(records(id=[1, 2, 3], tags=RUN[::-1]))).metrics["correct"] == 2


def test_tokens_that_hold_their_tags_are_not_published():
    assert "tokens hold their tags" in refusal(prepared, columns(GOLD, "{tag} {token} {tag}"))
    input = file(columns(GOLD, "{token}|{tag}"))
    assert "tokens hold their tags" in refusal(prepare, "tagging", GOLD, input=input)


def test_the_numbers_of_sentences_are_no_tokens():
    gold = columns(GOLD * 2, "{sentence}\t{token}\t{tag}", tokens=TOKENS * 2)
    assert prepared(gold).gold.words[:2] == ["Ada", "Byron"]


def test_the_clean_input_reads_back_with_spaces_in_its_tokens():
    input = prepared("in\tO\nNew York\tB-LOC\nnow\tO\n\nYes\tO\n").dataset.input
    again = prepare("tagging", [["O", "B-LOC", "O"], ["O"]], input=file(input.decode()))
    assert again.dataset.input == input
