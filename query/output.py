"""Matches in any format: what each shard renders, and how the parts are joined."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from arcwise.display import data_formats
from arcwise.display.formats import TABLES, TEXT
from arcwise.display.text import encoded
from arcwise.logic.language.builder import Key
from arcwise.query import exports, extracts
from arcwise.query.concordance import concordance
from arcwise.query.hits import Hits, detached


class MatchRenderer(NamedTuple):
    format: str
    show: Sequence[Key]
    context: int
    enhanced: bool
    colour: bool
    file_name: str  # of the file being written, if there is one

    def render(self, hits: Hits) -> Any:
        """One shard's part, for `join`."""
        if self.format == "conllu":
            return extracts.extract(hits)
        if self.format in TABLES:
            return data_formats.encode_rows(exports.frame(hits, self.show), self.format)
        if self.format == TEXT:
            return b"".join(encoded(concordance(hits, self.show, self.context, self.colour)))
        # Each match has a picture of its whole sentence, so these are made only as they are drawn.
        return detached([hits])

    def join(self, parts: Iterable[Any], title: str, summary: Callable[[], str]) -> Iterator[bytes]:
        """The whole output. `summary` is called after the last part."""
        if self.format == "conllu":
            yield from extracts.join_extracts(parts, self.file_name)
        elif self.format in TABLES:
            yield from data_formats.join_rows(parts, self.format)
        elif self.format == TEXT:
            yield from parts
        else:
            from arcwise.display.drawings.rendering import drawing_lines
            from arcwise.query.drawings import cards

            drawn = (card for hits in parts for card in cards(hits, self.show, self.enhanced))
            yield from encoded(drawing_lines(drawn, self.format, self.colour, title, summary))
        if self.format in (TEXT, "tree"):
            yield from encoded([summary()])
