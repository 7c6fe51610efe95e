"""PARSEME's measures: expressions that are wholly right, and the words that they share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arcwise.compare.scoring import Score
from arcwise.compare.words import Words, require_same_words
from arcwise.models.integer_keys import first_of_pair, pair_keys, second_of_pair
from arcwise.mwe.cupt import read_annotation
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank.arrays import Ints, Mask, spread, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard


class Annotated(NamedTuple):
    """Words, and the fields of their `Annotation`."""

    words: Words
    occurrences: Occurrences
    categories: list[str]
    is_annotated: Mask

    @classmethod
    def of(cls, shard: Shard) -> "Annotated":
        occurrences, categories, is_annotated = read_annotation(shard)
        return cls(Words.of(shard), occurrences, categories, is_annotated)

    @classmethod
    def joined(cls, stream: Iterable["Annotated"]) -> "Annotated":
        """The words of several shards one after another, with their expressions."""
        parts = list(stream)
        shifted = []
        start = 0
        for part in parts:
            shifted.append(part.occurrences._replace(words=part.occurrences.words + start))
            start += part.words.size
        categories = [category for part in parts for category in part.categories]
        return cls(
            words=Words.joined(part.words for part in parts),
            occurrences=Occurrences.stacked(shifted)._replace(label=np.arange(len(categories))),
            categories=categories,
            is_annotated=np.concatenate([part.is_annotated for part in parts]),
        )

    def within(self, is_counted: Mask, category: str | None = None) -> Occurrences:
        """The expressions that start at a counted word. A set of words counts once."""
        chosen = is_counted.take(self.occurrences.first)
        if category:
            chosen &= Column.of_texts(self.categories).equal_to(category)
        return self.occurrences.take(where(chosen)).distinct()


class Measures(NamedTuple):
    """The score of whole expressions, and that of their words."""

    expression: Score
    token: Score


class ExpressionScores(NamedTuple):
    """PARSEME's measures of a system's expressions, as `arcwise.score_expressions` gives them.

    Each set of measures has the scores `expression` and `token`. A score has the counts `correct`,
    `gold` and `system`, and the percentages `precision`, `recall` and `f1`.

    Attributes:
        overall: The measures with categories ignored.
        by_category: For each category, the measures of only the expressions that have it.

    >>> tagged = arcwise.tag_expressions(arcwise.load("examples"), "examples/expressions.tsv")
    >>> scores = arcwise.score_expressions(tagged, tagged)
    >>> scores.overall.token.f1, scores.by_category["IAV"].expression.correct
    (100.0, 1)
    """

    overall: Measures
    by_category: dict[str, Measures]


def score_annotation(gold: Annotated, system: Annotated) -> ExpressionScores:
    """The system's scores, on the sentences that the gold has annotated."""
    require_same_words(gold.words, system.words)
    if not gold.is_annotated.any():
        raise ArcwiseError("the gold file has no sentence annotated in PARSEME:MWE")
    is_counted = gold.is_annotated.take(gold.words.sentence)

    def measured(category: str | None) -> Measures:
        return _measures(gold.within(is_counted, category), system.within(is_counted, category))

    categories = sorted({*gold.categories, *system.categories})
    by_category = {category: measured(category) for category in categories}
    return ExpressionScores(overall=measured(None), by_category=by_category)


def _measures(gold: Occurrences, system: Occurrences) -> Measures:
    right_expressions = int(system.is_among(gold).sum())
    right_words = _most_shared_words(gold, system)
    return Measures(
        expression=Score(right_expressions, gold=len(gold.label), system=len(system.label)),
        token=Score(right_words, gold=len(gold.words), system=len(system.words)),
    )


class _Overlaps(NamedTuple):
    """Pairs of a gold and a system expression, and how many words each pair shares."""

    gold: Ints
    system: Ints
    shared: Ints

    def only(self, chosen: Mask) -> "_Overlaps":
        return _Overlaps(self.gold[chosen], self.system[chosen], self.shared[chosen])


def _most_shared_words(gold: Occurrences, system: Occurrences) -> int:
    """The most words in common, over all ways to pair expressions one to one."""
    pairs = _overlaps(gold, system)
    is_contested = _is_repeated(pairs.gold) | _is_repeated(pairs.system)
    total = int(pairs.shared[~is_contested].sum())
    if is_contested.any():
        total += _best_matching_weight(pairs.only(is_contested))
    return total


def _overlaps(gold: Occurrences, system: Occurrences) -> _Overlaps:
    """Joins the two sides on their words."""
    order = np.argsort(system.words)
    system_words = system.words.take(order)
    start = np.searchsorted(system_words, gold.words, side="left")
    stop = np.searchsorted(system_words, gold.words, side="right")
    in_gold, in_system = spread(start, stop - start)
    keys = pair_keys(gold.owner.take(in_gold), system.owner.take(order.take(in_system)))
    pairs, shared = np.unique(keys, return_counts=True)
    return _Overlaps(first_of_pair(pairs), second_of_pair(pairs), shared)


def _is_repeated(numbers: Ints) -> Mask:
    return np.bincount(numbers).take(numbers) > 1


def _best_matching_weight(pairs: _Overlaps) -> int:
    """The weight of a maximum-weight matching in the bipartite graph of these pairs."""
    import networkx as nx

    # The system's expressions are negative nodes, to keep them apart from the gold's.
    system_nodes = -1 - pairs.system
    edges = zip(pairs.gold.tolist(), system_nodes.tolist(), pairs.shared.tolist(), strict=True)
    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from(edges)
    total = 0
    # The time is cubic in a graph's size, so each component is matched alone.
    for component in nx.connected_components(graph):
        matching = nx.max_weight_matching(graph.subgraph(component).copy())
        total += sum(graph.edges[pair]["weight"] for pair in matching)
    return total
