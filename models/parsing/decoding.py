"""From the probabilities of arcs to the likeliest trees."""

from functools import partial

import numpy as np

from arcwise.models.decoders import ArcScores
from arcwise.models.parsing.scorer import Arcs
from arcwise.models.trees import best_trees, searched
from arcwise.treebank.arrays import Floats, Ints, sorted_distinct
from arcwise.treebank.graph import Graph
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import with_trees

# Less likely arcs between words are left out of the search, which makes it faster.
_LEAST_PROBABILITY = 1e-5
# The decoders take no negative score, so logarithms are counted from that of this.
_FLOOR = 1e-30
# Most crossings that the arcs' scores alone would give are errors. So a tree with one has to beat
# the best tree without by this much, in log probability.
_CROSSING_COST = 3.0
_PROJECTIVE_WORDS = 200


def best_heads(shard: Shard, arcs: Arcs, probabilities: Floats) -> Ints:
    """Each word's head in its sentence's likeliest tree. `arcs` has a row for every word."""
    graph = shard.graph
    best = arcs.heads[arcs.words, probabilities.argmax(axis=1)]
    best = graph.as_heads(best)
    is_root = arcs.heads == graph.nowhere
    head_ids = np.where(is_root, 0, arcs.heads - graph.first_word[arcs.words, None] + 1)
    scores = np.log(np.maximum(probabilities.astype(float) / _FLOOR, 1))
    scores[(probabilities < _LEAST_PROBABILITY) & ~is_root] = -1
    arc_scores = partial(_arc_scores, head_ids, scores)
    crossing = best_trees(shard, best, arc_scores, projective=False)
    doubtful = _sentences_with_crossings(shard, crossing)
    projective = searched(graph, crossing, doubtful, arc_scores, projective=True)

    gains = _scores_of(crossing, arcs, scores, graph) - _scores_of(projective, arcs, scores, graph)
    sentence = graph.sentence.take(arcs.words)
    is_worth_crossing = np.bincount(sentence, gains) > _CROSSING_COST
    return np.where(is_worth_crossing.take(sentence), crossing, projective)


def _sentences_with_crossings(shard: Shard, head: Ints) -> Ints:
    """Those that are short enough to be searched again for a tree without."""
    graph = shard.graph
    sentences = sorted_distinct(
        graph.sentence[with_trees(shard, head).attributes.geometry.nonprojective]
    )
    return sentences.compress(graph.sentence_lengths.take(sentences) <= _PROJECTIVE_WORDS)


def _scores_of(head: Ints, arcs: Arcs, scores: Floats, graph: Graph) -> Floats:
    """The score of each word's arc from this head, which is 0 if it was left out."""
    is_chosen = arcs.heads == graph.as_nodes(head)[:, None]
    chosen: Floats = np.where(is_chosen, scores, 0).max(axis=1)
    return chosen


def _arc_scores(head_ids: Ints, scores: Floats, start: int, stop: int) -> ArcScores:
    """The scores in the sentence with these rows. Negative ones are left out."""
    rows = zip(head_ids[start:stop].tolist(), scores[start:stop].tolist(), strict=True)
    return [{head: score for head, score in zip(*row, strict=True) if score >= 0} for row in rows]
