"""The token lines of a buffer, grouped into sentences and numbered as nodes."""

from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import NO_ROWS, Ints, marked, offsets, run_starts, spread, where
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.ids import Ids, Kind
from arcwise.treebank.reading.lines import Lines
from arcwise.treebank.spans import Spans

# What stands in place of a head's row: for the ID 0, and for `_` or an ID that names no node.
ROOT_HEAD = -1
NO_HEAD = -2


class Deps(NamedTuple):
    """The items of a DEPS column in the order written, node by node."""

    node: Ints
    item: Ints
    heads: Ids  # of each distinct item, as are the labels
    labels: Spans

    @classmethod
    def of(cls, column: Spans, sentence_lengths: Ints | None = None) -> "Deps":
        """Given each node's sentence length, leaves out the nodes whose items are plainly sound."""
        codes, distinct = column.distinct()
        distinct = distinct.packed()
        owner, items = distinct.split(b"|")
        texts, labels = items.partition(b":")
        heads = Ids.of(texts.stripped())
        first = offsets(np.bincount(owner, minlength=len(distinct)))
        counts = np.where(distinct.stripped().equals(b"_"), 0, np.diff(first))
        if not counts.any():
            return cls(NO_ROWS, NO_ROWS, heads, labels)
        nodes = np.arange(len(codes))
        if sentence_lengths is not None:
            reach = np.where(
                heads.are(Kind.WORD) & (labels.sizes > 0), heads.major, np.iinfo(np.int32).max
            )
            nodes = where(np.maximum.reduceat(reach, first[:-1]).take(codes) > sentence_lengths)
            codes = codes.take(nodes)
        index, item = spread(first.take(codes), counts.take(codes))
        return cls(nodes.take(index), item, heads, labels)


class Nodes(NamedTuple):
    """Rows for nodes: every word in order, and after them every empty node in order."""

    sentence_start: Ints  # the row of each sentence's first word, and the number of words
    empty_sentence: Ints
    empty_major: Ints
    empty_minor: Ints

    def rows_of(self, sentence: Ints, ids: Ids) -> Ints:
        """The row that each ID names in its sentence: ROOT_HEAD for 0, or else NO_HEAD."""
        start = self.sentence_start.take(sentence)
        rows: Ints = start + (ids.major - 1)
        rows[ids.major == 0] = ROOT_HEAD
        rows[(rows >= self.sentence_start[1:].take(sentence)) | ~ids.are(Kind.WORD)] = NO_HEAD
        empties = where(ids.are(Kind.EMPTY))
        if len(empties) and len(self.empty_sentence):
            # The empty nodes after one word are numbered 1, 2, ... in consecutive rows.
            known = self.empty_sentence.astype(np.int64) << 32 | self.empty_major
            wanted = sentence[empties].astype(np.int64) << 32 | ids.major[empties]
            index = np.searchsorted(known, wanted) + ids.minor[empties] - 1
            exists = index < np.searchsorted(known, wanted, side="right")
            rows[empties[exists]] = self.sentence_start[-1] + index[exists]
        return rows


class Tokens:
    """Lines that are neither blank nor comments. `block` numbers each one's sentence."""

    def __init__(self, lines: Lines, line: Ints, block: Ints) -> None:
        self.lines = lines
        self.line = line
        self.block = block
        starts = run_starts(block)
        self.first = where(starts)
        self.sentence = np.cumsum(starts) - 1

    @classmethod
    def of(cls, lines: Lines) -> "Tokens":
        line = where(~(lines.is_blank | lines.is_comment))
        blanks_before = np.cumsum(lines.is_blank, dtype=np.int32).take(line)
        return cls(lines, line, np.cumsum(run_starts(blanks_before), dtype=np.int32) - 1)

    def without(self, blocks: Ints) -> "Tokens":
        kept = ~np.isin(self.block, blocks)
        return Tokens(self.lines, self.line[kept], self.block[kept])

    @lazy
    def last(self) -> Ints:
        stops: Ints = np.append(self.first, len(self.line))[1:]
        return stops - 1

    @lazy
    def ids(self) -> Ids:
        if "id" in self.lines.columns:
            return Ids.of(self.lines.field("id", self.line))
        position = np.arange(len(self.line)) - self.first.take(self.sentence) + 1
        return Ids(np.full_like(position, Kind.WORD), position, np.zeros_like(position))

    @lazy
    def words(self) -> Ints:
        return where(self.ids.are(Kind.WORD))

    @lazy
    def empties(self) -> Ints:
        return where(self.ids.are(Kind.EMPTY))

    @lazy
    def ranges(self) -> Ints:
        return where(self.ids.are(Kind.RANGE))

    @lazy
    def word_sentence(self) -> Ints:
        return self.sentence.take(self.words)

    @lazy
    def nodes(self) -> Nodes:
        starts = np.append(np.searchsorted(self.words, self.first), len(self.words))
        return Nodes(starts, self.sentence[self.empties], *self.ids.take(self.empties)[1:])

    @lazy
    def node_tokens(self) -> Ints:
        return np.append(self.words, self.empties)

    def words_before(self, tokens: Ints) -> Ints:
        """How many words of its own sentence precede each of these tokens."""
        count: Ints = np.searchsorted(self.words, tokens)
        count -= self.nodes.sentence_start[self.sentence[tokens]]
        return count

    @lazy
    def heads(self) -> Ids:
        if "head" in self.lines.columns:
            return Ids.of(self.lines.field("head", self.line.take(self.words)))
        return Ids(np.full_like(self.words, Kind.BLANK), *np.zeros((2, len(self.words)), np.intp))

    @lazy
    def head_rows(self) -> Ints:
        rows = self.nodes.rows_of(self.word_sentence, self.heads)
        rows[self.heads.are(Kind.EMPTY)] = NO_HEAD
        return rows

    def flagged(self, tokens: Ints) -> Ints:
        """The lines of these tokens, each once."""
        return self.line[marked(tokens, len(self.line))] if len(tokens) else NO_ROWS
