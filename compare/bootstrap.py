"""The paired bootstrap (Efron 1979; Koehn 2004): could chance explain a difference in scores?"""

from typing import NamedTuple

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import Floats, Ints
from arcwise.treebank.errors import LimitError

# These two percentiles leave the middle 95% between them.
_INTERVAL = (2.5, 97.5)


class Difference(NamedTuple):
    """One system's F1 less another's, its 95% interval, and the two-sided p-value."""

    points: float
    low: float
    high: float
    p: float


def paired_bootstrap(first: Ints, second: Ints, samples: int, seed: int) -> Difference:
    """Scores two systems on the same resamplings of the sentences.

    Args:
        first: A row for each sentence, with the numerator and the denominator of its F1.
        second: The same for the other system.
        samples: How many times the sentences are drawn anew.
        seed: Makes the drawing repeatable.
    """
    if not 0 < samples <= limits.BOOTSTRAP_SAMPLES:
        raise LimitError(f"the bootstrap takes 1 to {limits.BOOTSTRAP_SAMPLES:,} samples")
    counts = np.hstack([first, second]).astype(float)
    sentences = len(counts)
    generator = np.random.default_rng(seed)
    totals = np.empty((samples, counts.shape[1]))
    for sample in range(samples):
        drawn = generator.integers(sentences, size=sentences)
        totals[sample] = np.bincount(drawn, minlength=sentences) @ counts

    differences = _f1_differences(totals)
    low, high = np.percentile(differences, _INTERVAL).tolist()
    rarer_side = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    # Adding one keeps p above 0, which no number of samples could justify.
    p = min(1.0, 2 * (int(rarer_side) + 1) / (samples + 1))
    (points,) = _f1_differences(counts.sum(0, keepdims=True)).tolist()
    return Difference(points, low, high, p)


def _f1_differences(totals: Floats) -> Floats:
    f1 = 100 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)
    return f1[:, 0] - f1[:, 1]
