import io
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from svglib.svglib import svg2rlg

from bakeoff.reports import charts, numbers
from bakeoff.reports.charts import axes, canvas
from bakeoff.reports.charts.canvas import FONT, text_width
from bakeoff.reports.tables import board_rows
from tests.releases.plugin import Labels
from tests.reports import documents
from tests.reports.documents import document


class Plotted(Labels):
    plots = (("accuracy", "macro_f"),)


def board(runs, baseline=0.5, topline=0.9):
    """A document of (name, accuracy, macro F, seconds after the start), ranked by accuracy."""
    start = datetime(2027, 3, 1, tzinfo=UTC)
    rows = [
        {"role": "run", "name": "run", "team": name, "rank": rank, "group": (rank + 1) // 2}
        | {"metrics": {"accuracy": x, "macro_f": y}, "interval": [x - 0.01, x + 0.01]}
        | {"received_at": (start + timedelta(seconds=time)).isoformat()}
        for rank, (name, x, y, time) in enumerate(sorted(runs, key=lambda run: -run[1]), 1)
    ]
    for role, score in {"baseline": baseline, "topline": topline}.items():
        metrics = {"accuracy": score, "macro_f": score}
        rows.append({"role": role, "name": role, "rank": None, "metrics": metrics})
    return {"metric": "accuracy", "rows": rows, "runs": "all"}


def shapes(svg, style):
    return [each for each in ElementTree.fromstring(svg) if each.get("class") == style]


def text_boxes(root):
    for each in root.iter("text"):
        width, x, y = text_width(each.text or ""), float(each.get("x")), float(each.get("y"))
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[each.get("text-anchor")]
        yield each.text, left, y - FONT * 0.8, left + width, y + FONT * 0.1


SCORES = st.floats(0, 1) | st.sampled_from([0.5, 0.5001, 0.9])
NAMES = st.text(min_size=1, max_size=20) | st.sampled_from(["北京大学" * 20, "W" * 100, "<a>&\0"])
RUNS = st.lists(st.tuples(NAMES, SCORES, SCORES, st.integers(0, 10**8)), min_size=1, max_size=35)


@given(RUNS, SCORES, SCORES)
def test_whatever_the_names_and_scores_labels_stay_inside_and_apart(runs, baseline, topline):
    made = board(runs, baseline, topline)
    figures = charts.inline(made, Plotted(), made)
    assert {"intervals", "macro_f-against-accuracy"} <= set(figures)
    for svg in (each for figure in figures.values() for each in (figure.wide, figure.narrow)):
        root = ElementTree.fromstring(svg)
        boxes = list(text_boxes(root))
        for _text, left, top, right, bottom in boxes:
            assert -0.1 < left <= right < float(root.get("width")) + 0.1
            assert -0.1 < top < bottom < float(root.get("height"))
        for a, b in combinations(boxes, 2):
            assert not (a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]), (a, b)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=4), st.integers(120, 500))
def test_a_scale_holds_its_values_and_has_ticks_that_can_be_told_apart(values, length):
    scale = axes.linear(values, 0, length)
    assert all(0 <= scale(value) <= length for value in values)
    assert len(set(scale.ticks.values())) == len(scale.ticks) >= 2


def test_dots_and_lines_lie_where_the_axis_says():
    svg = charts.inline(board([("A", 0.8, 0, 0), ("B", 0.6, 0, 0)]), Plotted())["intervals"].wide
    ticks = {each.text: float(each.get("x")) for each in shapes(svg, "caption")}
    assert [float(dot.get("cx")) for dot in shapes(svg, "dot")] == [ticks["0.80"], ticks["0.60"]]
    assert float(shapes(svg, "baseline")[0].get("x1")) == ticks["0.50"]
    assert [each.text for each in shapes(svg, "group")] == ["Group 1"]


@pytest.mark.parametrize(("metric", "records"), [("accuracy", "AC"), ("error_rate", "AB")])
def test_progress_marks_the_runs_that_set_a_record(metric, records):
    made = board([("A", 0.6, 0, 0), ("B", 0.5, 0, 60), ("C", 0.7, 0, 120), ("D", 0.7, 0, 180)])
    for row in made["rows"]:
        row["metrics"]["error_rate"] = row["metrics"]["accuracy"]
    svg = charts.standalone(made | {"metric": metric}, Plotted())["progress"]
    assert "".join(dot[0].text[0] for dot in shapes(svg, "dot")) == records


CLOSE = [("A", 0.52, 0.53, 0), ("B", 0.51, 0.5, 60), ("C", 0.5, 0.51, 120)]


@pytest.mark.parametrize(
    ("stem", "axis", "scores"),
    [
        ("intervals", "cx", "{0}"),
        ("progress", "cy", "{0}"),
        ("macro_f-against-accuracy", "cx", "{0}, {0}"),
    ],
)
def test_far_references_do_not_squeeze_the_runs_and_are_named_with_their_scores(stem, axis, scores):
    svg = charts.standalone(board(CLOSE, baseline=0.1, topline=1), Plotted())[stem]
    places = [float(each.get(axis)) for each in shapes(svg, "dot") + shapes(svg, "faint")]
    assert max(places) - min(places) > 150
    assert not any(shapes(svg, style) for style in ("hollow", "baseline", "topline"))
    texts = set(ElementTree.fromstring(svg).itertext())
    for name, score in [("Baseline", 0.1), ("Topline", 1)]:
        written = scores.format(numbers.score(score, documents.RUBRIC.metric("accuracy")))
        assert f"{name} ({written}) is off the scale" in texts
    assert svg2rlg(io.BytesIO(svg.encode())).contents


@pytest.mark.parametrize(
    ("runs", "baseline", "topline"), [(CLOSE, 0.495, 0.525), (CLOSE[:1], 0, 1)]
)
def test_references_are_drawn_if_they_are_near_or_there_is_one_run(runs, baseline, topline):
    svgs = charts.standalone(board(runs, baseline, topline), Plotted())
    assert len(shapes(svgs["macro_f-against-accuracy"], "hollow")) == 2
    assert not any("off the scale" in svg for svg in svgs.values())


def test_standalone_charts_need_no_stylesheet_and_convert_for_print():
    made = document({"R&D <b>": 10, "other": 100}) | {"matrix": [[False, True], [True, False]]}
    files = charts.standalone(made, Plotted())
    assert list(files) == ["intervals", "macro_f-against-accuracy", "matrix"]
    for svg in files.values():
        assert "R&amp;D &lt;b&gt;" in svg
        assert "var(" not in svg and "style" not in svg
        assert svg2rlg(io.BytesIO(svg.encode())).contents
    assert "Error rate (lower is better)" in files["intervals"]


def test_a_board_without_runs_has_no_charts():
    assert charts.standalone(board([]), Plotted()) == {}


@pytest.mark.parametrize("scores", [(9e99, -9e99), (1e-300, 2e-300), (-5, -5), (3e15, 3e15 + 1)])
def test_a_programs_scores_of_any_size_are_drawn_without_intervals(scores):
    board = document({"first": 1, "second": 2})
    for row, score in zip(board_rows.runs(board), scores, strict=True):
        row.update(metrics={"error_rate": score}, interval=None, group=None)
    texts = list(
        ElementTree.fromstring(charts.standalone(board, documents.RUBRIC)["intervals"]).itertext()
    )
    assert "Error rate of each run" in texts
    assert max(map(len, texts)) < 40


def test_pages_recolour_every_style_so_that_none_stays_light_in_the_dark():
    css = (Path(charts.__file__).parents[2] / "static/bakeoff/findings.css").read_text()
    assert [name for name in canvas._STYLES if f".chart .{name}" not in css] == ["ground"]
