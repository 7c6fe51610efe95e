"""Frames as the bytes of TSV, CSV and JSON, written part by part."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from arcwise.display.json_output import escape_json, json_array
from arcwise.display.spreadsheets import NEEDS_GUARD, guarded
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    import polars as pl

_BREAKS_A_ROW = r"[\t\r\n]"


class EncodedRows(NamedTuple):
    """Part of a table. In JSON there is no heading, and each row is an object on its own line."""

    heading: bytes
    rows: bytes


def encode_rows(frame: "pl.DataFrame", format: str) -> EncodedRows:
    """`format` is `tsv`, `csv`, `json` or `jsonl`."""
    if format in ("json", "jsonl"):
        return EncodedRows(b"", escape_json(frame.write_ndjson()).encode())
    write = _as_tsv if format == "tsv" else _as_csv
    return EncodedRows(write(frame.clear(), True).encode(), write(frame, False).encode())


def _as_tsv(frame: "pl.DataFrame", include_header: bool) -> str:
    """TSV is for programs: it has no quoting, so no cell may hold a tab or a line break."""
    import polars as pl

    frame = frame.with_columns(pl.col(pl.String).str.replace_all(_BREAKS_A_ROW, " "))
    frame = frame.rename(lambda name: re.sub(_BREAKS_A_ROW, " ", name))
    return frame.write_csv(
        include_header=include_header, separator="\t", quote_style="never", null_value=ABSENT
    )


def _as_csv(frame: "pl.DataFrame", include_header: bool) -> str:
    import polars as pl

    frame = frame.with_columns(pl.col(pl.String).str.replace(NEEDS_GUARD, "'$1"))
    return frame.rename(guarded).write_csv(include_header=include_header)


def join_rows(parts: Iterable[EncodedRows], format: str) -> Iterator[bytes]:
    """One table of all the parts."""
    if format == "json":
        yield from json_array(part.rows for part in parts)
        return
    for number, part in enumerate(parts):
        yield part.rows if number else part.heading + part.rows


def encode_frame(frame: "pl.DataFrame", format: str) -> Iterator[bytes]:
    return join_rows([encode_rows(frame, format)], format)


def unique_names(labels: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Names for a frame's columns: a label that is in use already gets `_` added."""
    names = list(taken)
    for label in labels:
        while label in names:
            label += "_"
        names.append(label)
    return names[len(taken) :]
