"""Matches as drawings."""

from collections.abc import Sequence

from arcwise.display.drawings.cards import Card
from arcwise.display.drawings.picture import pictures
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits


def cards(
    hits: Hits, show: Sequence[Key] = (), enhanced: bool = False, marked: bool = True
) -> list[Card]:
    matches, named = (hits.nodes, hits.named) if marked else (None, None)
    drawn = pictures(hits.shard, hits.sentence, matches, named, enhanced)
    values = [[f"  {key.label}={value}" for value in hits.column(key).texts()] for key in show]
    return [
        Card(f"{file}:{line}  {picture.sent_id}{''.join(shown)}", picture.text, [("", picture)])
        for file, line, picture, *shown in zip(
            hits.files.texts(), hits.line_numbers, drawn, *values, strict=True
        )
    ]
