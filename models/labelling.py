"""Labels a shard's words greedily, top-down and left to right, in every sentence at once.

This is the method of Rosa and Mareček, "Dependency Relations Labeller for Czech".
"""

import math
from collections.abc import Sequence

import numpy as np

from arcwise.models.features import Features, Keyed
from arcwise.models.integer_keys import text_hashes
from arcwise.models.labeller import MARGIN, Labeller
from arcwise.models.reattached import Reattached
from arcwise.models.templates import Template, feature_query, parse_templates, reads_labels
from arcwise.models.weight_table import WeightTable
from arcwise.repair.arcs import with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import NO_ROWS, Floats, Ints, Mask, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Worlds, with_trees

_FORBIDDEN_PENALTY = 1 << 30
# However great the trust, it must not outweigh that penalty.
_GREATEST_BONUS = _FORBIDDEN_PENALTY // 2
# A label that differs from the given one only in its subtype gets this share of the bonus.
_OTHER_SUBTYPE_SHARE = 0.8


def relabel_shard(labeller: Labeller, shard: Shard, *, trust: float, detailed: bool) -> Outcome:
    """The shard with the labeller's relations. A word with no head keeps its own.

    Args:
        labeller: The model.
        shard: The trees.
        trust: By how many margins the label that a word already has starts ahead.
        detailed: Whether the outcome lists each edit.
    """
    require_trust(trust)
    relations = best_relations(labeller, shard, trust)
    return with_arcs(shard, "relabel", shard.structure.head, relations, detailed=detailed)


def require_trust(trust: float) -> None:
    if not 0 <= trust < math.inf:
        raise ArcwiseError(f"trust must be a number from 0 up, not {trust}")


def labelled(labeller: Labeller, trees: Worlds, trust: float = 0) -> Worlds:
    """The same trees with the labeller's relations."""
    return with_trees(trees, trees.structure.head, best_relations(labeller, trees, trust))


def best_relations(labeller: Labeller, shard: Shard, trust: float) -> Column:
    """Each word's relation. It is absent for a word with no head."""
    graph = shard.graph
    best = _best_labels(labeller, shard, trust)
    choices = Column.of_texts([None, *labeller.labels])
    return choices.take(np.where(graph.has_head[: graph.word_count], best + 1, 0))


def _best_labels(labeller: Labeller, shard: Shard, trust: float) -> Ints:
    """For each word, the place in `labeller.labels` of the label with the highest score."""
    features = Features(shard, [feature_query(formula) for formula in labeller.formulas])
    templates = parse_templates(labeller.templates, len(labeller.formulas))
    # Static features are known at the start. Dynamic ones read the labels given so far.
    static = [template for template in templates if not reads_labels(template)]
    dynamic = [template for template in templates if reads_labels(template)]
    table = labeller.weight_table
    words = shard.graph.rows[: shard.graph.word_count]
    given = shard.attributes.text("deprel").take(words)
    scores = _prior_scores(labeller, given, shard.graph.is_root.take(words), trust)
    _add_static_scores(scores, table, features, static)

    label_hashes = text_hashes(labeller.labels)
    best = np.zeros(shard.graph.word_count, np.intp)
    for words in features.steps.topological_generations():
        totals = scores.take(words, axis=0)
        if dynamic:
            keys = np.concatenate([features.keys(template, words) for template in dynamic])
            totals += table.scores(table.rows_of(keys).reshape(len(dynamic), len(words)))
        best[words] = totals.argmax(axis=1)
        features.labels[words] = label_hashes.take(best[words])
    return best


class ArcLabels:
    """Scores the labels of any arcs, each as if it were the one change to some labelled trees."""

    def __init__(self, labeller: Labeller, trees: Shard) -> None:
        self._labeller = labeller
        self._nowhere = trees.graph.nowhere
        self._templates = parse_templates(labeller.templates, len(labeller.formulas))
        self._features = Features(trees, [feature_query(each) for each in labeller.formulas])
        self._features.take_own_labels()

    def margins(self, words: Ints, heads: Ints) -> Floats:
        """A row for each arc, and a column for each label. The head `nowhere` is the root."""
        no_labels = Column.absent(len(words))
        scores = _prior_scores(self._labeller, no_labels, heads == self._nowhere, trust=0)
        features = Reattached(self._features, words, heads)
        _add_static_scores(scores, self._labeller.weight_table, features, self._templates)
        margins: Floats = scores.astype(np.float32) / MARGIN
        return margins


def _prior_scores(labeller: Labeller, given: Column, is_root: Mask, trust: float) -> Ints:
    """Each word's score for each label, before any feature counts."""
    shares = [
        [_share_of_bonus(relation, label) for label in labeller.labels]
        for relation in given.vocabulary.values
    ]
    full_bonus = min(trust * MARGIN, _GREATEST_BONUS)
    bonuses = (np.array(shares) * full_bonus).astype(np.int32)
    penalties = np.where(labeller.allowed, 0, _FORBIDDEN_PENALTY).astype(np.int32)
    scores: Ints = bonuses.take(given.codes, axis=0)
    scores -= penalties.take(is_root, axis=0)
    return scores


def _share_of_bonus(given: str, label: str) -> float:
    if label == given:
        return 1.0
    if label.partition(":")[0] == given.partition(":")[0]:
        return _OTHER_SUBTYPE_SHARE
    return 0.0


def _add_static_scores(
    scores: Ints, table: WeightTable, features: Keyed, templates: Sequence[Template]
) -> None:
    # The templates that give every word one feature are summed together, which is faster.
    rows_of_every_word = []
    owners, other_rows = [NO_ROWS], [NO_ROWS]
    for template in templates:
        for words, keys in features.all_keys(template):
            rows = table.rows_of(keys)
            if isinstance(words, slice):
                rows_of_every_word.append(rows)
            else:
                known = where(rows != table.unknown_row)
                owners.append(words.take(known))
                other_rows.append(rows.take(known))
    if rows_of_every_word:
        scores += table.scores(np.stack(rows_of_every_word))
    table.add_scores(scores, np.concatenate(owners), np.concatenate(other_rows))
