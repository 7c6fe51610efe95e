"""Looks up a linear model's weights by the keys of its features."""

import numpy as np

from arcwise.treebank.arrays import Ints, offsets, stable_order, where

_KEY_BITS = 64
_GREATEST_KEY = np.uint64(np.iinfo(np.uint64).max)
# The weights of so many words fit in the processor's cache.
_CHUNK_WORDS = 256


class WeightTable:
    """A row of weights for each of some ascending keys, with a column for each label.

    Keys are hashes, and so evenly spread. Their top bits choose a bucket that holds hardly more
    than one of them, which is faster than a binary search.

    Attributes:
        unknown_row: The row that every other key gets. Its weights are 0.
    """

    def __init__(self, keys: Ints, weights: Ints) -> None:
        self.unknown_row = len(keys)
        self._weights = np.pad(weights, ((0, 1), (0, 0)))
        # The added key ends every search.
        self._keys = np.append(keys, _GREATEST_KEY)
        bucket_bits = len(keys).bit_length() + 1
        self._shift = np.uint64(_KEY_BITS - bucket_bits)
        buckets = (keys >> self._shift).astype(np.intp)
        bucket_sizes = np.bincount(buckets, minlength=1 << bucket_bits)
        self._bucket_start = offsets(bucket_sizes).astype(np.int32)

    def rows_of(self, keys: Ints) -> Ints:
        """Each key's row, found by linear probing from the start of its bucket."""
        rows = self._bucket_start.take((keys >> self._shift).view(np.int64))
        found = self._keys.take(rows)
        pending = where(found < keys)
        while len(pending):
            rows[pending] += 1
            found[pending] = self._keys.take(rows.take(pending))
            pending = pending[found.take(pending) < keys.take(pending)]
        return np.where(found == keys, rows, np.int32(self.unknown_row))

    def weights_of(self, rows: Ints) -> Ints:
        return self._weights.take(rows, axis=0)

    def scores(self, rows: Ints) -> Ints:
        """Each word's sum of weights for each label. `rows[t, w]` is word w's for template t."""
        word_count = rows.shape[1]
        label_count = self._weights.shape[1]
        scores = np.empty((word_count, label_count), np.int32)
        for start in range(0, word_count, _CHUNK_WORDS):
            chunk = slice(start, start + _CHUNK_WORDS)
            self.weights_of(rows[:, chunk]).sum(axis=0, dtype=np.int32, out=scores[chunk])
        return scores

    def add_scores(self, scores: Ints, words: Ints, rows: Ints) -> None:
        """Adds the weights of each row to the scores of its word. A word may have any number."""
        rows = rows.take(stable_order(words))
        counts = np.bincount(words, minlength=len(scores))
        starts = offsets(counts)
        # Words with as many rows make one table, which is summed at once.
        by_count = np.split(stable_order(counts), offsets(np.bincount(counts))[1:-1])
        for count, group in enumerate(by_count):
            if count and len(group):
                scores[group] += self.scores(
                    rows.take(starts.take(group) + np.arange(count)[:, None])
                )
