"""The arcs that each word may have under a grammar of checks, found by constraint propagation.

A word's domain starts as every pair of a head and a relation (Maruyama 1990). The checks that
concern one arc strike out most of those. Then the arcs that are certain strike out more, which may
make others certain in their turn.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.dependence import reads_only_own_arc, surely, whatever_the_heads
from arcwise.models.integer_keys import first_of_pair, pair_keys
from arcwise.models.parsing.candidates import REACH
from arcwise.models.parsing.obeying.constraints import Constraint, Constraints
from arcwise.models.parsing.obeying.options import Options
from arcwise.models.trees import sentences_without_tree
from arcwise.treebank import limits
from arcwise.treebank.arrays import (
    Ints,
    Mask,
    batches,
    marked,
    ranks_in_runs,
    run_starts,
    spread,
    stable_order,
    where,
)
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD
from arcwise.treebank.worlds import Copies, Worlds, with_trees

# The first of a grammar's labels is for the root alone.
ROOT_LABEL = 0
_ROOT = "root"
# This is the relation of an arc for which the grammar has none.
_UNSPECIFIED = "dep"
# An arc costs 1 for each word of its length, and this for each check that it breaks.
WARNING_COST = 10.0
ERROR_COST = 1000.0
# To change a word's own head or relation costs this much, and more if its type changes too.
_COST_OF_NEW_HEAD = 60.0
_COST_OF_NEW_LABEL = 20.0
_COST_OF_NEW_TYPE = 20.0
_COST_OF_GUESS = 0.5
# Propagation copies a sentence for each of its arcs, so longer ones are left to the search.
_MOST_PROPAGATED_WORDS = 120
_NO_LABEL = -1


class Domains:
    """Works out the options of the words of some sentences.

    Args:
        given: The sentences of the constraints' shard, with any arcs that they should keep.
        constraints: The grammar.

    Attributes:
        labels: The relations, by their numbers in the options. At equal cost the earlier wins.
        unspecified_label: The last that any word may have. A later one stays with its own words.
        given_label: Each word's own, or -1.
    """

    def __init__(self, given: Worlds, constraints: Constraints) -> None:
        self._words = given.copies.without_trees()
        self._graph = given.graph
        self._given_head = given.structure.head
        offered = [
            _ROOT,
            *(name for name in constraints.named_relations if name not in (_ROOT, _UNSPECIFIED)),
        ]
        self.unspecified_label = len(offered)
        self.labels = list(
            dict.fromkeys([*offered, _UNSPECIFIED, *given.relations.vocabulary.values[1:]])
        )
        self.given_label = given.relations.numbers_among(self.labels)
        self._relations = Column.of_texts([None, *self.labels])
        trees = Checker(_with_some_trees(given))
        self._errors = [constraint.assuming(trees) for constraint in constraints.errors]
        self._warnings = [constraint.assuming(trees) for constraint in constraints.warnings]

    def of_sentences(self, sentences: Ints) -> Options:
        """Every arc, at the cost of its length and of the checks that it breaks on its own.

        A word's own arc costs nothing unless it breaks an error, and any other costs the more.
        """
        words = Copies(self._words, sentences).words
        options = self._in_reach(*self._possible_labels(words))
        self._charge(options, self._warnings, WARNING_COST)
        given_head = self._given_head.take(options.word)
        is_moved = options.head != given_head
        is_relabelled = options.label != self.given_label.take(options.word)
        types = Column.of_texts([label.partition(":")[0] for label in self.labels]).codes
        is_retyped = types.take(options.label) != types.take(self.given_label.take(options.word))
        change = _COST_OF_NEW_HEAD * is_moved + _COST_OF_NEW_LABEL * is_relabelled
        change += _COST_OF_NEW_TYPE * is_retyped
        # If the checks do not say which relation should replace a word's own, none is made up.
        change += _COST_OF_GUESS * (is_retyped & (options.label != self.unspecified_label))
        options.cost[:] += np.where(given_head == NO_HEAD, 0, change)

        options = Options.stacked(
            [options.take(where(is_moved | is_relabelled)), self._own_arcs(words)]
        )
        options = options.take(stable_order(options.word))
        self._charge(options, self._errors, ERROR_COST)
        return options

    def _own_arcs(self, words: Ints) -> Options:
        head = self._given_head.take(words)
        label = self.given_label.take(words)
        is_usable = (head != NO_HEAD) & (head != words) & (label != _NO_LABEL)
        return Options(words, head, label, np.zeros(len(words))).take(where(is_usable))

    def _charge(self, options: Options, constraints: Iterable[Constraint], penalty: float) -> None:
        """Adds to each option's cost for each of these that it breaks on its own."""
        local = [each for each in constraints if reads_only_own_arc(each.failure)]
        for rows, checker, nodes in self._packed(options) if local else ():
            for constraint in local:
                options.cost[rows] += penalty * constraint.broken(checker).take(nodes)

    def _possible_labels(self, words: Ints) -> tuple[Ints, Ints]:
        """The pairs of a word and a label that some head could justify.

        So that every word keeps an arc, one that has no other label keeps the unspecified one.
        """
        numbers = np.arange(len(self.labels))
        is_possible = (numbers <= self.unspecified_label) | (
            numbers == self.given_label[words, None]
        )
        place, labels = np.nonzero(is_possible)
        pairs = Options(
            words.take(place), np.full(len(place), NO_HEAD), labels, np.zeros(len(place))
        )
        certain = [
            constraint._replace(failure=whatever_the_heads(constraint.failure))
            for constraint in self._errors
            if reads_only_own_arc(constraint.failure)
        ]
        self._charge(pairs, certain, ERROR_COST)
        is_possible[place, labels] = pairs.cost == 0
        is_possible[:, self.unspecified_label] |= ~is_possible[:, ROOT_LABEL + 1 :].any(axis=1)
        is_possible[:, ROOT_LABEL] = True
        place, labels = np.nonzero(is_possible)
        return words.take(place), labels

    def _in_reach(self, words: Ints, labels: Ints) -> Options:
        """Each pair with each head, at the cost of the arc's length."""
        first_word = self._graph.first_word.take(words)
        start = np.maximum(first_word, words - REACH)
        stop = np.minimum(self._graph.sentence_stop.take(words), words + REACH + 1)
        # The root stands before the first word.
        is_root = labels == ROOT_LABEL
        pair, places = spread(
            np.where(is_root, first_word - 1, start), np.where(is_root, 1, stop - start)
        )
        heads = np.where(is_root.take(pair), ROOT_HEAD, places)
        words = words.take(pair)
        options = Options(words, heads, labels.take(pair), np.abs(places - words).astype(float))
        return options.take(where(heads != words))

    def _packed(self, options: Options) -> Iterator[tuple[Ints, Checker, Ints]]:
        """Puts each word's nth option into the nth copy of its sentence, which need be no tree.

        Yields:
            Some rows of the options, a checker of their copies, and their words' nodes there.
        """
        sentence = self._graph.sentence.take(options.word)
        pairs, copy = np.unique(
            pair_keys(sentence, ranks_in_runs(options.word)), return_inverse=True
        )
        sentences = first_of_pair(pairs)
        for batch in batches(self._graph.sentence_lengths.take(sentences), limits.WORLD_WORDS):
            copies = Copies(self._words, sentences[batch])
            rows = where((batch.start <= copy) & (copy < batch.stop))
            nodes = copies.rows_of(options.word.take(rows), copy.take(rows) - batch.start)
            head = np.full(len(copies.words), NO_HEAD)
            label = np.full(len(copies.words), _NO_LABEL)
            head[nodes] = options.head.take(rows)
            label[nodes] = options.label.take(rows)
            yield rows, self._checker(copies, head, label), nodes

    def _checker(self, copies: Copies, head: Ints, label: Ints) -> Checker:
        return Checker(copies.with_trees(head, self._relations.take(label + 1)))

    def propagated(self, options: Options) -> Options:
        """The same, but an arc that clashes with the certain ones costs as much as an error."""
        constraints = [
            constraint._replace(failure=failure)
            for constraint in self._errors
            if not reads_only_own_arc(constraint.failure)
            and (failure := surely(constraint.failure))
        ]
        sentence = self._graph.sentence.take(options.word)
        is_short = self._graph.sentence_lengths.take(sentence) <= _MOST_PROPAGATED_WORDS
        cost = options.cost.copy()
        head = np.full(self._graph.word_count, NO_HEAD)
        label = np.full(self._graph.word_count, _NO_LABEL)
        while True:
            is_alive = cost < ERROR_COST
            changed = _settle(options.take(where(is_alive)), head, label)
            is_open = is_alive & is_short & (label.take(options.word) == _NO_LABEL)
            rows = where(is_open & np.isin(sentence, self._graph.sentence.take(changed)))
            if not len(rows):
                return options._replace(cost=cost)
            clashes = self._clashes(options.take(rows), head, label, constraints)
            # A word that would lose all its arcs keeps them, since the fault may lie elsewhere.
            survives = marked(options.word.take(rows[~clashes]), self._graph.size)
            cost[rows[clashes & survives.take(options.word.take(rows))]] += ERROR_COST

    def _clashes(
        self, options: Options, head: Ints, label: Ints, constraints: Iterable[Constraint]
    ) -> Mask:
        """Whether each option, added to the certain arcs, leaves no tree that obeys."""
        sentences = self._graph.sentence.take(options.word)
        clashes = np.zeros(len(sentences), bool)
        for batch in batches(self._graph.sentence_lengths.take(sentences), limits.WORLD_WORDS):
            copies = Copies(self._words, sentences[batch])
            nodes = copies.rows_of(options.word[batch], np.arange(len(copies.sentences)))
            new_head = head.take(copies.words)
            new_label = label.take(copies.words)
            new_head[nodes] = options.head[batch]
            new_label[nodes] = options.label[batch]
            checker = self._checker(copies, new_head, new_label)
            graph = checker.graph
            is_faulty = checker.geometry.on_cycle.copy()
            for constraint in constraints:
                is_faulty |= constraint.broken(checker)
            roots = np.bincount(graph.sentence, graph.is_root)
            clashes[batch] = ((np.bincount(graph.sentence, is_faulty) > 0) | (roots > 1))[:-1]
        return clashes


def _with_some_trees(given: Worlds) -> Worlds:
    """The given trees, and for a sentence that has none, a chain of its words."""
    graph = given.graph
    lacks_tree = marked(sentences_without_tree(given.attributes.geometry), graph.sentence_count)
    chain = graph.as_heads(graph.prev[:-1])
    head = np.where(lacks_tree.take(graph.sentence[:-1]), chain, given.structure.head)
    return with_trees(given, head, given.relations)


def _settle(alive: Options, head: Ints, label: Ints) -> Ints:
    """Fills in each head or label that is a word's only one, and gives the words that change."""
    starts = where(run_starts(alive.word))
    words = alive.word.take(starts)
    has_one_head = np.minimum.reduceat(alive.head, starts) == np.maximum.reduceat(
        alive.head, starts
    )
    has_one_arc = np.diff(starts, append=len(alive.word)) == 1
    new_head = np.where(has_one_head, alive.head.take(starts), NO_HEAD)
    new_label = np.where(has_one_arc, alive.label.take(starts), _NO_LABEL)
    is_changed = (head.take(words) != new_head) | (label.take(words) != new_label)
    head[words] = new_head
    label[words] = new_label
    return words.compress(is_changed)
