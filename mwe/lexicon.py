"""A lexicon of expressions, and its file. `docs/mwe.md` defines the format."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Self

from arcwise.display.text import counted
from arcwise.mwe.entries import (
    FLEXIBLE,
    MOST_FLEXIBLE_WORDS,
    SEMI_FIXED,
    Entry,
    parse_entry,
    parse_flexibility,
)
from arcwise.mwe.sheet import Sheet, column_name, read_sheet, sheet_bytes
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import format_suffix
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.writing.gate import FileGate

# The Irish lexicon of Walsh, Lynn and Foster has its expressions under GA.
_EXPRESSION_COLUMNS = ("expression", "ga")
_OPTIONAL_COLUMNS = ("category", "flexibility", "link")
# A heading that is this similar to an optional column's name is taken for a slip.
_SLIP_SIMILARITY = 0.8


class Lexicon:
    """Multiword expressions, in the order of a table's rows. Iterating gives the entries.

    Get one from `read`, from `parse` or from `arcwise.learn_lexicon`.

    Attributes:
        entries: Each has `words`, `expression`, `category`, `flexibility` and `link`.
        sheet: The table's `heading` and `rows`, with the columns that are only notes too.
        file: The name that messages give it.
        warnings: What is odd about it, such as a misspelt heading.

    >>> lexicon = arcwise.Lexicon.read("examples/expressions.tsv")
    >>> [entry.expression for entry in lexicon if entry.category == "IAV"]
    ['bi aig']
    """

    def __init__(
        self, sheet: Sheet, file: str, *, column: str = "", flexibility: str = SEMI_FIXED
    ) -> None:
        self.sheet = sheet
        self.file = file
        try:
            default = parse_flexibility(flexibility)
        except ValueError as error:
            raise ReadError(file, None, str(error)) from None
        self.entries = _entries(sheet, file, column, default)
        self.warnings = _warnings(sheet, file)
        if default == FLEXIBLE:
            self.warnings += _too_long_to_be_flexible(sheet, file, self.entries)

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], *, column: str = "", flexibility: str = SEMI_FIXED
    ) -> Self:
        """The lexicon in a file.

        Args:
            path: A table with a heading, or a list with one expression a line.
            column: The column of expressions. By default `expression`, or else `GA`.
            flexibility: That of the entries that give none.

        >>> arcwise.Lexicon.read("examples/expressions.tsv", column="gloss").entries[0].words
        ('come', 'home')
        """
        file = os.fspath(path)
        return cls.parse(read_text(file), file, column=column, flexibility=flexibility)

    @classmethod
    def parse(
        cls, text: str, file: str = "<text>", *, column: str = "", flexibility: str = SEMI_FIXED
    ) -> Self:
        """The lexicon in a text.

        Args:
            text: A table with a heading, or a list with one expression a line.
            file: The name that messages give it.
            column: The column of expressions. By default `expression`, or else `GA`.
            flexibility: That of the entries that give none.

        >>> arcwise.Lexicon.parse("take off\\ngive up", flexibility="flexible")
        <Lexicon of 2>
        """
        if "\0" in text:
            raise ReadError(file, None, "not UTF-8 text; save it as tab-separated UTF-8")
        text = text.removeprefix("\ufeff")
        if column_name(column):
            sheet = read_sheet(text, file, [column_name(column)])
            if sheet is None:
                raise ArcwiseError(f"{file}: no column is called {column}")
        else:
            sheet = read_sheet(text, file, _EXPRESSION_COLUMNS) or _plain_list(text, file)
        return cls(sheet, file, column=column, flexibility=flexibility)

    def to_bytes(self, file: str = "") -> bytes:
        """The lexicon as a table.

        Args:
            file: The name that it is meant for. Commas separate the cells if that ends in `.csv`,
                and otherwise tabs do.

        >>> arcwise.Lexicon.parse("expression\\tgloss\\ngive up\\tquit").to_bytes("verbs.csv")
        b'expression,gloss\\ngive up,quit\\n'
        """
        delimiter = "," if format_suffix(file) == ".csv" else "\t"
        return sheet_bytes([self.sheet.heading, *self.sheet.rows], delimiter)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the lexicon as a table.

        Args:
            path: Where to write it. Commas separate the cells if this ends in `.csv`, and
                otherwise tabs do.

        >>> arcwise.Lexicon.parse("take off\\ngive up").write("verbs.tsv")
        >>> len(arcwise.Lexicon.read("verbs.tsv"))
        2
        """
        file = os.fspath(path)
        with FileGate().writing(file) as stream:
            stream.write(self.to_bytes(file))

    def __len__(self) -> int:
        return len(self.sheet.rows)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,}>"


def lexicon_of(
    entries: Sequence[Entry], notes: Mapping[str, Sequence[object]] | None = None
) -> Lexicon:
    """A lexicon of these entries. `notes` are further columns, each with a cell for each entry."""
    notes = notes or {}
    sheet = Sheet(["expression", *_OPTIONAL_COLUMNS, *notes], rows=[], lines=[])
    for number, entry in enumerate(entries):
        row = [entry.expression, entry.category, entry.flexibility, entry.link]
        row += [str(cells[number]) for cells in notes.values()]
        sheet.rows.append(row)
        # Lines count from 1, and the heading has the first.
        sheet.lines.append(number + 2)
    return Lexicon(sheet, "<lexicon>")


def _entries(sheet: Sheet, file: str, column: str, default_flexibility: str) -> list[Entry]:
    expression_column = column_name(column)
    if not expression_column:
        expression_column = next(name for name in _EXPRESSION_COLUMNS if name in sheet.names)
    columns = [sheet.column(name) for name in (expression_column, *_OPTIONAL_COLUMNS)]
    entries = []
    for line, expression, category, flexibility, link in zip(sheet.lines, *columns, strict=True):
        try:
            entry = parse_entry(expression, category, flexibility, link, default_flexibility)
        except ValueError as error:
            raise ReadError(file, line, str(error)) from None
        entries.append(entry)
    return entries


def _warnings(sheet: Sheet, file: str) -> list[str]:
    warnings = []
    if not sheet.rows:
        warnings.append(f"{file} has no entries")
    for name in _OPTIONAL_COLUMNS:
        if name not in sheet.names:
            for slip in get_close_matches(name, sheet.names, cutoff=_SLIP_SIMILARITY):
                warnings.append(f"{file}: the column {slip} has no effect; did you mean {name}?")
    return warnings


def _too_long_to_be_flexible(sheet: Sheet, file: str, entries: list[Entry]) -> list[str]:
    """A warning, if some entries that give no flexibility could not be made flexible."""
    rows = zip(sheet.lines, sheet.column("flexibility"), entries, strict=True)
    lines = [line for line, given, entry in rows if not given and entry.flexibility != FLEXIBLE]
    if not lines:
        return []
    return [
        f"{file}:{lines[0]}: a flexible expression has at most {MOST_FLEXIBLE_WORDS} words; "
        f"took {counted(len(lines), 'longer entry')} as semi-fixed"
    ]


def _plain_list(text: str, file: str) -> Sheet:
    """A list with one expression a line, as a table with one column."""
    sheet = Sheet(["expression"], rows=[], lines=[])
    delimiter = re.compile("[\t,;]" if format_suffix(file) == ".csv" else "\t")
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip()
        if not line or line.startswith("#"):
            continue
        if delimiter.search(line):
            cause = "a table needs a heading with the column expression or GA; or give --column"
            raise ReadError(file, number, cause)
        sheet.rows.append([line])
        sheet.lines.append(number)
    return sheet
