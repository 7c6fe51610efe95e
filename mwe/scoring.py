"""PARSEME's measures: expressions that are wholly right, and the words that they share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arcwise.compare.scoring import Score
from arcwise.compare.words import Words, require_same_words
from arcwise.mwe.cupt import read_annotation
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank.arrays import Mask, offsets, spread, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard


class Annotated(NamedTuple):
    """Words and their expressions. A label is a place in `categories`."""

    words: Words
    occurrences: Occurrences
    categories: list[str]
    is_annotated: Mask

    @classmethod
    def of(cls, shard: Shard) -> "Annotated":
        return cls(Words.of(shard, ()), *read_annotation(shard))

    @classmethod
    def joined(cls, stream: Iterable["Annotated"]) -> "Annotated":
        parts = list(stream)
        starts = offsets(np.array([len(part.words.head) for part in parts]))
        moved = Occurrences.stacked(
            [
                part.occurrences._replace(words=part.occurrences.words + start)
                for part, start in zip(parts, starts, strict=False)
            ]
        )
        return cls(
            Words.joined(part.words for part in parts),
            moved._replace(label=np.arange(len(moved.label))),
            [category for part in parts for category in part.categories],
            np.concatenate([part.is_annotated for part in parts]),
        )

    def within(self, is_counted: Mask, category: str | None = None) -> Occurrences:
        """Those that start at a counted word. A set of words counts once."""
        chosen = is_counted.take(self.occurrences.first)
        if category:
            chosen &= Column.of_texts(self.categories).equal_to(category)
        return self.occurrences.take(where(chosen)).distinct()


class Measures(NamedTuple):
    expression: Score
    token: Score


class ExpressionScores(NamedTuple):
    """`overall` ignores categories; in `by_category` an expression must have the right one."""

    overall: Measures
    by_category: dict[str, Measures]

    @classmethod
    def of(cls, gold: Annotated, system: Annotated) -> "ExpressionScores":
        require_same_words(gold.words, system.words)
        if not gold.is_annotated.any():
            raise ArcwiseError("the gold file has no sentence annotated in PARSEME:MWE")
        is_counted = gold.is_annotated.take(gold.words.sentence)

        def measured(category: str | None) -> Measures:
            return _measures(gold.within(is_counted, category), system.within(is_counted, category))

        categories = sorted({*gold.categories, *system.categories})
        return cls(measured(None), {category: measured(category) for category in categories})


def _measures(gold: Occurrences, system: Occurrences) -> Measures:
    whole = int(np.isin(system.fingerprints, gold.fingerprints).sum())
    return Measures(
        Score(correct=whole, gold=len(gold.label), system=len(system.label)),
        Score(correct=_shared_words(gold, system), gold=len(gold.words), system=len(system.words)),
    )


def _shared_words(gold: Occurrences, system: Occurrences) -> int:
    """The most words in common, over all ways to pair expressions one to one."""
    order = np.argsort(system.words)
    start, stop = (
        np.searchsorted(system.words[order], gold.words, side) for side in ("left", "right")
    )
    member, items = spread(start, stop - start)
    keys = gold.owner.take(member) << 32 | system.owner.take(order.take(items))
    pairs, shared = np.unique(keys, return_counts=True)
    ours = pairs >> 32
    theirs = pairs & 0xFFFFFFFF
    contested = (np.bincount(ours).take(ours) > 1) | (np.bincount(theirs).take(theirs) > 1)
    total = int(shared[~contested].sum())
    if contested.any():
        import networkx as nx

        graph: nx.Graph[int] = nx.Graph()
        arcs = (column[contested].tolist() for column in (ours, -1 - theirs, shared))
        graph.add_weighted_edges_from(zip(*arcs, strict=True))
        for component in nx.connected_components(graph):
            matching = nx.max_weight_matching(graph.subgraph(component).copy())
            total += sum(graph.edges[pair]["weight"] for pair in matching)
    return total
