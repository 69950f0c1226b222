import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.programs import scores
from scoring.programs.settings import Column


def values(stdout="", columns=(), **files):
    outputs = {name.replace("_", "."): text.encode() for name, text in files.items()}
    return {k: v.value for k, v in scores.read(outputs, stdout.encode(), columns).items()}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("f:0.6", {"f": 0.6}),
        ("  f : 0.6  ", {"f": 0.6}),
        ("f=.6", {"f": 0.6}),
        ("f\t\t-6.", {"f": -6}),
        ("f\t: 6", {"f": 6}),
        ("Macro F1 (all) = 85.3 %", {"Macro F1 (all)": 85.3}),
        ("准确率: 1E-3", {"准确率": 0.001}),
        ("set1:f: 0.6", {"set1:f": 0.6}),
        ("accuracy: 0.85 (17/20)", {"accuracy": 0.85}),
        ("p:  80.00%; r:  70.00%; FB1:  74.67", {"p": 80, "r": 70, "FB1": 74.67}),
        ("{'p': np.float64(0.5), 'r': 1}", {"p": 0.5, "r": 1}),
        ('Loading\n{"f": 0.6, "name": "x"}', {"f": 0.6}),
        ("\x1b[32mf: 0.6\x1b[0m", {"f": 0.6}),
        ("10%|#\rf: 0.6", {"f": 0.6}),
        ("\x00\x07\nf: 0.6", {"f": 0.6}),
        ("f: 0.1\nf: 0.6", {"f": 0.6}),
        ("f: 0.1\nf: nan", {}),
        ("a: NaN\nb: -inf\nc: 1e999\nd: 1e100", {}),
        ("f: 0,6", {}),
        ("f: 1,234", {}),
        ("Started: 12:30", {}),
        ("Read: 20 lines", {}),
        ("version: 1.2.3", {}),
        ("f\t0.5\t0.6", {}),
        (": 1", {}),
        ("x" * 101 + ": 1", {}),
    ],
)
def test_a_line_gives_what_it_plainly_says_or_nothing(line, expected):
    assert values(scores_txt=line) == expected


def test_a_remark_that_quotes_a_run_gives_no_score_of_the_run_s_choosing():
    assert values("f: 0.1\nBad label: 0 f: 1") == {"f": 0.1, "Bad label": 0, "Bad label.f": 1}
    assert values("{'p': np.float64(0.5), 'r': 1}") == {"p": 0.5, "r": 1}


def test_the_first_source_that_exists_is_the_only_one():
    assert values("f: 1", scores_txt="g: 2", scores_json='{"h": 3}') == {"h": 3}
    assert values("f: 1", scores_txt="g: 2") == {"g": 2}
    assert values("f: 1", scores_txt="") == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("scores.txt", "é: 0.50\r\nb: 2"),
        ("scores.txt", '{"é": 0.50,\r\n"b": 2}'),
        ("scores.json", '{"é": 0.50,\r\n"b": 2}'),
    ],
)
def test_a_file_is_read_however_it_was_saved(name, text, encoding):
    found = scores.read({name: text.encode(encoding)}, b"")

    assert list(found.items()) == [("é", (0.5, 0.01)), ("b", (2, 1))]


def test_json_may_nest_and_quote_its_numbers():
    text = (
        '{"a": {"b": {"f": 1}}, "s": " 85.5%", "n": NaN, "t": true, "l": [1], "x": "y", "0": null}'
    )

    assert values(scores_json=text) == {"a.b.f": 1, "s": 85.5}


@pytest.mark.parametrize("text", ["", "f: 1", "[1]", "0.5", '{"f": 1', '{"a":' * 100_000])
def test_a_scores_json_that_is_no_object_is_refused(text):
    with pytest.raises(ValueError, match=r"Expecting|one object"):
        values("f: 1", scores_json=text)


@pytest.mark.parametrize(
    ("printed", "unit"),
    [("0.600", 0.001), ("85.3", 0.1), ("17", 1), ("1.25e-3", 1e-5), ("2E+2", 100), ("0e999", 1e99)],
)
def test_the_unit_is_that_of_the_last_printed_digit(printed, unit):
    assert scores.read({}, f"f: {printed}".encode())["f"].unit == unit
    assert scores.read({"scores.json": b'{"f": %b}' % printed.encode()}, b"")["f"].unit == unit


def test_of_thousands_of_scores_the_first_are_kept_and_those_that_are_needed():
    found = values("".join(f"item{n}: {n}\n" for n in range(5000)), [Column(name="item4999")])

    assert list(found.values()) == [*range(scores.MOST_SCORES), 4999]


def test_totals_are_found_at_either_end_of_very_many_lines():
    assert values("a: 1\n" + "item: right\n" * 60_000 + "b: 2") == {"a": 1, "b": 2}


def test_columns_are_computed_from_printed_ones_and_from_each_other():
    columns = [
        Column(name="best", computation="max", of=("avg", "a")),
        *(Column(name=how, computation=how, of=("a", "b")) for how in ("avg", "sum", "min")),
        Column(name="lacking", computation="sum", of=("a", "absent")),
        Column(name="further", computation="sum", of=("lacking",)),
    ]

    found = scores.read({}, b"a: 1\nb: 2.0\nlacking: 9\nfurther: 9", columns)

    assert {name: score.value for name, score in found.items()} == {
        **{"a": 1, "b": 2, "avg": 1.5, "sum": 3, "min": 1, "best": 1.5}
    }
    assert [found[name].unit for name in ("avg", "sum", "min")] == [0.55, 1.1, 1]


@given(
    st.dictionaries(st.from_regex(r"[a-z][\w -]{0,9}\w", fullmatch=True), st.floats(-1e99, 1e99)),
    st.sampled_from([":", ": ", "=", " = ", "\t"]),
)
def test_what_is_printed_is_read_back(printed, separator):
    assert values("\n".join(f"{k}{separator}{v}" for k, v in printed.items())) == printed
    assert values(scores_json=json.dumps(printed)) == printed


@given(st.binary() | st.text("f:=\t\n {}\"'.e-+019%\x00").map(str.encode))
def test_any_output_gives_finite_scores_and_text_that_can_be_stored(data):
    found = scores.read({}, data)

    assert all(math.isfinite(value) and unit > 0 for value, unit in found.values())
    assert b"\x00" not in (scores.as_text(data) + "".join(found)).encode()
