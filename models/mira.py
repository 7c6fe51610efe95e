"""Trains a labeller by averaged MIRA (Crammer and Singer 2003; McDonald 2006)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.integer_keys import shuffled
from arcwise.models.label_examples import LabelExamples
from arcwise.models.labeller import Labeller
from arcwise.models.templates import DEFAULT_TEMPLATES, read_templates
from arcwise.treebank.arrays import Floats, Ints, Mask
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard

# The words of a batch are scored with the same weights, which makes a step one array operation.
_BATCH_WORDS = 32
_STEPS_BETWEEN_REPORTS = 256


def train(
    shards: Sequence[Shard],
    *,
    formulas: Sequence[str] = (),
    templates: str | None = None,
    epochs: int,
    progress: Progress = no_progress,
) -> Labeller:
    """Learns from the words that have a head and a relation. `templates` names a file."""
    require_epochs(epochs)
    examples = LabelExamples(shards, formulas, read_templates(templates or DEFAULT_TEMPLATES))
    weights = _averaged_weights(
        examples.features, examples.gold, examples.allowed, epochs, progress
    )
    return examples.labeller(weights)


def require_epochs(epochs: int) -> None:
    if epochs < 1:
        raise ArcwiseError("training takes one epoch or more")


def _averaged_weights(
    features: Ints, gold: Ints, allowed: Mask, epochs: int, progress: Progress
) -> Floats:
    """The mean of the weights over all steps, with a row for each feature's number.

    Args:
        features: For each word, the numbers of its features.
        gold: For each word, the number of its right label.
        allowed: For each word, which labels it may get.
        epochs: How many times to go through the words.
        progress: It is told how many steps are done, and of how many.
    """
    word_count, label_count = allowed.shape
    shape = int(features.max()) + 1, label_count
    weights = np.zeros(shape, np.float32)
    # The mean lacks each update for the share of the steps that came before it. Adding up those
    # shares spares a pass over all the weights at each step.
    correction = np.zeros(shape, np.float32)
    prior = np.where(allowed, np.float32(0), np.float32(-np.inf))
    step_count = epochs * math.ceil(word_count / _BATCH_WORDS)
    step = 0
    for epoch in range(epochs):
        order = shuffled(word_count, epoch)
        for start in range(0, word_count, _BATCH_WORDS):
            batch = order[start : start + _BATCH_WORDS]
            update = _update(weights, features[batch], gold[batch], prior[batch])
            share_before = np.float32(step / step_count)
            np.add.at(weights.ravel(), update.cells, update.changes)
            np.add.at(correction.ravel(), update.cells, update.changes * share_before)
            step += 1
            if step % _STEPS_BETWEEN_REPORTS == 0:
                progress(step, step_count)
    weights -= correction
    averaged: Floats = weights
    return averaged


class _Update(NamedTuple):
    """What to add to some cells of the flattened weights. A cell may be named more than once."""

    cells: Ints
    changes: Floats


def _update(weights: Floats, features: Ints, gold: Ints, prior: Floats) -> _Update:
    """For each word, the least change that puts its gold label 1 above the best wrong one."""
    label_count = weights.shape[1]
    words = np.arange(len(gold))
    scores = weights.take(features.T, axis=0).sum(axis=0) + prior
    gold_score = scores[words, gold]
    scores[words, gold] = -np.inf
    best_wrong = scores.argmax(axis=1)
    hinge_loss = 1 - gold_score + scores.max(axis=1)

    # Words that make the same mistake share one step, or together they would overshoot.
    mistake = np.where(hinge_loss > 0, gold * label_count + best_wrong, -1)
    hinge_loss /= (mistake[:, None] == mistake).sum(axis=1)

    word, column = np.nonzero(features * (hinge_loss > 0)[:, None])
    # Each of a word's features changes two weights.
    squared_norm = 2 * np.bincount(word)[word]
    step_size = (hinge_loss[word] / squared_norm).astype(np.float32)
    row_start = features[word, column].astype(np.intp) * label_count
    return _Update(
        cells=np.concatenate([row_start + gold[word], row_start + best_wrong[word]]),
        changes=np.concatenate([step_size, -step_size]),
    )
