"""Makes a tree of each sentence, given the best head of each word on its own."""

from collections.abc import Callable

import numpy as np

from arcwise.models.decoders import ArcScores, projective_trees, spanning_tree
from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.errors import LimitError
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.graph import Graph
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import with_trees

# The projective decoder's time is cubic in a sentence's length.
PROJECTIVE_WORDS = 1000

# It gives the scores in a sentence, from its first row and the row after its last.
ScoresOfSentence = Callable[[int, int], ArcScores]


def best_trees(shard: Shard, best: Ints, arc_scores: ScoresOfSentence, *, projective: bool) -> Ints:
    """Each word's head. Only the sentences in which the best heads make no tree need a search.

    Args:
        shard: The sentences.
        best: The head of each word's best arc.
        arc_scores: Gives the scores for that search.
        projective: Whether to allow no crossing arcs.
    """
    sentences = sentences_without_tree(with_trees(shard, best).attributes.geometry, projective)
    too_long = sentences[shard.graph.sentence_lengths.take(sentences) > PROJECTIVE_WORDS]
    if projective and len(too_long):
        (origin,) = shard.origins.of(too_long[:1])
        raise LimitError(
            f"{origin.file}:{origin.line}: the projective decoder takes sentences "
            f"of up to {PROJECTIVE_WORDS:,} words"
        )
    return searched(shard.graph, best, sentences, arc_scores, projective=projective)


def searched(
    graph: Graph, head: Ints, sentences: Ints, arc_scores: ScoresOfSentence, *, projective: bool
) -> Ints:
    """The same heads, but in these sentences those of the best tree."""
    starts = graph.sentence_start.take(sentences).tolist()
    stops = graph.sentence_start.take(sentences + 1).tolist()
    scores = map(arc_scores, starts, stops)
    trees = projective_trees(list(scores)) if projective else map(spanning_tree, scores)
    head = head.copy()
    for start, stop, tree in zip(starts, stops, trees, strict=True):
        head_ids = np.array(tree)
        head[start:stop] = np.where(head_ids == 0, ROOT_HEAD, head_ids + start - 1)
    return head


def sentences_without_tree(geometry: Geometry, projective: bool = False) -> Ints:
    """Those without exactly one root over all their words, or with crossings that are barred."""
    graph = geometry.graph
    is_faulty_word = np.isnan(geometry.depth)
    if projective:
        is_faulty_word |= geometry.nonprojective
    root_counts = np.bincount(graph.sentence[graph.is_root], minlength=graph.sentence_count)
    is_faulty = root_counts != 1
    is_faulty[graph.sentence[is_faulty_word & graph.is_word]] = True
    return where(is_faulty)
