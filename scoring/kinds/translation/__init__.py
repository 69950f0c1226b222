"""Machine translation, scored by BLEU and chrF."""

from scoring.kinds.translation.kind import Translation

__all__ = ["Translation"]
