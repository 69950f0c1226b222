"""Classification: one label, or a set of labels, for each item."""

from scoring.kinds.classification.kind import Classification

__all__ = ["Classification"]
