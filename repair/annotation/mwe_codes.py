"""Keeps the column PARSEME:MWE in step when words come, go or move."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from arcwise.repair.rows import Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

COLUMN = "parseme_mwe"
# `_` would say that nobody has looked at the line yet.
IN_NO_EXPRESSION = "*"

# The category of each expression, by its number. It is empty where the line does not give it.
_Codes = dict[int, str]


class MweCodes:
    """Does nothing in a file without that column, or in a sentence that is not annotated."""

    def __init__(self, draft: "Draft", rows: Sequence[Row]) -> None:
        self._draft = draft
        self._is_annotated = COLUMN in draft.layout and any(
            draft.get(row, COLUMN) != ABSENT for row in rows
        )
        self._old_numbers: set[int] = set()
        self._categories: _Codes = {}
        if self._is_annotated:
            for row in rows:
                self._note_expressions(row)

    def _note_expressions(self, row: Row) -> None:
        for number, category in self._codes(row).items():
            self._old_numbers.add(number)
            if category:
                self._categories[number] = category

    @property
    def count(self) -> int:
        """The highest number that an expression had."""
        return max(self._old_numbers, default=0)

    def expressions(self, rows: Sequence[Row]) -> list[list[Row]]:
        """The lines of each expression."""
        return [[row for row in rows if number in self._codes(row)] for number in self._old_numbers]

    def shift(self, rows: Sequence[Row], by: int) -> None:
        """Makes room for so many expressions before these."""
        for row in filter(self._codes, rows):
            codes = self._codes(row)
            self._write(row, {number + by: category for number, category in codes.items()})

    def add(self, row: Row) -> None:
        """A new line is in no expression."""
        if self._is_annotated:
            self._draft.renumber(row, COLUMN, IN_NO_EXPRESSION)

    def share(self, row: Row, heir: Row) -> None:
        """The heir joins the line's expressions."""
        if self._is_annotated and self._codes(row):
            self._write(heir, self._codes(row) | self._codes(heir))

    def finish(self, rows: Sequence[Row]) -> None:
        """An expression's category goes on its first line, and one that is gone leaves no gap."""
        if not self._is_annotated:
            return
        present = {number for row in rows for number in self._codes(row)}
        gone = self._old_numbers - present
        waiting = dict(self._categories)
        for row in filter(self._codes, rows):
            codes = {}
            for number, category in self._codes(row).items():
                if number in self._categories:
                    category = waiting.pop(number, "")
                new_number = number - sum(other < number for other in gone)
                codes[new_number] = category
            self._write(row, codes)

    def _codes(self, row: Row) -> _Codes:
        codes = (code.partition(":") for code in self._draft.get(row, COLUMN).split(";"))
        return {int(number): category for number, _, category in codes if number.isdecimal()}

    def _write(self, row: Row, codes: Mapping[int, str]) -> None:
        texts = (f"{number}:{category}".rstrip(":") for number, category in codes.items())
        self._draft.put(row, COLUMN, ";".join(texts))
