"""Matches as data: frames, and the bytes of TSV, CSV, JSON and CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits, Query
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.formats import BOM, declaration
from arcwise.treebank.reading.sources import Piece, require_alike

if TYPE_CHECKING:
    import polars as pl

_PLACE = ("file", "line", "sent_id")


def frame(hits: Hits, show: Sequence[Key] = ()) -> "pl.DataFrame":
    """A row for each match: its place, its id and form, those of its named words, and `show`."""
    import polars as pl

    keys = {"word": s.Attribute("id"), "form": s.Attribute("form")}
    for name in hits.query.names:
        keys |= {f"{name}.{key}": s.Attribute(key, name) for key in ("id", "form")}
    place = (
        hits.files.series(),
        pl.Series(hits.line_numbers, dtype=pl.Int64),
        hits.sent_ids.series(),
    )
    columns = dict(zip(_PLACE, place, strict=True))
    for key in (*map(Key._make, keys.items()), *show):
        columns.setdefault(key.label, _typed(hits.column(key).series(), key, hits.query))
    return pl.DataFrame(columns)


def _typed(texts: "pl.Series", key: Key, query: Query) -> "pl.Series":
    """The type follows from the query alone, so that it is the same in every shard."""
    import polars as pl

    if isinstance(key.value, s.Formula):
        return texts == "true"
    if isinstance(key.value, s.Sum | s.Number):
        parts = [*key.value.children] or [key.value]
        whole = all(_is_whole(part, query) for part in parts)
        return texts.cast(pl.Float64).cast(pl.Int64 if whole else pl.Float64)
    return texts.cast(pl.Int64, strict=False) if _is_whole(key.value, query) else texts


def _is_whole(term: s.Node, query: Query) -> bool:
    if isinstance(term, s.Attribute):
        return term.key in NUMBERS and not (term.key == "id" and query.may_be_empty(term.name))
    return isinstance(term, s.Count) or (isinstance(term, s.Number) and term.value.is_integer())


def sentences(hits: Hits) -> Piece:
    """Each sentence with a match, once, as it was written."""
    texts = (data.removeprefix(BOM) for data in hits.shard.sentence_bytes(hits.sentences))
    data = b"".join(text + (b"\r\n" if text.endswith(b"\r\n") else b"\n") for text in texts)
    return Piece(hits.shard.pieces[0].file, hits.shard.columns, 0, len(data), data)


def joined_sentences(parts: Iterable[Piece], target: str = "") -> Iterator[bytes]:
    first = None
    for part in parts:
        if part.data:
            require_alike(first or part, part)
            yield (b"" if first else declaration(part.columns, target)) + part.data
            first = first or part
