"""The options that a model gives to a search. A cost is minus a log probability."""

from collections.abc import Iterable

import numpy as np

from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.obeying.options import Options
from arcwise.treebank.arrays import Floats, Ints

# A word may take any label under its present head, and one of so many under another.
_LABELS_OF_OTHER_HEADS = 6
_LEAST_PROBABILITY = 1e-20
# A subtype that the model has never seen has this share of the probability of its type.
_SHARE_OF_NEW_SUBTYPE = 0.05


class LikelyOptions:
    """Each word's possible heads, with their likeliest labels.

    Args:
        analysis: What the model makes of the words.
        named: The relations that the rules name. The model may lack some.

    Attributes:
        labels: The relations, by their numbers in the options.
    """

    def __init__(self, analysis: Analysis, named: Iterable[str]) -> None:
        self._analysis = analysis
        known = analysis.labeller.labels
        self.labels = list(dict.fromkeys([*known, *named]))
        types = np.array([label.partition(":")[0] for label in self.labels])
        # This has a row for each known label, and a column for each new one.
        self._is_same_type = types[: len(known), None] == types[len(known) :]
        # Only a label of the same type as one that a root has had may go to a root.
        allowed = analysis.labeller.allowed
        is_for_roots = allowed[1] @ self._is_same_type
        self._allowed = np.hstack([allowed, [~is_for_roots, is_for_roots]])

    def of_words(self, words: Ints) -> Options:
        analysis = self._analysis
        graph = analysis.best.graph
        possible_heads = analysis.arcs.heads[words]
        place, column = np.nonzero(possible_heads != words[:, None])
        words = words.take(place)
        heads = possible_heads[place, column]
        of_heads = analysis.trusted_probabilities[words, column]
        of_known = analysis.label_probabilities(words, heads)
        of_labels = np.hstack([of_known, of_known @ self._is_same_type * _SHARE_OF_NEW_SUBTYPE])

        ranks = np.argsort(np.argsort(-of_labels, axis=1, kind="stable"), axis=1)
        is_wanted = (ranks < _LABELS_OF_OTHER_HEADS) | (heads == graph.head.take(words))[:, None]
        arc, label = np.nonzero(is_wanted & self._allowed.take(heads == graph.nowhere, axis=0))
        cost = _cost(of_heads.take(arc)) + _cost(of_labels[arc, label])
        words = words.take(arc)
        heads = heads.take(arc)
        cost -= analysis.label_bonuses(words, heads, label)
        return Options(words, graph.as_heads(heads), label, cost)


def _cost(probabilities: Floats) -> Floats:
    cost: Floats = -np.log(np.maximum(probabilities.astype(float), _LEAST_PROBABILITY))
    return cost
