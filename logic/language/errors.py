"""Errors in what a user wrote, shown with a caret."""

from typing import NamedTuple

from arcwise.treebank.errors import ArcwiseError

_SHOWN_CHARACTERS = 100


class Text(NamedTuple):
    """A formula or a rule file, and the file that it is from, if any."""

    content: str
    file: str | None = None

    def error(self, cause: str, start: int, end: int | None = None) -> "FormulaError":
        return FormulaError(cause, self, start, start + 1 if end is None else end)


class FormulaError(ArcwiseError):
    def __init__(self, cause: str, text: Text, start: int, end: int) -> None:
        super().__init__(cause, text, start, end)
        self.cause = cause
        self.text = text
        self.start = start
        self.end = end
        self.line = text.content.count("\n", 0, start) + 1
        self.column = start - text.content.rfind("\n", 0, start)

    def __str__(self) -> str:
        from rich.cells import cell_len

        line = self.text.content.split("\n")[self.line - 1].replace("\t", " ").rstrip()
        first = max(0, self.column - 1 - _SHOWN_CHARACTERS)
        before = line[first : self.column - 1]
        rest = line[self.column - 1 :][:_SHOWN_CHARACTERS]
        caret = " " * cell_len(before) + "^" * max(1, cell_len(rest[: self.end - self.start]))
        place = f"{self.text.file}:{self.line}:{self.column}: " if self.text.file else ""
        return f"{place}{self.cause}\n    {before}{rest}\n    {caret}"
