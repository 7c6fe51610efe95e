"""What an edit works on and what it reports: token lines, changes, and reasons to stop."""

from typing import NamedTuple

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import attribute_name

# These are the sides on which a sentence has neighbours.
PREVIOUS = "previous"
NEXT = "next"


class PassedOver(Exception):
    """The edit would spoil the sentence, for the reason given. The run goes on without it."""


class Refused(ArcwiseError):
    """A value or a column that the file cannot hold. The run stops."""


class Change(NamedTuple):
    """`word` is an id as it was before the edit, and empty for a comment.

    `column` is a column, a comment's key, or the action that added, removed or moved the word.
    """

    word: str
    column: str
    old: str
    new: str


class Layout(dict[str, int]):
    """Each column's position in a line."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        super().__init__((attribute_name(column), place) for place, column in enumerate(columns))

    def __missing__(self, column: str) -> int:
        raise Refused(f"the file has no column {column.upper()}")


class Row:
    """A token line. Until the edit ends, `id` is the one it had, and HEAD and DEPS use those.

    `tail` is the spaces and the carriage return after the last cell.
    """

    __slots__ = ("cells", "id", "tail")

    def __init__(self, line: str, id_position: int) -> None:
        body = line.rstrip(" \r")
        self.cells = body.split("\t")
        self.tail = line[len(body) :]
        self.id = self.cells[id_position].strip(" ")

    @property
    def is_word(self) -> bool:
        return self.id.isdigit()

    @property
    def is_range(self) -> bool:
        return "-" in self.id
