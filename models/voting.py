"""Weighted voting on arcs and then on relations (Sagae and Lavie 2006)."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from arcwise.compare.words import NO_HEAD, ROOT, Words, comparable, main_types
from arcwise.models.decoders import projective_tree, spanning_tree
from arcwise.repair.arcs import Progress, unwatched, with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Floats, Ints, Mask, offsets, spread, where
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.errors import ArcwiseError, LimitError
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.graph import Graph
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
            _require_same_words(parses[0], other)
        self._first = parses[0]
        self._heads = np.stack([parse.head for parse in parses])
        self._relations = stacked([parse.text["deprel"] for parse in parses])

    def accuracies(self, gold: Words) -> list[float]:
        """Each parse's LAS, from 0 to 1, on those of its sentences that the gold has too."""
        gold_forms, forms = comparable(gold.text["form"], self._first.text["form"])
        known = dict(_sentences(gold_forms, gold))
        shared = [
            (start, known[key], len(key))
            for key, start in _sentences(forms, self._first)
            if key in known
        ]
        if not shared:
            raise ArcwiseError("the gold treebank has none of the parsed sentences")
        starts, gold_starts, lengths = np.array(shared).T
        rows = spread(starts, lengths)[1]
        gold_rows = spread(gold_starts, lengths)[1]
        heads = gold.head.take(gold_rows)
        wanted, given = comparable(main_types(gold.text["deprel"]), main_types(self._relations))
        right = self._heads[:, rows] == np.where(heads < 0, heads, heads + rows - gold_rows)
        right &= given.reshape(self._heads.shape)[:, rows] == wanted.take(gold_rows)
        return [round(accuracy, 4) for accuracy in right.mean(1).tolist()]

    def outcomes(
        self,
        shards: Sequence[Shard],
        weights: Sequence[float] | None = None,
        *,
        projective: bool = False,
        detailed: bool = False,
        progress: Progress = unwatched,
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
            progress(start, len(self._first.head))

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
        voters |= ~voters.any(0) & ((heads == ROOT) == (head == ROOT))
        has_voter = voters.any(0)
        voters &= relations.codes != 0
        types = main_types(relations).codes
        voters &= types == _winners(types, voters, votes)
        values = [None, *relations.vocabulary.values[1:], "root", "dep"]
        unproposed = np.where(head == ROOT, len(values) - 2, len(values) - 1)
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
                    scores[0 if row == ROOT else row - start + 1] += vote
        ids = np.array((projective_tree if projective else spanning_tree)(arcs))
        head[start:stop] = np.where(ids == 0, ROOT, ids + start - 1)
    return head


def _sentences(forms: Ints, words: Words) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each sentence's forms, and its first row."""
    codes = forms.tolist()
    for start, stop in pairwise(offsets(words.sentence_lengths).tolist()):
        yield tuple(codes[start:stop]), start


def _require_same_words(one: Words, other: Words) -> None:
    size = min(len(one.head), len(other.head))
    ours, theirs = comparable(one.text["form"], other.text["form"])
    differs = (ours[:size] != theirs[:size]) | (one.sentence[:size] != other.sentence[:size])
    if differs.any() or len(ours) != len(theirs):
        row = int(np.append(differs, True).argmax())
        raise ArcwiseError(f"the words differ: {_word(one, row)}, but {_word(other, row)}")


def _word(words: Words, row: int) -> str:
    if row >= len(words.head):
        return f"nothing follows {words.place(row)}" if row else "one file is empty"
    (form,) = words.text["form"].take(np.array([row])).texts()
    number = row - offsets(words.sentence_lengths)[words.sentence[row]] + 1
    return f"{words.place(row)} has {form!r} as word {number}"
