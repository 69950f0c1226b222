import csv
import gzip
import io
import json
import random

import pytest

from scoring import InputError
from scoring.programs.cutting import Items
from scoring.programs.settings import Settings

AWKWARD = [
    "a",
    "é",
    "中文",
    "😀",
    " ",
    ",",
    ";",
    '"',
    "\u2028",
    "\x85",
    "\x0c",
    "]",
    "}",
    ":",
    "\\",
]


def items(gold, mode, **settings):
    return Items(tree(gold), Settings(items=mode, **settings))


def tree(files):
    files = files if isinstance(files, dict) else {"file": files}
    return {name: x if isinstance(x, bytes) else x.encode() for name, x in files.items()}


def part(gold, run, mode, rows, **settings):
    return items(gold, mode, **settings).pair(tree(run)).part(rows)


def table(records, end, delimiter):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=end)
    writer.writerows([("id", "text"), *((id, f"{x}{end}{end}{x}") for id, x in records)])
    return text.getvalue().removesuffix(end)


def as_json(value, end="", **style):
    return json.dumps(value, ensure_ascii=False, **style).replace("\n", end)


def listed(records):
    return [{"id": id, "text": text} for id, text in records]


#: How each format is written from (id, text) pairs, and whether it has the ids.
FORMATS = {
    "lines": ("lines", False, lambda rs, end: end.join(x for _id, x in rs)),
    "blocks": ("blocks", False, lambda rs, end: (2 * end).join(f"{x}{end}{x}" for _id, x in rs)),
    "csv": ("table", True, lambda rs, end: table(rs, end, ",")),
    "semicolons": ("table", True, lambda rs, end: table(rs, end, ";")),
    "quoted tsv": ("table", True, lambda rs, end: table(rs, end, "\t")),
    "tsv": ("table", True, lambda rs, end: end.join(map("\t".join, [("ID", "text"), *rs]))),
    "jsonl": ("records", True, lambda rs, end: end.join(map(as_json, listed(rs)))),
    "list": ("records", True, lambda rs, end: as_json(listed(rs), end, indent=2)),
    "wrapped": ("records", True, lambda rs, end: as_json({"data": listed(rs), "version": 2})),
    "keyed": ("records", True, lambda rs, end: as_json(dict(rs), end, indent=1)),
    "answers": ("records", False, lambda rs, end: as_json([x for _id, x in rs])),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_part_is_the_file_that_its_items_alone_would_have_been_saved_as(name):
    mode, has_ids, write = FORMATS[name]
    chance = random.Random(name)

    def saver():
        end, mark = chance.choice(["\n", "\r\n", "\r"]), chance.choice(["", "\ufeff"])
        codec = chance.choice(["utf-8", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
        mark, tail = mark if codec == "utf-8" else "\ufeff", end * chance.randrange(3)
        return lambda records: tree((mark + write(records, end) + tail).encode(codec))

    def records(ids):
        return [(id, "".join(chance.choices(AWKWARD, k=chance.randrange(6))) + "x") for id in ids]

    for _round in range(40):
        ids = [f"s{number}" for number in chance.sample(range(99), chance.randint(3, 12))]
        gold, run = records(ids), records(chance.sample(ids, len(ids)) if has_ids else ids)
        save_gold, save_run = saver(), saver()
        cut = items(save_gold(gold), mode)
        assert cut.ids == (ids if has_ids else [str(at + 1) for at in range(len(ids))])
        rows = chance.sample(range(len(ids)), chance.randint(1, len(ids)))
        kept = {ids[at] for at in rows}
        assert cut.pair(save_run(run)).part(rows) == (
            save_gold([each for each in gold if each[0] in kept]),
            save_run([each for each in run if each[0] in kept]),
        )


@pytest.mark.parametrize("mode", ["lines", "table", "blocks", "records"])
def test_any_bytes_are_refused_or_come_back_whole(mode):
    chance, cut = random.Random(mode), 0
    pieces = [b"\n", b"\n", b"\r\n", b"\r", b"\t", b",", b'"', b"1", b"id", b"[", b"]", b"\xff"]
    pieces += [b'{"id":1}', b'{"a":2,"b":[]}', b" ", b"\xef\xbb\xbf"]
    for _round in range(1500):
        data = tree(b"".join(chance.choices(pieces, k=chance.randrange(12))))
        try:
            found = items(data, mode)
        except InputError:
            continue
        assert found.pair(data).part(range(len(found.ids))) == (data, data)
        cut += 1
    assert cut > 10


def test_legacy_encodings_keep_their_bytes():
    gold = "許\n功\n蓋\n".encode("cp950")
    assert part(gold, gold, "lines", [0, 2])[0] == tree("許\n蓋\n".encode("cp950"))


def test_a_blank_line_is_an_answer():
    assert part("a\nb\nc\n\n", "a\n\n\n", "lines", [1, 2]) == (tree("b\nc\n\n"), tree("\n\n"))
    assert part("a\n\nc", "\n\n\n", "lines", [0, 1]) == (tree("a\n\n"), tree("\n\n"))


def test_rows_with_one_id_are_one_item_and_a_run_may_leave_ids_out():
    gold, run = "id,a\n007,x\n8,y\n007,z\n9,w\n", "a,Id\nq,9\nr,7.0\n"
    assert items(gold, "table").ids == ["007", "8", "9"]
    assert part(gold, run, "table", [0]) == (tree("id,a\n007,x\n007,z\n"), tree("a,Id\nr,7.0\n"))
    assert part(gold, run, "table", [1])[1] == tree("a,Id\n")


@pytest.mark.parametrize("title", ["sep=;\n", "Our test set, 2027\n\n", "Test set;;\n;;\n"])
def test_a_title_stays_above_the_header(title):
    gold = title + "id;a;b\n1;x;y\n2;z;w\n"
    assert part(gold, gold, "table", [1])[0] == tree(title + "id;a;b\n2;z;w\n")


@pytest.mark.parametrize("header", ["id,a", "b,a"])
def test_a_table_s_fences_are_no_items(header):
    gold = f"```csv\n{header}\n1,x\n2,y\n```\n"
    assert items(gold, "table").ids == ["1", "2"]
    assert part(gold, gold, "table", [0])[0] == tree(f"```csv\n{header}\n1,x\n```\n")


def test_an_answer_that_is_spelled_id_makes_no_header():
    for gold in ("text,lang\nhi,en\nhalo,id\n", ",lang\n0,en\n1,id\n"):
        assert items(gold, "table").ids == ["1", "2"]


def test_only_a_field_that_can_be_the_id_is_taken_for_it():
    gold = "label_id,tweetId\n1,a\n1,b\n2,c\n"
    assert items(gold, "table").ids == ["a", "b", "c"]
    assert part(gold, "label_id\n2\n2\n1\n", "table", [2])[1] == tree("label_id\n1\n")
    assert items("label_id,valid\n1,a\n1,b\n", "table").ids == ["1", "2"]


def test_files_of_one_length_are_cut_in_step_and_others_apart():
    gold = {"en/ref": "a\nb\nc\n", "en/src": "A\nB\nC\n", "fr/ref": "d\ne\n", "labels": "x\n"}
    run = {"en.txt": "1\n2\n3\n", "fr.txt": "4\n5\n", "doc/README.md": b"\0"}
    whole = ["labels", "*.md"]
    assert items(gold, "lines", whole=whole).ids == ["1", "2", "3", "fr/ref:1", "fr/ref:2"]
    assert part(gold, run, "lines", [1, 4], whole=whole) == (
        tree({"en/ref": "b\n", "en/src": "B\n", "fr/ref": "e\n", "labels": "x\n"}),
        tree({"en.txt": "2\n", "fr.txt": "5\n", "doc/README.md": b"\0"}),
    )


def test_items_follow_the_order_of_the_files_names():
    gold = {"a": "1\n\n", "b": "1\n2\n", "c": "1\n2\n3\n"}
    assert items(gold, "lines").ids == ["1", "2", "c:1", "c:2", "c:3"]
    assert part(gold, gold, "lines", [1, 2])[0] == tree({"a": "\n", "b": "2\n", "c": "1\n"})


def test_each_of_several_files_is_paired_by_its_ids():
    gold = {"a": '[{"sent_id": "a1"}, {"sent_id": "a2"}]', "b": '{"b1": 0, "b2": 1}'}
    run = {"x": '{"b2": 5, "b1": 6}', "y": '[{"sent_id": "a2"}, {"sent_id": "a1"}]'}
    assert part(gold, run, "records", [2])[1] == tree({"x": '{"b1": 6}', "y": "[]"})
    assert part(gold, {"out/b": "[7, 8]"}, "records", [3])[1] == tree({"out/b": "[8]"})
    with pytest.raises(InputError, match="several of the gold's files"):
        part(gold, "[7, 8]", "records", [3])


@pytest.mark.parametrize(
    ("gold", "mode", "words"),
    [
        (gzip.compress(b"a\nb\n", mtime=0), "lines", "“file” cannot be cut.*binary.*“whole”"),
        (b"\x93NUMPY", "lines", "NumPy"),
        ("a\nb\n", "blocks", "fewer than two"),
        ('id,a\n1,x\n2,"y\n3,z\n', "table", "line 3 has a quotation mark"),
        ('{"a": 1}\nnone\n', "records", "Line 2 is not valid JSON"),
        ('{"id": [1, 2], "a": [3, 4]}', "records", "a list for each field"),
        pytest.param("[" * 100_000, "records", "too deeply", id="deep"),
        pytest.param("a\n" * 500_001, "lines", "over 500000", id="long"),
    ],
)
def test_gold_that_cannot_be_cut_is_refused_with_the_cause(gold, mode, words):
    with pytest.raises(InputError, match=words):
        items(gold, mode)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("a\nx\n", "Items in this file: 1. In the gold: 2."),
        ("id,a\n1,x\n3,y\n", r"not in the gold \(1\): “3”"),
        ({"run": "a\nx\ny\n", "README": "Ours"}, "README: .*“whole”"),
    ],
)
def test_a_run_that_does_not_fit_is_refused(run, words):
    with pytest.raises(InputError, match=words):
        part("id,a\n1,x\n2,y\n", run, "table", [0])
