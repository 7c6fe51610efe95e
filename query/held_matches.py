"""Matches that have been found already, as a query that finds just those again."""

from collections.abc import Sequence

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import MATCH, Points, Ways
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Definitions, parse_formula
from arcwise.logic.language.simplify import conjuncts, simplify
from arcwise.query.hits import Hits, Query, in_order
from arcwise.treebank.arrays import NO_ROWS, offsets
from arcwise.treebank.shard import Shard


class HeldMatches(Query):
    """A result in a loaded corpus: a sample, a slice, a check's findings, or all of a query's.

    Any workflow that takes a formula takes this too, to group, export or narrow it.

    Args:
        source: The query that gave the matches, and that knows their named words.
        parts: The matches, shard by shard.
    """

    def __init__(self, source: Query, parts: Sequence[Hits]) -> None:
        if isinstance(source, HeldMatches):
            source = source.source
        super().__init__(
            source.written,
            source.columns,
            source.defined,
            empty_nodes=source.empty_nodes,
            every_way=source.every_way,
        )
        self.source: Query = source
        self.text = source.text
        self.names = source.names
        self.grew_key = source.grew_key
        self.parts = [hits for hits in parts if len(hits)]
        self._by_shard = {hits.shard: hits for hits in self.parts}
        self._starts = offsets(np.array([len(hits) for hits in self.parts], np.intp))

    def __len__(self) -> int:
        return int(self._starts[-1])

    def run(self, shard: Shard, checker: Checker | None = None) -> Hits:
        return self._by_shard.get(shard) or Hits(self.source, shard, NO_ROWS)

    def take(self, positions: range) -> "HeldMatches":
        """The matches at these ascending positions."""
        rows = np.arange(positions.start, positions.stop, positions.step)
        groups = np.split(rows, np.searchsorted(rows, self._starts[1:-1]))
        parts = zip(self.parts, groups, self._starts, strict=False)
        return HeldMatches(self.source, [hits.take(group - start) for hits, group, start in parts])

    def narrowed(self, formula: str, defined: Definitions | None = None) -> Query:
        """A query for those of the matches at which this holds too. It can use their names."""
        return _Narrowed(self, formula, defined or self.defined)


class _Narrowed(Query):
    def __init__(self, held: HeldMatches, formula: str, defined: Definitions | None) -> None:
        further = parse_formula(formula, held.columns, defined, held.written.binds)
        both = s.And((*conjuncts(held.written), *conjuncts(further)))
        super().__init__(
            both, held.columns, defined, empty_nodes=held.empty_nodes, every_way=held.every_way
        )
        self.text = f"({held.text}) & ({formula})" if held.text else formula
        self.typed = further
        self.grew_key = held.grew_key
        self._held = held

    def run(self, shard: Shard, checker: Checker | None = None) -> Hits:
        earlier = self._held.run(shard)
        if not len(earlier):
            return Hits(self, shard, NO_ROWS)
        checker = checker or Checker(shard)
        if earlier.are_ways:
            return self._narrowed_ways(earlier, checker)
        truth = checker.truth(self.core)
        return Hits(self, shard, earlier.nodes.compress(truth.take(earlier.nodes)))

    def _narrowed_ways(self, earlier: Hits, checker: Checker) -> Hits:
        further = simplify(self.typed)
        points = Points(earlier.nodes, earlier.bindings | {MATCH: earlier.nodes})
        later = in_order(checker.ways_at(further, points), earlier.shard)
        ways = Ways(np.arange(len(earlier)), earlier.bindings).then(later)
        return Hits(self, earlier.shard, earlier.nodes.take(ways.point), ways.names)


def origin(query: Query) -> Query:
    """The query that first found these matches, before any were held or narrowed."""
    if isinstance(query, HeldMatches):
        return origin(query.source)
    if isinstance(query, _Narrowed):
        return origin(query._held)
    return query
