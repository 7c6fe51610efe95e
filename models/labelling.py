"""Labels a shard's words greedily, top-down and left to right, in every sentence at once.

This is the method of Rosa and Mareček, "Dependency Relations Labeller for Czech".
"""

import math
from collections.abc import Sequence

import numpy as np

from arcwise.models.features import Features
from arcwise.models.integer_keys import text_hashes
from arcwise.models.labeller import MARGIN, Labeller
from arcwise.models.templates import Template, feature_query, parse_templates, reads_labels
from arcwise.models.weight_table import WeightTable
from arcwise.repair.arcs import with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.graph import Graph
from arcwise.treebank.shard import Shard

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
    relations = best_relations(labeller, shard, shard.attributes.geometry, trust)
    return with_arcs(shard, "relabel", shard.structure.head, relations, detailed=detailed)


def require_trust(trust: float) -> None:
    if not 0 <= trust < math.inf:
        raise ArcwiseError(f"trust must be a number from 0 up, not {trust}")


def best_relations(labeller: Labeller, shard: Shard, trees: Geometry, trust: float) -> Column:
    """Each word's relation in these trees. It is absent for a word with no head."""
    graph = trees.graph
    best = _best_labels(labeller, shard, trees, trust)
    choices = Column.of_texts([None, *labeller.labels])
    return choices.take(np.where(graph.has_head[: graph.word_count], best + 1, 0))


def _best_labels(labeller: Labeller, shard: Shard, trees: Geometry, trust: float) -> Ints:
    """For each word, the place in `labeller.labels` of the label with the highest score."""
    features = Features(shard, [feature_query(formula) for formula in labeller.formulas], trees)
    templates = parse_templates(labeller.templates, len(labeller.formulas))
    # Static features are known at the start. Dynamic ones read the labels given so far.
    static = [template for template in templates if not reads_labels(template)]
    dynamic = [template for template in templates if reads_labels(template)]
    table = labeller.weight_table
    scores = _prior_scores(labeller, shard, trees.graph, trust)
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


def _prior_scores(labeller: Labeller, shard: Shard, graph: Graph, trust: float) -> Ints:
    """Each word's score for each label, before any feature counts."""
    word_count = shard.graph.word_count
    given = shard.attributes.text("deprel")
    shares = [
        [_share_of_bonus(relation, label) for label in labeller.labels]
        for relation in given.vocabulary.values
    ]
    full_bonus = min(trust * MARGIN, _GREATEST_BONUS)
    bonuses = (np.array(shares) * full_bonus).astype(np.int32)
    penalties = np.where(labeller.allowed, 0, _FORBIDDEN_PENALTY).astype(np.int32)
    # A word's own label says nothing of an arc from another head.
    given_codes = np.where(graph.head == shard.graph.head, given.codes, 0)
    scores: Ints = bonuses.take(given_codes[:word_count], axis=0)
    scores -= penalties.take(graph.is_root[:word_count], axis=0)
    return scores


def _share_of_bonus(given: str, label: str) -> float:
    if label == given:
        return 1.0
    if label.partition(":")[0] == given.partition(":")[0]:
        return _OTHER_SUBTYPE_SHARE
    return 0.0


def _add_static_scores(
    scores: Ints, table: WeightTable, features: Features, templates: Sequence[Template]
) -> None:
    # The templates that give every word one feature are summed together, which is faster.
    rows_of_every_word = []
    for template in templates:
        for words, keys in features.all_keys(template):
            rows = table.rows_of(keys)
            if isinstance(words, slice):
                rows_of_every_word.append(rows)
            else:
                known = where(rows != table.unknown_row)
                scores[words.take(known)] += table.weights_of(rows.take(known))
    if rows_of_every_word:
        scores += table.scores(np.stack(rows_of_every_word))
