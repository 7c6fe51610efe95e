"""Tags a stream of shards, as .cupt, as text for machine translation, or as a table."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arcwise.display import data_formats
from arcwise.display.data_formats import unique_names
from arcwise.display.formats import TAGGED_TEXTS
from arcwise.mwe.cupt import annotated, declared_once
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.lexicon import Lexicon, unspaced
from arcwise.mwe.matching import find
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank.arrays import Ints, marked, where
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.pieces import as_one_stream

if TYPE_CHECKING:
    import polars as pl


class Tagged(NamedTuple):
    expressions: int
    words: int
    result: Any


class Tagger(NamedTuple):
    """`format` is `cupt`, one of TAGGED_TEXTS, or else a table's format."""

    entries: LexiconIndex
    format: str = "cupt"
    longest: bool = False

    def in_shard(self, shard: Shard) -> Tagged:
        found = find(self.entries, shard, self.longest)
        counts = len(found.label), shard.graph.word_count
        if self.format == "cupt":
            return Tagged(*counts, annotated(shard, found, self.entries.category.take(found.label)))
        if self.format in TAGGED_TEXTS:
            return Tagged(*counts, (factors if self.format == "factors" else joined)(shard, found))
        return Tagged(*counts, places(shard, found))

    def written(self, results: Iterable[Any], lexicon: Lexicon) -> Iterator[bytes]:
        if self.format == "cupt":
            return as_one_stream(declared_once(piece for pieces in results for piece in pieces))
        if self.format in TAGGED_TEXTS:
            return iter(results)
        tables = (data_formats.encode_rows(listing(part, lexicon), self.format) for part in results)
        return data_formats.join_rows(tables, self.format)


def _lines(shard: Shard, forms: list[str], endings: list[str], ending: Ints) -> bytes:
    """A line for each sentence. Each word has one of the endings, which stop at a space."""
    graph = shard.graph
    ending[graph.sentence_start[1:] - 1] += len(endings)
    all_endings = np.array([*endings, *(text[:-1] + "\n" for text in endings)], object)
    words = np.array(forms, object).take(shard.attributes.text("form").codes[: graph.word_count])
    return "".join(np.stack([words, all_endings.take(ending)], axis=1).ravel()).encode()


def _tokens(shard: Shard) -> list[str]:
    return [*map(unspaced, shard.attributes.text("form").vocabulary.values)]


def factors(shard: Shard, found: Occurrences) -> bytes:
    """`word|MWE` or `word|NONE`. A bar in a word is escaped as Moses does it."""
    forms = [form.replace("|", "&#124;") for form in _tokens(shard)]
    is_member = marked(found.words, shard.graph.word_count)
    return _lines(shard, forms, ["|NONE ", "|MWE "], is_member.astype(np.intp))


def joined(shard: Shard, found: Occurrences) -> bytes:
    """The neighbouring words of an expression make one token."""
    leads_on = where((np.diff(found.words) == 1) & (np.diff(found.owner) == 0))
    is_joined = marked(found.words.take(leads_on), shard.graph.word_count)
    return _lines(shard, _tokens(shard), [" ", "_"], is_joined.astype(np.intp))


class Places(NamedTuple):
    """Where each occurrence stands, and its entry. No Polars, which a worker need not load."""

    entry: list[int]
    file: list[str]
    line: list[int]
    sent_id: list[str]
    words: list[str]
    text: list[str]


def places(shard: Shard, found: Occurrences) -> Places:
    lines = shard.structure.node_line.take(found.first)
    ids, forms = (
        [*map(" ".join, found.grouped(shard.attributes.text(key).take(found.words).texts()))]
        for key in ("id", "form")
    )
    return Places(
        found.label.tolist(),
        shard.origins.files(lines).texts(),
        shard.origins.line_numbers(lines).tolist(),
        shard.attributes.sentence_ids.take(shard.graph.sentence.take(found.first)).texts(),
        ids,
        forms,
    )


def listing(found: Places, lexicon: Lexicon) -> "pl.DataFrame":
    """A row for each occurrence: its place and its words, then its entry's row of the lexicon."""
    import polars as pl

    own = {
        name: pl.Series(getattr(found, name), dtype=pl.Int64 if name == "line" else pl.String)
        for name in found._fields[1:]
    }
    rows = [lexicon.sheet.rows[entry] for entry in found.entry]
    names = unique_names(lexicon.sheet.heading, list(own))
    theirs = {
        name: pl.Series([row[at] or None for row in rows], dtype=pl.String)
        for at, name in enumerate(names)
    }
    return pl.DataFrame(own | theirs)
