"""What the methods of parsing have in common. A parser is one stage, or several in a stack."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from arcwise.models.labeller import Labeller
from arcwise.models.labelling import labelled
from arcwise.models.parsing.adagrad import softmax
from arcwise.models.parsing.candidates import Candidates, heads_to_include, pruned
from arcwise.models.parsing.decoding import best_heads
from arcwise.models.parsing.scorer import Arcs, Scorer
from arcwise.models.parsing.word_features import WordFeatures
from arcwise.models.templates import template_lines
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Floats, Ints
from arcwise.treebank.lazy import lazy
from arcwise.treebank.worlds import Worlds, with_trees

# No arc's score is as far from 0 as this.
_SURE = 1e6


class Evidence:
    """What a stage is given of some sentences.

    Args:
        guide: The words, with the trees of the stage before, or with none.
        formulas: Those whose truth in the guide is a feature.
        pruner: It chooses the heads that are worth a closer look.
        certainty: How sure the stage before was of each word's head, in log odds.
    """

    def __init__(
        self,
        guide: Worlds,
        formulas: Sequence[Query],
        pruner: Scorer,
        certainty: Floats | None = None,
    ) -> None:
        self._certainty = certainty
        self.guide = guide
        self.pruner = pruner
        self._formulas = formulas

    @lazy
    def features(self) -> WordFeatures:
        return WordFeatures(self.guide, self._formulas, self._certainty)

    @lazy
    def pruned(self) -> Candidates:
        features = self.pruner.features(self.features)
        return pruned(self.guide.graph, lambda arcs: self.pruner.scores(features, arcs))

    @lazy
    def candidates(self) -> Candidates:
        """The pruner's heads for every word, and the guide's."""
        return self.pruned.including(heads_to_include(self.guide.graph))

    def guided_by(self, guide: Worlds, certainty: Floats) -> "Evidence":
        """The same words for the next stage."""
        evidence = Evidence(guide, self._formulas, self.pruner, certainty)
        if "pruned" in vars(self):
            evidence.pruned = self.pruned
        return evidence


class Opinion(ABC):
    """What a stage makes of some sentences. Each part is worked out when first asked for.

    Attributes:
        sharpness: What its scores are multiplied by, so that their probabilities are neither rash
            nor timid. It was chosen on development data.
    """

    sharpness: ClassVar[float]

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    @lazy
    def candidates(self) -> Candidates:
        """A few possible heads for every word, among them its head in the best tree."""
        return self._candidates()

    @property
    def arcs(self) -> Arcs:
        return self.candidates.arcs

    @lazy
    def scores(self) -> Floats:
        """For each of those arcs, its log probability but for a constant in each row."""
        return self._scores()

    @lazy
    def head(self) -> Ints:
        """Each word's head in the best tree: a row, or ROOT_HEAD."""
        return best_heads(self.evidence.guide, self.arcs, softmax(self.scores))

    def as_evidence(self, labeller: Labeller) -> Evidence:
        """What the next stage is given: the best trees, with this labeller's relations."""
        guide = labelled(labeller, with_trees(self.evidence.guide, self.head))
        return self.evidence.guided_by(guide, self._certainty())

    def _certainty(self) -> Floats:
        """By how much each word's head in the best tree beats its best other one."""
        heads = self.evidence.guide.graph.as_nodes(self.head)
        is_chosen = self.arcs.heads == heads[:, None]
        chosen = np.where(is_chosen, self.scores, -_SURE).max(axis=1)
        certainty: Floats = chosen - np.where(is_chosen, -_SURE, self.scores).max(axis=1)
        return certainty

    def _candidates(self) -> Candidates:
        return self.evidence.candidates

    @abstractmethod
    def _scores(self) -> Floats: ...


class Stage(Protocol):
    """A trained model of heads."""

    @property
    def method(self) -> str: ...

    def opinion(self, evidence: Evidence) -> Opinion: ...

    def content(self) -> dict[str, Any]:
        """What is stored of it, beside its method."""


class Lesson(NamedTuple):
    """Some sentences to learn from, and the same with their right trees."""

    evidence: Evidence
    gold: Worlds


class Learner(Protocol):
    """Trains the stages of one method. Examples are made once, and serve several stages."""

    def examples(self, lesson: Lesson) -> Sequence[Any]: ...

    def learned(
        self, examples: Sequence[Any], epochs: int, after_epoch: Callable[[], None]
    ) -> Stage: ...


def shipped_templates(name: str) -> list[str]:
    path = os.path.join(os.path.dirname(__file__), f"{name}.templates")
    return [line for _, line in template_lines(path)]


def arc_templates(is_stacked: bool) -> list[str]:
    templates = shipped_templates("arcs")
    return templates + shipped_templates("guide") if is_stacked else templates
