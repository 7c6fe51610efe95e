"""Keeps the column PARSEME:MWE in step when words come, go or move."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from arcwise.repair.rows import Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

COLUMN = "parseme_mwe"
NONE = "*"


class MweCodes:
    """Does nothing in a file without that column, or a sentence that is not annotated."""

    def __init__(self, draft: "Draft", words: list[Row]) -> None:
        self._draft = draft
        self._old_words = words
        self._is_annotated = any(draft.get(word, COLUMN) != ABSENT for word in words)
        self._categories = {
            n: category for word in words for n, category in self._codes(word).items() if category
        }

    def _codes(self, word: Row) -> dict[str, str]:
        codes = (code.partition(":") for code in self._draft.get(word, COLUMN).split(";"))
        return {number: category for number, _, category in codes if number.isdigit()}

    def _write(self, word: Row, codes: Iterable[tuple[str, str]]) -> None:
        self._draft.put(
            word, COLUMN, ";".join(f"{n}:{kind}" if kind else n for n, kind in codes) or NONE
        )

    def share(self, word: Row, heir: Row) -> None:
        """The heir joins the word's expressions."""
        if self._is_annotated:
            self._write(heir, (self._codes(word) | self._codes(heir)).items())

    def finish(self, words: list[Row]) -> None:
        """An expression's category goes on its first word."""
        waiting = dict(self._categories)
        for word in words if self._is_annotated and words != self._old_words else ():
            self._write(word, [(number, waiting.pop(number, "")) for number in self._codes(word)])
