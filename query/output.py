"""Matches in any format: what each shard renders, and how the parts are joined."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from arcwise.display import data_formats
from arcwise.display.text import encoded
from arcwise.logic.language.builder import Key
from arcwise.query import exports
from arcwise.query.concordance import CONTEXT, concordance
from arcwise.query.hits import Hits

DRAWINGS = ("tree", "svg", "tikz", "html")
FORMATS = (*data_formats.TABLES, "conllu", *DRAWINGS)


class Style(NamedTuple):
    """`kind` is `text` or one of FORMATS. `target` is the name of the file being written."""

    kind: str = "text"
    show: Sequence[Key] = ()
    context: int = CONTEXT
    enhanced: bool = False
    colour: bool = False
    target: str = ""

    def render(self, hits: Hits) -> Any:
        if self.kind == "conllu":
            return exports.sentences(hits)
        if self.kind in data_formats.TABLES:
            return data_formats.table(exports.frame(hits, self.show), self.kind)
        if self.kind == "text":
            return b"".join(encoded(concordance(hits, self.show, self.context, self.colour)))
        from arcwise.query.drawings import cards

        return cards(hits, self.show, self.enhanced)

    def joined(
        self, parts: Iterable[Any], title: str, summary: Callable[[], str]
    ) -> Iterator[bytes]:
        """`summary` is called after the last part."""
        if self.kind == "conllu":
            yield from exports.joined_sentences(parts, self.target)
        elif self.kind in data_formats.TABLES:
            yield from data_formats.joined_tables(parts, self.kind)
        elif self.kind == "text":
            yield from parts
        else:
            from arcwise.display.drawings.cards import drawn

            yield from encoded(
                drawn(chain.from_iterable(parts), self.kind, self.colour, title, summary)
            )
        if self.kind in ("text", "tree"):
            yield from encoded([summary()])
