"""Weighted voting on arcs and then on relations (Sagae and Lavie 2006)."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from arcwise.compare.gold_arcs import GoldArcs
from arcwise.compare.words import Words, require_same_words, without_subtypes
from arcwise.models.decoders import projective_tree, spanning_tree
from arcwise.repair.arcs import with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Floats, Ints, Mask, where
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.errors import ArcwiseError, LimitError
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.graph import Graph
from arcwise.treebank.reading.structure import NO_HEAD, ROOT_HEAD
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard

# The projective decoder's time is cubic in a sentence's length.
PROJECTIVE_WORDS = 1000
_TIE_BREAK = 1e-6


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
        right = (arcs.is_right(parse.head, parse.text["deprel"]) for parse in self._parses)
        return [round(float(words.take(rows).mean()), 4) for words in right]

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
            heads = self._heads[:, rows]
            heads = np.where(heads < 0, heads, heads - start)
            head = _tree(shard, heads, votes, projective)
            relations = self._winning_relations(rows, heads, head, votes)
            yield with_arcs(shard, "combine", head, relations, detailed=detailed)
            start += len(rows)
            progress(start, self._parses[0].size)

    def _votes(self, weights: Sequence[float] | None) -> Floats:
        count = len(self._heads)
        given = np.ones(count) if weights is None else np.array(weights, float)
        if len(given) != count:
            raise ArcwiseError(f"there are {count} parses, but weights for {len(given)}")
        if not (all(0 <= weight < math.inf for weight in given.tolist()) and given.any()):
            raise ArcwiseError("weights must be numbers from 0 up, and not all 0")
        votes: Floats = given / given.max() + _TIE_BREAK * 0.5 ** np.arange(count)
        return votes

    def _winning_relations(self, rows: Ints, heads: Ints, head: Ints, votes: Floats) -> Column:
        """The parses that gave the winning head choose a relation, and then its subtype."""
        cells = rows + self._heads.shape[1] * np.arange(len(heads))[:, None]
        relations = self._relations.take(cells)
        voters = heads == head
        voters |= ~voters.any(0) & ((heads == ROOT_HEAD) == (head == ROOT_HEAD))
        has_voter = voters.any(0)
        voters &= relations.codes != 0
        types = without_subtypes(relations).codes
        voters &= types == _winners(types, voters, votes)
        values = [None, *relations.vocabulary.values[1:], "root", "dep"]
        unproposed = np.where(head == ROOT_HEAD, len(values) - 2, len(values) - 1)
        codes = np.where(has_voter, _winners(relations.codes, voters, votes), unproposed)
        return Column.of_texts(values).take(codes)


def _winners(choices: Ints, voters: Mask, votes: Floats, nobody: int = 0) -> Ints:
    """In each column, the choice with the most weight behind it."""
    cast = voters * votes[:, None]
    support = np.stack([((choices == choice) * cast).sum(0) for choice in choices])
    best = np.take_along_axis(choices, support.argmax(0)[None], 0)[0]
    return np.where(voters.any(0), best, nobody)


def _tree(shard: Shard, heads: Ints, votes: Floats, projective: bool) -> Ints:
    """The winning heads. Only the sentences in which they make no tree need a search."""
    head = _winners(heads, heads != NO_HEAD, votes, NO_HEAD)
    graph = Graph(shard.structure._replace(head=head))
    geometry = Geometry(graph)
    count = graph.sentence_count
    faulty = np.isnan(geometry.depth) | (projective and geometry.nonprojective)
    unsound = np.bincount(graph.sentence[graph.is_root], minlength=count) != 1
    unsound[graph.sentence[faulty & graph.is_word]] = True
    for sentence in where(unsound).tolist():
        start, stop = graph.sentence_start[sentence : sentence + 2].tolist()
        if projective and stop - start > PROJECTIVE_WORDS:
            (origin,) = shard.origins.of(np.array([sentence]))
            raise LimitError(
                f"{origin.file}:{origin.line}: the projective decoder takes sentences "
                f"of up to {PROJECTIVE_WORDS:,} words"
            )
        arcs = [defaultdict[int, float](float) for _ in range(start, stop)]
        for vote, proposed in zip(votes.tolist(), heads[:, start:stop].tolist(), strict=True):
            for scores, row in zip(arcs, proposed, strict=True):
                if row != NO_HEAD:
                    scores[0 if row == ROOT_HEAD else row - start + 1] += vote
        ids = np.array((projective_tree if projective else spanning_tree)(arcs))
        head[start:stop] = np.where(ids == 0, ROOT_HEAD, ids + start - 1)
    return head
