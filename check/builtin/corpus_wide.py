"""Checks that the enhanced graphs of a whole corpus follow one policy."""

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.logic.language.builder import parse_formula
from arcwise.logic.language.simplify import simplify
from arcwise.treebank.arrays import Mask, marked, where


def _truth(shard_text: ShardText, formula: str) -> Mask:
    return shard_text.checker.truth(simplify(parse_formula(formula)))


def _sentences_with(shard_text: ShardText, nodes: Mask) -> Mask:
    return marked(shard_text.graph.sentence[nodes], shard_text.graph.sentence_count)


def _has_graph(shard_text: ShardText) -> Flagged:
    has_graph = _sentences_with(shard_text, _truth(shard_text, "deps=* | empty"))
    return shard_text.flag_sentences(np.arange(len(has_graph)), pl.Series(has_graph))


def _first_that_differs(has_graph: pl.Series) -> pl.Series:
    return has_graph.is_first_distinct() & (has_graph != bool(has_graph[0]))


def _orphans_and_empty_nodes(shard_text: ShardText) -> Flagged:
    """The key is true for an empty node, and false for an enhanced orphan."""
    orphans = shard_text.structure.node_line[
        _truth(shard_text, r"deps~/(.*\|)?[0-9.]+:orphan([:|].*)?/")[:-1]
    ]
    empties = shard_text.structure.node_line[shard_text.graph.word_count :]
    lines = np.concatenate([empties, orphans])
    order = np.argsort(lines, kind="stable")
    return Flagged(lines.take(order), pl.Series(order < len(empties)))


def _enhancements(shard_text: ShardText) -> Flagged:
    """Each sentence with an enhanced graph, and whether that is more than its tree."""
    graph = shard_text.graph
    arcs = shard_text.shard.enhanced
    head = np.where(graph.is_root, -1, graph.head).take(arcs.node)
    mirrors = (arcs.head == head) & arcs.labels.shares_value(
        shard_text.shard.attributes.text("deprel").take(arcs.node)
    )
    adds = _sentences_with(
        shard_text, marked(arcs.node[~mirrors], graph.size) | _truth(shard_text, "empty")
    )
    sentences = where(_sentences_with(shard_text, _truth(shard_text, "deps=* | empty")))
    return shard_text.flag_sentences(sentences, pl.Series(adds[sentences]))


CHECKS = {
    "edeps-only-sometimes": Builtin(_has_graph, _first_that_differs, pl.Series.is_first_distinct),
    "eorphan-after-empty-node": Builtin(
        _orphans_and_empty_nodes, lambda empty: ~empty & (empty.cum_sum() > 0)
    ),
    "empty-node-after-eorphan": Builtin(
        _orphans_and_empty_nodes, lambda empty: empty & empty.is_first_distinct() & (not empty[0])
    ),
    "edeps-identical-to-basic-trees": Builtin(
        _enhancements,
        lambda adds: adds.is_last_distinct() & (not adds.any()),
        pl.Series.is_last_distinct,
    ),
}
