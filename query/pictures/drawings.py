"""Matches as drawings, in each format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from arcwise.logic.builder import Key
from arcwise.query.display import inert, paint
from arcwise.query.hits import Hits
from arcwise.query.pictures.picture import Picture, pictures
from arcwise.query.pictures.svg import diagram, stacked
from arcwise.query.pictures.tikz import tikz_lines
from arcwise.query.pictures.tree import tree_lines


class Card(NamedTuple):
    """A sentence under a heading. Each picture has a caption, which may be empty."""

    heading: str
    note: str
    pictures: Sequence[tuple[str, Picture]]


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


def drawn(
    cards: Iterable[Card],
    kind: str,
    colour: bool = False,
    title: str = "",
    summary: Callable[[], str] = str,
) -> Iterator[str]:
    """Lines of `tree`, `svg`, `tikz` or `html`. `summary` is called once the cards have all been
    seen.
    """
    if kind == "html":
        from arcwise.query.pictures.page import page

        everything = list(cards)
        yield page(title, summary(), everything)
    elif kind == "svg":
        yield str(stacked(diagram(picture) for card in cards for _, picture in card.pictures))
    for card in cards if kind in ("tree", "tikz") else ():
        for _, picture in card.pictures:
            yield from (
                [paint(inert(card.heading), "bold", colour), *tree_lines(picture, colour)]
                if kind == "tree"
                else tikz_lines(picture)
            )
            yield ""
