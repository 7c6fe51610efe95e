"""A linear model of arcs, which gives each word a probability for each of its possible heads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.models.parsing.adagrad import Batch, penalties_of
from arcwise.models.parsing.arc_features import ArcFeatures, parse_arc_templates
from arcwise.models.parsing.word_features import WordFeatures
from arcwise.models.stored import decode_array, encode_array, list_of_texts
from arcwise.treebank.arrays import Floats, Ints, Mask, where

# A weight of 1 is stored as this.
WEIGHT_UNIT = 64
# The features of so many arcs fit in the processor's cache.
_CHUNK_ARCS = 8192
_WEIGHT_TYPE = "i1"
_GREATEST_WEIGHT = np.iinfo(np.int8).max
# Stored weights up to this are noise, and the file is much smaller without them.
_GREATEST_NOISE = 2
# Features that share a weight cost accuracy, and a large table costs time.
_WEIGHTS_A_WORD = 120
_FEWEST_BITS = 14
_MOST_BITS = 24


class Arcs(NamedTuple):
    """Some words, and a row of possible heads for each.

    The head `nowhere` is the root. A word itself fills any place in its row that is left over.
    """

    words: Ints
    heads: Ints

    @property
    def penalties(self) -> Floats:
        """What to add to the scores so that no word is its own head."""
        return penalties_of(self.heads != self.words[:, None])

    @property
    def flat(self) -> tuple[Ints, Ints]:
        """The dependent and the head of each arc, row after row."""
        return np.repeat(self.words, self.heads.shape[1]), self.heads.ravel()

    def batch(self, features: ArcFeatures, gold: Ints) -> Batch:
        """`gold` has a head for every node. Each of the words must have its own in its row."""
        is_right = self.heads == gold.take(self.words)[:, None]
        return Batch(features.places(*self.flat), self.penalties, is_right)


class Scorer(NamedTuple):
    """Templates, as lines of text, and a table of weights whose length is a power of two."""

    templates: Sequence[str]
    weights: Ints

    @property
    def bits(self) -> int:
        return len(self.weights).bit_length() - 1

    def features(self, words: WordFeatures) -> ArcFeatures:
        return ArcFeatures(words, self.templates, self.bits)

    def content(self) -> dict[str, Any]:
        return {"templates": self.templates, "weights": encode_array(self.weights, _WEIGHT_TYPE)}

    @classmethod
    def of_content(cls, content: dict[str, Any]) -> "Scorer":
        templates = list_of_texts(content["templates"])
        usable = [each for line in templates for each in parse_arc_templates(line, 0)]
        weights = decode_array(content["weights"], _WEIGHT_TYPE)
        if not usable or len(weights) < 1 << _FEWEST_BITS or len(weights).bit_count() != 1:
            raise ValueError("some of its templates or weights are missing")
        return cls(templates, weights)

    def scores(self, features: ArcFeatures, arcs: Arcs, wanted: Mask | bool = True) -> Floats:
        """Each wanted arc's log probability but for a constant in its row; else minus infinity."""
        dependents, heads = arcs.flat
        possible = where((dependents != heads) & np.ravel(wanted))
        scores: Floats = np.full(arcs.heads.shape, -np.inf, np.float32)
        scores.ravel()[possible] = self.totals(
            features, dependents.take(possible), heads.take(possible)
        )
        return scores

    def totals(self, features: ArcFeatures, dependents: Ints, heads: Ints) -> Floats:
        """The sum of each arc's weights."""
        totals = np.empty(len(heads), np.int32)
        for start in range(0, len(heads), _CHUNK_ARCS):
            chunk = slice(start, start + _CHUNK_ARCS)
            places = features.places(dependents[chunk], heads[chunk])
            totals[chunk] = self.weights.take(places).sum(axis=0, dtype=np.int32)
        return totals / WEIGHT_UNIT


def table_bits(word_count: int) -> int:
    """A stage that learns from so many words has two to this power of weights."""
    return min(max((word_count * _WEIGHTS_A_WORD).bit_length(), _FEWEST_BITS), _MOST_BITS)


def stored_weights(weights: Floats) -> Ints:
    """A table of weights in units of WEIGHT_UNIT, one row after another."""
    rounded = np.rint(weights.ravel() * WEIGHT_UNIT).clip(-_GREATEST_WEIGHT, _GREATEST_WEIGHT)
    rounded[np.abs(rounded) <= _GREATEST_NOISE] = 0
    return rounded.astype(np.int8)
