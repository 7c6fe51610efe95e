"""What a builtin check is given, and what it gives back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from arcwise.logic.checker.model_checker import Checker
from arcwise.treebank.arrays import Ints, Mask, where
from arcwise.treebank.column import Column
from arcwise.treebank.lazy import lazy
from arcwise.treebank.spans import PADDING


class Flagged(NamedTuple):
    """Lines of a shard. With `keys` they are only candidates, for the check's `settle`."""

    lines: Ints
    keys: pl.Series | None = None


class ShardText:
    """A shard as lines of text."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.shard = checker.shard
        self.graph = checker.graph
        self.structure = checker.shard.structure
        self._like: dict[str, Ints] = {}
        self._sole: dict[str, tuple[Ints, pl.Series]] = {}

    @lazy
    def text(self) -> pl.Series:
        """Every line without its end."""
        whole = self.shard.buffer[:-PADDING].tobytes().decode(errors="replace")
        lines: pl.Series = pl.Series([whole]).str.split("\n")[0]
        return lines.head(-1).str.strip_suffix("\r")

    @lazy
    def has_spaces(self) -> Mask:
        return self.text.str.contains(r"[\s--\t]").to_numpy()

    @lazy
    def is_real(self) -> Mask:
        """False for the blank lines put between files."""
        real = np.ones(len(self.structure.line_offsets) - 1, bool)
        ends = self.shard.origins.piece_line[1:]
        real[ends - 1] = False
        real[ends - 2] = self.shard.line_spans(ends - 2).sizes > 0
        return real

    @lazy
    def sentence_of_line(self) -> Ints:
        """-1 outside the sentences that could be read."""
        structure = self.structure
        sentence = np.full(len(structure.line_offsets), -1)
        sentence[structure.node_line] = self.graph.sentence[:-1]
        sentence[structure.range_line] = self.graph.sentence.take(structure.range_first)
        sentence[structure.comment_line] = structure.comment_sentence
        return sentence

    @lazy
    def token_lines(self) -> Ints:
        return np.sort(
            np.concatenate([self.structure.node_line, self.structure.range_line])
        ).astype(np.intp)

    @lazy
    def opening(self) -> Ints:
        """Each sentence's first token line, where findings about the sentence go."""
        owner = self.sentence_of_line.take(self.token_lines)
        return self.token_lines.take(np.searchsorted(owner, np.arange(self.graph.sentence_count)))

    @lazy
    def comments(self) -> pl.Series:
        return self.text.gather(self.structure.comment_line).str.strip_prefix("\ufeff")

    def comments_like(self, pattern: str) -> Ints:
        if pattern not in self._like:
            self._like[pattern] = where(self.comments.str.contains(f"^{pattern}$").to_numpy())
        return self._like[pattern]

    def count_in_sentences(self, comments: Ints) -> Ints:
        return np.bincount(
            self.structure.comment_sentence.take(comments), minlength=self.graph.sentence_count
        )

    def sole_comments(self, pattern: str) -> tuple[Ints, pl.Series]:
        """The sentences with just one such comment, and its value."""
        if pattern not in self._sole:
            comments = self.comments_like(pattern)
            sentences = self.structure.comment_sentence.take(comments)
            sole = self.count_in_sentences(comments).take(sentences) == 1
            # Every such pattern is `key = value`, and cutting is far cheaper than capturing.
            values = self.comments.gather(comments[sole]).str.splitn("=", 2).struct[1]
            self._sole[pattern] = sentences[sole], values.str.strip_chars_start()
        return self._sole[pattern]

    @lazy
    def misc(self) -> Column:
        """MISC for each of `token_lines`."""
        return self._of_tokens("misc")

    @lazy
    def forms(self) -> Column:
        return self._of_tokens("form")

    def _of_tokens(self, key: str) -> Column:
        if key not in self.shard.columns:
            return Column.absent(len(self.token_lines))
        return Column.of_spans(self.shard.lines.field(key, self.token_lines), blank=None)

    def flag_sentences(self, which: Ints, keys: pl.Series | None = None) -> Flagged:
        return Flagged(self.opening[which], keys)

    def flag_values(self, key: str, test: Callable[[pl.Series], pl.Series]) -> Flagged:
        """The lines whose column passes a test, which sees each distinct value once."""
        lines = self.token_lines
        column = self.misc
        if key != "misc":
            lines = self.structure.node_line
            column = self.shard.attributes.text(key)
        passes = test(column.vocabulary.series).fill_null(False).to_numpy()
        return Flagged(np.sort(lines.take(where(column.having(passes)))))


class Builtin(NamedTuple):
    find: Callable[[ShardText], Flagged]
    # Given the keys of all the corpus's candidates in order, says which are findings.
    settle: Callable[[pl.Series], pl.Series] | None = None
    # Given one shard's keys, says which of them `settle` could need.
    thin: Callable[[pl.Series], pl.Series] | None = None
