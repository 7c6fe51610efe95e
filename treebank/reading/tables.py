"""Tab-separated tables of keys and values, as `lookup` and tag tables use them, and word lists."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.text_files import read_text

_COMMENT_MARK = "#"
# The csv module would take a lone quote, which is a word and a tag, for the start of a long cell.
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: str, key_columns: int = 1) -> list[list[str]]:
    """Tab-separated rows of a key and one value or more, without blank lines and # comments.

    A key of several columns is given as one cell, with tabs in it.

    Raises:
        ReadError: A row has no value, or gives its key another value than an earlier row does.
    """
    rows = []
    for number, cells in _rows(path):
        if len(cells) <= key_columns:
            key = "a key" if key_columns == 1 else f"{key_columns} cells for the key"
            raise ReadError(path, number, f"expected {key}, a tab and a value")
        rows.append(_Row(number, ["\t".join(cells[:key_columns]), *cells[key_columns:]]))
    rows = _without_indented_comments(rows)
    _require_one_value_for_each_key(path, rows)
    return [row.cells for row in rows]


def read_rows(path: str, columns: int) -> frozenset[str]:
    """The first few cells of each row of a table, with tabs between them."""
    rows = set()
    for number, cells in _rows(path):
        if len(cells) < columns:
            raise ReadError(path, number, f"expected {columns} cells with tabs between them")
        rows.add("\t".join(cells[:columns]))
    return frozenset(rows)


def _rows(path: str) -> Iterator[_Row]:
    for number, line in enumerate(_lines(path), 1):
        cells = [_unquoted(cell) for cell in line.rstrip().split("\t")]
        if any(cells) and not _is_comment(line, cells):
            yield _Row(number, cells)


def read_word_list(path: str) -> frozenset[str]:
    """The values in a file, one on each line.

    A line in quotes counts with them and without, since they may be a spreadsheet's or the word's.
    """
    lines = {line.strip() for line in _lines(path)}
    values = lines.union(map(_unquoted, lines))
    return frozenset(values - {""})


def _lines(path: str) -> list[str]:
    return nfc(read_text(path)).split("\n")


def _unquoted(cell: str) -> str:
    """A cell without the spaces around it, and without the quotes that a spreadsheet adds."""
    text = cell.strip()
    if quoted := _QUOTED_CELL.fullmatch(text):
        return quoted[1].replace('""', '"').strip()
    return text


def _is_comment(line: str, cells: list[str]) -> bool:
    """A line that starts with # is a row if it has a value, and its key is # alone or in quotes."""
    key, *values = cells
    if not any(values):
        return key.startswith(_COMMENT_MARK)
    return line.startswith(_COMMENT_MARK) and key != _COMMENT_MARK


def _without_indented_comments(rows: list[_Row]) -> list[_Row]:
    """Of several lines with a tab after #, those that go on with a phrase are comments."""
    marked = [row for row in rows if row.cells[0] == _COMMENT_MARK]
    if len(marked) < 2:
        return rows
    comment_lines = {row.line for row in marked if " " in row.cells[1]}
    return [row for row in rows if row.line not in comment_lines]


def _require_one_value_for_each_key(path: str, rows: list[_Row]) -> None:
    first_rows: dict[str, _Row] = {}
    for row in rows:
        key, value = row.cells[:2]
        first = first_rows.setdefault(key, row)
        if first.cells[1] != value:
            values = f"{value!r} here, and {first.cells[1]!r} on line {first.line}"
            raise ReadError(path, row.line, f"the key {key!r} has two rows that disagree: {values}")


class Lookup:
    """A table's value for a text: by its own row, or by the longest key with * that fits."""

    def __init__(self, cells: Sequence[str]) -> None:
        rows = dict(zip(cells[::2], cells[1::2], strict=True))
        keys = sorted((key for key in rows if "*" in key), key=len, reverse=True)
        self._rows = {key: value for key, value in rows.items() if "*" not in key}
        # In brackets, fnmatch takes a wildcard as it stands. So `[*]` is a star.
        self._patterns = {re.sub(r"\?|\[(?!\*\])", r"[\g<0>]", key): rows[key] for key in keys}

    def __call__(self, text: str) -> str | None:
        if text in self._rows:
            return self._rows[text]
        for pattern, value in self._patterns.items():
            if fnmatchcase(text, pattern):
                return value
        return None
