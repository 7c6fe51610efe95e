"""Matches as a data frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.functions import is_numeric
from arcwise.query.hits import Hits, Query
from arcwise.treebank.attributes import NUMBERS

if TYPE_CHECKING:
    import polars as pl


def frame(hits: Hits, show: Sequence[Key] = ()) -> "pl.DataFrame":
    """A row for each match: its place, its id and form, those of its named words, and `show`."""
    import polars as pl

    columns = {
        "file": hits.files.series(),
        "line": pl.Series(hits.line_numbers, dtype=pl.Int64),
        "sent_id": hits.sent_ids.series(),
    }
    keys = [Key("word", s.Attribute("id")), Key("form", s.Attribute("form"))]
    for name in hits.query.names:
        keys += [Key(f"{name}.{key}", s.Attribute(key, name)) for key in ("id", "form")]
    for key in (*keys, *show):
        columns.setdefault(key.label, _typed(hits.column(key).series(), key, hits.query))
    return pl.DataFrame(columns)


def _typed(texts: "pl.Series", key: Key, query: Query) -> "pl.Series":
    """The type follows from the query alone, so that it is the same in every shard."""
    import polars as pl

    if isinstance(key.value, s.Formula):
        return texts == "true"
    if is_numeric(key.value) and not isinstance(key.value, s.Attribute):
        numbers = texts.cast(pl.Float64)
        if is_whole(key.value, query):
            return numbers.cast(pl.Int64)
        return numbers
    if is_whole(key.value, query):
        return texts.cast(pl.Int64, strict=False)
    return texts


def is_whole(term: s.Node, query: Query) -> bool:
    """Whether the term is always a whole number."""
    match term:
        case s.Attribute("id", name):
            return not query.may_be_empty(name)
        case s.Attribute(key):
            return key in NUMBERS
        case s.Number(value):
            # Beyond 15 digits a number is rounded, and may not fit a column of integers.
            return value.is_integer() and value < 1e15
        case s.Call("position" | "round"):
            return True
        case s.Sum() | s.Call("abs" | "min" | "max"):
            return all(is_whole(part, query) for part in term.children)
    return isinstance(term, s.Count)
