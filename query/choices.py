"""What a table counts: words, each choice of some named words, or every way."""

from collections.abc import Iterator, Sequence

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points, Ways
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.printer import printed
from arcwise.logic.language.simplify import conjuncts, simplify
from arcwise.query.held_matches import origin
from arcwise.query.hits import Hits, Query, in_order
from arcwise.treebank import limits
from arcwise.treebank.arrays import Mask, run_starts, where
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import LimitError
from arcwise.treebank.shard import Shard


class ChoiceQuery(Query):
    """Those of a query's matches that meet a condition, one for each choice of some names.

    Args:
        source: The query whose matches are narrowed.
        condition: It may read the chosen names, and binds none.
        chosen: The names. With none, a match is a word.
    """

    def __init__(self, source: Query, condition: s.Formula, chosen: Sequence[str]) -> None:
        super().__init__(
            with_condition(source.written, condition),
            source.columns,
            source.defined,
            empty_nodes=source.empty_nodes,
            every_way=source.every_way,
        )
        self.text = printed(self.written)
        self.typed = with_condition(source.typed, condition)
        self.names = source.names
        self.grew_key = source.grew_key
        self.chosen = tuple(chosen)
        self._source = source
        self._condition = simplify(condition)

    def cautions(self) -> list[Diagnostic]:
        return self._source.cautions()

    def run(self, shard: Shard, checker: Checker | None = None) -> Hits:
        checker = checker or Checker(shard)
        earlier = self._source.run(shard, checker)
        if not self.chosen:
            meets = checker.holds(self._condition, Points(earlier.nodes, {}))
            return Hits(self, shard, earlier.nodes.compress(meets))
        # A Grew request may run as another formula, with further names, on data that has faults.
        chosen = counted_names(earlier.query, ()) if self.every_way else self.chosen
        tables = []
        total = 0
        for part in each_choice(earlier, chosen, checker):
            meets = checker.holds(self._condition, part.points)
            tables.append(_in_order_of_file(part.take(meets)))
            total += len(tables[-1].point)
            if total > limits.LISTED_WAYS:
                raise LimitError(f"this row has over {limits.LISTED_WAYS:,} matches in a few MB")
        nodes, names = Ways.stacked(tables)
        return Hits(self, shard, nodes, names)


def _in_order_of_file(hits: Hits) -> Ways:
    """The matches as a table whose points are their nodes."""
    starts = run_starts(hits.nodes)
    ways = in_order(Ways(np.cumsum(starts) - 1, hits.bindings), hits.shard)
    return Ways(hits.nodes.compress(starts).take(ways.point), ways.names)


def as_formula(query: Query) -> Query:
    """The query's formula alone, which can be asked of any treebank and keeps none in memory."""
    return Query(
        query.written,
        query.columns,
        query.defined,
        empty_nodes=query.empty_nodes,
        every_way=query.every_way,
    )


def with_condition(formula: s.Formula, condition: s.Formula) -> s.Formula:
    """Both, as one flat conjunction that is otherwise as they were written."""
    parts = [part for part in (*conjuncts(formula), *conjuncts(condition)) if part is not s.TRUE]
    if len(parts) > 1:
        return s.And(tuple(parts))
    return parts[0] if parts else s.TRUE


def counted_names(query: Query, keys: Sequence[Key]) -> tuple[str, ...]:
    """The names of which each different choice counts: those that the keys read, or all."""
    names = query.written.binds
    if query.every_way:
        return names
    read = {name for key in keys for name in key.value.free}
    return tuple(name for name in names if name in read or name in _chosen_already(query))


def _chosen_already(query: Query) -> tuple[str, ...]:
    first = origin(query)
    return first.chosen if isinstance(first, ChoiceQuery) else ()


def each_choice(hits: Hits, names: Sequence[str], checker: Checker) -> Iterator[Hits]:
    """`Hits.each_choice`, which also tells further names apart in the matches of a table's row."""
    chosen = _chosen_already(hits.query)
    if hits.query.every_way or not hits.are_ways or set(names) <= set(chosen):
        yield from hits.each_choice(names, checker)
        return
    words = Hits(hits.query, hits.shard, hits.nodes.compress(run_starts(hits.nodes)))
    for part in words.each_choice(names, checker):
        yield part.take(where(_are_among(part, hits, chosen)))


def _are_among(hits: Hits, others: Hits, names: Sequence[str]) -> Mask:
    """Whether each match has the same word, and the same choice of the names, as another."""
    tables = [
        np.stack([each.nodes, *(each.bindings[name] for name in names)], axis=1)
        for each in (hits, others)
    ]
    numbers = np.unique(np.concatenate(tables), axis=0, return_inverse=True)[1].ravel()
    return np.isin(numbers[: len(hits)], numbers[len(hits) :])


def what_is_counted(query: Query, keys: Sequence[Key]) -> str:
    """`words`, `each choice of s and o` or `every way`."""
    if query.every_way:
        return "every way"
    # A name for the match itself leaves nothing to choose.
    own = {part.name for part in conjuncts(query.written) if isinstance(part, s.Bind)}
    names = [name for name in counted_names(query, keys) if name not in own]
    if names:
        return f"each choice of {in_words([name.removeprefix(s.ARC_MARK) for name in names])}"
    return "words and empty nodes" if query.empty_nodes else "words"


def in_words(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
