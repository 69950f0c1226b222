"""From the bytes that people bring to text: size limits, archives and encodings."""

from scoring.files.archives import single, unpack
from scoring.files.encodings import ENCODINGS
from scoring.files.file import File, Limits, limits, too_large_message
from scoring.files.text import read_lines, read_text

__all__ = [
    "ENCODINGS",
    "File",
    "Limits",
    "limits",
    "read_lines",
    "read_text",
    "single",
    "too_large_message",
    "unpack",
]
