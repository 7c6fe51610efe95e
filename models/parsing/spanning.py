"""A graph-based stage: it scores each word's possible heads, and the best tree of those wins."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.models.integer_keys import shuffled
from arcwise.models.parsing.adagrad import Batch, Regime, in_batches, learned_weights
from arcwise.models.parsing.arc_features import ArcFeatures
from arcwise.models.parsing.candidates import CANDIDATES, heads_to_include, words_to_learn
from arcwise.models.parsing.scorer import Arcs, Scorer, stored_weights
from arcwise.models.parsing.stages import Evidence, Lesson, Opinion, arc_templates
from arcwise.treebank.arrays import Floats, stable_order

# A head that is not worth scoring falls this much further behind.
_HANDICAP = 4.0
# The pruner is surer of the words that it was trained on, so these get more candidates.
_SPARE_CANDIDATES = 1


class SpanningStage(NamedTuple):
    scorer: Scorer
    method: str = "mst"

    def opinion(self, evidence: Evidence) -> Opinion:
        return _ScoredArcs(self.scorer, evidence)

    def content(self) -> dict[str, Any]:
        return self.scorer.content()


class _ScoredArcs(Opinion):
    sharpness = 0.55

    def __init__(self, scorer: Scorer, evidence: Evidence) -> None:
        super().__init__(evidence)
        self._scorer = scorer

    def _scores(self) -> Floats:
        candidates = self.candidates
        is_serious = candidates.are_serious
        features = self._scorer.features(self.evidence.features)
        scores = self._scorer.scores(features, self.arcs, is_serious)
        # The others stay as far behind the best as the pruner put them.
        return np.where(
            is_serious, scores, scores.max(axis=1, keepdims=True) - candidates.lags - _HANDICAP
        )


class SpanningLearner:
    def __init__(self, is_stacked: bool, bits: int) -> None:
        self._templates = arc_templates(is_stacked)
        self._bits = bits

    def examples(self, lesson: Lesson) -> list[Batch]:
        """Each word with its serious candidates and its right head."""
        gold = lesson.gold.graph
        features = ArcFeatures(lesson.evidence.features, self._templates, self._bits)
        candidates = lesson.evidence.candidates.including(heads_to_include(gold))
        best_first = np.argsort(candidates.lags, axis=1, kind="stable")
        heads = np.take_along_axis(candidates.arcs.heads, best_first, axis=1)
        # Words with as many candidates stand together, so that no row has to be filled up.
        widths = np.minimum(candidates.are_serious.sum(axis=1) + _SPARE_CANDIDATES, CANDIDATES)
        words = words_to_learn(gold)
        words = words.take(shuffled(len(words), seed=0))
        words = words.take(stable_order(widths.take(words)))
        return [
            Arcs(group, heads[group, : widths[group[-1]]]).batch(features, gold.head)
            for group in in_batches(words)
        ]

    def learned(
        self, examples: Sequence[Batch], epochs: int, after_epoch: Callable[[], None]
    ) -> SpanningStage:
        weights = learned_weights(examples, (1 << self._bits, 1), Regime(epochs), after_epoch)
        return SpanningStage(Scorer(self._templates, stored_weights(weights)))
