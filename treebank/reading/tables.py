"""Tab-separated tables of keys and values, as `lookup` and tag tables use them."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.text_files import read_text


def read_table(path: str) -> list[list[str]]:
    """Tab-separated rows of two cells or more, without blank lines and # comments."""
    rows = []
    for number, line in enumerate(nfc(read_text(path)).split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            rows.append([cell.strip() for cell in line.rstrip().split("\t")])
            if len(rows[-1]) < 2:
                raise ReadError(path, number, "expected a key, a tab and a value")
    return rows


class Lookup:
    """A table's value for a text: by its own row, or by the longest key with * that fits."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._rows = dict(zip(cells[::2], cells[1::2], strict=True))
        self._patterns = sorted((key for key in self._rows if "*" in key), key=len, reverse=True)

    def __call__(self, text: str) -> str | None:
        fitting = (key for key in self._patterns if fnmatchcase(text, key))
        return self._rows.get(text) or self._rows.get(next(fitting, ""))
