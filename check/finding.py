"""A finding as data. How it looks is for `renderers/` to say."""

from typing import NamedTuple

from arcwise.query.contexts import Highlight

WordId = int | str


class FoundWord(NamedTuple):
    """A word or an empty node that a finding speaks of."""

    id: WordId  # a number for a word, and text such as "8.1" for an empty node
    form: str
    line: int


class Span(NamedTuple):
    """The stretch of a file that a finding is about. Columns count characters, from 1."""

    file: str
    line: int
    start_column: int
    end_column: int  # just past the last character


class SentenceSource(NamedTuple):
    """A sentence as its file has it."""

    text: str
    columns: tuple[str, ...]


class Finding(NamedTuple):
    """One place where a check fails.

    Attributes:
        file: The treebank file.
        line: The line at which the finding is reported.
        sent_id: The sentence's id, or None if the line is in no readable sentence.
        word: The id of that line's word, or None if the line is no word's.
        form: The form of that line's word.
        rule: The check's name.
        severity: `error` or `warning`.
        message: The check's message, with its keys filled in.
        context: The sentence with `[[the word]]` and `[name: the named words]`, or else the line.
        node: The `id`, `form` and `line` of the word at which the check's formula holds. That may
            be another word than `word`, if the check reports `per sentence` or `per token`.
        bindings: Each name of the formula with its word. `named` has them as a dictionary.
        highlights: Where in `context` each marked word starts and ends, and whether it is `node`.
        line_length: How many characters the line has.
        fingerprint: A hash of the sentence's forms, by which a baseline knows it.
        sentence: The sentence's `text` and `columns`, if they were asked for.

    >>> (finding,) = arcwise.load("examples").check("examples/house.rules")
    >>> finding.rule, finding.node.form, finding.named["d"].form, finding.span.line
    ('det-agrees', 'kind', 'These', 164)
    """

    file: str
    line: int
    sent_id: str | None
    word: WordId | None
    form: str | None
    rule: str
    severity: str
    message: str
    context: str | None = None
    node: FoundWord | None = None
    bindings: tuple[tuple[str, FoundWord], ...] = ()
    highlights: tuple[Highlight, ...] = ()
    line_length: int = 0
    fingerprint: str = ""
    sentence: SentenceSource | None = None

    @property
    def named(self) -> dict[str, FoundWord]:
        """The word that each name of the check's formula stands for."""
        return dict(self.bindings)

    @property
    def span(self) -> Span:
        """The `file`, `line`, `start_column` and `end_column` that an editor should mark."""
        return Span(self.file, self.line, 1, self.line_length + 1)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity} {self.rule}: {self.message}"


def word_id(text: str) -> WordId:
    return int(text) if text.isdigit() else text
