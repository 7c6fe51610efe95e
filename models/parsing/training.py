"""Trains a parser: its labeller, its pruner, and then each of its stages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.logic.language.dependence import reads_relations, reads_tree
from arcwise.models import mira
from arcwise.models.labeller import Labeller
from arcwise.models.parsing.adagrad import BATCH_WORDS, Regime, learned_weights
from arcwise.models.parsing.arc_features import ArcFeatures
from arcwise.models.parsing.candidates import arcs_in_reach, words_to_learn
from arcwise.models.parsing.expectations import Expectations
from arcwise.models.parsing.methods import learner_of, suited
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.relations import LABEL_REGIME, learned_labeller
from arcwise.models.parsing.scorer import Scorer, stored_weights, table_bits
from arcwise.models.parsing.stages import Evidence, Lesson, Stage, shipped_templates
from arcwise.models.parsing.word_features import WordFeatures, guide_query
from arcwise.models.templates import DEFAULT_TEMPLATES, read_templates
from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.worlds import Copies, Worlds

_MOST_PRUNER_BITS = 20
_PRUNER_REGIME = Regime(epochs=2)
# A stacked stage learns from parses by models that have not seen the sentence.
_FOLDS = 4


class Recipe(NamedTuple):
    """How a parser is made.

    Attributes:
        methods: That of each stage, from the first to run.
        formulas: Those whose truth is a feature.
        epochs: How many times each stage goes through the words.
        reads_input: Whether the first stage is stacked on another parser's trees.
    """

    methods: Sequence[str]
    formulas: Sequence[str]
    epochs: int
    reads_input: bool

    def require_sense(self) -> None:
        mira.require_epochs(self.epochs)
        is_stacked = self.reads_input or len(self.methods) > 1
        for formula in self.formulas:
            query = guide_query(formula)
            if reads_tree(query.core) and not is_stacked:
                raise ArcwiseError(
                    f"{formula}: a feature can read a tree only if the parser is stacked, "
                    "and then reads that of the stage before"
                )


class Sentences(NamedTuple):
    """Gold trees, and the same words with another parser's trees or with none."""

    gold: Worlds
    given: Worlds

    def only(self, sentences: Ints) -> "Sentences":
        return Sentences(*(Copies(trees, sentences).with_own_trees() for trees in self))


def folds_of(text: Sequence[Sentences], count: int) -> Iterator[tuple[int, Sentences]]:
    """The text in parts, each with the number of its fold.

    Neighbouring sentences share their vocabulary, so a fold is one stretch of the text.
    """
    total = sum(part.gold.graph.sentence_count for part in text)
    before = 0
    for part in text:
        size = part.gold.graph.sentence_count
        fold = np.arange(before, before + size) * count // max(total, 1)
        before += size
        for number in sorted(set(fold.tolist())):
            yield number, part.only(where(fold == number))


def train(text: Sequence[Sentences], recipe: Recipe, progress: Progress = no_progress) -> Parser:
    """Learns from the words that have a head. The same files always give the same parser.

    The caller checks the recipe, so that a mistake in it shows before any file is read.
    """
    return _Training(text, recipe, progress).parser()


class _Training:
    """One run of training, which counts its epochs to tell of its progress."""

    def __init__(self, text: Sequence[Sentences], recipe: Recipe, progress: Progress) -> None:
        self._text = text
        self._recipe = recipe
        self._word_count = sum(part.gold.graph.word_count for part in text)
        crossings = sum(int(part.gold.attributes.flag("nonprojective").sum()) for part in text)
        self._crossing_share = crossings / max(self._word_count, 1)
        self._queries = [guide_query(formula) for formula in recipe.formulas]
        self._progress = progress
        models = len(recipe.methods) + _FOLDS * (len(recipe.methods) - 1)
        labellers = min(len(recipe.methods), 2)
        self._total_epochs = (
            LABEL_REGIME.epochs * labellers + _PRUNER_REGIME.epochs + recipe.epochs * models
        )
        self._epochs_done = 0

    def parser(self) -> Parser:
        recipe = self._recipe
        labeller = self._labeller()
        guide_labeller = self._guide_labeller() if len(recipe.methods) > 1 else None
        pruner = self._pruner()
        lessons = [
            (fold, Lesson(Evidence(part.given, self._queries, pruner), part.gold))
            for fold, part in folds_of(self._text, _FOLDS)
        ]
        stages = []
        for number in range(len(recipe.methods)):
            stage, lessons = self._stage(number, lessons, guide_labeller)
            stages.append(stage)
        expectations = Expectations.of([part.gold for part in self._text], recipe.reads_input)
        return Parser(
            pruner,
            stages,
            guide_labeller,
            labeller,
            recipe.formulas,
            expectations,
            self._crossing_share,
        )

    def _labeller(self) -> Labeller:
        templates = read_templates(DEFAULT_TEMPLATES) + shipped_templates("labels")
        formulas = [query.text for query in self._queries if not reads_relations(query.core)]
        return learned_labeller(
            [part.gold for part in self._text], formulas, templates, self._count_epoch
        )

    def _guide_labeller(self) -> Labeller:
        gold = [part.gold for part in self._text]
        return learned_labeller(gold, (), shipped_templates("guide_labels"), self._count_epoch)

    def _pruner(self) -> Scorer:
        templates = shipped_templates("pruner")
        bits = min(table_bits(self._word_count), _MOST_PRUNER_BITS)
        batches = []
        for gold, given in self._text:
            features = ArcFeatures(WordFeatures(given, ()), templates, bits)
            groups = arcs_in_reach(gold.graph, words_to_learn(gold.graph), BATCH_WORDS)
            batches += [arcs.batch(features, gold.graph.head) for arcs in groups]
        weights = learned_weights(batches, (1 << bits, 1), _PRUNER_REGIME, self._count_epoch)
        return Scorer(templates, stored_weights(weights))

    def _stage(
        self, number: int, lessons: list[tuple[int, Lesson]], labeller: Labeller | None
    ) -> tuple[Stage, list[tuple[int, Lesson]]]:
        """The model of all the words, and the lessons of the next stage, if there is one."""
        recipe = self._recipe
        method = suited(recipe.methods[number], self._crossing_share)
        learner = learner_of(method, number > 0 or recipe.reads_input, self._word_count)
        examples = [(fold, each) for fold, lesson in lessons for each in learner.examples(lesson)]

        def learned(left_out: int | None) -> Stage:
            chosen = [example for fold, example in examples if fold != left_out]
            return learner.learned(chosen, recipe.epochs, self._count_epoch)

        if labeller is None or number == len(recipe.methods) - 1:
            return learned(None), []
        held_out = [learned(fold) for fold in range(_FOLDS)]
        next_lessons = []
        for fold, (evidence, gold) in lessons:
            opinion = held_out[fold].opinion(evidence)
            next_lessons.append((fold, Lesson(opinion.as_evidence(labeller), gold)))
        return learned(None), next_lessons

    def _count_epoch(self) -> None:
        self._epochs_done += 1
        self._progress(self._epochs_done, self._total_epochs)
