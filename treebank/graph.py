"""The shape of a shard's sentences: word order, the basic tree and the enhanced graph.

An array over nodes has a row for each word, then for each empty node, and last one spare row,
`nowhere`, at which nothing holds. A missing head points there, so lookups need no special case.
"""

from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, Mask, marked, offsets, owners, spread, stable_order, where
from arcwise.treebank.column import Column
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.structure import Structure
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD


class Runs(NamedTuple):
    """A relation in which node n reaches `nodes[start[n]:stop[n]]`, or those rows themselves."""

    nodes: Ints | None
    start: Ints
    stop: Ints

    @classmethod
    def of_arcs(cls, source: Ints, target: Ints, size: int) -> "Runs":
        bounds = offsets(np.bincount(source, minlength=size))
        return cls(target.take(stable_order(source)), bounds[:-1], bounds[1:])


class Graph:
    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self.sentence_start: Ints = structure.sentence_start.astype(np.intp)
        self.sentence_count = len(self.sentence_start) - 1
        self.word_count = len(structure.head)
        self.nowhere = len(structure.node_line)
        self.size = self.nowhere + 1

    def over_words(self, values: Ints, otherwise: float) -> Ints:
        """An array over words, extended to all rows."""
        return np.append(values, np.full(self.size - self.word_count, otherwise, values.dtype))

    def ids_of(self, nodes: Ints) -> list[str]:
        """The nodes' IDs as a file has them, such as `7` and `7.1`."""
        structure = self._structure
        numbers = nodes - self.sentence_start.take(self.sentence.take(nodes)) + 1
        ids = list(map(str, numbers.tolist()))
        for place in where(nodes >= self.word_count).tolist():
            empty = nodes[place] - self.word_count
            ids[place] = f"{structure.empty_major[empty]}.{structure.empty_minor[empty]}"
        return ids

    @lazy
    def rows(self) -> Ints:
        return np.arange(self.size)

    @lazy
    def is_node(self) -> Mask:
        return ~marked(np.array([self.nowhere]), self.size)

    @lazy
    def is_word(self) -> Mask:
        return self.over_words(np.ones(self.word_count, bool), False)

    @lazy
    def is_root(self) -> Mask:
        return self.over_words(self._structure.head == ROOT_HEAD, False)

    @lazy
    def head(self) -> Ints:
        head = self.over_words(self._structure.head.astype(np.intp), NO_HEAD)
        head[head < 0] = self.nowhere
        return head

    @lazy
    def sentence_lengths(self) -> Ints:
        return np.diff(self.sentence_start)

    @lazy
    def sentence(self) -> Ints:
        """Each row's sentence. `nowhere` has one of its own, after the last."""
        parts = (
            owners(self.sentence_lengths),
            self._structure.empty_sentence,
            [self.sentence_count],
        )
        return np.concatenate(parts)

    @lazy
    def first_word(self) -> Ints:
        return self.sentence_start.take(self.sentence)

    @lazy
    def sentence_stop(self) -> Ints:
        return np.append(self.sentence_start[1:], self.word_count).take(self.sentence)

    @lazy
    def _empty_position(self) -> Ints:
        """For each empty node, the row of the word that it comes before."""
        structure = self._structure
        position: Ints = self.sentence_start[structure.empty_sentence] + structure.empty_major
        return position

    @lazy
    def after(self) -> Runs:
        start = np.concatenate(
            [self.rows[1 : self.word_count + 1], self._empty_position, [self.word_count]]
        )
        return Runs(None, start, self.sentence_stop)

    @lazy
    def before(self) -> Runs:
        stop = np.concatenate(
            [self.rows[: self.word_count], self._empty_position, [self.word_count]]
        )
        return Runs(None, self.first_word, stop)

    @lazy
    def anywhere(self) -> Runs:
        return Runs(None, self.first_word, self.sentence_stop)

    @lazy
    def all_nodes(self) -> Runs:
        nodes, start, stop = Runs.of_arcs(
            self.sentence[:-1], self.rows[:-1], self.sentence_count + 1
        )
        return Runs(nodes, start.take(self.sentence), stop.take(self.sentence))

    @lazy
    def next(self) -> Ints:
        return np.where(self.after.start < self.after.stop, self.after.start, self.nowhere)

    @lazy
    def prev(self) -> Ints:
        return np.where(self.before.start < self.before.stop, self.before.stop - 1, self.nowhere)

    @lazy
    def children(self) -> Runs:
        attached = where(self.head != self.nowhere)
        return Runs.of_arcs(self.head.take(attached), attached, self.size)

    @lazy
    def siblings_and_self(self) -> Runs:
        nodes, start, stop = self.children
        return Runs(nodes, start.take(self.head), stop.take(self.head))

    @lazy
    def position(self) -> Ints:
        """A number that puts all nodes in the file's order."""
        return np.concatenate([self._structure.node_line, [len(self._structure.line_offsets)]])

    @lazy
    def node_of_line(self) -> Ints:
        """For each line of the shard its node, or `nowhere` if it is no node's."""
        nodes = np.full(len(self._structure.line_offsets), self.nowhere)
        nodes[self._structure.node_line] = self.rows[:-1]
        return nodes

    @lazy
    def place(self) -> Ints:
        """Distances in half words, an empty node lying midway between its neighbours."""
        place: Ints = self.after.start + self.before.stop
        return place

    @lazy
    def slots(self) -> tuple[Ints, Ints]:
        """Each node's number within its sentence, and how many nodes that sentence has."""
        empty_sentence = self._structure.empty_sentence
        slot = self.rows - self.first_word
        rank = np.arange(len(empty_sentence)) - np.searchsorted(empty_sentence, empty_sentence)
        slot[self.word_count : self.nowhere] = self.sentence_lengths[empty_sentence] + rank
        return slot, np.bincount(self.sentence).take(self.sentence)

    @lazy
    def token(self) -> Ints:
        """The number of each word's multiword token; the count of such tokens where it has none."""
        first = self._structure.range_first
        last = self._structure.range_last
        token = np.full(self.size, len(first))
        number, rows = spread(first, last - first + 1)
        token[rows] = number
        return token


class Enhanced:
    """The arcs of DEPS in the order written. An arc from the artificial root has ROOT_HEAD."""

    def __init__(self, graph: Graph, node: Ints, head: Ints, labels: Column) -> None:
        self._graph = graph
        self.node: Ints = node.astype(np.intp)
        self.head: Ints = head.astype(np.intp)
        self.labels = labels

    def arcs(self, chosen: Mask | None) -> tuple[Ints, Ints]:
        """The heads and dependents of the chosen arcs between nodes."""
        rows = where(self.head >= 0 if chosen is None else chosen & (self.head >= 0))
        return self.head.take(rows), self.node.take(rows)
