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
    """The arcs of a DEPS column in the order written, node by node.

    Each distinct cell is taken apart once, into items such as `7:nsubj`.

    Attributes:
        node: For each arc, its cell's row in the column.
        item: For each arc, its row in `heads` and `labels`.
        heads: The head of each item.
        labels: The relation of each item.
    """

    node: Ints
    item: Ints
    heads: Ids
    labels: Spans

    @classmethod
    def of(cls, column: Spans, sentence_lengths: Ints | None = None) -> "Deps":
        """Given each node's sentence length, leaves out the nodes whose items are plainly sound."""
        codes, cells = column.distinct()
        cells = cells.packed()
        cell_of_item, items = cells.split(b"|")
        head_texts, labels = items.partition(b":")
        heads = Ids.of(head_texts.stripped())
        first_item = offsets(np.bincount(cell_of_item, minlength=len(cells)))
        item_counts = np.where(cells.stripped().equals(b"_"), 0, np.diff(first_item))
        if not item_counts.any():
            return cls(NO_ROWS, NO_ROWS, heads, labels)
        nodes = np.arange(len(codes))
        if sentence_lengths is not None:
            # A labelled arc from a word is sound in any sentence that is long enough.
            is_plain = heads.are(Kind.WORD) & (labels.sizes > 0)
            item_needs = np.where(is_plain, heads.major, np.iinfo(np.int32).max)
            cell_needs = np.maximum.reduceat(item_needs, first_item[:-1])
            nodes = where(cell_needs.take(codes) > sentence_lengths)
            codes = codes.take(nodes)
        owner, item = spread(first_item.take(codes), item_counts.take(codes))
        return cls(nodes.take(owner), item, heads, labels)


class Nodes(NamedTuple):
    """Rows for nodes: every word in order, and after them every empty node in order."""

    sentence_start: Ints  # the row of each sentence's first word, and the number of words
    empty_sentence: Ints
    empty_major: Ints
    empty_minor: Ints

    def rows_of(self, sentence: Ints, ids: Ids) -> Ints:
        """The row that each ID names in its sentence: ROOT_HEAD for 0, NO_HEAD for none."""
        start = self.sentence_start.take(sentence)
        rows: Ints = start + (ids.major - 1)
        rows[ids.major == 0] = ROOT_HEAD
        is_past_end = rows >= self.sentence_start[1:].take(sentence)
        rows[is_past_end | ~ids.are(Kind.WORD)] = NO_HEAD
        empties = where(ids.are(Kind.EMPTY))
        if len(empties) and len(self.empty_sentence):
            # The empty nodes after one word are numbered 1, 2, ... in consecutive rows.
            known = _packed(self.empty_sentence, self.empty_major)
            wanted = _packed(sentence[empties], ids.major[empties])
            index = np.searchsorted(known, wanted) + ids.minor[empties] - 1
            exists = index < np.searchsorted(known, wanted, side="right")
            word_count = self.sentence_start[-1]
            rows[empties[exists]] = word_count + index[exists]
        return rows


def _packed(sentence: Ints, word_id: Ints) -> Ints:
    """One number for each pair, which sorts by sentence and then by ID."""
    packed: Ints = (sentence.astype(np.int64) << 32) | word_id
    return packed


class Tokens:
    """Lines that are neither blank nor comments. A token is known by its index among them.

    Attributes:
        line: Each token's line.
        block: The number of its sentence, where the sentences that were left out count too.
        sentence: The number of its sentence among those that are here.
        first: The first token of each sentence.
    """

    def __init__(self, lines: Lines, line: Ints, block: Ints) -> None:
        self.lines = lines
        self.line = line
        self.block = block
        starts = run_starts(block)
        self.first = where(starts)
        self.sentence = np.cumsum(starts) - 1

    @classmethod
    def of(cls, lines: Lines) -> "Tokens":
        line = where(lines.is_token)
        blanks_before = np.cumsum(lines.is_blank, dtype=np.int32).take(line)
        return cls(lines, line, np.cumsum(run_starts(blanks_before), dtype=np.int32) - 1)

    def without(self, blocks: Ints) -> "Tokens":
        """The tokens of all other sentences."""
        kept = ~np.isin(self.block, blocks)
        return Tokens(self.lines, self.line[kept], self.block[kept])

    @lazy
    def last(self) -> Ints:
        """The last token of each sentence."""
        stops: Ints = np.concatenate([self.first, [len(self.line)]])[1:]
        return stops - 1

    @lazy
    def ids(self) -> Ids:
        """Each token's ID. With no ID column, every token is a word, and they count from 1."""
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
        starts = np.concatenate([np.searchsorted(self.words, self.first), [len(self.words)]])
        empty_ids = self.ids.take(self.empties)
        return Nodes(starts, self.sentence[self.empties], empty_ids.major, empty_ids.minor)

    @lazy
    def node_tokens(self) -> Ints:
        """The token of each node: the words, and then the empty nodes."""
        return np.append(self.words, self.empties)

    def range_rows(self) -> tuple[Ints, Ints]:
        """The rows of the first and the last word of each multiword token."""
        _, first, last = self.ids.take(self.ranges)
        before_sentence = self.nodes.sentence_start[self.sentence[self.ranges]] - 1
        return before_sentence + first, before_sentence + last

    def words_before(self, tokens: Ints) -> Ints:
        """How many words of its own sentence precede each of these tokens."""
        count: Ints = np.searchsorted(self.words, tokens)
        count -= self.nodes.sentence_start[self.sentence[tokens]]
        return count

    @lazy
    def heads(self) -> Ids:
        """Each word's HEAD, which is blank if there is no such column."""
        if "head" in self.lines.columns:
            return Ids.of(self.lines.field("head", self.line.take(self.words)))
        blank = np.full_like(self.words, Kind.BLANK)
        return Ids(blank, np.zeros_like(blank), np.zeros_like(blank))

    @lazy
    def head_rows(self) -> Ints:
        """The row of each word's head. An empty node cannot be one in the basic tree."""
        rows = self.nodes.rows_of(self.word_sentence, self.heads)
        rows[self.heads.are(Kind.EMPTY)] = NO_HEAD
        return rows

    def lines_of(self, tokens: Ints) -> Ints:
        """The lines of these tokens, each once."""
        if not len(tokens):
            return NO_ROWS
        return self.line[marked(tokens, len(self.line))]
