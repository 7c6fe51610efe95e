"""Matches in another order than that of the files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from arcwise.query.held_matches import HeldMatches
from arcwise.query.hits import Hits, Query, gathered
from arcwise.query.sort_keys import SortColumn, SortKey, order_of, sort_columns
from arcwise.treebank.arrays import NO_ROWS, Ints, offsets, run_starts, where
from arcwise.treebank.lazy import lazy

Item = TypeVar("Item")

# The sentences of so many matches make a shard of about the usual size.
_MATCHES_IN_A_SHARD = 5000


class Sortable(NamedTuple, Generic[Item]):
    """An item for each match, such as its line of output, and the values that order them."""

    items: list[Item]
    columns: list[SortColumn]

    def first(self, limit: int | None) -> "Sortable[Item]":
        """The items in order, up to the limit."""
        rows = order_of(self.columns)[:limit].tolist()
        columns = [
            column._replace(values=[column.values[row] for row in rows]) for column in self.columns
        ]
        return Sortable([self.items[row] for row in rows], columns)

    def extend(self, later: "Sortable[Item]") -> None:
        self.items.extend(later.items)
        for column, more in zip(self.columns, later.columns, strict=True):
            column.values.extend(more.values)


class Sorter(NamedTuple, Generic[Item]):
    """Sorts a stream of shards, and keeps of each only the items that may yet be wanted.

    Attributes:
        keys: What to sort by.
        limit: Only so many matches are wanted, from the start of the order.
        itemise: Gives an item for each match. It runs in the worker.
    """

    keys: Sequence[SortKey]
    limit: int | None
    itemise: Callable[[Hits], list[Item]]

    def candidates(self, hits: Hits) -> Sortable[Item]:
        """All that the result can take from one shard."""
        if self.limit is not None and len(hits) > self.limit:
            first = order_of(sort_columns(hits, self.keys))[: self.limit]
            hits = hits.take(np.sort(first))
        return Sortable(self.itemise(hits), sort_columns(hits, self.keys))

    def merged(self, stream: Iterable[Sortable[Item]]) -> list[Item]:
        """The items of all the shards, in order."""
        parts = iter(stream)
        kept = next(parts, None)
        if kept is None:
            return []
        for part in parts:
            kept.extend(part)
            if self.limit is not None and len(kept.items) > 2 * self.limit:
                kept = kept.first(self.limit)
        return [kept.items[row] for row in order_of(kept.columns)[: self.limit].tolist()]


class SortedMatches(HeldMatches):
    """Held matches whose positions and `parts` follow sort keys.

    Args:
        source: The query that gave the matches.
        parts: The matches, shard by shard and in the order of the files.
        sort_keys: What they are sorted by.
        order: The positions among the parts, as the keys order them.
    """

    def __init__(
        self,
        source: Query,
        parts: Sequence[Hits],
        sort_keys: Sequence[SortKey],
        order: Ints,
    ) -> None:
        super().__init__(source, parts)
        self.sort_keys = sort_keys
        self.unsorted = HeldMatches(source, parts)
        # There can be a sorted part for each match, so those wait until they are asked for.
        del self.parts
        self.order = order

    @lazy
    def parts(self) -> list[Hits]:
        """Each run of matches that are in one shard."""
        return _runs(self.unsorted.parts, self.order)

    def take(self, positions: range) -> "SortedMatches":
        chosen = self.order[positions.start : positions.stop : positions.step]
        parts = _at(self.unsorted.parts, np.sort(chosen))
        return SortedMatches(self.source, parts, self.sort_keys, _renumbered(chosen))


def sorted_matches(held: HeldMatches, keys: Sequence[SortKey]) -> SortedMatches:
    """The matches in the order of the keys. An order that they had already breaks the ties."""
    if isinstance(held, SortedMatches):
        return sorted_matches(held.unsorted, [*keys, *held.sort_keys])
    by_shard = [sort_columns(hits, keys) for hits in held.parts]
    columns = [
        SortColumn([value for part in parts for value in part.values], parts[0].is_descending)
        for parts in zip(*by_shard, strict=True)
    ]
    order = order_of(columns) if columns else NO_ROWS
    return SortedMatches(held.source, held.parts, keys, order)


def in_file_order(held: HeldMatches) -> HeldMatches:
    """The same matches, with one part for each shard."""
    return held.unsorted if isinstance(held, SortedMatches) else held


def for_each_match(held: HeldMatches, itemise: Callable[[Hits], Iterable[Item]]) -> list[Item]:
    """An item for each match, in their order. Each shard's are made together, which is faster."""
    items = [item for hits in in_file_order(held).parts for item in itemise(hits)]
    if isinstance(held, SortedMatches):
        return [items[position] for position in held.order.tolist()]
    return items


class MatchInPart(NamedTuple):
    """One match, as an item for the formats that need its whole sentence."""

    part: Hits
    row: int


def rejoined(matches: Sequence[MatchInPart]) -> Iterator[Hits]:
    """The matches in the order given, in few parts. Each part is in a shard of its own."""
    for start in range(0, len(matches), _MATCHES_IN_A_SHARD):
        batch = matches[start : start + _MATCHES_IN_A_SHARD]
        parts = list(dict.fromkeys(part for part, _ in batch))
        # Shards with the same columns can be joined, if they stand together.
        parts.sort(key=lambda part: part.shard.columns)
        part_start = dict(zip(parts, _starts(parts).tolist(), strict=False))
        positions = np.array([part_start[part] + row for part, row in batch])
        yield from _runs(gathered(_at(parts, np.sort(positions))), _renumbered(positions))


def _starts(parts: Sequence[Hits]) -> Ints:
    return offsets(np.array([len(hits) for hits in parts], np.intp))


def _at(parts: Sequence[Hits], positions: Ints) -> list[Hits]:
    """The matches at these positions among the parts, with a part for each run in one shard."""
    starts = _starts(parts)
    owners = np.searchsorted(starts, positions, side="right") - 1
    rows = positions - starts.take(owners)
    bounds = [*where(run_starts(owners)).tolist(), len(positions)]
    return [parts[owners[start]].take(rows[start:stop]) for start, stop in pairwise(bounds)]


def _runs(parts: Sequence[Hits], order: Ints) -> list[Hits]:
    """`_at` for positions in any order."""
    for hits in parts:
        # Named words are found once for a whole shard, and then each run takes its own.
        _ = hits.named
    return _at(parts, order)


def _renumbered(positions: Ints) -> Ints:
    """The same order, as positions among only these matches."""
    return np.argsort(np.argsort(positions))
