"""Checks that the enhanced graphs of a whole corpus follow one policy."""

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.logic.language.builder import parse_formula
from arcwise.logic.language.simplify import simplify
from arcwise.treebank.arrays import Mask, marked, where
from arcwise.treebank.reading.tokens import ROOT_HEAD

_IN_ENHANCED_GRAPH = "deps=* | empty"
_ENHANCED_ORPHAN = r"deps~/(.*\|)?[0-9.]+:orphan([:|].*)?/"


def _truth(shard_text: ShardText, formula: str) -> Mask:
    return shard_text.checker.truth(simplify(parse_formula(formula)))


def _sentences_with(shard_text: ShardText, nodes: Mask) -> Mask:
    return marked(shard_text.graph.sentence[nodes], shard_text.graph.sentence_count)


def _has_graph(shard_text: ShardText) -> Mask:
    return _sentences_with(shard_text, _truth(shard_text, _IN_ENHANCED_GRAPH))


def _all_sentences(shard_text: ShardText) -> Flagged:
    """The key is whether the sentence has an enhanced graph."""
    has_graph = _has_graph(shard_text)
    return shard_text.flag_sentences(np.arange(len(has_graph)), pl.Series(has_graph))


def _first_that_differs(has_graph: pl.Series) -> pl.Series:
    return has_graph.is_first_distinct() & (has_graph != bool(has_graph[0]))


def _orphans_and_empty_nodes(shard_text: ShardText) -> Flagged:
    """The key is true for an empty node, and false for an enhanced orphan."""
    node_line = shard_text.structure.node_line
    empty_nodes = node_line[shard_text.graph.word_count :]
    orphans = node_line[_truth(shard_text, _ENHANCED_ORPHAN)[: len(node_line)]]
    lines = np.concatenate([empty_nodes, orphans])
    order = np.argsort(lines, kind="stable")
    is_empty_node = order < len(empty_nodes)
    return Flagged(lines.take(order), pl.Series(is_empty_node))


def _orphans_after_empty_node(is_empty_node: pl.Series) -> pl.Series:
    return ~is_empty_node & (is_empty_node.cum_sum() > 0)


def _first_empty_node_after_orphan(is_empty_node: pl.Series) -> pl.Series:
    starts_with_orphan = not is_empty_node[0]
    return is_empty_node & is_empty_node.is_first_distinct() & starts_with_orphan


def _sentences_with_graph(shard_text: ShardText) -> Flagged:
    """The key is whether the sentence's enhanced graph is more than its tree."""
    graph = shard_text.graph
    arcs = shard_text.shard.enhanced
    basic_head = np.where(graph.is_root, ROOT_HEAD, graph.head).take(arcs.node)
    basic_relation = shard_text.shard.attributes.text("deprel").take(arcs.node)
    is_basic = (arcs.head == basic_head) & arcs.labels.shares_value(basic_relation)
    is_enhanced_node = marked(arcs.node[~is_basic], graph.size) | _truth(shard_text, "empty")
    is_enhanced = _sentences_with(shard_text, is_enhanced_node)
    sentences = where(_has_graph(shard_text))
    return shard_text.flag_sentences(sentences, pl.Series(is_enhanced[sentences]))


def _last_if_none_is_enhanced(is_enhanced: pl.Series) -> pl.Series:
    return is_enhanced.is_last_distinct() & (not is_enhanced.any())


CHECKS = {
    "edeps-only-sometimes": Builtin(
        _all_sentences, settle=_first_that_differs, thin=pl.Series.is_first_distinct
    ),
    "eorphan-after-empty-node": Builtin(_orphans_and_empty_nodes, settle=_orphans_after_empty_node),
    "empty-node-after-eorphan": Builtin(
        _orphans_and_empty_nodes, settle=_first_empty_node_after_orphan
    ),
    "edeps-identical-to-basic-trees": Builtin(
        _sentences_with_graph, settle=_last_if_none_is_enhanced, thin=pl.Series.is_last_distinct
    ),
}
