"""Frames as the bytes of TSV, CSV and JSON."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    import polars as pl


TABLES = ("tsv", "csv", "json", "jsonl")


class Table(NamedTuple):
    heading: bytes
    rows: bytes


def table(rows: "pl.DataFrame", kind: str) -> Table:
    """The frame in one of TABLES. JSON is one object a line, for `joined_tables` to punctuate."""
    import polars as pl

    if kind in ("json", "jsonl"):
        return Table(b"", rows.write_ndjson().encode())
    if kind == "tsv":
        flat = pl.col(pl.String).str.replace_all(r"[\t\r\n]", " ")
        rows = rows.with_columns(flat).rename(lambda name: re.sub(r"[\t\r\n]", " ", name))
        write = partial(
            pl.DataFrame.write_csv, separator="\t", quote_style="never", null_value=ABSENT
        )
    else:
        # A spreadsheet would run a cell that starts like a formula.
        rows = rows.with_columns(
            pl.col(pl.String).str.replace(r"^([\t\r]|\s*[=+\-@][\s\S])", "'$1")
        )
        write = partial(pl.DataFrame.write_csv)
    return Table(write(rows.clear()).encode(), write(rows, include_header=False).encode())


def joined_tables(parts: Iterable[Table], kind: str) -> Iterator[bytes]:
    if kind != "json":
        yield from (
            part.rows if number else part.heading + part.rows for number, part in enumerate(parts)
        )
        return
    opened = False
    for part in parts:
        if part.rows:
            yield (b",\n" if opened else b"[\n") + part.rows[:-1].replace(b"\n", b",\n")
            opened = True
    yield b"\n]\n" if opened else b"[]\n"
