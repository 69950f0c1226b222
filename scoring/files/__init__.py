"""From the bytes that people bring to text: size limits, archives and encodings."""

from scoring.files.archives import single, unpack
from scoring.files.file import File, Limits, limits, too_large_message
from scoring.files.text import decodings, read_lines, read_text

__all__ = [
    "File",
    "Limits",
    "decodings",
    "limits",
    "read_lines",
    "read_text",
    "single",
    "too_large_message",
    "unpack",
]
