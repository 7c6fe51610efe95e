"""Checks that the enhanced graphs of a whole corpus follow one policy."""

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, Page
from arcwise.logic.language.builder import parse_formula
from arcwise.logic.language.simplify import simplify
from arcwise.treebank.arrays import Mask, marked, where


def _truth(page: Page, formula: str) -> Mask:
    return page.checker.truth(simplify(parse_formula(formula)))


def _sentences_with(page: Page, nodes: Mask) -> Mask:
    return marked(page.graph.sentence[nodes], page.graph.sentence_count)


def _has_graph(page: Page) -> Flagged:
    has_graph = _sentences_with(page, _truth(page, "deps=* | empty"))
    return page.flag_sentences(np.arange(len(has_graph)), pl.Series(has_graph))


def _first_that_differs(has_graph: pl.Series) -> pl.Series:
    return has_graph.is_first_distinct() & (has_graph != bool(has_graph[0]))


def _orphans_and_empty_nodes(page: Page) -> Flagged:
    """The key is true for an empty node, and false for an enhanced orphan."""
    orphans = page.structure.node_line[_truth(page, r"deps~/(.*\|)?[0-9.]+:orphan([:|].*)?/")[:-1]]
    empties = page.structure.node_line[page.graph.word_count :]
    lines = np.concatenate([empties, orphans])
    order = np.argsort(lines, kind="stable")
    return Flagged(lines.take(order), pl.Series(order < len(empties)))


def _enhancements(page: Page) -> Flagged:
    """Each sentence with an enhanced graph, and whether that is more than its tree."""
    graph, arcs = page.graph, page.shard.enhanced
    head = np.where(graph.is_root, -1, graph.head).take(arcs.node)
    mirrors = (arcs.head == head) & arcs.labels.shares_value(
        page.shard.attributes.text("deprel").take(arcs.node)
    )
    adds = _sentences_with(page, marked(arcs.node[~mirrors], graph.size) | _truth(page, "empty"))
    sentences = where(_sentences_with(page, _truth(page, "deps=* | empty")))
    return page.flag_sentences(sentences, pl.Series(adds[sentences]))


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
