"""Matches as data: frames, and the bytes of TSV, CSV, JSON and CoNLL-U."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from arcwise.logic import syntax as s
from arcwise.logic.builder import Key
from arcwise.query.hits import Hits, Query
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import BOM, declaration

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


def table_bytes(frames: Iterable["pl.DataFrame"], kind: str) -> Iterator[bytes]:
    """The frames as one table in `tsv`, `csv`, `json` or `jsonl`."""
    import polars as pl

    opened = False
    for number, part in enumerate(frames):
        if kind == "tsv":
            flat = pl.col(pl.String).str.replace_all(r"[\t\r\n]", " ")
            part = part.with_columns(flat).rename(lambda name: re.sub(r"[\t\r\n]", " ", name))
            text = part.write_csv(
                include_header=not number, separator="\t", quote_style="never", null_value=ABSENT
            )
        elif kind == "csv":
            # A spreadsheet would run a cell that starts like a formula.
            as_text = pl.col(pl.String).str.replace(r"^([\t\r]|\s*[=+\-@][\s\S])", "'$1")
            text = part.with_columns(as_text).write_csv(include_header=not number)
        else:
            text = part.write_ndjson()
        if kind == "json" and text:
            text = (",\n" if opened else "[\n") + text[:-1].replace("\n", ",\n")
            opened = True
        yield text.encode()
    if kind == "json":
        yield b"\n]\n" if opened else b"[]\n"


def sentence_bytes(stream: Iterable[Hits]) -> Iterator[bytes]:
    """Each sentence with a match, once, as it was written."""
    columns = None
    for hits in filter(len, stream):
        if columns is None:
            columns = hits.shard.columns
            yield declaration(columns)
        if hits.shard.columns != columns:
            file = hits.files.texts()[0]
            raise ArcwiseError(f"{file} has other columns than the files before it; query it apart")
        sentences = (data.removeprefix(BOM) for data in hits.shard.sentence_bytes(hits.sentences))
        yield b"".join(data + (b"\r\n" if data.endswith(b"\r\n") else b"\n") for data in sentences)
