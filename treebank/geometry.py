"""Depth, dominance, crossing arcs and gaps, for trees and for broken trees alike."""

from collections.abc import Iterator

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import (
    Floats,
    Ints,
    Mask,
    batches,
    marked,
    offsets,
    range_extreme,
    spread,
    stable_order,
    where,
)
from arcwise.treebank.graph import Graph, Runs
from arcwise.treebank.lazy import lazy


class Geometry:
    """Each cycle is cut above its first word, which makes a forest. The cycle's other words
    dominate the same words as that one, and take their answers from it.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.parent = graph.head
        self.leader = graph.rows
        self.on_cycle: Mask = np.zeros(graph.size, bool)
        self.level, beyond = self._sum_upwards(np.ones(graph.size, np.int32))
        self.has_cycles = bool((beyond != graph.nowhere).any())
        if self.has_cycles:
            self._cut_cycles(beyond)
            self.level, _ = self._sum_upwards(np.ones(graph.size, np.int32))

    def _sum_upwards(self, values: Ints) -> tuple[Ints, Ints]:
        """Sums over each node and its ancestors, by jumps that double, and where the jumps end."""
        nowhere = self.graph.nowhere
        total = values.copy()
        jump = self.parent
        total[nowhere] = 0
        for _ in range(int(self.graph.sentence_lengths.max(initial=0)).bit_length()):
            total += total.take(jump)
            jump = jump.take(jump)
            if jump.min() == nowhere:
                break
        return total, jump

    def _cut_cycles(self, beyond: Ints) -> None:
        graph = self.graph
        self.on_cycle = marked(beyond, graph.size) & graph.is_node
        first = graph.rows
        jump = graph.head
        for _ in range(int(graph.sentence_lengths.max()).bit_length()):
            first = np.minimum(first, first.take(jump))
            jump = jump.take(jump)
        self.leader = np.where(self.on_cycle, first, graph.rows)
        self.parent = np.where(self.on_cycle & (first == graph.rows), graph.nowhere, graph.head)

    @lazy
    def depth(self) -> Floats:
        """Steps up to a root; absent where the heads lead to none."""
        depth = self.level - 1.0
        loose = (self.parent == self.graph.nowhere) & ~self.graph.is_root
        if loose[: self.graph.word_count].any():
            loose |= self._sum_upwards(loose.astype(np.int32))[0] > 0
        depth[loose] = np.nan
        return depth

    @lazy
    def _preorder(self) -> tuple[Ints, Ints, Ints]:
        """Each node's number in a walk down the forest, and the range of numbers it dominates."""
        parent = self.parent
        nowhere = self.graph.nowhere
        by_level = stable_order(self.level)
        bounds = offsets(np.bincount(self.level)).tolist()
        size = np.ones(len(parent), np.int32)
        for level in range(len(bounds) - 2, 1, -1):
            nodes = by_level[bounds[level] : bounds[level + 1]]
            np.add.at(size, parent.take(nodes), size.take(nodes))
        by_parent = stable_order(parent)
        ahead = offsets(size.take(by_parent))
        eldest = offsets(np.bincount(parent))
        step = np.empty(len(parent), np.int32)
        step[by_parent] = ahead[:-1] - ahead.take(eldest.take(parent.take(by_parent))) + 1
        number = self._sum_upwards(step)[0] - 1
        number = number.astype(np.intp)
        number[nowhere] = nowhere
        if self.leader is self.graph.rows:
            return number, number, number + size
        return number, number.take(self.leader), (number + size).take(self.leader)

    def below_any(self, uppers: Ints) -> Mask:
        """True at these nodes and below them."""
        number, start, stop = self._preorder
        furthest = np.zeros(len(number), np.int32)
        furthest[start.take(uppers)] = stop.take(uppers)
        below: Mask = np.maximum.accumulate(furthest).take(number) > number
        return below

    @lazy
    def subtree_size(self) -> Floats:
        _, start, stop = self._preorder
        return np.where(self.graph.is_word, stop - start, np.nan)

    def dominates(self, upper: Ints, lower: Ints) -> Mask:
        """Whether each lower node is the upper one or below it."""
        number, start, stop = self._preorder
        at = number.take(lower)
        return (start.take(upper) <= at) & (at < stop.take(upper))

    @lazy
    def descendants_and_self(self) -> Runs:
        number, start, stop = self._preorder
        nodes = np.empty_like(self.graph.rows)
        nodes[number] = self.graph.rows
        return Runs(nodes, start, stop)

    @lazy
    def _long_arcs(self) -> tuple[Ints, Ints, Ints]:
        """The words with another word between them and their head, and their arcs' two ends."""
        head = self.graph.head
        words = where((np.abs(head - self.graph.rows) > 1) & (head != self.graph.nowhere))
        heads = head.take(words)
        return words, np.minimum(words, heads), np.maximum(words, heads)

    def _reaches_outside(self, least: Ints, greatest: Ints, low: Ints, high: Ints) -> Mask:
        """True at long arcs over a word whose `least` is below low or `greatest` above high."""
        words, left, right = self._long_arcs
        outside = range_extreme(np.minimum, least, left + 1, right) < low
        outside |= range_extreme(np.maximum, greatest, left + 1, right) > high
        return marked(words[outside], self.graph.size)

    @lazy
    def nonprojective(self) -> Mask:
        number, start, stop = self._preorder
        number = number.astype(np.int32)
        heads = self.graph.head.take(self._long_arcs[0])
        return self._reaches_outside(number, number, start.take(heads), stop.take(heads) - 1)

    def crossed_by(self, chosen: Mask) -> Mask:
        """True at the words whose arc crosses the arc of a chosen word."""
        words, left, right = self._long_arcs
        picked = where(chosen.take(words))
        lefts = left.take(picked).astype(np.int32)
        rights = right.take(picked).astype(np.int32)
        least = self.graph.rows.astype(np.int32)
        greatest = self.graph.rows.astype(np.int32)
        np.minimum.at(least, rights, lefts)
        np.maximum.at(greatest, lefts, rights)
        return self._reaches_outside(least, greatest, left, right)

    @lazy
    def crossed(self) -> Mask:
        return self.crossed_by(self.graph.is_word)

    @lazy
    def crossing_candidates(self) -> Runs:
        """From each crossed word to all the crossed words of its sentence."""
        rank = offsets(self.crossed)
        start = rank.take(self.graph.first_word)
        return Runs(
            where(self.crossed),
            start,
            np.where(self.crossed, rank.take(self.graph.sentence_stop), start),
        )

    def cross(self, one: Ints, other: Ints) -> Mask:
        head = self.graph.head
        nowhere = self.graph.nowhere
        one_head = head.take(one)
        other_head = head.take(other)
        a = np.minimum(one, one_head)
        b = np.maximum(one, one_head)
        c = np.minimum(other, other_head)
        d = np.maximum(other, other_head)
        interleaved = ((a < c) & (c < b) & (b < d)) | ((c < a) & (a < d) & (d < b))
        crossing: Mask = interleaved & (one_head != nowhere) & (other_head != nowhere)
        return crossing

    def _climb(self, nodes: Ints, avoided: Ints) -> Iterator[Ints]:
        """These nodes and their ancestors, as far as they do not dominate the avoided ones."""
        while len(nodes):
            going = where(~self.dominates(nodes, avoided) & (nodes != self.graph.nowhere))
            nodes = nodes.take(going)
            avoided = avoided.take(going)
            yield nodes
            nodes = self.parent.take(nodes)

    @lazy
    def gap_degree(self) -> Floats:
        """A subtree has one stretch for each of its words whose left neighbour is outside it."""
        graph = self.graph
        stretches = np.zeros(graph.size)
        for nodes in self._climb(graph.rows[: graph.word_count], graph.prev[: graph.word_count]):
            np.add.at(stretches, nodes, 1.0)
        return np.where(graph.is_word, stretches.take(self.leader) - 1, np.nan)

    @lazy
    def ill_nested(self) -> Mask:
        """Disjoint subtrees interleave just when an arc in one crosses an arc in the other."""
        head = self.graph.head
        found = np.zeros(self.graph.size, bool)
        crossed, start, stop = self.crossing_candidates
        assert crossed is not None
        sizes = (stop - start).take(crossed)
        for batch in batches(sizes, limits.TABLE_ROWS):
            owner, items = spread(start.take(crossed[batch]), sizes[batch])
            one = crossed[batch].take(owner)
            other = crossed.take(items)
            mine = head.take(one)
            theirs = head.take(other)
            apart = self.cross(one, other) & ~self.dominates(theirs, mine)
            for nodes in self._climb(mine[apart], theirs[apart]):
                found[nodes] = True
        return found.take(self.leader)
