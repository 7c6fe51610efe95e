"""The order of a shard's sentences, while some are split and others joined."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from arcwise.repair.rows import NEXT, PREVIOUS, PassedOver
from arcwise.repair.sentences.joining import OUTSIDE_DOCUMENT
from arcwise.treebank.arrays import Ints, offsets, sorted_distinct
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard


class SentenceOrder:
    """Knows each sentence by a number. Those that were read keep theirs, and new ones count on.

    The first part of a split sentence keeps its number, and so does the first of joined ones. A
    *passage* is a run of the sentences that were read, which joins have tied together. It is the
    smallest stretch of the file that can be replaced by what has become of it.

    Attributes:
        count: How many numbers have been given out.
        regrouped: Each sentence that came of a split or a join, in the order of the events.
        edges_tried: The sides on which a join has looked for a neighbour beyond the shard.
    """

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self._read = shard.graph.sentence_count
        self.count = self._read
        self.regrouped: list[int] = []
        self.edges_tried: set[str] = set()
        self._sources: dict[int, int] = {}
        # Only the neighbours that have changed are listed.
        self._neighbours: dict[tuple[int, str], int | None] = {}
        self._gone: set[int] = set()
        # The sentences, as read, that are in one passage with the one before.
        self._tied: set[int] = set()
        self._parts_gained = Counter[int]()

    # Changes

    def add_after(self, sentence: int) -> int:
        """Returns the number of a new sentence, which has been split off this one."""
        new = self.count
        self.count += 1
        self._sources[new] = self.source(sentence)
        self._parts_gained[self.source(sentence)] += 1
        self._link(new, self._beside(sentence, NEXT))
        self._link(sentence, new)
        self.regrouped += [sentence, new]
        return new

    def absorb_next(self, sentence: int) -> None:
        second = self.neighbour(sentence, NEXT)
        if self.source(second) != self.source(sentence):
            self._tied.add(self.source(second))
        self._parts_gained[self.source(second)] -= 1
        self._gone.add(second)
        self._link(sentence, self._beside(second, NEXT))
        self.regrouped.append(sentence)

    def _link(self, first: int, second: int | None) -> None:
        self._neighbours[first, NEXT] = second
        if second is not None:
            self._neighbours[second, PREVIOUS] = first

    # Neighbours

    def _beside(self, sentence: int, side: str) -> int | None:
        if (sentence, side) in self._neighbours:
            return self._neighbours[sentence, side]
        other = sentence + 1 if side == NEXT else sentence - 1
        return other if 0 <= other < self._read else None

    def neighbour(self, sentence: int, side: str) -> int:
        """The sentence on that side. Raises PassedOver if the file has none right there."""
        other = self._beside(sentence, side)
        if other is None:
            self.edges_tried.add(side)
            raise PassedOver(OUTSIDE_DOCUMENT)
        earlier, later = sorted([self.source(sentence), self.source(other)])
        if earlier != later:
            if self._pieces[later - 1] != self._pieces[later]:
                raise PassedOver(OUTSIDE_DOCUMENT)
            blocks = self._shard.structure.sentence_block
            if blocks[later - 1] + 1 != blocks[later]:
                raise PassedOver("the sentence on that side is malformed")
        return other

    @lazy
    def _pieces(self) -> Ints:
        origins = self._shard.origins
        return origins.piece_of(origins.first_lines)

    def updated(self, sentences: Ints, since: int) -> Ints:
        """These sentences after the events from `regrouped[since]` on, and all that those made."""
        if len(self.regrouped) == since:
            return sentences
        together = sorted_distinct(np.concatenate([sentences, self.regrouped[since:]]))
        return together[~np.isin(together, list(self._gone))]

    # What a sentence comes from

    def source(self, sentence: int) -> int:
        """The sentence, as read, whose place in the file this one answers to."""
        return self._sources.get(sentence, sentence)

    def sources(self, sentences: Ints) -> Ints:
        if not self._sources:
            return sentences
        return np.array(list(map(self.source, sentences.tolist())), np.intp)

    def passages(self, sentences: Ints) -> tuple[Ints, Ints]:
        """The first and the last sentence, as read, of each one's passage."""
        sources = self.sources(sentences)
        if not self._tied:
            return sources, sources
        starts = np.setdiff1d(np.arange(self._read + 1), list(self._tied))
        following = np.searchsorted(starts, sources, side="right")
        return starts.take(following - 1), starts.take(following) - 1

    def totals(self, sentences: Ints, amounts: Ints) -> Ints:
        """For each sentence, the sum over its passage of the amounts of the sentences as read."""
        if not self._tied:
            return amounts.take(self.sources(sentences))
        first, last = self.passages(sentences)
        running = offsets(amounts)
        sums: Ints = running.take(last + 1) - running.take(first)
        return sums

    def parts_gained(self, sentence: int) -> int:
        """How many more sentences answer to this one's source than did at first."""
        return self._parts_gained[self.source(sentence)]

    def within(self, first: int, last: int) -> Iterator[int]:
        """The sentences that a passage has now, in order."""
        sentence: int | None = first
        while sentence is not None and self.source(sentence) <= last:
            yield sentence
            sentence = self._beside(sentence, NEXT)
