"""A stage that parses by transitions, and how it learns."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.models.integer_keys import shuffled
from arcwise.models.parsing.adagrad import (
    Batch,
    Regime,
    in_batches,
    learned_weights,
    penalties_of,
    softmax,
)
from arcwise.models.parsing.arc_features import ArcFeatures
from arcwise.models.parsing.candidates import Candidates
from arcwise.models.parsing.randomness import Chance, Lotteries, word_seeds
from arcwise.models.parsing.scorer import WEIGHT_UNIT, Scorer, stored_weights
from arcwise.models.parsing.stages import (
    Evidence,
    Lesson,
    Opinion,
    arc_templates,
    shipped_templates,
)
from arcwise.models.parsing.transitions.configurations import Configurations
from arcwise.models.parsing.transitions.features import (
    ConfigurationFeatures,
    parse_configuration_template,
)
from arcwise.models.parsing.transitions.oracles import derivations
from arcwise.models.parsing.transitions.systems import LEFT_ARC, SYSTEMS
from arcwise.models.stored import list_of_texts
from arcwise.models.templates import FeatureFunction
from arcwise.treebank import limits
from arcwise.treebank.arrays import Floats, Ints, Mask, batches
from arcwise.treebank.lazy import lazy
from arcwise.treebank.running.cancellation import raise_if_cancelled
from arcwise.treebank.worlds import Copies

# An arc's probability is its share of so many runs that choose their actions at random.
_RUNS = 16
# The pruner has this many votes, so that a head that no run gave is still possible.
_PRUNER_VOTES = 0.5
_LEARNING_RATE = 0.04
_DROPOUT = 0.4
_TAG_BITS = 32
# The features of so many configurations fit in the processor's cache.
_CHUNK = 4096


class _Features:
    """Those of a configuration, and those of the two arcs that could join its words in focus."""

    def __init__(
        self,
        evidence: Evidence,
        of_arcs: Sequence[str],
        of_configurations: Sequence[str],
        bits: int,
    ) -> None:
        words = evidence.features
        self._arcs = ArcFeatures(words, of_arcs, bits)
        self._configurations = ConfigurationFeatures(words, of_configurations, bits)
        tags = words.values(FeatureFunction((), "upos"))
        self.tag_bits: Ints = np.uint32(1) << (tags % np.uint64(_TAG_BITS)).astype(np.uint32)

    def places(self, words: dict[str, Ints], numbers: dict[str, Ints], rows: Ints | slice) -> Ints:
        """A row for each template, and a column for each of these configurations."""
        words = {name: values[rows] for name, values in words.items()}
        numbers = {name: values[rows] for name, values in numbers.items()}
        pair = np.stack([words["left"], words["right"]])
        of_arcs = self._arcs.places(pair.ravel(), pair[::-1].ravel())
        leftward, rightward = np.split(of_arcs, 2, axis=1)
        # The same feature speaks for other actions when its arc points the other way.
        rightward ^= 1
        return np.vstack([leftward, rightward, self._configurations.places(words, numbers)])


class TransitionStage(NamedTuple):
    """A linear model of actions.

    Attributes:
        method: The name of its system.
        scorer: The templates of arcs, and the weights: a row for each feature, by action.
        templates: Those of configurations.
    """

    method: str
    scorer: Scorer
    templates: Sequence[str]

    def opinion(self, evidence: Evidence) -> Opinion:
        return _Runs(self, evidence)

    def content(self) -> dict[str, Any]:
        return {**self.scorer.content(), "configurations": self.templates}

    @classmethod
    def of_content(cls, method: str, content: dict[str, Any]) -> "TransitionStage":
        templates = list_of_texts(content["configurations"])
        for line in templates:
            parse_configuration_template(line)
        return cls(method, Scorer.of_content(content), templates)


class _Runs(Opinion):
    """The tree is that of the likeliest action at each step."""

    sharpness = 0.5

    def __init__(self, stage: TransitionStage, evidence: Evidence) -> None:
        super().__init__(evidence)
        scorer = stage.scorer
        self._system = SYSTEMS[stage.method]
        self._weights = scorer.weights.reshape(-1, 1 << self._system.action_bits)
        self._features = _Features(
            evidence, scorer.templates, stage.templates, scorer.bits - self._system.action_bits
        )

    @lazy
    def head(self) -> Ints:
        heads, _ = self._best_run
        return self.evidence.guide.graph.as_heads(heads)

    def _certainty(self) -> Floats:
        _, least_leads = self._best_run
        return least_leads

    def _candidates(self) -> Candidates:
        heads, _ = self._best_run
        return self.evidence.candidates.including(heads)

    @lazy
    def _best_run(self) -> tuple[Ints, Floats]:
        """Each word's head, and the least lead of the best action in a choice that concerned it."""
        guide = self.evidence.guide
        least_leads = np.full(guide.graph.word_count, np.inf)

        def likeliest(scores: Floats, state: Configurations, step: int) -> Ints:
            actions: Ints = scores.argmax(axis=1)
            second, first = np.sort(scores, axis=1)[:, -2:].T
            # The choices made while a word is in focus bear on its head, as does its own arc.
            words = np.where(actions == LEFT_ARC, state.left, state.right)
            least_leads[words] = np.minimum(least_leads.take(words), first - second)
            return actions

        return self._run(Copies(guide), likeliest), least_leads

    def _random_runs(self, sentences: Ints, seeds: Ints) -> Ints:
        """A row for each run, with the heads that it gives to the words of these sentences."""
        copies = Copies(self.evidence.guide, np.tile(sentences, _RUNS))
        chance = Chance(seeds, copies)

        def at_random(scores: Floats, state: Configurations, step: int) -> Ints:
            numbers = chance.numbers(state.right, step)
            return Lotteries(softmax(scores)).drawn(np.arange(len(numbers)), numbers)

        return self._run(copies, at_random).reshape(_RUNS, -1)

    def _scores(self) -> Floats:
        graph = self.evidence.guide.graph
        seeds = word_seeds(self.evidence.guide)
        votes = np.zeros(self.arcs.heads.shape)
        for batch in batches(graph.sentence_lengths * _RUNS, limits.WORLD_WORDS):
            words = slice(graph.sentence_start[batch.start], graph.sentence_start[batch.stop])
            for heads in self._random_runs(np.arange(batch.start, batch.stop), seeds):
                votes[words] += heads[:, None] == self.arcs.heads[words]
        pruner = self.evidence.pruner
        shares = softmax(pruner.scores(pruner.features(self.evidence.features), self.arcs))
        scores: Floats = np.log(votes + _PRUNER_VOTES * shares + np.finfo(np.float32).tiny)
        return scores + self.arcs.penalties

    def _run(self, copies: Copies, choose: Callable[[Floats, Configurations, int], Ints]) -> Ints:
        """Each word's head, as the row of an original word or `nowhere`."""
        original = np.append(copies.words, copies.source.graph.nowhere)
        graph = copies.without_trees().graph
        state = Configurations(graph, self._features.tag_bits.take(original))
        step = 0
        while len(state.right):
            raise_if_cancelled()
            words = {name: original.take(rows) for name, rows in state.words().items()}
            scores = self._action_scores(words, state.numbers(), self._system.allowed(state))
            self._system.apply(state, choose(scores, state, step))
            step += 1
        return original.take(state.head[:-1])

    def _action_scores(
        self, words: dict[str, Ints], numbers: dict[str, Ints], allowed: Mask
    ) -> Floats:
        totals = np.empty(allowed.shape, np.int32)
        for start in range(0, len(allowed), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            rows = self._features.places(words, numbers, chunk)
            sums = self._weights.take(rows, axis=0).sum(axis=0, dtype=np.int32)
            totals[chunk] = sums[:, : allowed.shape[1]]
        return np.where(allowed, totals / WEIGHT_UNIT, -np.inf)


class TransitionLearner:
    def __init__(self, method: str, is_stacked: bool, bits: int) -> None:
        self._system = SYSTEMS[method]
        self._bits = bits - self._system.action_bits
        self._method = method
        self._arc_templates = arc_templates(is_stacked)
        self._templates = shipped_templates("configurations")

    def examples(self, lesson: Lesson) -> list[Batch]:
        system = self._system
        features = _Features(lesson.evidence, self._arc_templates, self._templates, self._bits)
        steps = [
            (state.words(), state.numbers(), system.allowed(state), actions)
            for state, actions in derivations(system, lesson.gold, features.tag_bits)
        ]
        if not steps:
            return []
        words, numbers, allowed, actions = zip(*steps, strict=True)
        every_word = _joined(words)
        every_number = _joined(numbers)
        is_allowed = np.concatenate(allowed)
        spare_columns = (1 << system.action_bits) - is_allowed.shape[1]
        penalties = penalties_of(np.pad(is_allowed, ((0, 0), (0, spare_columns))))
        is_right = np.concatenate(actions)[:, None] == np.arange(penalties.shape[1])

        examples = []
        for rows in in_batches(shuffled(len(penalties), seed=0)):
            places = features.places(every_word, every_number, rows)
            examples.append(Batch(places, penalties[rows], is_right[rows]))
        return examples

    def learned(
        self, examples: Sequence[Batch], epochs: int, after_epoch: Callable[[], None]
    ) -> TransitionStage:
        shape = 1 << self._bits, 1 << self._system.action_bits
        weights = learned_weights(
            examples, shape, Regime(epochs, _LEARNING_RATE, dropout=_DROPOUT), after_epoch
        )
        return TransitionStage(
            self._method, Scorer(self._arc_templates, stored_weights(weights)), self._templates
        )


def _joined(steps: Sequence[dict[str, Ints]]) -> dict[str, Ints]:
    return {name: np.concatenate([step[name] for step in steps]) for name in steps[0]}
