"""Trains a labeller by averaged MIRA (Crammer and Singer 2003; McDonald 2006)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.features import Features
from arcwise.models.integer_keys import shuffled, text_hashes
from arcwise.models.labeller import MARGIN, Labeller
from arcwise.models.templates import (
    DEFAULT_TEMPLATES,
    Template,
    feature_query,
    parse_templates,
    read_templates,
)
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Floats, Ints, Mask, where
from arcwise.treebank.column import stacked
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard

# The words of a batch are scored with the same weights, which makes a step one array operation.
_BATCH_WORDS = 32
# A feature that occurs less often than this is dropped.
_LEAST_COUNT = 2
_STEPS_BETWEEN_REPORTS = 256
_GREATEST_WEIGHT = np.iinfo(np.int16).max


class _Examples:
    """The words of one shard that have a head and a relation."""

    def __init__(self, shard: Shard, formulas: Sequence[Query]) -> None:
        relations = shard.attributes.text("deprel")
        self._word_count = shard.graph.word_count
        # In training, the labels given so far are the gold ones.
        self._features = Features(shard, formulas)
        self._features.labels = text_hashes(relations.vocabulary.values).take(relations.codes)
        self._features.labels[relations.codes == 0] = 0
        has_relation = relations.codes[: self._word_count] != 0
        self.words = where(has_relation & shard.graph.has_head[: self._word_count])
        self.relations = relations.take(self.words)
        self.is_root = shard.graph.is_root.take(self.words)

    def keys(self, template: Template) -> Ints:
        """A column for each word, with the keys that the template gives it, padded with 0."""
        groups = list(self._features.all_keys(template))
        table = np.zeros((len(groups), self._word_count), np.uint64)
        for row, (words, keys) in zip(table, groups, strict=True):
            row[words] = keys
        return table[:, self.words]


def train(
    shards: Sequence[Shard],
    *,
    formulas: Sequence[str] = (),
    templates: str | None = None,
    epochs: int,
    progress: Progress = no_progress,
) -> Labeller:
    """Learns from the words that have a head and a relation. `templates` names a file."""
    lines = read_templates(templates or DEFAULT_TEMPLATES)
    queries = [feature_query(formula) for formula in formulas]
    require_epochs(epochs)
    parts = [_Examples(shard, queries) for shard in shards]
    if not any(len(part.words) for part in parts):
        raise ArcwiseError("there is no word with a head and a relation to learn from")

    relations = stacked([part.relations for part in parts]).texts()
    labels, gold = np.unique(np.array(relations, object), return_inverse=True)
    is_root = np.concatenate([part.is_root for part in parts]).astype(np.intp)
    allowed = _allowed_labels(is_root, gold, len(labels))
    keys, features = _number_features(parts, parse_templates(lines, len(queries)))
    weights = _averaged_weights(features, gold, allowed[is_root], epochs, progress)
    # Row 0 belongs to the padding, which has no key.
    keys, weights = _quantised(keys, weights[1:])
    return Labeller(labels.tolist(), allowed, lines, list(formulas), keys, weights)


def require_epochs(epochs: int) -> None:
    if epochs < 1:
        raise ArcwiseError("training takes one epoch or more")


def _allowed_labels(is_root: Ints, gold: Ints, label_count: int) -> Mask:
    """The labels seen below a word, and those seen at a root. With no example, all are allowed."""
    allowed = np.zeros((2, label_count), bool)
    allowed[is_root, gold] = True
    allowed[~allowed.any(axis=1)] = True
    return allowed


def _number_features(
    parts: Sequence[_Examples], templates: Sequence[Template]
) -> tuple[Ints, Ints]:
    """Numbers the features that recur, from 1.

    Returns:
        Their keys, in that order; and a row for each word with its features' numbers, in which 0
        is padding.
    """
    kept_keys = []
    tables = []
    numbered = 0
    for template in templates:
        keys = np.hstack([part.keys(template) for part in parts])
        distinct, codes, counts = np.unique(keys, return_inverse=True, return_counts=True)
        is_kept = (counts >= _LEAST_COUNT) & (distinct != 0)
        numbers = np.where(is_kept, numbered + np.cumsum(is_kept), 0).astype(np.int32)
        tables.append(numbers.take(codes).reshape(keys.shape))
        kept_keys.append(distinct[is_kept])
        numbered += len(kept_keys[-1])
    return np.concatenate(kept_keys), np.ascontiguousarray(np.vstack(tables).T)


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


def _quantised(keys: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Ascending keys and their weights as 16-bit integers, less the features that weigh nothing."""
    rounded = np.rint(weights * MARGIN).clip(-_GREATEST_WEIGHT, _GREATEST_WEIGHT).astype(np.int16)
    kept = np.flatnonzero(rounded.any(axis=1))
    sorted_keys, order = np.unique(keys.take(kept), return_index=True)
    return sorted_keys, rounded[kept[order]]
