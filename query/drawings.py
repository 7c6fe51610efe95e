"""Matches as drawings."""

from collections.abc import Iterator, Sequence

from arcwise.display.drawings.picture import Card, pictures
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits


def cards(
    hits: Hits, show: Sequence[Key] = (), enhanced: bool = False, *, marked: bool = True
) -> Iterator[Card]:
    """Each match's sentence, under its place and the values of `show`.

    Args:
        hits: The matches.
        show: Keys whose values are added to the heading.
        enhanced: Whether enhanced arcs and empty nodes are drawn too.
        marked: Whether the match and its named words stand out.
    """
    if marked:
        drawn = pictures(hits.shard, hits.sentence, hits.nodes, hits.named, enhanced)
    else:
        drawn = pictures(hits.shard, hits.sentence, enhanced=enhanced)
    values = [[f"{key.label}={value}" for value in hits.column(key).texts()] for key in show]
    for place, picture, *shown in zip(hits.places, drawn, *values, strict=True):
        yield Card("  ".join([place, picture.sent_id, *shown]), picture.text, [("", picture)])
