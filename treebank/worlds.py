"""Copies of sentences with trees that no file has, so that formulas can be asked of those too."""

import numpy as np

from arcwise.treebank.arrays import NO_ROWS, Ints, Mask, offsets, spread
from arcwise.treebank.attributes import TREE_NUMBERS, Attributes
from arcwise.treebank.column import Column
from arcwise.treebank.graph import Graph
from arcwise.treebank.items import Items
from arcwise.treebank.origin import Origins
from arcwise.treebank.reading.tokens import NO_HEAD
from arcwise.treebank.shard import Shard


class Copies:
    """Some of a shard's sentences, in any order and any number of times each.

    Args:
        source: The shard.
        sentences: The sentence of each copy. By default, each sentence once.

    Attributes:
        sentence_start: The row of each copy's first word, and last the number of words.
        copy: For each word, the number of its copy.
        words: For each word, the row of its original.
    """

    def __init__(self, source: Shard, sentences: Ints | None = None) -> None:
        graph = source.graph
        self.source = source
        self.sentences = np.arange(graph.sentence_count) if sentences is None else sentences
        lengths = graph.sentence_lengths.take(self.sentences)
        self.sentence_start = offsets(lengths)
        self.copy, self.words = spread(graph.sentence_start.take(self.sentences), lengths)

    def rows_of(self, words: Ints, copies: Ints) -> Ints:
        """The row that each of these original words has in that copy."""
        first_word = self.source.graph.first_word.take(words)
        rows: Ints = words - first_word + self.sentence_start.take(copies)
        return rows

    def with_trees(self, head: Ints, relations: Column | None = None) -> "Worlds":
        """Each word's head is the row of an original word, ROOT_HEAD or NO_HEAD."""
        return Worlds(self, head, relations or Column.absent(len(head)))

    def with_own_trees(self) -> "Worlds":
        relations = self.source.attributes.text("deprel").take(self.words)
        return self.with_trees(self.source.structure.head.take(self.words), relations)

    def without_trees(self) -> "Worlds":
        return self.with_trees(np.full(len(self.words), NO_HEAD))


class Worlds(Shard):
    """Copies of sentences, each with a basic tree of its own, and no empty nodes or DEPS.

    Its lines are those of the originals. So it can be searched, but not edited or written.

    Attributes:
        copies: Where its words come from.
        original_heads: Each word's head, as the row of an original word, ROOT_HEAD or NO_HEAD.
        relations: Each word's relation.
        first_sentences: Each sentence's number in the first source, through any copies of copies.
    """

    def __init__(self, copies: Copies, head: Ints, relations: Column) -> None:
        source = copies.source
        self.copies = copies
        self.original_heads = head
        self.relations = relations
        self.first_sentences: Ints = copies.sentences
        if isinstance(source, Worlds):
            self.first_sentences = source.first_sentences.take(copies.sentences)
        self.columns = tuple(column for column in source.columns if column != "deps")
        self.buffer = source.buffer
        self.pieces = source.pieces
        self.piece_offsets = source.piece_offsets
        shift = np.arange(len(head)) - copies.words
        self.structure = source.structure._replace(
            node_line=source.structure.node_line.take(copies.words),
            head=np.where(head < 0, head, head + shift),
            sentence_start=copies.sentence_start,
            sentence_block=source.structure.sentence_block.take(copies.sentences),
            **dict.fromkeys(_LEFT_OUT, NO_ROWS),
        )
        self.graph = Graph(self.structure)
        # Copies share their lines, which therefore cannot put them in order.
        self.graph.position = self.graph.rows
        self.origins = Origins(self)
        self.origins.starts = source.origins.starts
        self.attributes = _CopiedAttributes(self)
        self._cache = None


_LEFT_OUT = (
    *("empty_sentence", "empty_major", "empty_minor"),
    *("range_line", "range_first", "range_last"),
    *("comment_line", "comment_sentence"),
)


class _CopiedAttributes(Attributes):
    """Whatever does not depend on the trees is that of the original word."""

    def __init__(self, worlds: Worlds) -> None:
        super().__init__(worlds)
        self._relations = worlds.relations
        self._originals = worlds.copies.source.attributes
        self._original_rows = np.append(worlds.copies.words, self._originals.graph.nowhere)

    def flag(self, name: str) -> Mask:
        if name == "multiword":
            return self._originals.flag(name).take(self._original_rows)
        return super().flag(name)

    def items(self, group: str) -> Items:
        """Those of comments are by the numbers of the original sentences."""
        return self._originals.items(group)

    def _read_text(self, key: str) -> Column:
        if key == "deprel":
            codes, vocabulary = self._relations
            return Column(self.graph.over_words(codes, 0), vocabulary)
        if key == "deps":
            return Column.absent(self.graph.size)
        if key in TREE_NUMBERS:
            return Column.of_numbers(self.number(key))
        return self._originals.text(key).take(self._original_rows)


def with_trees(shard: Shard, head: Ints, relations: Column | None = None) -> Worlds:
    """Each of the shard's sentences once, with these trees."""
    return Copies(shard).with_trees(head, relations)
