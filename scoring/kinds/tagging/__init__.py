"""Sequence tagging: named entities, chunks and parts of speech."""

from scoring.kinds.tagging.kind import Tagging

__all__ = ["Tagging"]
