"""The single steps of paths, as arrays of one shard."""

import numpy as np

from arcwise.logic.language import syntax as s
from arcwise.treebank.arrays import Ints, Mask, sorted_distinct, where
from arcwise.treebank.column import Column
from arcwise.treebank.graph import Runs
from arcwise.treebank.shard import Shard


def having(column: Column, wanted: s.Values) -> Mask:
    """True at the rows that have one of the values."""
    return column.having(column.vocabulary.accepting(wanted.exact, wanted.families))


class Steps:
    """Gives each step in the forms that evaluation needs: a function, runs, arcs or a test."""

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self._graph = shard.graph
        self._arc_runs: dict[s.Arc, Runs] = {}

    def function(self, step: s.Path) -> Ints:
        """Where one of the SINGLE_STEPS leads from each node."""
        graph = self._graph
        match step:
            case s.HEAD:
                return graph.head
            case s.NEXT:
                return graph.next
            case s.PREV:
                return graph.prev
        return graph.next_node if step is s.NEXT_NODE else graph.prev_node

    def children_in(self, chosen: Mask) -> Ints:
        """How many of each node's children are chosen."""
        counts = np.bincount(self._graph.head.take(where(chosen)), minlength=self._graph.size)
        counts[self._graph.nowhere] = 0
        return counts

    def arcs(self, arc: s.Arc) -> tuple[Ints, Ints]:
        """The sources and targets of an enhanced step."""
        enhanced = self._shard.enhanced
        chosen = having(enhanced.labels, arc.relations) if arc.relations else None
        heads, nodes = enhanced.arcs(chosen)
        return (nodes, heads) if arc.upward else (heads, nodes)

    def runs(self, step: s.Path) -> Runs:
        """The nodes that the step reaches from each node.

        For `sibling` and `crossing` these are candidates, which `related` has to confirm.
        """
        graph = self._graph
        match step:
            case s.CHILD:
                return graph.children
            case s.SIBLING:
                return graph.siblings_and_self
            case s.AFTER:
                return graph.after
            case s.BEFORE:
                return graph.before
            case s.ANYWHERE:
                return graph.anywhere
            case s.ALL_NODES:
                return graph.all_nodes
            case s.BELOW:
                return self._shard.attributes.geometry.descendants_and_self
            case s.CROSSING:
                return self._shard.attributes.geometry.crossing_candidates
        assert isinstance(step, s.Arc)
        if step not in self._arc_runs:
            source, target = np.divmod(self._packed_arcs(step), graph.size)
            self._arc_runs[step] = Runs.of_arcs(source, target, graph.size)
        return self._arc_runs[step]

    def _packed_arcs(self, arc: s.Arc) -> Ints:
        """One number for each pair of nodes that the step joins, however many arcs do so."""
        source, target = self.arcs(arc)
        return sorted_distinct(source * self._graph.size + target)

    def related(self, step: s.Path, source: Ints, target: Ints) -> Mask:
        """Row by row, whether the step leads from source to target, two nodes of one sentence."""
        graph = self._graph
        result: Mask
        match step:
            case s.CHILD:
                result = graph.head.take(target) == source
            case _ if step in s.SINGLE_STEPS:
                result = self.function(step).take(source) == target
            case s.SIBLING:
                head = graph.head.take(source)
                share_head = (head == graph.head.take(target)) & (head != graph.nowhere)
                result = share_head & (source != target)
            case s.AFTER:
                result = (graph.after.start.take(source) <= target) & (target < graph.word_count)
            case s.BEFORE:
                result = target < graph.before.stop.take(source)
            case s.ANYWHERE:
                result = target < graph.word_count
            case s.ALL_NODES:
                result = target < graph.nowhere
            case s.BELOW:
                result = self._shard.attributes.geometry.dominates(source, target)
            case s.ABOVE:
                result = self._shard.attributes.geometry.dominates(target, source)
            case s.CROSSING:
                result = self._shard.attributes.geometry.cross(source, target)
            case _:
                assert isinstance(step, s.Arc)
                result = np.isin(source * graph.size + target, self._packed_arcs(step))
        return result
