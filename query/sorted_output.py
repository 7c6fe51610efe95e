"""Matches in any format and in sorted order. Of each match, only what its output needs is kept."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from arcwise.display.data_formats import EncodedRows
from arcwise.display.drawings.room import PageRoom
from arcwise.display.formats import TABLES, TEXT
from arcwise.query import extracts
from arcwise.query.hits import Hits, detached
from arcwise.query.output import MatchRenderer
from arcwise.query.search import SearchRun
from arcwise.query.sort_keys import SortKey
from arcwise.query.sorting import MatchInPart, Sortable, Sorter, rejoined

_ROWS_AT_A_TIME = 5000


class _Unsorted(NamedTuple):
    """What comes back from a shard. A table has a heading even if it has no row."""

    candidates: Sortable[Any]
    heading: bytes


class SortedOutput(NamedTuple):
    """Stands between a search and a renderer's `join`.

    Attributes:
        renderer: Gives the format.
        keys: What to sort by.
        limit: Only so many matches are shown, from the start of the order.
        fills_one_page: Whether to stop when the matches' diagrams have filled a page.
    """

    renderer: MatchRenderer
    keys: Sequence[SortKey]
    limit: int | None
    fills_one_page: bool

    @property
    def _sorter(self) -> Sorter[Any]:
        return Sorter(self.keys, self.limit, self._items)

    def render(self, hits: Hits) -> _Unsorted:
        """One shard's share, for `parts`."""
        heading = b""
        if self.renderer.format in TABLES:
            heading = self.renderer.render(hits.take(slice(0))).heading
        return _Unsorted(self._sorter.candidates(hits), heading)

    def _items(self, hits: Hits) -> list[Any]:
        """For each match its citation, its row of a table, or itself with its sentence."""
        if self.renderer.format == TEXT:
            return list(self.renderer.citations(hits))
        if self.renderer.format in TABLES:
            rows: bytes = self.renderer.render(hits).rows
            return [row + b"\n" for row in rows.split(b"\n")[:-1]]
        part = detached([hits])
        part.shard.compact()
        return [MatchInPart(part, row) for row in range(len(part))]

    def parts(self, shares: Iterable[_Unsorted], run: SearchRun[Any]) -> Iterator[Any]:
        """The parts for the renderer's `join`. The run is told how many matches they have."""
        headings = set()

        def candidates() -> Iterator[Sortable[Any]]:
            for share in shares:
                headings.add(share.heading)
                yield share.candidates

        items = self._sorter.merged(candidates())
        if self.fills_one_page:
            items = _on_one_page(items)
        run.shown = len(items)

        format = self.renderer.format
        if format == TEXT:
            yield self.renderer.concordance_part(items)
        elif format in TABLES:
            yield EncodedRows(b"".join(headings), b"")
            for start in range(0, len(items), _ROWS_AT_A_TIME):
                yield EncodedRows(b"", b"".join(items[start : start + _ROWS_AT_A_TIME]))
        elif format == "conllu":
            yield from map(extracts.extract, rejoined(_first_in_each_sentence(items)))
        else:
            yield from rejoined(items)


def _on_one_page(matches: list[MatchInPart]) -> list[MatchInPart]:
    """The first matches, as many as there is room to draw."""
    room = PageRoom()
    lengths = (part.shard.graph.sentence_lengths[part.sentence[row]] for part, row in matches)
    return matches[: sum(room.admits(int(length)) for length in lengths)]


def _first_in_each_sentence(matches: Iterable[MatchInPart]) -> list[MatchInPart]:
    first: dict[tuple[Hits, int], MatchInPart] = {}
    for match in matches:
        first.setdefault((match.part, int(match.part.sentence[match.row])), match)
    return list(first.values())
