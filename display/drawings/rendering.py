"""Sentences in each format of drawing."""

from collections.abc import Callable, Iterable, Iterator

from arcwise.display.direction import isolated
from arcwise.display.drawings.picture import Card
from arcwise.display.drawings.svg import diagram, one_below_another
from arcwise.display.drawings.tikz import tikz_lines
from arcwise.display.drawings.tree import tree_lines
from arcwise.display.text import escape_controls, escape_lines, paint


def drawing_lines(
    cards: Iterable[Card],
    format: str,
    colour: bool = False,
    title: str = "",
    summary: Callable[[], str] = str,
) -> Iterator[str]:
    """Draws the cards.

    Args:
        cards: The sentences.
        format: `tree`, `svg`, `tikz` or `html`.
        colour: Whether a `tree` uses the terminal's colours.
        title: That of a page.
        summary: Gives the line below a page's title. It is called once all cards have been seen.
    """
    if format == "html":
        from arcwise.display.drawings.page import html_page

        all_cards = list(cards)
        yield html_page(title, summary(), all_cards)
        return
    pictures = ((card, picture) for card in cards for _, picture in card.pictures)
    if format == "svg":
        yield str(one_below_another(diagram(picture) for _, picture in pictures))
        return
    for card, picture in pictures:
        if format == "tree":
            yield paint(_heading(card), "bold", colour)
            yield from tree_lines(picture, colour)
        else:
            yield from tikz_lines(picture)
        yield ""


def _heading(card: Card) -> str:
    cells = [escape_lines(card.heading), *map(escape_controls, card.details)]
    return "  ".join(isolated(cell, False) for cell in cells)
