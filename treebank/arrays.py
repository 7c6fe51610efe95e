"""Array idioms that several modules share."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

Ints: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Mask: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]

NO_ROWS: Ints = np.zeros(0, np.intp)


def where(mask: Mask) -> Ints:
    """The rows at which the mask is true."""
    return mask.nonzero()[0]


def marked(rows: Ints, size: int) -> Mask:
    """A mask of this size that is true at these rows."""
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask


def offsets(sizes: Ints) -> Ints:
    """Where each of these consecutive runs starts, and where the last one ends.

    The sizes [2, 0, 3] give [0, 2, 2, 5]. For a mask, it counts the true rows before each row.
    """
    result = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=result[1:])
    return result


def owners(sizes: Ints) -> Ints:
    """The number of its run, for each item of consecutive runs.

    The sizes [2, 0, 3] give [0, 0, 2, 2, 2].
    """
    return _owners(offsets(sizes))


def _owners(bounds: Ints) -> Ints:
    # np.repeat is several times slower on short runs.
    counts = np.bincount(bounds[1:], minlength=1)[:-1]
    return np.cumsum(counts, out=counts)


def spread(start: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Every integer of each range, as (number of the range, integer).

    The starts [5, 9] and the sizes [2, 1] give ([0, 0, 1], [5, 6, 9]).
    """
    bounds = offsets(sizes)
    owner = _owners(bounds)
    items = (start - bounds[:-1]).take(owner)
    items += np.arange(len(items))
    return owner, items


def run_starts(*keys: Ints) -> Mask:
    """True where a row differs from the row before it."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def ranks_in_runs(*keys: Ints) -> Ints:
    """Each row's number, from 0, among the neighbouring rows that have the same keys."""
    rows = np.arange(len(keys[0]))
    ranks: Ints = rows - np.maximum.accumulate(rows * run_starts(*keys))
    return ranks


def sorted_distinct(values: Ints) -> Ints:
    ordered = np.sort(values)
    return ordered.compress(run_starts(ordered))


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of non-negative keys. A plain sort of packed pairs is far faster."""
    bits = len(keys).bit_length()
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def batches(sizes: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices whose sizes add up to about the budget."""
    batch_of_row = offsets(sizes)[:-1] // budget
    starts = where(run_starts(batch_of_row)).tolist()
    return (slice(start, stop) for start, stop in pairwise([*starts, len(sizes)]))


def range_extreme(extreme: np.ufunc, values: Ints, start: Ints, stop: Ints) -> Ints:
    """The least or greatest of `values[start:stop]` for each non-empty range.

    Windows double in width, and two that overlap answer a range, so long ranges cost no more.
    """
    result = np.empty(len(start), values.dtype)
    pending = np.arange(len(start))
    width = 1
    while len(pending):
        result[pending] = extreme(values.take(start), values.take(stop - width))
        longer = where(stop - start > 2 * width)
        pending = pending.take(longer)
        start = start.take(longer)
        stop = stop.take(longer)
        values = extreme(values[:-width], values[width:])
        width *= 2
    return result


def mixed(values: Ints) -> Ints:
    """SplitMix64's scrambling of unsigned 64-bit integers."""
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(multiplier)
    scrambled: Ints = values ^ (values >> np.uint64(31))
    return scrambled


def renumbered(numbers: Ints) -> Ints:
    """The same distinctions in numbers from 0, with no gaps."""
    return np.unique(numbers, return_inverse=True)[1]
