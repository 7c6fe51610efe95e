"""Matches in their context, one a line, with the matches one below another."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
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


def citations(
    hits: Hits, show: Sequence[Key], context: int | None, line_width: int | None = None
) -> Iterator[Citation]:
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
    for file, line, sent_id, values, (text, highlights) in rows:
        yield Citation(file, line, sent_id, labels, values, text, highlights)


def concordance(
    cited: Iterable[Citation],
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
    if context is None:
        context = defaults.CONTEXT_CHARACTERS
    # One more, for the dots that show where a sentence was cut.
    left_room = min(context, _WIDEST_LEFT_CONTEXT) + 1
    rows = []
    texts = []
    for file, line, sent_id, labels, values, text, highlights in cited:
        row: tuple[str, ...] = (f"{file}:{line}", sent_id) if with_places else (sent_id,)
        if labels:
            row += tuple(map("=".join, zip(labels, values, strict=True)))
        rows.append(row)
        for start, _, is_match in highlights:
            if is_match:
                indent = " " * (left_room - width(text[:start]))
        texts.append(indent + (painted(text, highlights) if colour else text))
    if not rows:
        return []

    styles = ["magenta", "green"] if with_places else ["green"]
    styles += ["blue"] * (len(rows[0]) - len(styles))
    layout = ""
    for column, style in enumerate(styles):
        room = min(max(map(len, map(itemgetter(column), rows))), _WIDEST_FIELD)
        layout += paint(f"%-{room}s", style, colour) + "  "
    return [layout % row + text for row, text in zip(rows, texts, strict=True)]
