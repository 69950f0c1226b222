import pytest

from bakeoff.cli.output import printable
from bakeoff.reports.charts.canvas import Canvas
from bakeoff.reports.exports import latex


@pytest.mark.parametrize("control", "\x00\x1b\x9b\u202e\u2066\ud800\uffff", ids=ascii)
def test_no_medium_is_handed_a_control_character(control):
    name = f"a{control}b"
    assert printable(name) == ascii(name)[1:-1]
    assert 'aria-label="a b"' in Canvas(name, 1, 1).svg()
    assert latex.escape(name) == "ab"


def test_a_joiner_is_kept_wherever_it_can_be_shown():
    name = "a\N{ZERO WIDTH NON-JOINER}b"
    assert printable(name) == name and name in Canvas(name, 1, 1).svg()
    assert latex.escape(name) == "ab"
