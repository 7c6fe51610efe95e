"""Learns the weights of a scorer by softmax-margin (Gimpel and Smith 2010) and AdaGrad."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.integer_keys import shuffled
from arcwise.models.parsing.arc_features import ArcFeatures
from arcwise.models.parsing.scorer import WEIGHT_UNIT, Arcs, softmax
from arcwise.treebank.arrays import Floats, Ints, Mask

BATCH_WORDS = 200
_LEARNING_RATE = np.float32(0.06)
# The right head has to win by this much.
_MARGIN = np.float32(2.5)
# Each step does without this share of the templates, so that the model leans on none too hard.
_DROPOUT = 0.25
# Arcs that are scored nearly right are not worth the time of an update.
_LEAST_GRADIENT = 0.01
# This keeps a feature's first steps in proportion to its gradient.
_FIRST_SQUARES = 0.1
_GREATEST_WEIGHT = np.iinfo(np.int8).max


class Batch(NamedTuple):
    """The words of one step.

    Attributes:
        places: The features, by template, word and possible head.
        penalties: As in `Arcs`.
        is_right: Whether each possible head is the gold one.
    """

    places: Ints
    penalties: Floats
    is_right: Mask

    @classmethod
    def of(cls, features: ArcFeatures, arcs: Arcs, gold: Ints) -> "Batch":
        """`gold` has a head for every node. Each of the words must have its own in its row."""
        is_right = arcs.heads == gold.take(arcs.words)[:, None]
        return cls(features.places(*arcs), arcs.penalties, is_right)


def learned_weights(
    batches: Sequence[Batch], bits: int, epochs: int, after_epoch: Callable[[], None]
) -> Ints:
    """A table of two to the power of `bits` weights, in units of WEIGHT_UNIT."""
    weights: Floats = np.zeros(1 << bits, np.float32)
    squares: Floats = np.full(1 << bits, _FIRST_SQUARES, np.float32)
    for epoch in range(epochs):
        for step, number in enumerate(shuffled(len(batches), epoch).tolist()):
            _step(weights, squares, batches[number], seed=epoch * len(batches) + step)
        after_epoch()
    rounded = np.rint(weights * WEIGHT_UNIT).clip(-_GREATEST_WEIGHT, _GREATEST_WEIGHT)
    # The least weights are noise, and the file is smaller without them.
    rounded[np.abs(rounded) <= 1] = 0
    return rounded.astype(np.int8)


def _step(weights: Floats, squares: Floats, batch: Batch, seed: int) -> None:
    template_count = len(batch.places)
    kept = shuffled(template_count, seed)[int(template_count * _DROPOUT) :]
    places = batch.places.take(kept, axis=0)
    scores = weights.take(places).sum(axis=0) * np.float32(template_count / len(kept))
    scores += batch.penalties - _MARGIN * batch.is_right
    gradient = (softmax(scores) - batch.is_right).ravel()

    arcs = np.flatnonzero(np.abs(gradient) > _LEAST_GRADIENT)
    touched = places.reshape(len(kept), -1).take(arcs, axis=1).ravel().astype(np.intp)
    slopes = np.tile(gradient.take(arcs), len(kept))
    np.add.at(squares, touched, slopes * slopes)
    np.subtract.at(weights, touched, _LEARNING_RATE * slopes / np.sqrt(squares.take(touched)))
