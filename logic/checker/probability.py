"""`probability(φ)`: the share of a parser's worlds in which a formula holds.

Every world reaches every other, and a name stands for the same word in all of them.
"""

from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.treebank.arrays import Floats, Ints
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker


def probability(checker: "Checker", formula: s.Formula, points: Points) -> Floats:
    """Its value at each point."""
    graph = checker.graph
    worlds = checker.shard.world_count
    if not worlds:
        raise ArcwiseError("probability( ) needs a parser's trees: use it in a query with a model")
    # The same word of the next world stands so many rows further on.
    stride = graph.word_count // worlds

    def in_first_world(nodes: Ints) -> Ints:
        return np.where(nodes == graph.nowhere, nodes, nodes % max(stride, 1))

    def in_every_world(nodes: Ints) -> Ints:
        moved = nodes + stride * np.arange(worlds)[:, None]
        return np.where(nodes == graph.nowhere, nodes, moved).ravel()

    shares: Floats = np.zeros(graph.size)
    if not formula.free:
        shares[:stride] = checker.truth(formula)[:-1].reshape(worlds, stride).mean(axis=0)
        return shares.take(in_first_world(points.here))

    names = sorted(formula.free)
    table = np.stack([points.here, *(points.names[name] for name in names)])
    distinct, place = np.unique(in_first_world(table), axis=1, return_inverse=True)
    checker.spend(distinct.shape[1] * worlds)
    here, *named = map(in_every_world, distinct)
    holds = checker.holds(formula, Points(here, dict(zip(names, named, strict=True))))
    of_points: Floats = holds.reshape(worlds, -1).mean(axis=0).take(place.ravel())
    return of_points
