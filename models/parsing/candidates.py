"""Which heads are considered for each word: first all within reach, and then a few of those."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from arcwise.models.parsing.scorer import Arcs
from arcwise.treebank.arrays import Floats, Ints, Mask, where
from arcwise.treebank.graph import Graph

# A head is looked for among so many words on either side.
REACH = 100
# So many heads are kept for each word, the root among them.
CANDIDATES = 10
# A head that the pruner puts further behind than this is almost never the right one.
_GREATEST_SERIOUS_LAG = 7.0
_CHUNK_WORDS = 2048


class Candidates(NamedTuple):
    """A few possible heads for every word, the root first.

    Attributes:
        lags: How far each one's score is behind that of its word's best.
    """

    arcs: Arcs
    lags: Floats

    @property
    def are_serious(self) -> Mask:
        """Which are worth the time of a larger model."""
        return self.lags <= _GREATEST_SERIOUS_LAG

    def including(self, wanted: Ints) -> "Candidates":
        """The same, with each word's wanted head among the serious ones, unless that is itself."""
        words, heads = self.arcs
        is_wanted = heads == wanted[:, None]
        columns = np.where(
            is_wanted.any(axis=1), is_wanted.argmax(axis=1), 1 + self.lags[:, 1:].argmax(axis=1)
        )
        changed = where(wanted != words)
        places = changed, columns.take(changed)
        heads = heads.copy()
        lags = self.lags.copy()
        heads[places] = wanted.take(changed)
        lags[places] = np.minimum(lags[places], _GREATEST_SERIOUS_LAG / 2)
        return Candidates(Arcs(words, heads), lags)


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


def words_to_learn(gold: Graph) -> Ints:
    """Those whose right head is the root or within reach."""
    distance = np.abs(gold.head - gold.rows)
    is_in_reach = (distance > 0) & (distance <= REACH)
    return where(gold.has_head & (gold.is_root | is_in_reach))


def pruned(graph: Graph, scores_of: Callable[[Arcs], Floats]) -> Candidates:
    """For every word, the root and then the heads with the best scores."""
    every_word = graph.rows[: graph.word_count]
    heads = np.empty((graph.word_count, CANDIDATES), np.intp)
    lags: Floats = np.empty(heads.shape, np.float32)
    for arcs in arcs_in_reach(graph, every_word, _CHUNK_WORDS):
        scores = scores_of(arcs)
        behind = scores.max(axis=1, keepdims=True) - scores
        best = 1 + np.argsort(behind[:, 1:], axis=1, kind="stable")[:, : CANDIDATES - 1]
        best = np.insert(best, 0, 0, axis=1)
        heads[arcs.words] = np.take_along_axis(arcs.heads, best, axis=1)
        lags[arcs.words] = np.take_along_axis(behind, best, axis=1)
    return Candidates(Arcs(every_word, heads), lags)


def heads_to_include(graph: Graph) -> Ints:
    """Each word's head, with `nowhere` for the root, and the word itself if it has none."""
    return np.where(graph.has_head, graph.head, graph.rows)[: graph.word_count]
