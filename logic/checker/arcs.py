"""Arcs as things that a name can stand for.

An arc's number lies beyond the rows of the nodes: first comes each word's basic arc, and then each
arc of DEPS. So `nowhere` can stand for no arc as it does for no word.
"""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.tables import Pairs
from arcwise.treebank.arrays import Ints, spread, where
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

ENHANCED_PREFIX = "E:"


def arcs_between(checker: "Checker", heads: Ints | None, dependents: Ints) -> Pairs:
    """Row by row, the numbers of the arcs from the head to the dependent. None is the root."""
    graph = checker.graph
    enhanced = checker.shard.enhanced
    if heads is None:
        has_basic = graph.is_root.take(dependents)
        heads = np.full(len(dependents), ROOT_HEAD)
    else:
        has_basic = (graph.head.take(dependents) == heads) & (heads != graph.nowhere)
    basic_rows = where(has_basic)

    first = np.searchsorted(enhanced.node, dependents)
    rows, arcs = spread(first, np.searchsorted(enhanced.node, dependents, side="right") - first)
    fitting = where(enhanced.head.take(arcs) == heads.take(rows))
    both = Pairs.stacked(
        [
            Pairs(basic_rows, dependents.take(basic_rows) + graph.size),
            Pairs(rows.take(fitting), arcs.take(fitting) + 2 * graph.size),
        ]
    )
    return both.take(np.argsort(both.point, kind="stable"))


def are_enhanced(shard: Shard, arcs: Ints) -> Ints:
    return arcs >= 2 * shard.graph.size


def labels(shard: Shard, shows_layer: bool) -> Column:
    """Each arc's label, by its number. With `shows_layer`, an enhanced one has `E:` in front."""
    enhanced = shard.enhanced.labels
    if shows_layer:
        values = enhanced.vocabulary.values[1:]
        enhanced = enhanced.mapped([None, *(ENHANCED_PREFIX + value for value in values)])
    basic = shard.attributes.text("deprel")
    return stacked([Column.absent(shard.graph.size), basic, enhanced])


def relocated(arcs: Ints, shard: Shard, new_shard: Shard, new_node: Ints) -> Ints:
    """The numbers of the same arcs in another shard, which has `new_node[n]` for the node n."""
    size = shard.graph.size
    new_size = new_shard.graph.size
    moved = np.full(len(arcs), new_shard.graph.nowhere)
    basic = where((arcs >= size) & ~are_enhanced(shard, arcs))
    moved[basic] = new_node.take(arcs.take(basic) - size) + new_size

    rows = where(are_enhanced(shard, arcs))
    numbers = arcs.take(rows) - 2 * size
    dependents = shard.enhanced.node.take(numbers)
    rank = numbers - np.searchsorted(shard.enhanced.node, dependents)
    new_first = np.searchsorted(new_shard.enhanced.node, new_node.take(dependents))
    moved[rows] = new_first + rank + 2 * new_size
    return moved
