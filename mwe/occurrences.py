"""Sets of words in one shard, each with a label: the expressions that were found or annotated."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arcwise.models.integer_keys import pair_keys
from arcwise.treebank.arrays import (
    NO_ROWS,
    Ints,
    Mask,
    marked,
    mixed,
    offsets,
    owners,
    spread,
    where,
)


class Occurrences(NamedTuple):
    """Sets of words.

    Attributes:
        label: A number for each occurrence, such as that of its entry.
        sizes: How many words each has.
        words: The first occurrence's words in ascending order, then the second's, and so on.
    """

    label: Ints
    sizes: Ints
    words: Ints

    @classmethod
    def of_rows(cls, label: Ints, words: Ints) -> "Occurrences":
        """From a row of words for each, in which -1 is padding."""
        ordered = np.sort(words, axis=1)
        is_word = ordered >= 0
        return cls(label, np.count_nonzero(is_word, axis=1), ordered[is_word])

    @classmethod
    def stacked(cls, parts: Sequence["Occurrences"]) -> "Occurrences":
        """The parts one after another. There may be none."""
        return cls(
            label=np.concatenate([NO_ROWS, *(part.label for part in parts)]),
            sizes=np.concatenate([NO_ROWS, *(part.sizes for part in parts)]),
            words=np.concatenate([NO_ROWS, *(part.words for part in parts)]),
        )

    @property
    def owner(self) -> Ints:
        """The occurrence that each of `words` belongs to."""
        return owners(self.sizes)

    @property
    def first(self) -> Ints:
        return self.words.take(offsets(self.sizes)[:-1])

    @property
    def last(self) -> Ints:
        return self.words.take(offsets(self.sizes)[1:] - 1)

    @property
    def fingerprints(self) -> Ints:
        """64 bits that are equal for equal sets of words."""
        scrambled = mixed(self.words.astype(np.uint64) + np.uint64(1))
        sums: Ints = np.add.reduceat(scrambled, offsets(self.sizes)[:-1])
        return sums

    def take(self, rows: Ints) -> "Occurrences":
        sizes = self.sizes.take(rows)
        _, items = spread(offsets(self.sizes).take(rows), sizes)
        return Occurrences(self.label.take(rows), sizes, self.words.take(items))

    def grouped(self, values: list[str]) -> list[list[str]]:
        """A value for each of `words`, as a list for each occurrence."""
        return [values[start:stop] for start, stop in pairwise(offsets(self.sizes).tolist())]

    def overlaps(self, others: "Occurrences") -> Mask:
        """For each occurrence, whether it shares a word with one of the others."""
        is_shared = np.isin(self.words, others.words)
        return marked(self.owner.compress(is_shared), len(self.label))

    def is_among(self, others: "Occurrences") -> Mask:
        """For each occurrence, whether one of the others has exactly its words."""
        return np.isin(self.fingerprints, others.fingerprints)

    def distinct(self) -> "Occurrences":
        """The first for each set of words."""
        _, firsts = np.unique(self.fingerprints, return_index=True)
        return self.take(np.sort(firsts))

    def disjoint(self, *sort_keys: Ints, by_label: bool = False) -> "Occurrences":
        """Those that are taken greedily, in the order of the keys, so that no two share a word.

        With `by_label`, only occurrences that have the same label exclude each other.
        """
        # Ties are broken by the words' own places, so that the cuts between shards play no part.
        first = self.first
        shape = self._replace(words=self.words - first.take(self.owner)).fingerprints
        ranked = self.take(np.lexsort((shape, first, *reversed(sort_keys))))
        owner = ranked.owner
        items = ranked.words
        if by_label:
            items = pair_keys(ranked.label.take(owner), items)
        return ranked.take(where(_greedy_set_packing(owner, items, len(ranked.label))))

    def in_text_order(self) -> "Occurrences":
        return self.take(np.lexsort((self.label, self.last, self.first)))


def _greedy_set_packing(owner: Ints, items: Ints, set_count: int) -> Mask:
    """Which sets are kept, if each in turn is kept unless it shares an item with a kept one.

    `owner` has the number of the set that each item is in. A round keeps every set that is the
    earliest to claim each of its items, and drops those that overlap them.
    """
    distinct, item = np.unique(items, return_inverse=True)
    is_kept = np.zeros(set_count, bool)
    while len(owner):
        earliest_owner = np.full(len(distinct), set_count)
        np.minimum.at(earliest_owner, item, owner)
        loses_an_item = marked(owner.compress(earliest_owner.take(item) != owner), set_count)
        wins = ~loses_an_item.take(owner)
        is_kept[owner.compress(wins)] = True

        is_taken = marked(item.compress(wins), len(distinct))
        is_decided = marked(owner.compress(is_taken.take(item)), set_count)
        remains = ~is_decided.take(owner)
        owner = owner.compress(remains)
        item = item.compress(remains)
    return is_kept
