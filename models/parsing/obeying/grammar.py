"""Parses with no model: a rule file is the grammar, and shorter arcs are preferred."""

import numpy as np

from arcwise.models.parsing.adagrad import softmax
from arcwise.models.parsing.decoding import best_heads
from arcwise.models.parsing.obeying.constraints import Constraints
from arcwise.models.parsing.obeying.domains import ROOT_LABEL, Domains
from arcwise.models.parsing.obeying.options import Options
from arcwise.models.parsing.obeying.search import obeying
from arcwise.models.parsing.scorer import Arcs
from arcwise.models.trees import sentences_without_tree
from arcwise.treebank.arrays import NO_ROWS, Ints, batches, ranks_in_runs, stable_order, where
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Copies, Worlds, with_trees

# A word keeps so many of its heads, each with so many labels.
_HEADS = 10
_LABELS = 4
# The decoder takes an arc's probability to halve for about every so much that it costs.
_HALVING_COST = 5.0
# The domains of so many words are held at a time.
_CHUNK_WORDS = 5000


def parsed_by_rules(shard: Shard, constraints: Constraints, *, keeps_arcs: bool) -> Worlds:
    """A tree for each sentence. With `keeps_arcs`, its own arcs change only as far as they must."""
    copies = Copies(shard)
    given = copies.with_own_trees() if keeps_arcs else copies.without_trees()
    return _Grammar(given, constraints).trees()


class _Grammar:
    def __init__(self, given: Worlds, constraints: Constraints) -> None:
        self._given = given
        self._constraints = constraints
        self._domains = Domains(given, constraints)

    def trees(self) -> Worlds:
        given = self._given
        graph = given.graph
        head = given.structure.head.copy()
        label = self._domains.given_label.copy()
        is_open = self._constraints.violations(given) > 0
        is_open[sentences_without_tree(given.attributes.geometry)] = True
        is_open[graph.sentence[:-1][label < 0]] = True
        sentences = where(is_open)
        parts = [Options(NO_ROWS, NO_ROWS, NO_ROWS, np.zeros(0))]
        for batch in batches(graph.sentence_lengths.take(sentences), _CHUNK_WORDS):
            copies = Copies(given, sentences[batch])
            parts.append(self._first_trees(copies, head, label))

        options = Options.stacked(parts)
        trees = with_trees(given, head, Column.of_texts(self._domains.labels).take(label))
        return obeying(trees, self._domains.labels, self._constraints, lambda words: options)

    def _first_trees(self, copies: Copies, head: Ints, label: Ints) -> Options:
        """Fills in these sentences' cheapest trees, and gives the options for mending them."""
        words = copies.words
        every_option = self._domains.of_sentences(copies.sentences)
        options = self._domains.propagated(every_option.cheapest(_LABELS, every_option.head))
        options = options.cheapest(_HEADS * _LABELS)
        head[words] = _cheapest_trees(copies, options)

        # A check of several arcs may call for any label, so all those of the chosen head stay.
        under_chosen = every_option.take(where(every_option.head == head.take(every_option.word)))
        is_new = options.find(*under_chosen[:3]) < 0
        options = Options.stacked([options, under_chosen.take(where(is_new))])
        options = options.take(stable_order(options.word))
        found = options.find(words, head.take(words))
        is_root = head.take(words) == ROOT_HEAD
        fallback = np.where(is_root, ROOT_LABEL, self._domains.unspecified_label)
        label[words] = np.where(found < 0, fallback, options.label.take(found))
        return options


def _cheapest_trees(copies: Copies, options: Options) -> Ints:
    """The head of each word of the copies, as the row of an original word or ROOT_HEAD."""
    words = copies.without_trees()
    graph = words.graph
    arcs = options.cheapest(1, options.head).cheapest(_HEADS)
    row = np.searchsorted(copies.words, arcs.word)
    column = ranks_in_runs(row)
    heads = np.repeat(graph.rows[:-1, None], _HEADS, axis=1)
    heads[row, column] = np.where(
        arcs.head == ROOT_HEAD, graph.nowhere, arcs.head - arcs.word + row
    )
    scores = np.full(heads.shape, -np.inf)
    scores[row, column] = -arcs.cost * np.log(2) / _HALVING_COST
    head = best_heads(words, Arcs(graph.rows[:-1], heads), softmax(scores))
    return np.where(head == ROOT_HEAD, ROOT_HEAD, copies.words.take(head))
