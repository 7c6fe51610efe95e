"""Candidate trees in a search, and the moves that lead from them to others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.features import combined
from arcwise.models.parsing.obeying.options import Options
from arcwise.treebank.arrays import Floats, Ints, Mask, mixed, where
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.worlds import Copies, Worlds


class Moves(NamedTuple):
    """Changes to drafts. Each gives a word a new arc, and leaves a tree.

    A word may be hung from one of its own descendants, which is then raised to take its place.

    Attributes:
        draft: The draft that it changes.
        arcs: The new arc. Its cost is that of the one arc.
        raised: The new arc of that descendant; or if there is none, the same arc again.
        loss: By how much the draft's cost grows.
    """

    draft: Ints
    arcs: Options
    raised: Options
    loss: Floats

    def take(self, rows: Ints) -> "Moves":
        return Moves(
            self.draft.take(rows),
            self.arcs.take(rows),
            self.raised.take(rows),
            self.loss.take(rows),
        )


class Drafts(NamedTuple):
    """Trees for copies of sentences. Their heads are rows of the original words.

    Attributes:
        head, label, cost: Those of each word's arc.
    """

    copies: Copies
    head: Ints
    label: Ints
    cost: Floats

    @property
    def costs(self) -> Floats:
        """That of each draft."""
        return np.bincount(self.copies.copy, self.cost, len(self.copies.sentences)).astype(float)

    def worlds(self, labels: Sequence[str]) -> Worlds:
        return self.copies.with_trees(self.head, Column.of_texts(labels).take(self.label))

    def take(self, drafts: Ints) -> "Drafts":
        copies = Copies(self.copies.source, self.copies.sentences.take(drafts))
        rows = self.copies.rows_of(copies.words, drafts.take(copies.copy))
        return Drafts(copies, self.head.take(rows), self.label.take(rows), self.cost.take(rows))

    def beside(self, others: "Drafts") -> "Drafts":
        sentences = np.concatenate([self.copies.sentences, others.copies.sentences])
        columns = map(np.concatenate, zip(self[1:], others[1:], strict=True))
        return Drafts(Copies(self.copies.source, sentences), *columns)

    def after(self, moves: Moves) -> "Drafts":
        """A new draft for each move."""
        drafts = self.take(moves.draft)
        for arcs in (moves.arcs, moves.raised):
            rows = drafts.copies.rows_of(arcs.word, np.arange(len(moves.draft)))
            drafts.head[rows] = arcs.head
            drafts.label[rows] = arcs.label
            drafts.cost[rows] = arcs.cost
        return drafts

    def hashes(self) -> Ints:
        """Equal drafts of a sentence have equal ones."""
        words, heads, labels = (
            each.astype(np.uint64) for each in (self.copies.words, self.head, self.label)
        )
        hashes = np.zeros(len(self.copies.sentences), np.uint64)
        np.add.at(hashes, self.copies.copy, mixed(combined(combined(words, heads), labels)))
        return hashes


def moves_of(
    drafts: Drafts, worlds: Worlds, options: Options, suspects: Mask
) -> tuple[Moves, Mask]:
    """Every move from these drafts, and whether each changes an arc to or from a suspect word.

    Args:
        drafts: The trees.
        worlds: The same, as the checker takes them.
        options: The arcs that their words may have.
        suspects: It has a place for each node of the worlds.
    """
    copies = drafts.copies
    row, chosen = options.rows_of(copies.words)
    arcs = options.take(chosen)
    is_same_head = arcs.head == drafts.head.take(row)
    # A word becomes the root only when the old root is hung from it.
    is_move = np.where(is_same_head, arcs.label != drafts.label.take(row), arcs.head != ROOT_HEAD)
    row = row.compress(is_move)
    arcs = arcs.take(where(is_move))
    head_row = np.where(arcs.head == ROOT_HEAD, worlds.graph.nowhere, arcs.head - arcs.word + row)
    loss = arcs.cost - drafts.cost.take(row)

    downward = where(worlds.attributes.geometry.dominates(row, head_row))
    risen = _in_place_of(drafts, options, row.take(downward), arcs.head.take(downward))
    raised = arcs.take(np.arange(len(row)))
    for column, values in zip(raised, risen, strict=True):
        column[downward] = values
    loss[downward] += risen.cost - drafts.cost.take(head_row.take(downward))

    is_near = (
        suspects.take(row) | suspects.take(head_row) | suspects.take(worlds.graph.head.take(row))
    )
    return Moves(copies.copy.take(row), arcs, raised, loss), is_near


def _in_place_of(drafts: Drafts, options: Options, rows: Ints, words: Ints) -> Options:
    """The arc that each word gets if it takes the head that this row has."""
    heads = drafts.head.take(rows)
    found = options.find(words, heads)
    labels = np.where(found < 0, drafts.label.take(rows), options.label.take(found))
    return Options(words, heads, labels, options.costs(found))
