"""SVG to PDF. A PDF string has one font and no fallback, so each script is given its own."""

import io
import itertools
import subprocess
import threading
import unicodedata
from functools import cache, lru_cache

from reportlab.graphics import renderPDF
from reportlab.graphics.shapes import Group, String
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from svglib.svglib import svg2rlg

# ReportLab's fonts are shared by the whole process, and are not safe across threads.
_LOCK = threading.Lock()
#: Fontconfig's patterns, in order of choice. The first two are as wide as the plots' Helvetica.
_FONTS = ("Liberation Sans", "Arial", ":lang=ru", ":lang=zh-cn", ":lang=ko")
_SHIFTS = {"middle": 0.5, "end": 1.0}


@lru_cache(maxsize=128)
def convert(svg: str) -> bytes:
    with _LOCK:
        drawing = svg2rlg(io.BytesIO(svg.encode()))
        assert drawing is not None
        _mix_fonts(drawing)
        drawing.initialFontName = _font_for("0")
        return renderPDF.drawToString(drawing)


def _mix_fonts(group: Group) -> None:
    for at, shape in enumerate(group.contents):
        if isinstance(shape, Group):
            _mix_fonts(shape)
        elif isinstance(shape, String):
            group.contents[at] = _by_script(shape)


def _by_script(string: String) -> Group:
    """The string as pieces of one font each, which together keep its alignment."""
    pieces = []
    for font, letters in itertools.groupby(string.text, _font_for):
        piece = string.copy()
        piece.text, piece.fontName, piece.textAnchor = "".join(letters), font, "start"
        pieces.append(piece)
    widths = [pdfmetrics.stringWidth(p.text, p.fontName, p.fontSize) for p in pieces]
    x = string.x - sum(widths) * _SHIFTS.get(string.textAnchor, 0)
    for piece, width in zip(pieces, widths, strict=True):
        piece.x, x = x, x + width
    return Group(*pieces)


def _font_for(letter: str) -> str:
    """An installed font is best: it can be embedded, as publishers require."""
    for pattern in _FONTS:
        font = _installed(pattern)
        if font and ord(letter) in font.face.charToGlyph:
            return font.fontName
    is_cjk = unicodedata.east_asian_width(letter) in "WF" and ord(letter) <= 0xFFFF
    return _readers_chinese() if is_cjk else "Helvetica"


@cache
def _installed(pattern: str) -> TTFont | None:
    """A matching TrueType font. ReportLab reads no other kind."""
    command = ["fc-list", "--format=%{file}\n", f"{pattern}:fontformat=TrueType:slant=0"]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, timeout=20).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    for path in sorted(listed.splitlines(), key=_oddness):
        try:
            font = TTFont(f"installed-{_FONTS.index(pattern)}", path)
        except (TTFError, OSError):
            continue
        pdfmetrics.registerFont(font)
        return font
    return None


def _oddness(path: str) -> tuple[bool, bool, int, str]:
    """Puts a regular sans serif first."""
    return "bold" in path.lower(), "sans" not in path.lower(), len(path), path


@cache
def _readers_chinese() -> str:
    """A font that PDF readers supply themselves."""
    font = UnicodeCIDFont("STSong-Light")
    pdfmetrics.registerFont(font)
    return font.fontName
