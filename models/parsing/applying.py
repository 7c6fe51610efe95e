"""Parses a shard, and weighs in the trees that it has already."""

import numpy as np

from arcwise.models.parsing.decoding import Parse, decoded
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.scorer import including, pruned, softmax
from arcwise.repair.arcs import with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Ints
from arcwise.treebank.shard import Shard


def parse_shard(parser: Parser, shard: Shard, *, trust: float, detailed: bool) -> Outcome:
    """The shard with the parser's heads and relations.

    Args:
        parser: The model.
        shard: The tagged words.
        trust: What is added to the probability of each arc that the shard has already.
        detailed: Whether the outcome lists each edit.
    """
    parser.expectations.require(shard)
    parse = best_parse(parser, shard, trust)
    return with_arcs(shard, "parse", parse.head, parse.relations, detailed=detailed)


def best_parse(parser: Parser, shard: Shard, trust: float) -> Parse:
    words = Parse.empty(shard).features(shard)
    arcs = pruned(parser.pruner, shard, words)
    *earlier, last = parser.stages
    for stage in earlier:
        probabilities = softmax(stage.scores(stage.features(shard, words), arcs))
        words = decoded(shard, arcs, probabilities, parser.labeller).features(shard)

    given = _given_heads(shard) if trust else arcs.words
    arcs = including(arcs, given)
    probabilities = softmax(last.scores(last.features(shard, words), arcs))
    is_given = (arcs.heads == given[:, None]) & (given != arcs.words)[:, None]
    return decoded(shard, arcs, probabilities + trust * is_given, parser.labeller, trust)


def _given_heads(shard: Shard) -> Ints:
    """Each word's own head, with `nowhere` for the root, and the word itself if it has none."""
    graph = shard.graph
    return np.where(graph.has_head, graph.head, graph.rows)[: graph.word_count]
