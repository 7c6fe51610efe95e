"""The words from which a labeller learns, with their features numbered."""

from collections.abc import Sequence

import numpy as np

from arcwise.models.features import Features
from arcwise.models.labeller import MARGIN, Labeller
from arcwise.models.templates import (
    Template,
    feature_query,
    parse_templates,
)
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Floats, Ints, Mask, where
from arcwise.treebank.column import stacked
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard

# A feature that occurs less often than this is dropped.
_LEAST_COUNT = 2
_GREATEST_WEIGHT = np.iinfo(np.int16).max


class LabelExamples:
    """The words that have a head and a relation. `templates` are lines of text.

    Attributes:
        features: A row for each word with its features' numbers, in which 0 is padding.
        gold: For each word, the number of its right label.
        allowed: For each word, which labels it may get.
        shape: That of a table with a row for each number, and a column for each label.
    """

    def __init__(
        self, shards: Sequence[Shard], formulas: Sequence[str], templates: Sequence[str]
    ) -> None:
        self._lines = list(templates)
        self._formulas = list(formulas)
        queries = [feature_query(formula) for formula in formulas]
        parts = [_Part(shard, queries) for shard in shards]
        if not any(len(part.words) for part in parts):
            raise ArcwiseError("there is no word with a head and a relation to learn from")

        relations = stacked([part.relations for part in parts]).texts()
        self._labels, self.gold = np.unique(np.array(relations, object), return_inverse=True)
        is_root = np.concatenate([part.is_root for part in parts]).astype(np.intp)
        self._allowed = _allowed_labels(is_root, self.gold, len(self._labels))
        self.allowed = self._allowed[is_root]
        self._keys, self.features = _number_features(
            parts, parse_templates(self._lines, len(queries))
        )
        self.shape = len(self._keys) + 1, len(self._labels)

    def labeller(self, weights: Floats) -> Labeller:
        """The model with this table of weights, in units of the margin."""
        # Row 0 belongs to the padding, which has no key.
        keys, rounded = _quantised(self._keys, weights[1:])
        return Labeller(
            self._labels.tolist(), self._allowed, self._lines, self._formulas, keys, rounded
        )


class _Part:
    """The words of one shard that have a head and a relation."""

    def __init__(self, shard: Shard, formulas: Sequence[Query]) -> None:
        relations = shard.attributes.text("deprel")
        self._word_count = shard.graph.word_count
        # In training, the labels given so far are the gold ones.
        self._features = Features(shard, formulas)
        self._features.take_own_labels()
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


def _allowed_labels(is_root: Ints, gold: Ints, label_count: int) -> Mask:
    """The labels seen below a word, and those seen at a root. With no example, all are allowed."""
    allowed = np.zeros((2, label_count), bool)
    allowed[is_root, gold] = True
    allowed[~allowed.any(axis=1)] = True
    return allowed


def _number_features(parts: Sequence[_Part], templates: Sequence[Template]) -> tuple[Ints, Ints]:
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


def _quantised(keys: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Ascending keys and their weights as 16-bit integers, less the features that weigh nothing."""
    rounded = np.rint(weights * MARGIN).clip(-_GREATEST_WEIGHT, _GREATEST_WEIGHT).astype(np.int16)
    kept = np.flatnonzero(rounded.any(axis=1))
    sorted_keys, order = np.unique(keys.take(kept), return_index=True)
    return sorted_keys, rounded[kept[order]]
