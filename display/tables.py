"""Tables with aligned columns, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arcwise.display.direction import IsolatedLine, has_right_to_left, isolated
from arcwise.display.text import escape_controls, escape_lines, paint, width

# A longer cell pushes its own row aside, and not the whole table.
_WIDEST_COLUMN = 60


class Table(NamedTuple):
    """The first row is the heading. The first `text_columns` hold text, and the others numbers."""

    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    title: str = ""  # for a page

    def lines(self, colour: bool = False) -> Iterator[str]:
        rows = [[escape_controls(cell) for cell in row] for row in self.rows]
        columns = zip(*rows, strict=True)
        widths = [min(_WIDEST_COLUMN, max(map(width, column))) for column in columns]
        for number, row in enumerate(rows):
            cells = list(self._padded(row, widths))
            line = "  ".join(cells).rstrip()
            if has_right_to_left(line):
                cells[0] = escape_lines(cells[0])
                line = IsolatedLine("  ".join(map(isolated, cells)).rstrip())
            else:
                line = escape_lines(line)
            yield paint(line, "bold", colour and number == 0)

    def _padded(self, row: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
        for place, (cell, room) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (room - width(cell))
            yield cell + gap if place < self.text_columns else gap + cell


def lines_of_tables(tables: Iterable[Table], colour: bool = False) -> Iterator[str]:
    """Several tables, with a blank line between them."""
    for number, table in enumerate(tables):
        if number:
            yield ""
        yield from table.lines(colour)
