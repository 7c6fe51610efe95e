"""Matches in their context, one a line, with the matches one below another."""

from collections.abc import Sequence
from typing import NamedTuple

from arcwise.display.text import escape_controls, escape_lines, paint, width
from arcwise.logic.language.builder import Key
from arcwise.query.contexts import Highlight, contexts, painted
from arcwise.query.hits import Hits
from arcwise.treebank import defaults

_WIDEST_FIELD = 80
_WIDEST_LEFT_CONTEXT = 60


class Citation(NamedTuple):
    """All that a line of a concordance says of one match, with control characters escaped.

    Attributes:
        labels: Those of the keys that are shown.
        values: Theirs at this match.
        text: The match in its context.
        highlights: Where the match and the named words stand in the text.
    """

    file: str
    line: int
    sent_id: str
    labels: tuple[str, ...]
    values: tuple[str, ...]
    text: str
    highlights: tuple[Highlight, ...]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def citations(
    hits: Hits, show: Sequence[Key], context: int | None, line_width: int | None = None
) -> list[Citation]:
    """A citation for each match.

    Args:
        hits: The matches.
        show: Keys whose values stand before the context.
        context: How many characters show on either side of the match.
        line_width: That of the lines, if they have one. By default the context can fill it.
    """
    if context is None:
        context = line_width or defaults.CONTEXT_CHARACTERS
    files = hits.files
    labels = tuple(escape_controls(key.label) for key in show)
    columns = [map(escape_controls, hits.column(key).texts()) for key in show]
    rows = zip(
        files.mapped(map(escape_lines, files.vocabulary.values)).texts(),
        hits.line_numbers.tolist(),
        map(escape_controls, hits.sent_ids.texts()),
        zip(*columns, strict=True) if columns else [()] * len(hits),
        contexts(hits.shard, hits.nodes, hits.named, context),
        strict=True,
    )
    return [
        Citation(file, line, sent_id, labels, values, text, highlights)
        for file, line, sent_id, values, (text, highlights) in rows
    ]


def shown_values(cited: Sequence[Citation]) -> list[tuple[str, list[str]]]:
    """Each key's label, and its value at each match."""
    labels = cited[0].labels if cited else ()
    return [
        (label, [citation.values[place] for citation in cited])
        for place, label in enumerate(labels)
    ]


def concordance(
    cited: Sequence[Citation],
    context: int | None,
    colour: bool,
    *,
    with_places: bool = True,
) -> list[str]:
    """A line for each match, as long as it has to be. `FittedConcordance` keeps to a width.

    Args:
        cited: The matches.
        context: What they were cited with.
        colour: Whether to use the terminal's colours.
        with_places: Whether each line starts with the file and the line number.
    """
    fields = [("green", [citation.sent_id for citation in cited])]
    if with_places:
        fields.insert(0, ("magenta", [citation.place for citation in cited]))
    for label, values in shown_values(cited):
        fields.append(("blue", [f"{label}={value}" for value in values]))
    layout = ""
    for style, cells in fields:
        room = min(max(map(len, cells), default=0), _WIDEST_FIELD)
        layout += paint(f"%-{room}s", style, colour) + "  "

    if context is None:
        context = defaults.CONTEXT_CHARACTERS
    # One more, for the dots that show where a sentence was cut.
    left_room = min(context, _WIDEST_LEFT_CONTEXT) + 1
    rows = zip(*(cells for _, cells in fields), strict=True)
    lines = []
    for row, citation in zip(rows, cited, strict=True):
        text = citation.text
        for start, _, is_match in citation.highlights:
            if is_match:
                indent = " " * (left_room - width(text[:start]))
        if colour:
            text = painted(text, citation.highlights)
        lines.append(f"{layout % row}{indent}{text}")
    return lines
