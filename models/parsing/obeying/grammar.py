"""Parses with no model: a rule file is the grammar, and shorter arcs are preferred."""

from collections.abc import Iterable, Iterator

import numpy as np

from arcwise.logic.language import syntax as s
from arcwise.models.parsing.adagrad import softmax
from arcwise.models.parsing.decoding import best_heads
from arcwise.models.parsing.obeying.constraints import Constraint, Constraints
from arcwise.models.parsing.obeying.domains import ROOT_LABEL, Domains
from arcwise.models.parsing.obeying.options import Options
from arcwise.models.parsing.obeying.search import obeying
from arcwise.models.parsing.scorer import Arcs
from arcwise.models.trees import sentences_without_tree
from arcwise.treebank.arrays import NO_ROWS, Ints, batches, ranks_in_runs, where
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Copies, Worlds, with_trees

_ROOT = "root"
# This is the relation of an arc for which the grammar has none.
_UNSPECIFIED = "dep"
# A word keeps so many of its heads, each with so many labels.
_HEADS = 10
_LABELS = 4
# The decoder takes an arc's probability to halve for about every so much that it costs.
_HALVING_COST = 5.0
# To change a word's own head, or its relation, costs this much where they are to be kept.
_COST_OF_NEW_HEAD = 60.0
_COST_OF_NEW_LABEL = 40.0
# The domains of so many words are held at a time.
_CHUNK_WORDS = 5000


def parsed_by_rules(shard: Shard, constraints: Constraints, *, keeps_arcs: bool) -> Worlds:
    """A tree for each sentence. With `keeps_arcs`, its own arcs change only as far as they must."""
    copies = Copies(shard)
    given = copies.with_own_trees() if keeps_arcs else copies.without_trees()
    return _Grammar(given, constraints).trees()


def _named_relations(constraints: Iterable[Constraint]) -> Iterator[str]:
    for constraint in constraints:
        for node in constraint.failure.walk():
            if isinstance(node, s.OneOf) and node.attribute.key == "deprel":
                yield from sorted(node.wanted.exact | node.wanted.families)


class _Grammar:
    def __init__(self, given: Worlds, constraints: Constraints) -> None:
        self._given = given
        self._constraints = constraints
        named = _named_relations([*constraints.errors, *constraints.warnings])
        known = dict.fromkeys([*named, *given.relations.vocabulary.values[1:]])
        # Of two labels that cost the same, the earlier wins.
        self._labels = [
            _ROOT,
            *(name for name in known if name not in (_ROOT, _UNSPECIFIED)),
            _UNSPECIFIED,
        ]
        self._given_label = given.relations.numbers_among(self._labels)
        self._domains = Domains(given.copies.without_trees(), self._labels, constraints)

    def trees(self) -> Worlds:
        given = self._given
        graph = given.graph
        head = given.structure.head.copy()
        label = self._given_label.copy()
        is_open = self._constraints.violations(given) > 0
        is_open[sentences_without_tree(given.attributes.geometry)] = True
        is_open[graph.sentence[:-1][label < 0]] = True
        sentences = where(is_open)
        parts = [Options(NO_ROWS, NO_ROWS, NO_ROWS, np.zeros(0))]
        for batch in batches(graph.sentence_lengths.take(sentences), _CHUNK_WORDS):
            copies = Copies(given, sentences[batch])
            parts.append(self._options(copies.sentences))
            head[copies.words] = _cheapest_trees(copies, parts[-1])
            found = parts[-1].find(copies.words, head.take(copies.words))
            fallback = np.where(
                head.take(copies.words) == ROOT_HEAD, ROOT_LABEL, len(self._labels) - 1
            )
            label[copies.words] = np.where(found < 0, fallback, parts[-1].label.take(found))

        options = Options.stacked(parts)
        trees = with_trees(given, head, Column.of_texts(self._labels).take(label))
        return obeying(trees, self._labels, self._constraints, lambda words: options)

    def _options(self, sentences: Ints) -> Options:
        options = self._domains.of_sentences(sentences)
        given_head = self._given.structure.head.take(options.word)
        has_arc = self._given.graph.has_head.take(options.word)
        is_moved = options.head != given_head
        is_relabelled = options.label != self._given_label.take(options.word)
        change = _COST_OF_NEW_HEAD * is_moved + _COST_OF_NEW_LABEL * is_relabelled
        options = options._replace(cost=options.cost + has_arc * change)
        options = options.cheapest(_LABELS, options.head)
        options = self._domains.propagated(options)
        return options.cheapest(_HEADS * _LABELS)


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
