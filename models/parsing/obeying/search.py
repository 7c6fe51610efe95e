"""Looks for the cheapest trees that break no constraint, in all the sentences at once.

It is a beam search from the best trees. In each round, every draft picks one of its violations and
tries the cheapest moves near that. A sentence that makes no progress tries more of them, turns to
its next violation, and at last gives up.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.models.parsing.obeying.constraints import Constraints
from arcwise.models.parsing.obeying.drafts import Drafts, Moves, moves_of
from arcwise.models.parsing.obeying.options import Options
from arcwise.models.parsing.obeying.undoing import without_needless_changes
from arcwise.treebank import limits
from arcwise.treebank.arrays import (
    Floats,
    Ints,
    Mask,
    batches,
    marked,
    ranks_in_runs,
    run_starts,
    stable_order,
    where,
)
from arcwise.treebank.column import Column
from arcwise.treebank.worlds import Copies, Worlds, with_trees

_BEAM = 3
# A draft tries so many moves, and twice as many for each round in a row that has not helped.
_FEWEST_MOVES = 12
_MOST_MOVES = 384
# A sentence gives up after so many such rounds, and one more for each violation that is left.
_PATIENCE = 6
# A move that is far from the violation is tried as late as a near one that costs this much more.
_COST_OF_BEING_FAR = 12.0
# A sentence gives up once its candidates have had so many words in all.
_MOST_WORDS_TRIED = 5_000_000
# So many words are searched together.
_SEARCHED_WORDS = 10_000


def obeying(
    trees: Worlds,
    labels: Sequence[str],
    constraints: Constraints,
    options_of: Callable[[Ints], Options],
) -> Worlds:
    """The same trees, but with the changes that the constraints call for.

    Args:
        trees: One for each sentence of the constraints' shard.
        labels: The relations, by their numbers in the options.
        constraints: The checks.
        options_of: Gives the options of some words.
    """
    violations = constraints.violations(trees)
    faulty = where(violations > 0)
    if not len(faulty):
        return trees
    head = trees.structure.head.copy()
    label = trees.relations.numbers_among(labels)
    for batch in batches(trees.graph.sentence_lengths.take(faulty), _SEARCHED_WORDS):
        copies = Copies(trees, faulty[batch])
        words = copies.words
        options = options_of(words)
        cost = options.costs(options.find(words, head.take(words), label.take(words)))
        start = Drafts(copies, head.take(words), label.take(words), cost)
        found = _Search(labels, constraints, options, start, violations.take(faulty[batch])).best()
        found = without_needless_changes(found, start, labels, constraints)
        head[words] = found.head
        label[words] = found.label
    return with_trees(trees, head, Column.of_texts(labels).take(label))


class _Search:
    """The beam has the drafts of each sentence together, the best first."""

    def __init__(
        self,
        labels: Sequence[str],
        constraints: Constraints,
        options: Options,
        start: Drafts,
        violations: Floats,
    ) -> None:
        self._labels = labels
        self._constraints = constraints
        self._options = options
        self._beam = start
        self._violations = violations
        graph = start.copies.source.graph
        self._lengths = graph.sentence_lengths
        # These have a place for each sentence of the shard.
        self._idle_rounds = np.zeros(graph.sentence_count, np.intp)
        self._all_idle_rounds = np.zeros(graph.sentence_count, np.intp)
        self._words_tried = np.zeros(graph.sentence_count, np.intp)

    def best(self) -> Drafts:
        """One draft for each sentence, in their order."""
        found = reduce(Drafts.beside, self._finished_drafts())
        return found.take(np.argsort(found.copies.sentences))

    def _finished_drafts(self) -> Iterator[Drafts]:
        while len(self._violations):
            self._advance()
            sentences = self._beam.copies.sentences
            is_best = run_starts(sentences)
            is_finished = marked(sentences[is_best & self._are_finished()], len(self._lengths))
            yield self._beam.take(where(is_best & is_finished.take(sentences)))
            going_on = where(~is_finished.take(sentences))
            self._beam = self._beam.take(going_on)
            self._violations = self._violations.take(going_on)

    def _are_finished(self) -> Mask:
        """For each draft, whether its sentence is finished if this is its best."""
        sentences = self._beam.copies.sentences
        is_alone = np.bincount(sentences).take(sentences) == 1
        is_solved = self._violations == 0
        # A tree that obeys waits for one round, in which cheaper drafts may come to obey too.
        patience = np.where(is_solved, 1, _PATIENCE + self._violations)
        is_finished: Mask = (is_solved & is_alone) | (self._idle_rounds.take(sentences) >= patience)
        return is_finished | (self._words_tried.take(sentences) > _MOST_WORDS_TRIED)

    def _advance(self) -> None:
        """One round. The drafts so far compete with the new ones for the beam."""
        beam = self._beam
        moves = self._moves()
        old_sentences = beam.copies.sentences
        new_sentences = old_sentences.take(moves.draft)
        lengths = self._lengths.take(new_sentences)
        np.add.at(self._words_tried, new_sentences, lengths)
        violations = [self._violations]
        hashes = [beam.hashes()]
        for batch in batches(lengths, limits.WORLD_WORDS):
            drafts = beam.after(moves.take(np.arange(batch.start, batch.stop)))
            violations.append(self._constraints.violations(drafts.worlds(self._labels)))
            hashes.append(drafts.hashes())

        sentences = np.concatenate([old_sentences, new_sentences])
        all_violations = np.concatenate(violations)
        costs = np.concatenate([beam.costs, beam.costs.take(moves.draft) + moves.loss])
        kept = _best_few(sentences, all_violations, costs, np.concatenate(hashes))
        self._note_progress(all_violations.take(kept[run_starts(sentences.take(kept))]))

        is_new = kept >= len(old_sentences)
        drafts = beam.take(kept[~is_new]).beside(
            beam.after(moves.take(kept[is_new] - len(old_sentences)))
        )
        back_in_order_of_rank = np.argsort(stable_order(is_new))
        self._beam = drafts.take(back_in_order_of_rank)
        self._violations = all_violations.take(kept)

    def _note_progress(self, fewest_violations: Floats) -> None:
        is_best = run_starts(self._beam.copies.sentences)
        sentences = self._beam.copies.sentences.compress(is_best)
        is_idle = fewest_violations == self._violations.compress(is_best)
        self._idle_rounds[sentences] = (self._idle_rounds.take(sentences) + 1) * is_idle
        self._all_idle_rounds[sentences] += is_idle

    def _moves(self) -> Moves:
        """The most promising ones from each draft that breaks something."""
        worlds = self._beam.worlds(self._labels)
        moves, is_near = moves_of(self._beam, worlds, self._options, self._suspects(worlds))
        order = np.lexsort((moves.loss + _COST_OF_BEING_FAR * ~is_near, moves.draft))
        idle_rounds = self._idle_rounds.take(self._beam.copies.sentences)
        widths = np.minimum(_FEWEST_MOVES * 2.0**idle_rounds, _MOST_MOVES) * (self._violations > 0)
        draft = moves.draft.take(order)
        return moves.take(order.compress(ranks_in_runs(draft) < widths.take(draft)))

    def _suspects(self, worlds: Worlds) -> Mask:
        """In each draft, the word of one violation and the words that its check names."""
        graph = worlds.graph
        checker = Checker(worlds)
        broken = list(self._constraints.broken(checker))
        turns = self._all_idle_rounds.take(self._beam.copies.sentences)
        # Counting down through each draft's violations finds the one whose turn it is.
        to_pass = turns % np.maximum(np.rint(self._violations).astype(np.intp), 1)
        suspects = np.zeros(graph.size, bool)
        for constraint, words in broken:
            draft = graph.sentence.take(words)
            chosen = words.compress(ranks_in_runs(draft) == to_pass.take(draft))
            np.subtract.at(to_pass, draft, 1)
            suspects[chosen] = True
            if len(chosen) and (names := s.word_names(constraint.failure.binds)):
                named = checker.all_ways(constraint.failure, chosen).names
                for name in names:
                    suspects[named[name]] = True
        suspects[graph.nowhere] = False
        return suspects


def _best_few(sentences: Ints, violations: Floats, costs: Floats, hashes: Ints) -> Ints:
    """The places of each sentence's best different drafts, by their violations and then costs.

    Once a draft obeys, only cheaper ones are worth going on with.
    """
    order = np.lexsort((costs, violations, sentences))
    _, distinct = np.unique(hashes.take(order), return_index=True)
    order = order.take(np.sort(distinct))
    best = order.take(np.arange(len(order)) - ranks_in_runs(sentences.take(order)))
    is_cheaper = costs.take(order) < costs.take(best)
    order = order.compress((order == best) | (violations.take(best) > 0) | is_cheaper)
    return order.compress(ranks_in_runs(sentences.take(order)) < _BEAM)
