"""The shape of a shard's sentences: word order, the basic tree and the enhanced graph.

An array over nodes has a row for each word, then for each empty node, and last one spare row,
`nowhere`, at which nothing holds. A missing head points there, so lookups need no special case.
"""

from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import (
    Floats,
    Ints,
    Mask,
    marked,
    offsets,
    owners,
    ranks_in_runs,
    spread,
    stable_order,
    where,
)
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
        """The relation with these arcs, over `size` nodes. A node's targets keep their order."""
        bounds = offsets(np.bincount(source, minlength=size))
        return cls(target.take(stable_order(source)), bounds[:-1], bounds[1:])

    def take(self, rows: Ints) -> "Runs":
        """The relation in which node n reaches what `rows[n]` reaches in this one."""
        return Runs(self.nodes, self.start.take(rows), self.stop.take(rows))


class Graph:
    """The relations between a shard's nodes. Each is worked out when first asked for.

    Attributes:
        sentence_start: The row of each sentence's first word, and last the number of words.
        nowhere: The spare row, which is also the number of nodes.
        size: The length of an array over nodes.
    """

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

    def as_nodes(self, heads: Ints) -> Ints:
        """The same heads, with `nowhere` in place of ROOT_HEAD."""
        return np.where(heads == ROOT_HEAD, self.nowhere, heads)

    def as_heads(self, nodes: Ints) -> Ints:
        """The reverse of `as_nodes`."""
        return np.where(nodes == self.nowhere, ROOT_HEAD, nodes)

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
    def has_head(self) -> Mask:
        """Whether each node has a HEAD, which may be the root."""
        return self.over_words(self._structure.head != NO_HEAD, False)

    @lazy
    def head(self) -> Ints:
        """The row of each node's head, or `nowhere`."""
        head = self.over_words(self._structure.head.astype(np.intp), NO_HEAD)
        head[head < 0] = self.nowhere
        return head

    @lazy
    def sentence_lengths(self) -> Ints:
        return np.diff(self.sentence_start)

    @lazy
    def sentence(self) -> Ints:
        """Each row's sentence. `nowhere` has one of its own, after the last."""
        of_words = owners(self.sentence_lengths)
        return np.concatenate([of_words, self._structure.empty_sentence, [self.sentence_count]])

    @lazy
    def first_word(self) -> Ints:
        """For each node, the row of its sentence's first word."""
        return self.sentence_start.take(self.sentence)

    @lazy
    def sentence_stop(self) -> Ints:
        """For each node, the row after its sentence's last word."""
        return np.concatenate([self.sentence_start[1:], [self.word_count]]).take(self.sentence)

    @lazy
    def _word_after_empty(self) -> Ints:
        """For each empty node, the row of the word that it comes before."""
        structure = self._structure
        rows: Ints = self.sentence_start[structure.empty_sentence] + structure.empty_major
        return rows

    @lazy
    def after(self) -> Runs:
        """From each node to the later words of its sentence."""
        of_words = self.rows[1 : self.word_count + 1]
        start = np.concatenate([of_words, self._word_after_empty, [self.word_count]])
        return Runs(None, start, self.sentence_stop)

    @lazy
    def before(self) -> Runs:
        """From each node to the earlier words of its sentence."""
        of_words = self.rows[: self.word_count]
        stop = np.concatenate([of_words, self._word_after_empty, [self.word_count]])
        return Runs(None, self.first_word, stop)

    @lazy
    def anywhere(self) -> Runs:
        """From each node to all the words of its sentence."""
        return Runs(None, self.first_word, self.sentence_stop)

    @lazy
    def all_nodes(self) -> Runs:
        """From each node to all the words and empty nodes of its sentence."""
        by_sentence = Runs.of_arcs(self.sentence[:-1], self.rows[:-1], self.sentence_count + 1)
        return by_sentence.take(self.sentence)

    @lazy
    def next(self) -> Ints:
        return np.where(self.after.start < self.after.stop, self.after.start, self.nowhere)

    @lazy
    def prev(self) -> Ints:
        return np.where(self.before.start < self.before.stop, self.before.stop - 1, self.nowhere)

    @lazy
    def in_file_order(self) -> Ints:
        """The words and the empty nodes together."""
        return np.argsort(self.position[:-1], kind="stable")

    @lazy
    def next_node(self) -> Ints:
        """Like `next`, but it stops at empty nodes too."""
        return self._neighbours(self.in_file_order[:-1], self.in_file_order[1:])

    @lazy
    def prev_node(self) -> Ints:
        return self._neighbours(self.in_file_order[1:], self.in_file_order[:-1])

    def _neighbours(self, nodes: Ints, others: Ints) -> Ints:
        neighbour = np.full(self.size, self.nowhere)
        neighbour[nodes] = others
        neighbour[self.sentence.take(neighbour) != self.sentence] = self.nowhere
        return neighbour

    @lazy
    def rank(self) -> Floats:
        """Each node's number in its sentence, from 1, if empty nodes are counted too."""
        rank = np.full(self.size, np.nan)
        rank[self.in_file_order] = ranks_in_runs(self.sentence.take(self.in_file_order)) + 1
        return rank

    @lazy
    def children(self) -> Runs:
        attached = where(self.head != self.nowhere)
        return Runs.of_arcs(self.head.take(attached), attached, self.size)

    @lazy
    def siblings_and_self(self) -> Runs:
        return self.children.take(self.head)

    @lazy
    def position(self) -> Ints:
        """A number that puts all nodes in the file's order: the node's line in the shard."""
        return np.concatenate([self._structure.node_line, [len(self._structure.line_offsets)]])

    @lazy
    def node_of_line(self) -> Ints:
        """For each line of the shard its node, or `nowhere` if it is no node's."""
        nodes = np.full(len(self._structure.line_offsets), self.nowhere)
        nodes[self._structure.node_line] = self.rows[:-1]
        return nodes

    @lazy
    def place(self) -> Ints:
        """Where each node stands, in half words. An empty node lies midway between two words."""
        place: Ints = self.after.start + self.before.stop
        return place

    @lazy
    def slots(self) -> tuple[Ints, Ints]:
        """Each node's number within its sentence, and how many nodes that sentence has."""
        empty_sentence = self._structure.empty_sentence
        slot = self.rows - self.first_word
        # A sentence's empty nodes are numbered on from its last word.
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
    """The arcs of DEPS in the order written.

    Attributes:
        node: The row of each arc's dependent.
        head: The row of its head, or ROOT_HEAD.
        labels: Its relation.
    """

    def __init__(self, node: Ints, head: Ints, labels: Column) -> None:
        self.node: Ints = node.astype(np.intp)
        self.head: Ints = head.astype(np.intp)
        self.labels = labels

    def arcs(self, chosen: Mask | None) -> tuple[Ints, Ints]:
        """The heads and dependents of the arcs between nodes: the chosen ones, or all."""
        wanted = self.head >= 0
        if chosen is not None:
            wanted &= chosen
        rows = where(wanted)
        return self.head.take(rows), self.node.take(rows)
