"""SVG to PDF. A PDF string has one font and no fallback, so each script is given its own."""

import io
import itertools
import subprocess
import threading
from functools import cache, lru_cache

from reportlab.graphics import renderPDF
from reportlab.graphics.shapes import Group, String
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from svglib.svglib import svg2rlg

# ReportLab's fonts are shared by the whole process, and are not safe across threads.
_LOCK = threading.Lock()
_SHIFTS = {"middle": 0.5, "end": 1.0}


@lru_cache(maxsize=128)
def convert(svg: str) -> bytes:
    with _LOCK:
        drawing = svg2rlg(io.BytesIO(svg.encode()))
        assert drawing is not None
        _mix_fonts(drawing)
        return renderPDF.drawToString(drawing)


def _mix_fonts(group: Group) -> None:
    for at, shape in enumerate(group.contents):
        if isinstance(shape, Group):
            _mix_fonts(shape)
        elif isinstance(shape, String):
            group.contents[at] = _by_script(shape)


def _by_script(string: String) -> Group:
    """The string as pieces of one font each, which together keep its alignment."""
    standard = "Helvetica-Bold" if "bold" in string.fontName.lower() else "Helvetica"
    pieces = []
    for font, letters in itertools.groupby(string.text, _font_for):
        piece = string.copy()
        piece.text, piece.fontName, piece.textAnchor = "".join(letters), font or standard, "start"
        pieces.append(piece)
    widths = [pdfmetrics.stringWidth(p.text, p.fontName, p.fontSize) for p in pieces]
    x = string.x - sum(widths) * _SHIFTS.get(string.textAnchor, 0)
    for piece, width in zip(pieces, widths, strict=True):
        piece.x, x = x, x + width
    return Group(*pieces)


def _font_for(letter: str) -> str:
    """Nothing if Helvetica will do. An installed font is best, because it can be embedded."""
    if letter.encode("cp1252", "ignore") or letter == "\N{MINUS SIGN}":
        return ""
    for language in ("ru", "zh-cn"):
        font = _installed(language)
        if font and ord(letter) in font.face.charToGlyph:
            return font.fontName
    return _readers_chinese() if ord(letter) <= 0xFFFF else ""


@cache
def _installed(language: str) -> TTFont | None:
    """A TrueType font that covers the language. ReportLab reads no other kind."""
    command = ["fc-list", "--format=%{file}\n", f":lang={language}:fontformat=TrueType:slant=0"]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, timeout=20).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    # A family's regular face has the shortest name.
    for path in sorted(listed.splitlines(), key=lambda p: ("sans" not in p.lower(), len(p), p)):
        try:
            font = TTFont(f"installed-{language}", path)
        except (TTFError, OSError):
            continue
        pdfmetrics.registerFont(font)
        return font
    return None


@cache
def _readers_chinese() -> str:
    """A font that PDF readers supply themselves."""
    font = UnicodeCIDFont("STSong-Light")
    pdfmetrics.registerFont(font)
    return font.fontName
