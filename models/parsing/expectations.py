"""What a parser expects of its input. Words that are tagged otherwise would be parsed badly."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.models.stored import list_of_texts
from arcwise.treebank.arrays import where
from arcwise.treebank.column import ABSENT, Column
from arcwise.treebank.errors import ReadError
from arcwise.treebank.shard import Shard

_COLUMNS = ("lemma", "upos", "xpos", "feats")
_TAG_COLUMNS = ("upos", "xpos")
# A model leans on a column that this share of its training words had.
_LEANED_ON_SHARE = 0.25
# Fewer words than this may have no feature, or mostly rare tags, by chance.
_LEAST_WORDS = 30
_LEAST_KNOWN_SHARE = 0.5


class Expectations(NamedTuple):
    """The columns that were filled in training, and for those with tags, the tags.

    HEAD is among them if the parser is stacked on another parser's trees.
    """

    columns: list[str]
    tags: dict[str, list[str]]

    @classmethod
    def of(cls, shards: Sequence[Shard], reads_input: bool) -> "Expectations":
        word_count = sum(shard.graph.word_count for shard in shards)
        expectations = cls(["head"] if reads_input else [], {})
        for column in _COLUMNS:
            counts = Counter[str]()
            for shard in shards:
                counts.update(_value_counts(shard, column))
            if counts.total() >= word_count * _LEANED_ON_SHARE:
                expectations.columns.append(column)
                if column in _TAG_COLUMNS:
                    expectations.tags[column] = sorted(counts)
        return expectations

    @classmethod
    def checked(cls, columns: list[str], tags: dict[str, Any]) -> "Expectations":
        """Those from a file. Raises ValueError or TypeError if they make no sense."""
        if not set(columns) <= {*_COLUMNS, "head"}:
            raise ValueError("it names an unknown column")
        return cls(columns, {column: list_of_texts(values) for column, values in tags.items()})

    @property
    def reads_input(self) -> bool:
        return "head" in self.columns

    def require(self, shard: Shard) -> None:
        """Raises ReadError for the first file in the shard that does not meet them."""
        if self.reads_input:
            _require_trees(shard)
        graph = shard.graph
        files = shard.origins.files(shard.structure.node_line[: graph.word_count])
        totals = np.bincount(files.codes, minlength=len(files.vocabulary))
        for column in (column for column in self.columns if column in _COLUMNS):
            codes, vocabulary = _of_words(shard, column)
            is_known = vocabulary.accepting(frozenset(self.tags.get(column, ())))
            filled = np.bincount(files.codes, codes != 0, len(totals))
            known = np.bincount(files.codes, is_known.take(codes), len(totals))
            for file in np.flatnonzero(totals).tolist():
                cause = self._cause(column, totals[file], filled[file], known[file])
                if cause:
                    raise ReadError(files.vocabulary.values[file], None, cause)

    def _cause(self, column: str, words: int, filled: float, known: float) -> str | None:
        name = column.upper()
        is_chance = words < _LEAST_WORDS
        if not filled and not (is_chance and column == "feats"):
            return (
                f"the words have no {name}, on which this parser leans; "
                "fill that column, or train on a copy of the treebank without it"
            )
        if column in self.tags and not is_chance and known < words * _LEAST_KNOWN_SHARE:
            return f"{name} seems to have another tag set: most of its tags are new to this parser"
        return None


def _require_trees(shard: Shard) -> None:
    graph = shard.graph
    bare = where(np.bincount(graph.sentence, graph.has_head)[:-1] == 0)
    if len(bare):
        cause = "the words have no trees, and this parser is stacked on another parser's"
        raise shard.origins.error_at(int(shard.origins.first_lines[bare[0]]), cause)


def _of_words(shard: Shard, column: str) -> Column:
    """The column at each word. Here `_` is absence even as a lemma, where it could be a word."""
    values = shard.attributes.text(column).take(np.arange(shard.graph.word_count))
    return Column(np.where(values.equal_to(ABSENT), 0, values.codes), values.vocabulary)


def _value_counts(shard: Shard, column: str) -> dict[str, int]:
    """How many words have each value. Absence is not counted."""
    codes, vocabulary = _of_words(shard, column)
    counts = np.bincount(codes, minlength=len(vocabulary)).tolist()
    pairs = zip(vocabulary.values[1:], counts[1:], strict=True)
    return {value: count for value, count in pairs if count}
