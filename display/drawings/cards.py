"""Matches as drawings, in each format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from arcwise.display.drawings.picture import Picture
from arcwise.display.drawings.svg import diagram, stacked
from arcwise.display.drawings.tikz import tikz_lines
from arcwise.display.drawings.tree import tree_lines
from arcwise.display.text import escape_lines, paint


class Card(NamedTuple):
    """A sentence under a heading. Each picture has a caption, which may be empty."""

    heading: str
    note: str
    pictures: Sequence[tuple[str, Picture]]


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
        from arcwise.display.drawings.page import page

        everything = list(cards)
        yield page(title, summary(), everything)
    elif kind == "svg":
        yield str(stacked(diagram(picture) for card in cards for _, picture in card.pictures))
    for card in cards if kind in ("tree", "tikz") else ():
        for _, picture in card.pictures:
            yield from (
                [paint(escape_lines(card.heading), "bold", colour), *tree_lines(picture, colour)]
                if kind == "tree"
                else tikz_lines(picture)
            )
            yield ""
