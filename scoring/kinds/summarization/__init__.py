"""Summarization, scored by ROUGE."""

from scoring.kinds.summarization.kind import Summarization

__all__ = ["Summarization"]
