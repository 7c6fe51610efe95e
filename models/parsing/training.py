"""Trains a parser: its labeller, its pruner, and then each of its stages."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from arcwise.models import mira
from arcwise.models.integer_keys import shuffled
from arcwise.models.labeller import Labeller
from arcwise.models.parsing.adagrad import BATCH_WORDS, Batch, learned_weights
from arcwise.models.parsing.arc_features import ArcFeatures
from arcwise.models.parsing.decoding import Parse, decoded
from arcwise.models.parsing.expectations import Expectations
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.scorer import (
    REACH,
    Arcs,
    Scorer,
    arcs_in_reach,
    including,
    pruned,
    softmax,
)
from arcwise.models.templates import template_lines
from arcwise.treebank import defaults
from arcwise.treebank.arrays import Floats, Ints, where
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard

_PRUNER_BITS = 20
_PRUNER_EPOCHS = 2
_STAGE_BITS = 22
# The second stage learns from first parses by models that have not seen the sentence.
_FOLDS = 4


class _Gold:
    """The trees of one shard.

    Attributes:
        head: Each node's head, with `nowhere` for the root.
        words: Those that have a head to learn from.
        fold: For each word, the part of the text that it is held out with.
    """

    def __init__(self, shard: Shard) -> None:
        graph = shard.graph
        self.shard = shard
        self.head = graph.head
        distance = np.abs(graph.head - graph.rows)
        is_in_reach = (distance > 0) & (distance <= REACH)
        self.words = where(graph.has_head & (graph.is_root | is_in_reach))
        # Neighbouring sentences share their vocabulary, so a fold is one stretch of the text.
        self.fold = graph.sentence[: graph.word_count] * _FOLDS // max(graph.sentence_count, 1)
        self.plain_features = Parse.empty(shard).features(shard)

    def batches(self, features: ArcFeatures, candidates: Arcs, words: Ints) -> Iterator[Batch]:
        """These words in a random order, each with its candidates and its right head."""
        heads = including(candidates, self.head.take(candidates.words)).heads
        words = words.take(shuffled(len(words), seed=0))
        for start in range(0, len(words), BATCH_WORDS):
            chosen = words[start : start + BATCH_WORDS]
            yield Batch.of(features, Arcs(chosen, heads[chosen]), self.head)


def train(
    shards: Sequence[Shard], *, method: str, epochs: int, progress: Progress = no_progress
) -> Parser:
    """Learns from the words that have a head. The same shards always give the same parser."""
    if method not in defaults.PARSING_METHODS:
        known = " or ".join(defaults.PARSING_METHODS)
        raise ArcwiseError(f"unknown method {method!r}: use {known}")
    mira.require_epochs(epochs)
    return _Training(shards, method == "stacked", epochs, progress).parser()


class _Training:
    """One run of training, which counts its epochs to tell of its progress."""

    def __init__(
        self, shards: Sequence[Shard], is_stacked: bool, epochs: int, progress: Progress
    ) -> None:
        self._shards = shards
        self._parts = [_Gold(shard) for shard in shards]
        self._is_stacked = is_stacked
        self._epochs = epochs
        self._progress = progress
        models = 2 + _FOLDS if is_stacked else 1
        self._total_epochs = _PRUNER_EPOCHS + epochs * models
        self._epochs_done = 0

    def parser(self) -> Parser:
        labeller = mira.train(self._shards, epochs=defaults.EPOCHS, progress=self._still_working)
        pruner = self._pruner()
        candidates = [pruned(pruner, part.shard, part.plain_features) for part in self._parts]
        first, held_out = self._first_stage(candidates)
        stages = [first]
        if self._is_stacked:
            stages.append(self._second_stage(candidates, held_out, labeller))
        return Parser(pruner, stages, labeller, Expectations.of(self._shards))

    def _pruner(self) -> Scorer:
        templates = _templates("pruner")
        batches = []
        for part in self._parts:
            features = ArcFeatures(part.shard, part.plain_features, templates, _PRUNER_BITS)
            groups = arcs_in_reach(part.shard.graph, part.words, BATCH_WORDS)
            batches += [Batch.of(features, arcs, part.head) for arcs in groups]
        weights = learned_weights(batches, _PRUNER_BITS, _PRUNER_EPOCHS, self._count_epoch)
        return Scorer(templates, weights)

    def _first_stage(self, candidates: list[Arcs]) -> tuple[Scorer, list[Scorer]]:
        """The model of all the words, and for stacking, that of all but each fold."""
        templates = _templates("first")
        batches: list[tuple[int, Batch]] = []
        for part, arcs in zip(self._parts, candidates, strict=True):
            features = ArcFeatures(part.shard, part.plain_features, templates, _STAGE_BITS)
            for fold in range(_FOLDS):
                words = part.words[part.fold.take(part.words) == fold]
                batches += [(fold, batch) for batch in part.batches(features, arcs, words)]
        held_out = [
            self._stage(templates, [batch for fold, batch in batches if fold != left_out])
            for left_out in range(_FOLDS if self._is_stacked else 0)
        ]
        return self._stage(templates, [batch for _, batch in batches]), held_out

    def _second_stage(
        self, candidates: list[Arcs], held_out: list[Scorer], labeller: Labeller
    ) -> Scorer:
        templates = _templates("first") + _templates("second")
        batches: list[Batch] = []
        for part, arcs in zip(self._parts, candidates, strict=True):
            words = _held_out_parse(part, arcs, held_out, labeller).features(part.shard)
            features = ArcFeatures(part.shard, words, templates, _STAGE_BITS)
            batches += part.batches(features, arcs, part.words)
        return self._stage(templates, batches)

    def _stage(self, templates: list[str], batches: list[Batch]) -> Scorer:
        weights = learned_weights(batches, _STAGE_BITS, self._epochs, self._count_epoch)
        return Scorer(templates, weights)

    def _count_epoch(self) -> None:
        self._epochs_done += 1
        self._progress(self._epochs_done, self._total_epochs)

    def _still_working(self, done: float, total: float | None) -> None:
        """Each report is a chance to be cancelled, so the labeller's are passed on."""
        self._progress(self._epochs_done, self._total_epochs)


def _held_out_parse(part: _Gold, arcs: Arcs, held_out: list[Scorer], labeller: Labeller) -> Parse:
    """Each fold as the model of the other folds parses it."""
    features = held_out[0].features(part.shard, part.plain_features)
    scores: Floats = np.empty(arcs.heads.shape, np.float32)
    for fold, scorer in enumerate(held_out):
        words = where(part.fold == fold)
        scores[words] = scorer.scores(features, Arcs(words, arcs.heads[words]))
    return decoded(part.shard, arcs, softmax(scores), labeller)


def _templates(name: str) -> list[str]:
    path = os.path.join(os.path.dirname(__file__), f"{name}.templates")
    return [line for _, line in template_lines(path)]
