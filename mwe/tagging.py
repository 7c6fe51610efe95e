"""Tags a stream of shards, as .cupt, as text for machine translation, or as a table."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arcwise.display import data_formats
from arcwise.display.data_formats import unique_names
from arcwise.display.formats import TAGGED_TEXTS
from arcwise.mwe.cupt import annotated, declared_once
from arcwise.mwe.entries import spaces_as_underscores
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.lexicon import Lexicon
from arcwise.mwe.matching import find
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank.arrays import Mask, marked, where
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.pieces import as_one_stream

if TYPE_CHECKING:
    import polars as pl


class Tagged(NamedTuple):
    """One shard's counts, and its result: pieces for `cupt`, bytes for a text, or else `Places`."""

    expressions: int
    words: int
    result: Any


class Tagger(NamedTuple):
    """What to look for, and what to make of it.

    Attributes:
        entries: The lexicon.
        format: `cupt`, one of TAGGED_TEXTS, or else a table's format.
        longest: Whether to keep only the longest of expressions that overlap.
    """

    entries: LexiconIndex
    format: str = "cupt"
    longest: bool = False

    def in_shard(self, shard: Shard) -> Tagged:
        """A worker's part of the job."""
        found = find(self.entries, shard, self.longest)
        return Tagged(len(found.label), shard.graph.word_count, self._result(shard, found))

    def _result(self, shard: Shard, found: Occurrences) -> "list[Piece] | bytes | Places":
        if self.format == "cupt":
            return annotated(shard, found, self.entries.category.take(found.label))
        if self.format == "factors":
            return _factored_text(shard, found)
        if self.format == "joined":
            return _joined_text(shard, found)
        return _places(shard, found)

    def written(self, results: Iterable[Any], lexicon: Lexicon) -> Iterator[bytes]:
        """The output, from the `result` of each shard in turn."""
        if self.format == "cupt":
            return as_one_stream(declared_once(piece for pieces in results for piece in pieces))
        if self.format in TAGGED_TEXTS:
            return iter(results)
        tables = (data_formats.encode_rows(listing(part, lexicon), self.format) for part in results)
        return data_formats.join_rows(tables, self.format)


def _factored_text(shard: Shard, found: Occurrences) -> bytes:
    """`word|MWE` or `word|NONE`. A bar in a word is escaped as Moses does it."""
    forms = [form.replace("|", "&#124;") for form in _distinct_forms(shard)]
    is_member = marked(found.words, shard.graph.word_count)
    return _text(shard, forms, is_member, if_marked="|MWE ", otherwise="|NONE ")


def _joined_text(shard: Shard, found: Occurrences) -> bytes:
    """The neighbouring words of an expression make one token."""
    is_followed = (np.diff(found.words) == 1) & (np.diff(found.owner) == 0)
    joins_next = marked(found.words.take(where(is_followed)), shard.graph.word_count)
    return _text(shard, _distinct_forms(shard), joins_next, if_marked="_", otherwise=" ")


def _distinct_forms(shard: Shard) -> list[str]:
    """The form that each code stands for, as one token."""
    return [spaces_as_underscores(form) for form in shard.attributes.text("form").vocabulary.values]


def _text(shard: Shard, forms: list[str], is_marked: Mask, if_marked: str, otherwise: str) -> bytes:
    """A line for each sentence, with one of two endings after each word.

    An ending's last character separates words. After a sentence's last word, a line feed does.
    """
    graph = shard.graph
    within_line = [otherwise, if_marked]
    at_line_end = [ending[:-1] + "\n" for ending in within_line]
    choice = is_marked.astype(np.intp)
    last_words = graph.sentence_start[1:] - 1
    choice[last_words] += len(within_line)
    endings = np.array(within_line + at_line_end, object).take(choice)
    words = np.array(forms, object).take(shard.attributes.text("form").codes[: graph.word_count])
    return "".join(np.stack([words, endings], axis=1).ravel()).encode()


class Places(NamedTuple):
    """Where each occurrence stands, and its entry. They are lists, so a worker needs no Polars."""

    entry: list[int]
    file: list[str]
    line: list[int]
    sent_id: list[str]
    words: list[str]
    text: list[str]


def _places(shard: Shard, found: Occurrences) -> Places:
    def joined_values(key: str) -> list[str]:
        values = shard.attributes.text(key).take(found.words).texts()
        return [" ".join(own) for own in found.grouped(values)]

    first = found.first
    lines = shard.structure.node_line.take(first)
    return Places(
        entry=found.label.tolist(),
        file=shard.origins.files(lines).texts(),
        line=shard.origins.line_numbers(lines).tolist(),
        sent_id=shard.attributes.sentence_ids.take(shard.graph.sentence.take(first)).texts(),
        words=joined_values("id"),
        text=joined_values("form"),
    )


def listing(found: Places, lexicon: Lexicon) -> "pl.DataFrame":
    """A row for each occurrence: its place and its words, then its entry's row of the lexicon."""
    import polars as pl

    columns = {
        "file": pl.Series(found.file, dtype=pl.String),
        "line": pl.Series(found.line, dtype=pl.Int64),
        "sent_id": pl.Series(found.sent_id, dtype=pl.String),
        "words": pl.Series(found.words, dtype=pl.String),
        "text": pl.Series(found.text, dtype=pl.String),
    }
    rows = [lexicon.sheet.rows[entry] for entry in found.entry]
    for position, name in enumerate(unique_names(lexicon.sheet.heading, list(columns))):
        columns[name] = pl.Series([row[position] or None for row in rows], dtype=pl.String)
    return pl.DataFrame(columns)
