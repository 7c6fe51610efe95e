"""Matches in their context, one a line, with the matches one below another."""

from collections.abc import Sequence

from arcwise.display.text import escape_controls, escape_lines, paint, width
from arcwise.logic.language.builder import Key
from arcwise.query.contexts import contexts, painted
from arcwise.query.hits import Hits

_WIDEST_FIELD = 80
_WIDEST_LEFT_CONTEXT = 60


def concordance(
    hits: Hits, show: Sequence[Key], context: int, colour: bool, *, with_places: bool = True
) -> list[str]:
    """A line for each match.

    Args:
        hits: The matches.
        show: Keys whose values stand before the context.
        context: How many characters show on either side of the match.
        colour: Whether to use the terminal's colours.
        with_places: Whether each line starts with the file and the line number.
    """
    fields = [("green", [escape_controls(sent_id) for sent_id in hits.sent_ids.texts()])]
    if with_places:
        fields.insert(0, ("magenta", _places(hits)))
    for key in show:
        values = hits.column(key).texts()
        fields.append(("blue", [escape_controls(f"{key.label}={value}") for value in values]))
    layout = ""
    for style, cells in fields:
        room = min(max(map(len, cells), default=0), _WIDEST_FIELD)
        layout += paint(f"%-{room}s", style, colour) + "  "

    # One more, for the dots that show where a sentence was cut.
    left_room = min(context, _WIDEST_LEFT_CONTEXT) + 1
    rows = zip(*(cells for _, cells in fields), strict=True)
    lines = []
    for row, (text, highlights) in zip(
        rows, contexts(hits.shard, hits.nodes, hits.named, context), strict=True
    ):
        for start, _, is_match in highlights:
            if is_match:
                indent = " " * (left_room - width(text[:start]))
        if colour:
            text = painted(text, highlights)
        lines.append(f"{layout % row}{indent}{text}")
    return lines


def _places(hits: Hits) -> list[str]:
    files = hits.files
    names = files.mapped(map(escape_lines, files.vocabulary.values)).texts()
    return [f"{name}:{line}" for name, line in zip(names, hits.line_numbers.tolist(), strict=True)]
