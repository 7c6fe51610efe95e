"""One self-contained HTML page of diagrams, tables and bar charts."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from arcwise.display.direction import has_right_to_left
from arcwise.display.drawings.picture import Card, Picture
from arcwise.display.drawings.svg import diagram
from arcwise.display.tables import Table
from arcwise.display.text import escape_controls


class Chart(NamedTuple):
    """A bar chart. Each bar is a label or several and a count, and shows its share of `total`."""

    title: str
    bars: Sequence[tuple[str | Sequence[str], int]]
    total: int


def _without_controls(value: object) -> object:
    # Markup is a subclass of str, and has to stay Markup so as not to be escaped again.
    return escape_controls(value) if type(value) is str else value


def _cells(texts: str | Sequence[str], separator: str) -> Markup:
    """Texts that stay in their order from the left, even if they run from the right themselves."""
    if isinstance(texts, str):
        texts = [texts]
    return Markup(separator).join(map(_cell, texts))


def _cell(text: str) -> Markup:
    element = "<bdi>{}</bdi>" if has_right_to_left(text) else "{}"
    return Markup(element).format(escape_controls(text))


def _inline_diagram(picture: Picture) -> Markup:
    return Markup(str(diagram(picture)))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_controls,
    )
    environment.filters["cells"] = _cells
    environment.filters["diagram"] = _inline_diagram
    return environment.get_template("page.html")


def html_page(
    title: str,
    summary: str,
    cards: Iterable[Card] = (),
    charts: Iterable[Chart] = (),
    tables: Iterable[Table] = (),
    *,
    whole: bool = True,
) -> str:
    """The page as text. Unless `whole`, it is only the content, for a notebook."""
    return _template().render(
        title=title,
        summary=summary,
        cards=list(cards),
        charts=list(charts),
        tables=list(tables),
        whole=whole,
    )
