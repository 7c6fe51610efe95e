"""One self-contained HTML page of diagrams, tables and bar charts."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from arcwise.display.drawings.picture import Card
from arcwise.display.drawings.svg import diagram
from arcwise.display.tables import Table
from arcwise.display.text import escape_controls


class Chart(NamedTuple):
    title: str
    bars: Sequence[tuple[str, int]]
    total: int


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: escape_controls(value) if type(value) is str else value,
    )
    environment.filters["diagram"] = lambda picture: Markup(str(diagram(picture)))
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
    """Unless `whole`, only the content, for a notebook."""
    return _template().render(
        title=title,
        summary=summary,
        cards=list(cards),
        charts=list(charts),
        tables=list(tables),
        whole=whole,
    )
