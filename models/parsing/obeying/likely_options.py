"""The options that a model gives to a search."""

import numpy as np

from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.obeying.options import Options
from arcwise.treebank.arrays import Floats, Ints, where
from arcwise.treebank.reading.tokens import ROOT_HEAD

# A word may take any label under its present head, and one of so many under another.
_LABELS_OF_OTHER_HEADS = 6
_LEAST_PROBABILITY = 1e-20


def likely_options(analysis: Analysis, words: Ints) -> Options:
    """The words' possible heads with their likeliest labels. A cost is minus a log probability."""
    graph = analysis.best.graph
    possible_heads = analysis.arcs.heads[words]
    place, column = np.nonzero(possible_heads != words[:, None])
    words = words.take(place)
    heads = possible_heads[place, column]
    of_heads = analysis.trusted_probabilities[words, column]
    of_labels = analysis.label_probabilities(words, heads, with_trust=True)

    ranks = np.argsort(np.argsort(-of_labels, axis=1, kind="stable"), axis=1)
    is_wanted = (ranks < _LABELS_OF_OTHER_HEADS) | (heads == graph.head.take(words))[:, None]
    is_allowed = analysis.labeller.allowed.take(heads == graph.nowhere, axis=0)
    arc, label = np.nonzero(is_wanted & is_allowed)
    cost = _cost(of_heads.take(arc)) + _cost(of_labels[arc, label])
    heads[where(heads == graph.nowhere)] = ROOT_HEAD
    return Options(words.take(arc), heads.take(arc), label, cost)


def _cost(probabilities: Floats) -> Floats:
    cost: Floats = -np.log(np.maximum(probabilities.astype(float), _LEAST_PROBABILITY))
    return cost
