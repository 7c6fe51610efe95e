"""What a builtin check is given, and what it gives back."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl

from arcwise.logic.checker.model_checker import Checker
from arcwise.treebank.arrays import Ints, Mask, where
from arcwise.treebank.column import Column
from arcwise.treebank.lazy import lazy
from arcwise.treebank.spans import PADDING

Value = TypeVar("Value")


class Flagged(NamedTuple):
    """Lines of a shard. With `keys` they are only candidates, for the check's `settle`."""

    lines: Ints
    keys: pl.Series | None = None


class ShardText:
    """A shard as lines of text. All the checks share it, so that each part is worked out once."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.shard = checker.shard
        self.graph = checker.graph
        self.structure = checker.shard.structure
        self._comments_like: dict[str, Ints] = {}
        self._sole_comments: dict[str, tuple[Ints, pl.Series]] = {}
        self._results: dict[Callable[[ShardText], Any], Any] = {}

    def cached(self, compute: "Callable[[ShardText], Value]") -> Value:
        """`compute(self)`, worked out only for the first check that asks."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: Value = self._results[compute]
        return result

    # Lines

    @lazy
    def text(self) -> pl.Series:
        """Every line without its end."""
        return _as_series(self.shard.buffer[:-PADDING].tobytes())

    def text_of(self, lines: Ints) -> pl.Series:
        """Some lines of `text`, without the cost of decoding all."""
        return _as_series(self.shard.line_spans(lines).joined())

    @lazy
    def has_spaces(self) -> Mask:
        """For each line, whether it has white space other than tabs."""
        return self.text.str.contains(r"[\s--\t]").to_numpy()

    @lazy
    def is_real(self) -> Mask:
        """For each line, whether it is from a file, and not a blank one put between pieces."""
        # Two line feeds follow each piece. The first ends the piece's last line if nothing else
        # does, and otherwise makes a blank line. The second always makes one.
        second = self.shard.origins.piece_line[1:] - 1
        first = second - 1
        is_real = np.ones(len(self.structure.line_offsets) - 1, bool)
        is_real[second] = False
        is_real[first] = self.shard.line_spans(first).sizes > 0
        return is_real

    @lazy
    def sentence_of_line(self) -> Ints:
        """Each line's sentence, or -1 outside the sentences that could be read."""
        structure = self.structure
        sentence = np.full(len(structure.line_offsets), -1)
        sentence[structure.node_line] = self.graph.sentence[:-1]
        sentence[structure.range_line] = self.graph.sentence.take(structure.range_first)
        sentence[structure.comment_line] = structure.comment_sentence
        return sentence

    @lazy
    def token_lines(self) -> Ints:
        """The lines of words, empty nodes and multiword tokens, in order."""
        lines = np.concatenate([self.structure.node_line, self.structure.range_line])
        return np.sort(lines).astype(np.intp)

    @lazy
    def opening(self) -> Ints:
        """Each sentence's first token line, where findings about the sentence go."""
        sentence = self.sentence_of_line.take(self.token_lines)
        firsts = np.searchsorted(sentence, np.arange(self.graph.sentence_count))
        return self.token_lines.take(firsts)

    # Comments

    @lazy
    def comments(self) -> pl.Series:
        return self.text.gather(self.structure.comment_line).str.strip_prefix("\ufeff")

    def comments_like(self, pattern: str) -> Ints:
        """The places in `comments` of those that match the pattern as a whole."""
        if pattern not in self._comments_like:
            matches = self.comments.str.contains(f"^{pattern}$")
            self._comments_like[pattern] = where(matches.to_numpy())
        return self._comments_like[pattern]

    def comment_counts(self, pattern: str) -> Ints:
        """For each sentence, how many of its comments match the pattern."""
        sentences = self.structure.comment_sentence.take(self.comments_like(pattern))
        return np.bincount(sentences, minlength=self.graph.sentence_count)

    def sole_comments(self, pattern: str) -> tuple[Ints, pl.Series]:
        """The sentences with just one comment that matches the pattern, and its value."""
        if pattern not in self._sole_comments:
            comments = self.comments_like(pattern)
            sentences = self.structure.comment_sentence.take(comments)
            is_sole = self.comment_counts(pattern).take(sentences) == 1
            # Every such pattern is `key = value`, and cutting is far cheaper than capturing.
            halves = self.comments.gather(comments[is_sole]).str.splitn("=", 2)
            values = halves.struct[1].str.strip_chars_start()
            self._sole_comments[pattern] = sentences[is_sole], values
        return self._sole_comments[pattern]

    # Columns

    @lazy
    def misc(self) -> Column:
        """MISC for each of `token_lines`."""
        return self._token_column("misc")

    @lazy
    def forms(self) -> Column:
        """FORM for each of `token_lines`."""
        return self._token_column("form")

    def _token_column(self, key: str) -> Column:
        if key not in self.shard.columns:
            return Column.absent(len(self.token_lines))
        return Column.of_spans(self.shard.lines.field(key, self.token_lines), blank=None)

    # Results

    def flag_sentences(self, sentences: Ints, keys: pl.Series | None = None) -> Flagged:
        return Flagged(self.opening[sentences], keys)

    def flag_values(self, key: str, test: Callable[[pl.Series], pl.Series]) -> Flagged:
        """The lines whose column passes a test, which sees each distinct value once."""
        # Of the columns with items, multiword tokens have only MISC.
        if key == "misc":
            lines = self.token_lines
            column = self.misc
        else:
            lines = self.structure.node_line
            column = self.shard.attributes.text(key)
        passes = test(column.vocabulary.series).fill_null(False).to_numpy()
        return Flagged(np.sort(lines.take(where(column.having(passes)))))


class Builtin(NamedTuple):
    """A check that is code. One that turns on the whole corpus has two steps.

    Attributes:
        find: Gives a shard's findings, or its candidates with a key for each.
        settle: Given the keys of all the corpus's candidates in order, says which are findings.
        thin: Given one shard's keys, says which of them `settle` could need.
    """

    find: Callable[[ShardText], Flagged]
    settle: Callable[[pl.Series], pl.Series] | None = None
    thin: Callable[[pl.Series], pl.Series] | None = None


def _as_series(lines: bytes) -> pl.Series:
    """Lines that each end in a line feed, without their ends."""
    split: pl.Series = pl.Series([lines.decode(errors="replace")]).str.split("\n")[0]
    return split.head(-1).str.strip_suffix("\r")
