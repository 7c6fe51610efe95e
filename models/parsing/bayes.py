"""Naive Bayes, as in the exercise of Søgaard's slides "Logic for dependency parsing".

A word's class is its head's tag, and its one feature is its own tag. In a stack, a second feature
says whether the stage before chose the same head.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.models.parsing.candidates import Candidates, pruned
from arcwise.models.parsing.scorer import Arcs
from arcwise.models.parsing.stages import Evidence, Lesson, Opinion
from arcwise.models.stored import list_of_texts
from arcwise.query.tally import Group, summed, tally
from arcwise.treebank.arrays import Floats, Ints, where
from arcwise.treebank.column import ABSENT

# A pair of tags that was never seen counts as this much.
_UNSEEN = 0.001
# Of two heads with one tag the nearer wins, by a margin too small to decide anything else.
_COST_OF_DISTANCE = 1e-6


class BayesStage(NamedTuple):
    """The counts from which all its probabilities follow.

    Attributes:
        tags: The values of UPOS.
        counts: How often a word of each tag hung from a word of each tag, and last from the root.
        guide: How often the stage before was right, and how often wrong.
    """

    tags: Sequence[str]
    counts: Ints
    guide: tuple[int, int]
    method: str = "bayes"

    def opinion(self, evidence: Evidence) -> Opinion:
        return _Posterior(self, evidence)

    def content(self) -> dict[str, Any]:
        return {"tags": self.tags, "counts": self.counts.tolist(), "guide": self.guide}

    @classmethod
    def of_content(cls, content: dict[str, Any]) -> "BayesStage":
        tags = list_of_texts(content["tags"])
        counts = np.array(content["counts"], np.int64).reshape(len(tags), len(tags) + 1)
        right, wrong = map(int, content["guide"])
        if min(counts.min(initial=0), right, wrong) < 0:
            raise ValueError("a count is negative")
        return cls(tags, counts, (right, wrong))


class _Posterior(Opinion):
    sharpness = 1.0

    def __init__(self, stage: BayesStage, evidence: Evidence) -> None:
        super().__init__(evidence)
        self._stage = stage
        self._graph = evidence.guide.graph
        codes, vocabulary = evidence.guide.attributes.text("upos")
        numbers = {tag: number for number, tag in enumerate(stage.tags)}
        root, unknown = len(numbers), len(numbers) + 1
        self._tag = np.array([numbers.get(tag, unknown) for tag in vocabulary.values]).take(codes)
        self._tag[self._graph.nowhere] = root
        # P(class) times P(tag | class) is the share of the words that have both.
        self._log_joint = np.log(np.pad(stage.counts, ((0, 2), (0, 1))) + _UNSEEN)

    def _candidates(self) -> Candidates:
        return pruned(self._graph, self._scores_of)

    def _scores(self) -> Floats:
        return self._scores_of(self.arcs)

    def _scores_of(self, arcs: Arcs) -> Floats:
        graph = self._graph
        words = arcs.words[:, None]
        distance = np.where(arcs.heads == graph.nowhere, 0, np.abs(arcs.heads - words))
        scores: Floats = self._log_joint[self._tag.take(words), self._tag.take(arcs.heads)]
        scores += arcs.penalties - _COST_OF_DISTANCE * distance

        # A guide that is wrong may have chosen any of the other heads.
        right, wrong = self._stage.guide
        other_heads = np.maximum(graph.sentence_lengths.take(graph.sentence.take(words)) - 1, 1)
        is_guides = graph.has_head.take(words) & (graph.head.take(words) == arcs.heads)
        scores += is_guides * np.log((right + 1) / (wrong + 1) * other_heads)
        return scores


class _Counts(NamedTuple):
    pairs: Counter[Group]  # a word's tag and its head's, which is None for the root
    guide: Counter[bool]


class BayesLearner:
    def examples(self, lesson: Lesson) -> list[_Counts]:
        gold = lesson.gold.graph
        guide = lesson.evidence.guide.graph
        words = where(gold.has_head)
        tags = lesson.gold.attributes.text("upos").filled(ABSENT)
        tags.codes[gold.nowhere] = 0
        pairs = tally([tags.take(words), tags.take(gold.head.take(words))])
        is_right = (guide.head == gold.head)[gold.has_head & guide.has_head]
        return [_Counts(pairs, Counter(is_right.tolist()))]

    def learned(
        self, examples: Sequence[_Counts], epochs: int, after_epoch: Callable[[], None]
    ) -> BayesStage:
        pairs = summed(example.pairs for example in examples)
        tags = sorted({tag for pair in pairs for tag in pair if tag is not None})
        counts = [[pairs[tag, head] for head in (*tags, None)] for tag in tags]
        right = sum(example.guide[True] for example in examples)
        wrong = sum(example.guide[False] for example in examples)
        # Counting takes one pass, but progress is told in epochs.
        for _ in range(epochs):
            after_epoch()
        return BayesStage(tags, np.array(counts, int).reshape(-1, len(tags) + 1), (right, wrong))
