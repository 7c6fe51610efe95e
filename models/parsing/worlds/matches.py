"""The possible matches of a formula, each with its probability."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Ways
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.key_lists import split_keys
from arcwise.models.integer_keys import pair_keys
from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.applying import written
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.worlds.sampling import possible_worlds, require_basic_trees
from arcwise.query.hits import Hits, Query
from arcwise.treebank.arrays import Ints, renumbered, run_starts, where
from arcwise.treebank.column import Column, combined, stacked
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Worlds

PROBABILITY = "probability"


class _Found(NamedTuple):
    """The matches in some sentences, whose nodes are its points, and the values of keys there."""

    ways: Ways
    values: dict[s.Node, Column]


class PossibleQuery(Query):
    """Matches wherever a query does in at least one of a parser's worlds.

    The matches stand in the parser's best trees. Their named words, and the values of keys, are
    those that the worlds give most often. There is one further key, `probability`.

    Args:
        source: The query.
        parser: The model.
        world_count: How many trees are drawn for each sentence.
    """

    def __init__(self, source: Query, parser: Parser, world_count: int) -> None:
        super().__init__(source.written, source.columns, source.defined, every_way=source.every_way)
        self.text = source.text
        self.typed = source.typed
        self.names = source.names
        self.can_be_explained = False
        self._source = source
        self._parser = parser
        self._world_count = world_count
        self._probability = Key(PROBABILITY, s.Call(PROBABILITY, (source.written,)))
        self._shown: Sequence[Key] = ()

    def keys(self, texts: Iterable[str]) -> list[Key]:
        keys = []
        for typed in (typed for text in texts for typed in split_keys(text)):
            is_probability = typed.strip() == PROBABILITY
            keys += [self._probability] if is_probability else self._source.keys([typed])
        return keys

    def showing(self, keys: Sequence[Key]) -> "PossibleQuery":
        require_basic_trees(self._source, keys)
        query = copy(self)
        query._shown = [key for key in keys if key is not self._probability]
        return query

    def cautions(self) -> list[Diagnostic]:
        return self._source.cautions()

    def run(self, shard: Shard, checker: Checker | None = None) -> Hits:
        analysis = Analysis(self._parser, shard)
        parsed = _with_best_trees(shard, analysis.best)
        parts = [
            self._found(worlds, parsed) for worlds in possible_worlds(analysis, self._world_count)
        ]
        hits = Hits(self, parsed, *Ways.stacked([part.ways for part in parts]))
        hits.searched = analysis.best
        hits.known = {
            value: stacked([part.values[value] for part in parts]) for value in parts[0].values
        }
        return hits

    def _found(self, worlds: Worlds, parsed: Shard) -> _Found:
        checker = Checker(worlds)
        hits = self._source.run(worlds, checker)
        if self.every_way:
            hits, _ = hits.every_way(checker)
        nodes = _in_parsed(hits.nodes, worlds, parsed)
        names = {name: _in_parsed(hits.bindings[name], worlds, parsed) for name in self.core.binds}
        values = {key.value: hits.column(key, checker) for key in self._shown}

        way = _way_numbers(nodes, names.values())
        match = way if self.every_way else renumbered(nodes)
        chosen = _commonest(match, way, renumbered(combined(list(values.values()), way)))
        values = {value: column.take(chosen) for value, column in values.items()}
        values[self._probability.value] = Column.of_numbers(np.bincount(match) / self._world_count)
        return _Found(Ways(nodes, names).take(chosen), values)


def _with_best_trees(shard: Shard, best: Worlds) -> Shard:
    """The shard as `parse` would write it. Each line keeps its number."""
    parsed = Shard(written(shard, best).pieces, is_last=shard.is_last)
    parsed.origins.starts = shard.origins.starts
    return parsed


def _in_parsed(named: Ints, worlds: Worlds, parsed: Shard) -> Ints:
    """What these words, or basic arcs, of the worlds are in the parsed shard."""
    is_arc, words = np.divmod(named, worlds.graph.size)
    originals = np.append(worlds.copies.words, parsed.graph.nowhere)
    numbers: Ints = originals.take(words) + is_arc * parsed.graph.size
    return numbers


def _way_numbers(nodes: Ints, names: Iterable[Ints]) -> Ints:
    """A number from 0 for each different choice of a match and its names, in their order."""
    numbers = renumbered(nodes)
    for named in names:
        numbers = renumbered(pair_keys(numbers, named))
    return numbers


def _commonest(match: Ints, way: Ints, reading: Ints) -> Ints:
    """For each match a row that has its commonest way, and that way's commonest values of keys."""
    rarities = [-np.bincount(numbers).take(numbers) for numbers in (reading, way)]
    order = np.lexsort((*rarities, match))
    return order.take(where(run_starts(match.take(order))))
