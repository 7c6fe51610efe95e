"""Statistical inference from counts: 95% confidence intervals, and log-likelihood."""

import numpy as np

from arcwise.treebank.arrays import Floats

# 95% of the normal distribution lies within so many standard deviations of its mean.
_Z = 1.959963984540054
_TAIL = 0.025


def share_interval(counts: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Wilson's score interval for each count's share of its total."""
    centre = counts + _Z**2 / 2
    reach = _Z * np.sqrt(counts * (totals - counts) / totals + _Z**2 / 4)
    scale = totals + _Z**2
    return np.clip((centre - reach) / scale, 0, 1), np.clip((centre + reach) / scale, 0, 1)


def count_interval(counts: Floats) -> tuple[Floats, Floats]:
    """The score interval for the mean of each Poisson count.

    It is Wilson's interval for a total without limit. That suits a rate, since one word may have
    several matches.
    """
    centre = counts + _Z**2 / 2
    reach = _Z * np.sqrt(counts + _Z**2 / 4)
    return np.maximum(centre - reach, 0), centre + reach


def middle_range(draws: Floats) -> tuple[Floats, Floats]:
    """For each row of random draws, two of them between which at least 95% lie. NaN is no draw."""
    ordered = np.sort(draws, axis=1)
    last = np.maximum((~np.isnan(draws)).sum(axis=1) - 1, 0)
    left_out = (last * _TAIL).astype(np.intp)
    rows = np.arange(len(draws))
    return ordered[rows, left_out], ordered[rows, last - left_out]


def log_likelihood_term(observed: Floats, expected: Floats) -> Floats:
    """One cell's part of G², 2 O ln(O/E), which is 0 for an empty cell."""
    ratio = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    return 2 * observed * np.log(ratio)
