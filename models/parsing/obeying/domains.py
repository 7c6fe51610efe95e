"""The arcs that each word may have under a grammar of checks, found by constraint propagation.

A word's domain starts as every pair of a head and a relation (Maruyama 1990). The checks that
concern one arc strike out most of those. Then the arcs that are certain strike out more, which may
make others certain in their turn.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.dependence import reads_only_own_arc, surely, whatever_the_heads
from arcwise.models.integer_keys import first_of_pair, pair_keys
from arcwise.models.parsing.obeying.constraints import Constraint, Constraints
from arcwise.models.parsing.obeying.options import Options
from arcwise.treebank import limits
from arcwise.treebank.arrays import (
    Ints,
    Mask,
    batches,
    marked,
    ranks_in_runs,
    run_starts,
    spread,
    where,
)
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD
from arcwise.treebank.worlds import Copies, Worlds

# The first of a grammar's labels is for the root alone.
ROOT_LABEL = 0
# An arc costs 1 for each word of its length, and this for each check that it breaks.
WARNING_COST = 10.0
ERROR_COST = 1000.0
# A head is looked for among so many words on either side.
_REACH = 40
_NO_LABEL = -1


class Domains:
    """Works out the options of the words of some sentences.

    Args:
        words: The sentences of the constraints' shard, with no trees.
        labels: The relations, by their numbers in the options.
        constraints: The grammar.
    """

    def __init__(self, words: Worlds, labels: Sequence[str], constraints: Constraints) -> None:
        self._words = words
        self._graph = words.graph
        self._label_count = len(labels)
        self._relations = Column.of_texts([None, *labels])
        self._errors = constraints.errors
        self._warnings = constraints.warnings

    def of_sentences(self, sentences: Ints) -> Options:
        """Every arc, at the cost of its length and of the checks that it breaks on its own."""
        options = self._in_reach(*self._possible_labels(sentences))
        cost = options.cost.copy()
        for rows, checker, nodes in self._packed(options):
            for constraints, penalty in (
                (self._errors, ERROR_COST),
                (self._warnings, WARNING_COST),
            ):
                for constraint in constraints:
                    if reads_only_own_arc(constraint.failure):
                        cost[rows] += penalty * constraint.broken(checker).take(nodes)
        return options._replace(cost=cost)

    def _possible_labels(self, sentences: Ints) -> tuple[Ints, Ints]:
        """The pairs of a word and a label that some head could justify.

        This only saves time. So that every word keeps an arc, one that has no other label keeps
        the last.
        """
        every_word = Copies(self._words, sentences).words
        words = np.repeat(every_word, self._label_count)
        labels = np.tile(np.arange(self._label_count), len(every_word))
        pairs = Options(words, np.full(len(words), NO_HEAD), labels, np.zeros(len(words)))
        is_possible = np.ones(len(words), bool)
        for rows, checker, nodes in self._packed(pairs):
            for constraint in self._errors:
                if reads_only_own_arc(constraint.failure):
                    certain = constraint._replace(failure=whatever_the_heads(constraint.failure))
                    is_possible[rows] &= ~certain.broken(checker).take(nodes)
        table = is_possible.reshape(len(every_word), self._label_count)
        table[:, -1] |= ~table[:, ROOT_LABEL + 1 :].any(axis=1)
        table[:, ROOT_LABEL] = True
        return words.compress(is_possible), labels.compress(is_possible)

    def _in_reach(self, words: Ints, labels: Ints) -> Options:
        """Each pair with each head, at the cost of the arc's length."""
        first_word = self._graph.first_word.take(words)
        start = np.maximum(first_word, words - _REACH)
        stop = np.minimum(self._graph.sentence_stop.take(words), words + _REACH + 1)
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
        cost = options.cost.copy()
        head = np.full(self._graph.word_count, NO_HEAD)
        label = np.full(self._graph.word_count, _NO_LABEL)
        while True:
            is_alive = cost < ERROR_COST
            changed = _settle(options.take(where(is_alive)), head, label)
            is_open = is_alive & (label.take(options.word) == _NO_LABEL)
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
