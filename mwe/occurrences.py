"""Sets of words in one shard, each with a label: the expressions that were found or annotated."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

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
    """`words` has the first occurrence's words in ascending order, then the second's, and so on."""

    label: Ints
    sizes: Ints
    words: Ints

    @classmethod
    def of_rows(cls, label: Ints, words: Ints) -> "Occurrences":
        """From a row of words for each, in which -1 is padding."""
        ordered = np.sort(words, axis=1)
        return cls(label, np.count_nonzero(ordered >= 0, axis=1), ordered[ordered >= 0])

    @classmethod
    def stacked(cls, parts: Sequence["Occurrences"]) -> "Occurrences":
        return cls(*map(np.concatenate, zip([NO_ROWS] * 3, *parts, strict=True)))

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
        items = spread(offsets(self.sizes).take(rows), sizes)[1]
        return Occurrences(self.label.take(rows), sizes, self.words.take(items))

    def grouped(self, values: list[str]) -> list[list[str]]:
        """A value for each of `words`, as a list for each occurrence."""
        return [values[start:stop] for start, stop in pairwise(offsets(self.sizes).tolist())]

    def touching(self, other: "Occurrences") -> Mask:
        return marked(self.owner.compress(np.isin(self.words, other.words)), len(self.label))

    def distinct(self) -> "Occurrences":
        """The first for each set of words."""
        return self.take(np.sort(np.unique(self.fingerprints, return_index=True)[1]))

    def disjoint(self, *preferences: Ints, by_label: bool = False) -> "Occurrences":
        """Taken greedily, least preferences first, so that no two (of a label) share a word."""
        # Ties are broken by the words' own places, so that the cuts between shards play no part.
        first = self.first
        shape = self._replace(words=self.words - first.take(self.owner)).fingerprints
        ranked = self.take(np.lexsort((shape, first, *reversed(preferences))))
        owner = ranked.owner
        claims = ranked.words + (ranked.label.take(owner) << 32 if by_label else 0)
        places, place = np.unique(claims, return_inverse=True)
        kept = np.zeros(len(ranked.label), bool)
        while len(owner):
            best = np.full(len(places), len(kept))
            np.minimum.at(best, place, owner)
            wins = ~marked(owner.compress(best.take(place) != owner), len(kept)).take(owner)
            kept[owner.compress(wins)] = True
            is_taken = marked(place.compress(wins), len(places)).take(place)
            undecided = ~marked(owner.compress(is_taken), len(kept)).take(owner)
            owner = owner.compress(undecided)
            place = place.compress(undecided)
        return ranked.take(where(kept))

    def in_text_order(self) -> "Occurrences":
        return self.take(np.lexsort((self.label, self.last, self.first)))
