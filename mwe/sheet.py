"""A table of text as a spreadsheet saves it, and as one can safely open it."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from arcwise.display.spreadsheets import guarded, unguarded
from arcwise.treebank.errors import ReadError

_DELIMITERS = "\t;,"
_LINES_BEFORE_HEADING = 20

# A row's line in the file, and its cells as they are written.
_Record = tuple[int, list[str]]


class Sheet(NamedTuple):
    """A table. Each row is as long as the heading, and `lines` has its line in the file."""

    heading: list[str]
    rows: list[list[str]]
    lines: list[int]

    @property
    def names(self) -> list[str]:
        return [column_name(cell) for cell in self.heading]

    def column(self, name: str) -> list[str]:
        """Each row's cell under this name. They are empty if there is no such column."""
        if name not in self.names:
            return [""] * len(self.rows)
        position = self.names.index(name)
        return [row[position] for row in self.rows]


def column_name(cell: str) -> str:
    """A heading's cell as it is compared: in lower case, with no quotes or spaces around it."""
    return cell.strip().strip('"').strip().lower()


def read_sheet(text: str, file: str, known_names: Collection[str]) -> Sheet | None:
    """The table under the first line that names one of these columns, if a line does."""
    lines = io.StringIO(text).readlines()
    is_below_content = False
    for start, line in enumerate(lines[:_LINES_BEFORE_HEADING]):
        for delimiter in _DELIMITERS:
            names = [column_name(cell) for cell in line.split(delimiter)]
            # Further down a plain list, a lone word is an entry whatever it says.
            if is_below_content and len(names) == 1:
                continue
            if any(name in known_names for name in names):
                sheet = _sheet(_records(lines[start:], delimiter, file, start), file)
                # Quotation marks may have made the name part of a longer cell.
                if any(name in known_names for name in sheet.names):
                    return sheet
        content = line.lstrip()
        if content and not content.startswith("#"):
            is_below_content = True
    return None


def _records(lines: list[str], delimiter: str, file: str, lines_before: int) -> list[_Record]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    records = []
    first_line = lines_before + 1
    try:
        for cells in reader:
            last_line = lines_before + reader.line_num
            spans_lines = last_line > first_line
            if spans_lines and delimiter == "\t" and any("\t" in cell for cell in cells):
                raise csv.Error("a quotation mark has swallowed whole rows")
            records.append((first_line, cells))
            first_line = last_line + 1
    except csv.Error as error:
        if delimiter != "\t":
            raise ReadError(file, first_line, f"badly quoted cell: {error}") from None
        # Outside spreadsheets, tab-separated text has no quoting.
        return [(number, text.split("\t")) for number, text in enumerate(lines, lines_before + 1)]
    return records


def _sheet(records: list[_Record], file: str) -> Sheet:
    """The first record is the heading. Blank rows, and repeats of the heading, are left out."""
    heading = _heading(records[0], file)
    width = len(heading)
    sheet = Sheet(heading, rows=[], lines=[])
    for line, written in records[1:]:
        cells = [cell.strip() for cell in written]
        if any(cells[width:]):
            raise ReadError(file, line, f"this row has more cells than the heading's {width}")
        cells = cells[:width]
        if any(cells) and cells != heading:
            padding = [""] * (width - len(cells))
            sheet.rows.append([*map(unguarded, cells), *padding])
            sheet.lines.append(line)
    return sheet


def _heading(record: _Record, file: str) -> list[str]:
    line, cells = record
    heading = [cell.strip() for cell in cells]
    while heading and not heading[-1]:
        heading.pop()
    names = [column_name(cell) for cell in heading if cell]
    for name in names:
        if names.count(name) > 1:
            raise ReadError(file, line, f"two columns are called {name}")
    return heading


def sheet_bytes(rows: Iterable[Sequence[object]], delimiter: str = "\t") -> bytes:
    """The rows as a file, in which no cell is text that a spreadsheet would run."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
    return stream.getvalue().encode()
