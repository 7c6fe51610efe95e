"""Trains a labeller by averaged MIRA (Crammer and Singer 2003; McDonald 2006)."""

from collections.abc import Sequence

import numpy as np

from arcwise.models.features import Features, hashed
from arcwise.models.labeller import MARGIN, Labeller
from arcwise.models.templates import (
    DEFAULT_TEMPLATES,
    Template,
    expanded,
    feature_query,
    read_templates,
)
from arcwise.treebank.arrays import Floats, Ints, Mask, mixed, where
from arcwise.treebank.column import stacked
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.structure import NO_HEAD
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard

# The words of a batch are scored with the same weights, which makes a step one array operation.
_BATCH_WORDS = 32
_LEAST_COUNT = 2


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
    queries = [*map(feature_query, formulas)]
    if epochs < 1:
        raise ArcwiseError("training takes one epoch or more")
    parts = []
    given = []
    at_root = []
    for shard in shards:
        relations = shard.attributes.text("deprel")
        features = Features(shard, queries)
        features.labels = hashed(relations.vocabulary.values).take(relations.codes)
        features.labels[relations.codes == 0] = 0
        words = where(
            (relations.codes[: shard.graph.word_count] != 0) & (shard.structure.head != NO_HEAD)
        )
        parts.append((features, shard.graph.word_count, words))
        given.append(relations.take(words))
        at_root.append(shard.graph.is_root.take(words))
    if not sum(map(len, at_root)):
        raise ArcwiseError("there is no word with a head and a relation to learn from")
    labels, answers = np.unique(np.array(stacked(given).texts(), object), return_inverse=True)
    is_root = np.concatenate(at_root).astype(np.intp)
    allowed = np.zeros((2, len(labels)), bool)
    allowed[is_root, answers] = True
    allowed[~allowed.any(1)] = True

    keys, rows = _numbered(parts, expanded(lines, len(queries)))
    weights = _averaged(rows, answers, allowed[is_root], epochs, progress)[1:]
    weights = np.clip(np.rint(weights * MARGIN), -32767, 32767).astype(np.int16)
    kept = np.flatnonzero(weights.any(1))
    keys, firsts = np.unique(keys.take(kept), return_index=True)
    return Labeller(labels.tolist(), allowed, lines, list(formulas), keys, weights[kept[firsts]])


def _numbered(
    parts: Sequence[tuple[Features, int, Ints]], templates: Sequence[Template]
) -> tuple[Ints, Ints]:
    """The keys that recur, and for each word its features' numbers, from 1; 0 fills the gaps."""
    keys = []
    columns = []
    total = 1
    for template in templates:
        blocks = []
        for features, count, words in parts:
            strips = list(features.strips(template))
            block = np.zeros((len(strips), count), np.uint64)
            for row, (owners, found) in zip(block, strips, strict=True):
                row[owners] = found
            blocks.append(block[:, words])
        cells = np.hstack(blocks)
        distinct, codes, counts = np.unique(cells, return_inverse=True, return_counts=True)
        recurs = (counts >= _LEAST_COUNT) & (distinct != 0)
        numbers = ((np.cumsum(recurs) + total - 1) * recurs).astype(np.int32)
        columns.append(numbers.take(codes).reshape(cells.shape))
        keys.append(distinct[recurs])
        total += len(keys[-1])
    return np.concatenate(keys), np.ascontiguousarray(np.vstack(columns).T)


def _averaged(rows: Ints, answers: Ints, allowed: Mask, epochs: int, progress: Progress) -> Floats:
    """Each update is the least that puts the right label a margin above its strongest rival."""
    labels = allowed.shape[1]
    weights, delays = np.zeros((2, int(rows.max()) + 1, labels), np.float32)
    barred = np.where(allowed, np.float32(0), np.float32(-np.inf))
    steps = epochs * -(-len(rows) // _BATCH_WORDS)
    step = 0
    for epoch in range(epochs):
        # NumPy's own shuffles may change from release to release.
        order = np.argsort(mixed(np.arange(len(rows), dtype=np.uint64) + epoch * len(rows)))
        for start in range(0, len(rows), _BATCH_WORDS):
            batch = order[start : start + _BATCH_WORDS]
            active = rows[batch]
            right = answers[batch]
            scores = weights.take(active.T, 0).sum(0) + barred[batch]
            each = np.arange(len(batch))
            loss = 1 - scores[each, right]
            scores[each, right] = -np.inf
            loss = loss + scores.max(1)
            rival = scores.argmax(1)
            # Words that make the same mistake share one step, or together they would overshoot.
            mistake = np.where(loss > 0, right * labels + rival, -1)
            loss /= (mistake[:, None] == mistake).sum(1)
            word, slot = np.nonzero(active * (loss > 0)[:, None])
            size = (loss[word] / (2 * np.bincount(word)[word])).astype(np.float32)
            first = active[word, slot].astype(np.intp) * labels
            cells = np.concatenate([first + right[word], first + rival[word]])
            change = np.concatenate([size, -size])
            np.add.at(weights.ravel(), cells, change)
            np.add.at(delays.ravel(), cells, change * np.float32(step / steps))
            step += 1
            if step % 256 == 0:
                progress(step, steps)
    weights -= delays
    averaged: Floats = weights
    return averaged
