"""From the bytes that people bring to text: size limits, archives and encodings."""

from scoring.files.archives import single, unpack
from scoring.files.file import File, Limits, limits, too_large_message
from scoring.files.text import decodings, guessed_encoding_message, read_lines, read_text

__all__ = [
    "File",
    "Limits",
    "decodings",
    "guessed_encoding_message",
    "limits",
    "read_lines",
    "read_text",
    "single",
    "too_large_message",
    "unpack",
]
