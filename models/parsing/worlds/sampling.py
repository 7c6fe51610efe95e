"""Draws trees at random, each about as often as the parser finds it likely.

Every word draws a head. Those that make a cycle draw again, as in Wilson's algorithm, and so do
those that make a second root or, most times, a crossing.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from arcwise.logic.language.builder import Key
from arcwise.logic.language.dependence import reads_enhanced_graph
from arcwise.logic.language.simplify import simplify
from arcwise.models.integer_keys import first_of_pair, pair_keys, second_of_pair
from arcwise.models.parsing.adagrad import softmax
from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.randomness import Chance, Lotteries, word_seeds
from arcwise.query.hits import Query
from arcwise.treebank import limits
from arcwise.treebank.arrays import Floats, Ints, Mask, batches, marked, run_starts, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.running.cancellation import raise_if_cancelled
from arcwise.treebank.worlds import Copies, Worlds

# A copy that is no tree after so many rounds takes the best one.
_ROUNDS = 40
# A new crossing may stay with a chance of so many times the share of crossing arcs in training.
_TOLERANCE_OF_CROSSINGS = 6
# Long and unusual arcs are the likeliest to cross others, and so to be drawn again. They start with
# a bonus that makes up for that. It was chosen on development data.
_BONUS_OF_LAG = 0.2
_GREATEST_LAG = 12
# These draws come after those of the rounds.
_LABEL_DRAW = _ROUNDS + 1
_CROSSING_DRAWS = _ROUNDS + 2


def require_basic_trees(query: Query, keys: Sequence[Key]) -> None:
    """Raises an error if the question is about what no world has."""
    # A Grew request allows for enhanced arcs wherever it asks for any arc.
    if query.grew_key is not None:
        return
    parts = [query.core, *(simplify(key.value) for key in keys)]
    if query.empty_nodes or any(map(reads_enhanced_graph, parts)):
        raise ArcwiseError("a parser gives only basic trees, with no DEPS and no empty nodes")


def possible_worlds(analysis: Analysis, count: int) -> Iterator[Worlds]:
    """So many trees for each sentence, a few sentences at a time. There is always one batch."""
    graph = analysis.best.graph
    sampler = _Sampler(analysis)
    for batch in list(batches(graph.sentence_lengths * count, limits.WORLD_WORDS)) or [slice(0, 0)]:
        sentences = np.arange(batch.start, batch.stop)
        worlds = sampler.worlds(Copies(analysis.best, np.tile(sentences, count)))
        worlds.world_count = count
        yield worlds


def arc_probabilities(analysis: Analysis, trees: Worlds, count: int) -> Floats:
    """For each word, the share of so many worlds in which it has its arc of these trees."""
    labels = analysis.labeller.labels
    label = trees.relations.numbers_among(labels)
    agreeing = np.zeros(trees.graph.word_count)
    for worlds in possible_worlds(analysis, count):
        words = worlds.copies.words
        is_same = worlds.original_heads == trees.structure.head.take(words)
        is_same &= worlds.relations.numbers_among(labels) == label.take(words)
        np.add.at(agreeing, words.compress(is_same), 1)
    return agreeing / count


class _Sampler:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._best = analysis.best
        self._heads = self._best.graph.as_heads(analysis.arcs.heads)
        bonus = _BONUS_OF_LAG * np.minimum(analysis.lags, _GREATEST_LAG)
        self._lotteries = Lotteries(softmax(analysis.head_scores + bonus))
        self._chance_to_cross = analysis.parser.crossing_share * _TOLERANCE_OF_CROSSINGS
        self._seeds = word_seeds(self._best)

    def worlds(self, copies: Copies) -> Worlds:
        chance = Chance(self._seeds, copies)
        head = self._trees(copies, chance)
        return copies.with_trees(head, self._relations(copies, head, chance))

    def _trees(self, copies: Copies, chance: Chance) -> Ints:
        head = np.empty(len(copies.words), np.intp)
        drawing = np.arange(len(head))
        for draw in range(_ROUNDS):
            raise_if_cancelled()
            words = copies.words.take(drawing)
            columns = self._lotteries.drawn(words, chance.numbers(drawing, draw))
            head[drawing] = self._heads[words, columns]

            changed = copies.copy.take(drawing)
            changed = changed.compress(run_starts(changed))
            part = Copies(self._best, copies.sentences.take(changed))
            rows = copies.rows_of(part.words, changed.take(part.copy))
            luck = chance.numbers(copies.sentence_start.take(changed), _CROSSING_DRAWS + draw)
            may_cross = luck < self._chance_to_cross
            drawing = rows.compress(self._have_to_draw_again(part, head.take(rows), may_cross))
            if not len(drawing):
                return head
        has_failed = marked(copies.copy.take(drawing), len(copies.sentences)).take(copies.copy)
        return np.where(has_failed, self._best.structure.head.take(copies.words), head)

    def _have_to_draw_again(self, copies: Copies, head: Ints, may_cross: Mask) -> Mask:
        """For each word. `may_cross` is for each copy; the best tree's crossings always may."""
        geometry = copies.with_trees(head).attributes.geometry
        is_root = head == ROOT_HEAD
        is_faulty = geometry.on_cycle[:-1].copy()
        is_faulty |= is_root & (np.bincount(copies.copy, is_root).take(copies.copy) > 1)

        is_barred = geometry.nonprojective.copy()
        words = where(is_barred)
        originals = copies.words.take(words)
        is_in_best = head.take(words) == self._best.structure.head.take(originals)
        is_in_best &= self._best.attributes.geometry.nonprojective.take(originals)
        # Until the words make one tree, it is too soon to say which arcs are projective.
        is_spared = may_cross | marked(copies.copy.compress(is_faulty), len(may_cross))
        is_barred[words] = ~is_in_best & ~is_spared.take(copies.copy.take(words))
        if is_barred.any():
            is_faulty |= (is_barred | geometry.crossed_by(is_barred))[:-1]
            # An arc over the root crosses no other, yet it may be the root that is wrong.
            is_faulty |= is_root & marked(
                copies.copy.compress(is_barred[:-1]), len(may_cross)
            ).take(copies.copy)
        return is_faulty

    def _relations(self, copies: Copies, head: Ints, chance: Chance) -> Column:
        """Each different arc is scored once, and each word draws a label for its own."""
        heads = self._best.graph.as_nodes(head)
        arcs, arc = np.unique(pair_keys(copies.words, heads), return_inverse=True)
        probabilities = self._analysis.label_probabilities(
            first_of_pair(arcs), second_of_pair(arcs)
        )
        labels = Lotteries(probabilities).drawn(arc, chance.numbers(slice(None), _LABEL_DRAW))
        return Column.of_texts(self._analysis.labeller.labels).take(labels)
