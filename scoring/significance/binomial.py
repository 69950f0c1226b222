"""The 2005 rule: two runs differ when their intervals on a proportion do not overlap."""

import numpy as np

from scoring.kind import Array


def margin(proportion: Array, trials: Array) -> Array:
    """Two standard errors of a proportion."""
    return 2 * np.sqrt(proportion * (1 - proportion) / trials)


def differences(proportions: Array, margins: Array) -> Array:
    """For arrays of shape (runs, proportions), which pairs of runs differ on any proportion."""
    above = np.zeros((len(proportions),) * 2, bool)
    for low, high in zip((proportions - margins).T, (proportions + margins).T, strict=True):
        above |= low[:, None] > high
    return above | above.T
