"""A linear model of arcs, which gives each word a probability for each of its possible heads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.parsing.arc_features import ArcFeatures
from arcwise.models.parsing.word_features import WordFeatures
from arcwise.treebank.arrays import Floats, Ints
from arcwise.treebank.graph import Graph
from arcwise.treebank.shard import Shard

# A head is looked for among so many words on either side.
REACH = 100
# So many heads are kept for each word, the root among them.
CANDIDATES = 10
# A weight of 1 is stored as this.
WEIGHT_UNIT = 64
# The features of so many words' arcs fit in the processor's cache.
_CHUNK_WORDS = 1024


class Arcs(NamedTuple):
    """Some words, and a row of possible heads for each.

    The head `nowhere` is the root. A word itself fills any place in its row that is left over.
    """

    words: Ints
    heads: Ints

    @property
    def penalties(self) -> Floats:
        """What to add to the scores so that no word is its own head."""
        return np.where(self.heads == self.words[:, None], np.float32(-np.inf), np.float32(0))


class Scorer(NamedTuple):
    """Templates, as lines of text, and a table of weights whose length is a power of two."""

    templates: Sequence[str]
    weights: Ints

    def features(self, shard: Shard, words: WordFeatures) -> ArcFeatures:
        return ArcFeatures(shard, words, self.templates, len(self.weights).bit_length() - 1)

    def scores(self, features: ArcFeatures, arcs: Arcs) -> Floats:
        """A score for each arc, which is its log probability but for a constant in each row."""
        totals = np.empty(arcs.heads.shape, np.int32)
        for start in range(0, len(arcs.words), _CHUNK_WORDS):
            chunk = slice(start, start + _CHUNK_WORDS)
            places = features.places(arcs.words[chunk], arcs.heads[chunk])
            totals[chunk] = self.weights.take(places).sum(axis=0, dtype=np.int32)
        scores: Floats = totals.astype(np.float32) / WEIGHT_UNIT + arcs.penalties
        return scores


def softmax(scores: Floats) -> Floats:
    """The probabilities in each row."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


def arcs_in_reach(graph: Graph, words: Ints, size: int) -> Iterator[Arcs]:
    """All the arcs to these words, in groups of `size` words. The root comes first in each row."""
    start = np.maximum(graph.first_word.take(words), words - REACH)
    stop = np.minimum(graph.sentence_stop.take(words), words + REACH + 1)
    # Words with as many possible heads stand together, so that little of a row is left over.
    order = np.argsort(stop - start, kind="stable")
    for first in range(0, len(words), size):
        group = order[first : first + size]
        width = max((stop[group] - start[group]).max(), CANDIDATES)
        heads = start[group, None] + np.arange(width)
        heads = np.where(heads < stop[group, None], heads, words[group, None])
        yield Arcs(words[group], np.insert(heads, 0, graph.nowhere, axis=1))


def pruned(pruner: Scorer, shard: Shard, words: WordFeatures) -> Arcs:
    """For every word, the root and then the heads that a small model finds likeliest."""
    graph = shard.graph
    features = pruner.features(shard, words)
    every_word = graph.rows[: graph.word_count]
    kept = np.empty((graph.word_count, CANDIDATES), np.intp)
    for arcs in arcs_in_reach(graph, every_word, _CHUNK_WORDS):
        scores = pruner.scores(features, arcs)
        scores[:, 0] = np.inf
        best = np.argsort(-scores, axis=1, kind="stable")[:, :CANDIDATES]
        kept[arcs.words] = np.take_along_axis(arcs.heads, best, axis=1)
    return Arcs(every_word, kept)


def including(arcs: Arcs, wanted: Ints) -> Arcs:
    """The same, with each word's wanted head in place of its least likely one if it is missing."""
    is_missing = (arcs.heads != wanted[:, None]).all(axis=1) & (wanted != arcs.words)
    heads = arcs.heads.copy()
    heads[is_missing, -1] = wanted[is_missing]
    return Arcs(arcs.words, heads)
