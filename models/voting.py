"""Weighted voting on arcs and then on relations (Sagae and Lavie 2006)."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from arcwise.compare.gold_arcs import GoldArcs
from arcwise.compare.words import Words, require_same_words, without_subtypes
from arcwise.models.decoders import ArcScores
from arcwise.models.trees import best_trees
from arcwise.repair.arcs import with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Floats, Ints, Mask
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard

# The first parse's vote is this much heavier, the second's half as much, and so on.
_TIE_BREAK = 1e-6
# Weights are rounded as they are printed, so that giving them again has the same result.
_WEIGHT_DECIMALS = 4


class Ensemble:
    """Several parses of the same words. An earlier one wins a tie."""

    def __init__(self, parses: Sequence[Words]) -> None:
        if len(parses) < 2:
            raise ArcwiseError("combining takes two parses or more")
        for other in parses[1:]:
            require_same_words(parses[0], other)
        self._parses = parses
        self._heads = np.stack([parse.head for parse in parses])
        self._relations = stacked([parse.text["deprel"] for parse in parses])

    def accuracies(self, gold: Words) -> list[float]:
        """Each parse's LAS, from 0 to 1, on those of its sentences that the gold has too."""
        arcs, rows = GoldArcs.of_shared_sentences(gold, self._parses[0])
        accuracies = []
        for parse in self._parses:
            is_right = arcs.is_right(parse.head, parse.text["deprel"]).take(rows)
            accuracies.append(round(float(is_right.mean()), _WEIGHT_DECIMALS))
        return accuracies

    def outcomes(
        self,
        shards: Sequence[Shard],
        weights: Sequence[float] | None = None,
        *,
        projective: bool = False,
        detailed: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Outcome]:
        """The first parse's shards, with the winning heads and relations."""
        votes = self._votes(weights)
        start = 0
        for shard in shards:
            rows = np.arange(start, start + shard.graph.word_count)
            proposed = self._heads[:, rows]
            # Heads become rows of this shard, but ROOT_HEAD and NO_HEAD, which are negative, stay.
            proposed = np.where(proposed < 0, proposed, proposed - start)
            head = _winning_tree(shard, proposed, votes, projective)
            relations = self._winning_relations(rows, proposed, head, votes)
            yield with_arcs(shard, "combine", head, relations, detailed=detailed)
            start += len(rows)
            progress(start, self._parses[0].size)

    def _votes(self, weights: Sequence[float] | None) -> Floats:
        """What each parse's vote weighs. No two weigh quite the same."""
        count = len(self._parses)
        given = np.ones(count) if weights is None else np.array(weights, float)
        if len(given) != count:
            raise ArcwiseError(f"there are {count} parses, but weights for {len(given)}")
        are_in_range = all(0 <= weight < math.inf for weight in given.tolist())
        if not are_in_range or not given.any():
            raise ArcwiseError("weights must be numbers from 0 up, and not all 0")
        tie_breaks = _TIE_BREAK * 0.5 ** np.arange(count)
        votes: Floats = given / given.max() + tie_breaks
        return votes

    def _winning_relations(self, rows: Ints, proposed: Ints, head: Ints, votes: Floats) -> Column:
        """The parses that gave the winning head choose a relation, and then its subtype.

        Args:
            rows: Some words, counted through the whole text.
            proposed: A row for each parse, with its heads for those words.
            head: The heads that won.
            votes: What each parse's vote weighs.
        """
        parse_count, word_count = self._heads.shape
        parse_starts = word_count * np.arange(parse_count)
        relations = self._relations.take(parse_starts[:, None] + rows)

        is_voter = proposed == head
        # If no parse gave the head, those vote that agree on whether the word is the root.
        agrees_on_root = (proposed == ROOT_HEAD) == (head == ROOT_HEAD)
        is_voter |= ~is_voter.any(axis=0) & agrees_on_root
        has_voter = is_voter.any(axis=0)

        is_voter &= relations.codes != 0
        types = without_subtypes(relations).codes
        is_voter &= types == _winners(types, is_voter, votes)
        winners = _winners(relations.codes, is_voter, votes)

        values = [None, *relations.vocabulary.values[1:], "root", "dep"]
        root_code = len(values) - 2
        dep_code = len(values) - 1
        fallback = np.where(head == ROOT_HEAD, root_code, dep_code)
        return Column.of_texts(values).take(np.where(has_voter, winners, fallback))


def _winners(choices: Ints, is_voter: Mask, votes: Floats, default: int = 0) -> Ints:
    """For each word, the choice with the most weight behind it, or the default if nobody votes.

    `choices` and `is_voter` have a row for each parse, and a column for each word.
    """
    weights = is_voter * votes[:, None]
    support = np.stack([((choices == choice) * weights).sum(axis=0) for choice in choices])
    best_parse = support.argmax(axis=0, keepdims=True)
    (best,) = np.take_along_axis(choices, best_parse, axis=0)
    return np.where(is_voter.any(axis=0), best, default)


def _winning_tree(shard: Shard, proposed: Ints, votes: Floats, projective: bool) -> Ints:
    best = _winners(proposed, proposed != NO_HEAD, votes, default=NO_HEAD)
    return best_trees(shard, best, partial(_arc_scores, proposed, votes), projective=projective)


def _arc_scores(proposed: Ints, votes: Floats, start: int, stop: int) -> ArcScores:
    """The votes for each arc of the sentence with these rows, as the decoders take them."""
    arcs = [defaultdict[int, float](float) for _ in range(start, stop)]
    for vote, heads in zip(votes.tolist(), proposed[:, start:stop].tolist(), strict=True):
        for scores, head in zip(arcs, heads, strict=True):
            if head == ROOT_HEAD:
                scores[0] += vote
            elif head != NO_HEAD:
                scores[head - start + 1] += vote
    return arcs
