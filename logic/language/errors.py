"""Errors in what a user wrote, shown with a caret."""

from typing import NamedTuple

from arcwise.treebank.errors import ArcwiseError

_SHOWN_CHARACTERS = 100


class Text(NamedTuple):
    """A formula or a rule file, and the file that it is from, if any."""

    content: str
    file: str | None = None

    def error(self, cause: str, start: int, end: int | None = None) -> "FormulaError":
        """An error at these characters: by default, at the one."""
        return FormulaError(cause, self, start, start + 1 if end is None else end)


class FormulaError(ArcwiseError):
    """A mistake in a formula or in a rule file. Printing it shows the place with a caret.

    Attributes:
        cause: What is wrong, without the place.
        line: The line of the mistake, from 1.
        column: Its first character in that line, from 1.

    >>> try:
    ...     arcwise.load("examples").query("VERB & VREB")
    ... except arcwise.FormulaError as error:
    ...     print(error.column, error.cause)
    8 unknown name VREB; did you mean VERB?
    """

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
        before = line[: self.column - 1][-_SHOWN_CHARACTERS:]
        rest = line[self.column - 1 :][:_SHOWN_CHARACTERS]
        caret = " " * cell_len(before) + "^" * max(1, cell_len(rest[: self.end - self.start]))
        place = f"{self.text.file}:{self.line}:{self.column}: " if self.text.file else ""
        return f"{place}{self.cause}\n    {before}{rest}\n    {caret}"


class UnfinishedError(FormulaError):
    """The text ends too soon, so that more of it could put things right."""


class Mention(NamedTuple):
    """A name in a text, kept until it is known whether the name stands for anything."""

    name: str
    text: Text
    start: int
    end: int
    preamble: str = ""  # says what it stands within, such as a check's message

    def error(self, cause: str) -> FormulaError:
        return self.text.error(self.preamble + cause, self.start, self.end)
