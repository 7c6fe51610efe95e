"""The arcs among which a search may choose, with their costs."""

from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Floats, Ints, ranks_in_runs, run_starts, spread, where

# An arc that is not among the options costs this much.
UNLISTED_COST = 100.0


class Options(NamedTuple):
    """A row for each possible arc, in the order of their words.

    Attributes:
        word: Its dependent.
        head: Its head: a row, or ROOT_HEAD.
        label: The number of its relation.
        cost: How unlikely it is. The costs of a tree's arcs add up.
    """

    word: Ints
    head: Ints
    label: Ints
    cost: Floats

    def take(self, rows: Ints) -> "Options":
        return Options(*(column.take(rows) for column in self))

    @classmethod
    def stacked(cls, parts: "list[Options]") -> "Options":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def cheapest(self, count: int, *groups: Ints) -> "Options":
        """The cheapest few of each word, or of each group within a word, from the cheapest up."""
        order = np.lexsort((self.cost, *groups, self.word))
        ranks = ranks_in_runs(self.word.take(order), *(group.take(order) for group in groups))
        return self.take(order.take(where(ranks < count)))

    def rows_of(self, words: Ints) -> tuple[Ints, Ints]:
        """Each pair of a place among these words and the row of one of that word's options."""
        start = np.searchsorted(self.word, words)
        return spread(start, np.searchsorted(self.word, words, "right") - start)

    def find(self, words: Ints, heads: Ints, labels: Ints | None = None) -> Ints:
        """The row of each word's cheapest option with this head and label, or -1."""
        owner, rows = self.rows_of(words)
        fits = self.head.take(rows) == heads.take(owner)
        if labels is not None:
            fits &= self.label.take(rows) == labels.take(owner)
        owner, rows = owner.compress(fits), rows.compress(fits)
        order = np.lexsort((self.cost.take(rows), owner))
        first = order.compress(run_starts(owner.take(order)))
        found = np.full(len(words), -1)
        found[owner.take(first)] = rows.take(first)
        return found

    def costs(self, rows: Ints) -> Floats:
        """The cost of what `find` found."""
        return np.append(self.cost, UNLISTED_COST).take(rows)
