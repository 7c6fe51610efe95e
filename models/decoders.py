"""The best tree with one root, given scores for a sentence's arcs.

Words count from 1, and 0 is the artificial root. `arcs[d - 1]` maps heads of word d to scores.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Floats, Ints

ArcScores = Sequence[Mapping[int, float]]
# A head and its dependent.
_Arc = tuple[int, int]

_ROOT = 0
# In a projective tree, an arc with no score costs this much for each word of its length.
_LENGTH_PENALTY = 1e-9
# Sentences of one length share a chart, up to so many cells.
_CHART_CELLS = 200_000


def spanning_tree(arcs: ArcScores) -> list[int]:
    """Each word's head in the maximum spanning arborescence (Chu and Liu 1965; Edmonds 1967).

    Only where the given arcs hold no tree does a word get another arc, from a neighbour or the
    root.

    >>> spanning_tree([{2: 3.0, 0: 1.0}, {1: 3.0, 0: 2.0}])
    [2, 0]
    """
    graph = _ContractedGraph(_incoming_arcs(arcs))
    # The path follows the best incoming arcs upwards, and each cycle on it becomes one node.
    # Arcs from the root cost so much that they are chosen only once all words are one node.
    path = [1]
    while (source := graph.choose_arc_into(path[-1])) != _ROOT:
        if source in path:
            start = path.index(source)
            path[start:] = [graph.contract(path[start:])]
        else:
            path.append(source)
    return graph.expanded_heads()


def _incoming_arcs(arcs: ArcScores) -> list[dict[_Arc, float]]:
    """The arcs into the root and each word, with fallback arcs that make sure of a tree."""
    size = len(arcs)
    # A fallback arc costs more than any tree gains, and a second root more than any fallbacks.
    fallback_cost = 1 + sum(max(scores.values(), default=0) for scores in arcs)
    root_cost = fallback_cost * (size + 1)
    incoming: list[dict[_Arc, float]] = [{}]
    for word, given in enumerate(arcs, 1):
        scores = dict.fromkeys((_ROOT, word - 1, min(word + 1, size)), -fallback_cost)
        scores.update(given)
        scores[_ROOT] -= root_cost
        incoming.append({(head, word): score for head, score in scores.items() if head != word})
    return incoming


class _ContractedGraph:
    """The state of Edmonds' algorithm. A node is the root, a word or a contracted cycle.

    Cycles are numbered on from the words. An arc always keeps the names of its two words.
    """

    def __init__(self, incoming: list[dict[_Arc, float]]) -> None:
        self._word_count = len(incoming) - 1
        self._incoming = incoming
        self._words_in = [[word] for word in range(len(incoming))]
        self._outermost_node = list(range(len(incoming)))
        self._enclosing_cycle: dict[int, int] = {}
        self._chosen: dict[int, _Arc] = {}

    def choose_arc_into(self, node: int) -> int:
        """Chooses the node's best incoming arc, and gives the node that it comes from."""
        scores = self._incoming[node]
        self._chosen[node] = max(scores, key=scores.__getitem__)
        head, _ = self._chosen[node]
        return self._outermost_node[head]

    def contract(self, cycle: list[int]) -> int:
        """Makes one new node of those in a cycle, and gives its number."""
        merged = len(self._incoming)
        outermost_node = self._outermost_node
        words = [word for node in cycle for word in self._words_in[node]]
        for word in words:
            outermost_node[word] = merged
        incoming = {}
        for node in cycle:
            self._enclosing_cycle[node] = merged
            # An arc from outside would take the place of the node's arc in the cycle.
            replaced_score = self._incoming[node][self._chosen[node]]
            for arc, score in self._incoming[node].items():
                head, _ = arc
                if outermost_node[head] != merged:
                    incoming[arc] = score - replaced_score
            self._incoming[node] = {}
            self._words_in[node] = []
        self._incoming.append(incoming)
        self._words_in.append(words)
        return merged

    def expanded_heads(self) -> list[int]:
        """Each word's head. The arc into a cycle replaces those of the nodes that it enters."""
        heads = [_ROOT] * self._word_count
        replaced = set[int]()
        for node in reversed(range(1, len(self._incoming))):
            if node in replaced:
                continue
            head, dependent = self._chosen[node]
            heads[dependent - 1] = head
            inner = dependent
            while inner != node:
                replaced.add(inner)
                inner = self._enclosing_cycle[inner]
        return heads


def projective_trees(sentences: Sequence[ArcScores]) -> list[list[int]]:
    """Each word's head in each sentence's best projective tree (Eisner 1996). Other arcs score 0.

    >>> projective_trees([[{3: 1.0, 2: 0.5}, {0: 1.0}, {2: 1.0}]])
    [[2, 0, 2]]
    """
    by_size = defaultdict[int, list[int]](list)
    for number, arcs in enumerate(sentences):
        by_size[len(arcs)].append(number)
    trees: dict[int, list[int]] = {}
    for size, numbers in by_size.items():
        step = max(_CHART_CELLS // size**2, 1)
        for start in range(0, len(numbers), step):
            batch = numbers[start : start + step]
            found = _projective_trees_of_one_size([sentences[number] for number in batch])
            trees.update(zip(batch, found, strict=True))
    return [trees[number] for number in range(len(sentences))]


def _projective_trees_of_one_size(sentences: Sequence[ArcScores]) -> Iterator[list[int]]:
    size = len(sentences[0])
    # This has a row for each head, the root first, a column for each word, and then the sentences.
    lengths = np.abs(np.arange(size + 1)[:, None] - np.arange(1, size + 1))
    scores = np.repeat(-_LENGTH_PENALTY * lengths[:, :, None], len(sentences), axis=2)
    for number, arcs in enumerate(sentences):
        for word, given in enumerate(arcs):
            for head, score in given.items():
                scores[head, word, number] = score
    chart = _filled_chart(scores[1:])
    # The top word heads one span to the first word, and one to the last.
    totals = scores[_ROOT] + chart.complete[:, 0] + chart.complete[:, -1]
    for number, top in enumerate(totals.argmax(axis=0).tolist()):
        yield _backtracked(_Chart(*(table[:, :, number] for table in chart)), top)


class _Chart(NamedTuple):
    """Eisner's tables. Each is indexed by a span's head and other end, from 0, and by sentence.

    An incomplete span is an arc with all that lies under it. A complete span is a word with all
    its descendants on one side.

    Attributes:
        complete: The best score of each complete span.
        last_dependent: For each complete span, the dependent that lies farthest from its head.
        split: For each incomplete span, the last word of its left half.
    """

    complete: Floats
    last_dependent: Ints
    split: Ints


def _filled_chart(scores: Floats) -> _Chart:
    """The chart for the scores of arcs between words. All spans of one width are done at once."""
    size = len(scores)
    words = np.arange(size)
    complete = np.zeros(scores.shape)
    incomplete = np.zeros(scores.shape)
    last_dependent = np.zeros(scores.shape, np.intp)
    split = np.zeros(scores.shape, np.intp)
    for width in range(1, size):
        left = words[:-width]
        right = words[width:]
        splits = left[:, None] + words[:width]
        halves = complete[left[:, None], splits] + complete[right[:, None], splits + 1]
        for head, end, dependents in ((left, right, splits + 1), (right, left, splits)):
            incomplete[head, end] = halves.max(axis=1) + scores[head, end]
            split[head, end] = left[:, None] + halves.argmax(axis=1)
            totals = incomplete[head[:, None], dependents] + complete[dependents, end[:, None]]
            complete[head, end] = totals.max(axis=1)
            last_dependent[head, end] = dependents[:, :1] + totals.argmax(axis=1)
    return _Chart(complete, last_dependent, split)


def _backtracked(chart: _Chart, top: int) -> list[int]:
    """Each word's head, counted from 1, in the best tree with this top in one sentence's chart."""
    size = len(chart.complete)
    heads = [_ROOT] * size
    complete_spans = [(top, 0), (top, size - 1)]
    while complete_spans:
        head, end = complete_spans.pop()
        if head == end:
            continue
        dependent = int(chart.last_dependent[head, end])
        heads[dependent] = head + 1
        split = int(chart.split[head, dependent])
        left, right = sorted((head, dependent))
        complete_spans += [(dependent, end), (left, split), (right, split + 1)]
    return heads
