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
    """The shape of a shard's basic trees.

    Each cycle is cut above its first word, which makes a forest. The cycle's other words
    dominate the same words as that one, and take their answers from it.

    Attributes:
        parent: Each node's head in that forest.
        leader: The node whose answers each node takes: its cycle's first word, or itself.
        on_cycle: Whether following heads leads back to the node.
        level: The number of nodes from each node up to the top of its tree, both included.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.parent = graph.head
        self.leader = graph.rows
        self.on_cycle: Mask = np.zeros(graph.size, bool)
        self.level, jump_ends = self._sum_upwards(np.ones(graph.size, np.int32))
        self.has_cycles = bool((jump_ends != graph.nowhere).any())
        if self.has_cycles:
            self._cut_cycles(jump_ends)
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

    def _cut_cycles(self, jump_ends: Ints) -> None:
        """A jump that is longer than its sentence ends on a cycle, if not at `nowhere`."""
        graph = self.graph
        self.on_cycle = marked(jump_ends, graph.size) & graph.is_node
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
        rootless = (self.parent == self.graph.nowhere) & ~self.graph.is_root
        if rootless[: self.graph.word_count].any():
            rootless_above, _ = self._sum_upwards(rootless.astype(np.int32))
            rootless |= rootless_above > 0
        depth[rootless] = np.nan
        return depth

    @lazy
    def _preorder(self) -> tuple[Ints, Ints, Ints]:
        """Each node's number in a walk down the forest, and the range of numbers it dominates."""
        size = self._sizes_in_forest()
        number, _ = self._sum_upwards(self._steps_from_parent(size))
        number = (number - 1).astype(np.intp)
        number[self.graph.nowhere] = self.graph.nowhere
        if not self.has_cycles:
            return number, number, number + size
        return number, number.take(self.leader), (number + size).take(self.leader)

    def _sizes_in_forest(self) -> Ints:
        """The size of each node's subtree, added up from the deepest level."""
        by_level = stable_order(self.level)
        bounds = offsets(np.bincount(self.level)).tolist()
        deepest = len(bounds) - 2
        size = np.ones(self.graph.size, np.int32)
        for level in range(deepest, 1, -1):
            nodes = by_level[bounds[level] : bounds[level + 1]]
            np.add.at(size, self.parent.take(nodes), size.take(nodes))
        return size

    def _steps_from_parent(self, size: Ints) -> Ints:
        """How long after its parent a preorder walk reaches each node.

        That is one step, and one for each node in the subtrees of its earlier siblings.
        """
        by_parent = stable_order(self.parent)
        size_before = offsets(size.take(by_parent))
        first_child = offsets(np.bincount(self.parent))
        first_sibling = first_child.take(self.parent.take(by_parent))
        steps = np.empty(self.graph.size, np.int32)
        steps[by_parent] = size_before[:-1] - size_before.take(first_sibling) + 1
        return steps

    @lazy
    def projective_order(self) -> Ints:
        """Each node's number in an order in which heads keep their sides, and no arcs cross."""
        number, _, stop = self._preorder
        is_before_head = (self.graph.rows < self.parent) & (self.parent != self.graph.nowhere)
        # Unlike in the preorder, a word waits for the subtrees of its dependents on the left.
        waiting_above, _ = self._sum_upwards(is_before_head.astype(np.int32))
        waited_for = np.bincount(self.parent, (stop - number) * is_before_head, self.graph.size)
        order: Ints = number - waiting_above + waited_for.astype(np.intp)
        return order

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
        lower_number = number.take(lower)
        return (start.take(upper) <= lower_number) & (lower_number < stop.take(upper))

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
        """True at the words whose arc passes over a word that their head does not dominate."""
        number, start, stop = self._preorder
        number = number.astype(np.int32)
        words, _, _ = self._long_arcs
        heads = self.graph.head.take(words)
        return self._reaches_outside(number, number, start.take(heads), stop.take(heads) - 1)

    def crossed_by(self, chosen: Mask) -> Mask:
        """True at the words whose arc crosses the arc of a chosen word."""
        words, left, right = self._long_arcs
        picked = where(chosen.take(words))
        lefts = left.take(picked).astype(np.int32)
        rights = right.take(picked).astype(np.int32)
        # These become the furthest words, to the left and right, that a chosen arc links to each.
        least = self.graph.rows.astype(np.int32)
        greatest = self.graph.rows.astype(np.int32)
        np.minimum.at(least, rights, lefts)
        np.maximum.at(greatest, lefts, rights)
        return self._reaches_outside(least, greatest, left, right)

    @lazy
    def crossed(self) -> Mask:
        """True at the words whose arc crosses another."""
        return self.crossed_by(self.graph.is_word)

    @lazy
    def crossing_candidates(self) -> Runs:
        """From each crossed word to all the crossed words of its sentence."""
        rank = offsets(self.crossed)
        start = rank.take(self.graph.first_word)
        stop = np.where(self.crossed, rank.take(self.graph.sentence_stop), start)
        return Runs(where(self.crossed), start, stop)

    def cross(self, one: Ints, other: Ints) -> Mask:
        """Row by row, whether the arcs of the two words cross."""
        head = self.graph.head
        nowhere = self.graph.nowhere
        one_head = head.take(one)
        other_head = head.take(other)
        left = np.minimum(one, one_head)
        right = np.maximum(one, one_head)
        other_left = np.minimum(other, other_head)
        other_right = np.maximum(other, other_head)
        interleaved = (left < other_left) & (other_left < right) & (right < other_right)
        interleaved |= (other_left < left) & (left < other_right) & (other_right < right)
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
        """The number of gaps between the stretches of words that each subtree covers.

        A subtree has one stretch for each of its words whose left neighbour is outside it.
        """
        graph = self.graph
        stretches = np.zeros(graph.size)
        for nodes in self._climb(graph.rows[: graph.word_count], graph.prev[: graph.word_count]):
            np.add.at(stretches, nodes, 1.0)
        return np.where(graph.is_word, stretches.take(self.leader) - 1, np.nan)

    @lazy
    def ill_nested(self) -> Mask:
        """True at the words whose subtree interleaves with a disjoint one.

        Disjoint subtrees interleave just when an arc in one crosses an arc in the other.
        """
        head = self.graph.head
        found = np.zeros(self.graph.size, bool)
        crossed, start, stop = self.crossing_candidates
        assert crossed is not None
        sizes = (stop - start).take(crossed)
        for batch in batches(sizes, limits.TABLE_ROWS):
            owner, items = spread(start.take(crossed[batch]), sizes[batch])
            one = crossed[batch].take(owner)
            other = crossed.take(items)
            one_head = head.take(one)
            other_head = head.take(other)
            apart = self.cross(one, other) & ~self.dominates(other_head, one_head)
            for nodes in self._climb(one_head[apart], other_head[apart]):
                found[nodes] = True
        return found.take(self.leader)
