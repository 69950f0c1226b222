"""Word segmentation, scored as in the 2005 SIGHAN bakeoff."""

from scoring.kinds.segmentation.kind import Segmentation

__all__ = ["Segmentation"]
