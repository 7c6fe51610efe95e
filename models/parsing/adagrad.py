"""Learns a linear model by softmax-margin (Gimpel and Smith 2010) and AdaGrad.

The weights are a table, in which each feature has a row. Where the choice is among heads, each head
has features of its own, and there is one column. Where it is among actions or labels, those are the
columns. Row 0 stays 0, and so stands for no feature.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.integer_keys import shuffled
from arcwise.treebank.arrays import Floats, Ints, Mask

BATCH_WORDS = 200
# Choices that are scored nearly right are not worth the time of an update.
_LEAST_GRADIENT = 0.01
# This keeps a feature's first steps in proportion to its gradient.
_FIRST_SQUARES = 0.1
_SNAPSHOTS_AN_EPOCH = 3


class Regime(NamedTuple):
    """How to learn.

    Attributes:
        epochs: How many times to go through the batches.
        margin: The right choice has to win by this much.
        dropout: Each step does without this share of the templates, so as to lean on none too hard.
        is_averaged: Whether to give the mean of the weights at several times, which is steadier.
    """

    epochs: int
    learning_rate: float = 0.06
    margin: float = 2.5
    dropout: float = 0.25
    is_averaged: bool = True


class Batch(NamedTuple):
    """The decisions of one step.

    Attributes:
        rows: The features, by template and decision; and by choice, if the choices are heads.
        penalties: For each decision and choice, minus infinity if it is not allowed, and else 0.
        is_right: Whether that choice is the right one.
    """

    rows: Ints
    penalties: Floats
    is_right: Mask


def in_batches(decisions: Ints) -> list[Ints]:
    """The same in that order, as many at a time as make one step."""
    starts = range(0, len(decisions), BATCH_WORDS)
    return [decisions[start : start + BATCH_WORDS] for start in starts]


def learned_weights(
    batches: Sequence[Batch],
    shape: tuple[int, int],
    regime: Regime,
    after_epoch: Callable[[], None],
) -> Floats:
    model = _Model(shape, regime)
    total: Floats = np.zeros(shape if regime.is_averaged else 0, np.float32)
    snapshots = 0
    for epoch in range(regime.epochs):
        order = shuffled(len(batches), epoch)
        for steps in np.array_split(np.arange(len(batches)), _SNAPSHOTS_AN_EPOCH):
            for step in steps.tolist():
                model.step(batches[order[step]], seed=epoch * len(batches) + step)
            # The first epoch's weights are still too far from the last.
            if regime.is_averaged and epoch:
                total += model.weights
                snapshots += 1
        after_epoch()
    return total / snapshots if snapshots else model.weights


class _Model:
    """The weights so far, and for each the sum of the squares of its gradients."""

    def __init__(self, shape: tuple[int, int], regime: Regime) -> None:
        self.weights: Floats = np.zeros(shape, np.float32)
        self._regime = regime
        self._squares: Floats = np.full(self.weights.size, _FIRST_SQUARES, np.float32)
        # This is all 0 between steps. Adding up in it is faster than sorting the cells.
        self._gradient: Floats = np.zeros(self.weights.size, np.float32)

    def step(self, batch: Batch, seed: int) -> None:
        template_count = len(batch.rows)
        kept = shuffled(template_count, seed)[int(template_count * self._regime.dropout) :]
        rows = batch.rows.take(kept, axis=0).reshape(len(kept), -1)
        scores = self.weights.take(rows, axis=0).sum(axis=0).reshape(batch.is_right.shape)
        scores *= np.float32(template_count / len(kept))
        scores += batch.penalties - np.float32(self._regime.margin) * batch.is_right
        errors = (softmax(scores) - batch.is_right).ravel()

        choices = np.flatnonzero(np.abs(errors) > _LEAST_GRADIENT)
        width = self.weights.shape[1]
        place, column = np.divmod(choices, width)
        cells = (rows.take(place, axis=1).astype(np.intp) * width + column).ravel()
        self._descend(cells, np.tile(errors.take(choices), len(kept)))

    def _descend(self, cells: Ints, slopes: Floats) -> None:
        """A cell may come many times, and is then given the same new value each time."""
        np.add.at(self._gradient, cells, slopes)
        gradient = self._gradient.take(cells)
        self._gradient[cells] = 0
        squares = self._squares.take(cells) + gradient * gradient
        self._squares[cells] = squares
        changes = np.float32(self._regime.learning_rate) * gradient / np.sqrt(squares)
        self.weights.ravel()[cells] = self.weights.take(cells) - changes
        self.weights[0] = 0


def softmax(scores: Floats) -> Floats:
    """The probabilities in each row."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


def penalties_of(is_allowed: Mask) -> Floats:
    return np.where(is_allowed, np.float32(0), np.float32(-np.inf))
