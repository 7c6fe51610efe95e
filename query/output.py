"""Matches in any format: what each shard renders, and how the parts are joined."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from arcwise.display import data_formats
from arcwise.display.drawings.rows import Row
from arcwise.display.formats import TABLES, TEXT
from arcwise.display.text import encoded
from arcwise.logic.language.builder import Key
from arcwise.query import exports, extracts
from arcwise.query.concordance import Citation, citations, concordance
from arcwise.query.drawings import cards
from arcwise.query.hits import Hits, detached

if TYPE_CHECKING:
    from arcwise.display.drawings.picture import Card


@dataclass(frozen=True)
class MatchRenderer:
    """Turns matches into output. The options are those of the workflow `export`.

    Attributes:
        rows_drawn: The labels of those rows of which some drawing has had a value.
    """

    format: str
    show: Sequence[Key]
    context: int | None
    width: int | None
    enhanced: bool
    rows: Sequence[Row]
    colour: bool
    file_name: str
    rows_drawn: set[str] = field(default_factory=set)

    def render(self, hits: Hits) -> Any:
        """One shard's part, for `join`."""
        if self.format == "conllu":
            return extracts.extract(hits)
        if self.format in TABLES:
            return data_formats.encode_rows(exports.frame(hits, self.show), self.format)
        if self.format == TEXT:
            return self.concordance_part(self.citations(hits))
        # Each match has a picture of its whole sentence, so these are made only as they are drawn.
        return detached([hits])

    def citations(self, hits: Hits) -> Iterator[Citation]:
        return citations(hits, self.show, self.context, self.width)

    def concordance_part(self, cited: Iterable[Citation]) -> list[Citation] | bytes:
        if self.width:
            # How these are laid out depends on the parts before them.
            return list(cited)
        return b"".join(encoded(concordance(cited, self.context, self.colour)))

    def join(self, parts: Iterable[Any], title: str, summary: Callable[[], str]) -> Iterator[bytes]:
        """The whole output. `summary` is called after the last part."""
        if self.format == "conllu":
            yield from extracts.join_extracts(parts, self.file_name)
        elif self.format in TABLES:
            yield from data_formats.join_rows(parts, self.format)
        elif self.format == TEXT and self.width:
            from arcwise.query.fitted_concordance import FittedConcordance

            layout = FittedConcordance(self.width, self.context, self.colour)
            for cited in parts:
                yield from encoded(layout.lines(cited))
            yield from encoded(textwrap.wrap(summary(), self.width))
        elif self.format == TEXT:
            yield from parts
            yield from encoded([summary()])
        else:
            from arcwise.display.drawings.rendering import drawing_lines

            drawn = self._cards(parts)
            yield from encoded(drawing_lines(drawn, self.format, self.colour, title, summary))
            if self.format == "tree":
                yield from encoded([summary()])

    def _cards(self, parts: Iterable[Hits]) -> Iterator["Card"]:
        for hits in parts:
            for card in cards(hits, self.show, self.enhanced, self.rows):
                self.rows_drawn.update(card.row_labels)
                yield card
