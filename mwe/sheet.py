"""A table of text as a spreadsheet saves it, and as one can safely open it."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from arcwise.display.spreadsheets import guarded, unguarded
from arcwise.treebank.errors import ReadError

_DELIMITERS = "\t;,"
_LINES_BEFORE_HEADING = 20


class Sheet(NamedTuple):
    heading: list[str]
    rows: list[list[str]]  # each as long as the heading
    lines: list[int]


def column_name(cell: str) -> str:
    return cell.strip().strip('"').strip().lower()


def read_sheet(text: str, file: str, landmarks: Collection[str]) -> Sheet | None:
    """The table under the first line that names one of these columns, if a line does."""
    lines = io.StringIO(text).readlines()
    for start, line in enumerate(lines[:_LINES_BEFORE_HEADING]):
        # Further down a plain list, a lone word is an entry whatever it says.
        may_be_lone = all(above.lstrip()[:1] in ("", "#") for above in lines[:start])
        for delimiter in _DELIMITERS:
            names = [*map(column_name, line.split(delimiter))]
            if any(name in landmarks for name in names) and (may_be_lone or len(names) > 1):
                return _sheet(_records(lines[start:], delimiter, file, start), file)
    return None


def _records(
    lines: list[str], delimiter: str, file: str, start: int
) -> list[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    records = []
    line = start + 1
    try:
        for cells in reader:
            end = start + reader.line_num
            if end > line and delimiter == "\t" and any("\t" in cell for cell in cells):
                raise csv.Error("a quotation mark has swallowed whole rows")
            records.append((line, cells))
            line = end + 1
    except csv.Error as error:
        if delimiter != "\t":
            raise ReadError(file, line, f"badly quoted cell: {error}") from None
        # Outside spreadsheets, tab-separated text has no quoting.
        return [(number, text.split("\t")) for number, text in enumerate(lines, start + 1)]
    return records


def _sheet(records: list[tuple[int, list[str]]], file: str) -> Sheet:
    heading = [cell.strip() for cell in records[0][1]]
    while not heading[-1]:
        heading.pop()
    names = [column_name(cell) for cell in heading if cell]
    for name in (name for name in names if names.count(name) > 1):
        raise ReadError(file, records[0][0], f"two columns are called {name}")
    sheet = Sheet(heading, [], [])
    width = len(heading)
    for line, written in records[1:]:
        cells = [cell.strip() for cell in written]
        if any(cells[width:]):
            raise ReadError(file, line, f"this row has more cells than the heading's {width}")
        if any(cells) and cells[:width] != heading:
            sheet.rows.append([*map(unguarded, cells[:width]), *[""] * (width - len(cells))])
            sheet.lines.append(line)
    return sheet


def sheet_bytes(rows: Iterable[Sequence[object]], delimiter: str = "\t") -> bytes:
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return stream.getvalue().encode()
