"""Summarization, scored by ROUGE."""

from scoring.summarization.kind import Summarization

__all__ = ["Summarization"]
