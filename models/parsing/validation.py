"""Cross-validation: each part of a treebank is parsed by a model of all the others."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from arcwise.compare.gold_arcs import GoldArcs
from arcwise.display.tables import Table
from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.training import Recipe, Sentences, folds_of, train
from arcwise.treebank.arrays import Ints, sorted_distinct
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress


class CrossValidation(NamedTuple):
    """A method's scores in each fold, as percentages. LAS leaves out subtypes, as `score` does.

    Attributes:
        uas: The share of the words that got the right head.
        las: The share that got the right relation too.

    >>> gold = arcwise.load("examples/english.conllu")
    >>> folds = arcwise.cross_validate(gold, folds=3, method="bayes")
    >>> len(folds.las), min(folds.las) <= folds.mean_las <= max(folds.las)
    (3, True)
    """

    uas: list[float]
    las: list[float]

    @property
    def mean_las(self) -> float:
        """The mean of the folds' LAS.

        >>> arcwise.CrossValidation(uas=[90.0, 80.0], las=[80.0, 70.0]).mean_las
        75.0
        """
        return fmean(self.las)

    def lines(self, colour: bool = False) -> list[str]:
        """A table of each score's mean and range.

        Args:
            colour: Whether to use the terminal's colours.

        >>> arcwise.CrossValidation(uas=[90.0, 80.0], las=[80.0, 70.0]).lines()[-1]
        'LAS      75.00   70.00    80.00'
        """
        rows = [[f"{len(self.las)} folds", "mean", "lowest", "highest"]]
        for name, scores in (("UAS", self.uas), ("LAS", self.las)):
            rows.append([name, *(f"{figure(scores):.2f}" for figure in (fmean, min, max))])
        return list(Table(rows).lines(colour))


def cross_validated(
    text: Sequence[Sentences], recipe: Recipe, fold_count: int, progress: Progress
) -> CrossValidation:
    text = [part.only(_with_heads(part)) for part in text]
    sentence_count = sum(part.gold.graph.sentence_count for part in text)
    if not 2 <= fold_count <= sentence_count:
        raise ArcwiseError(
            "cross-validation takes two folds or more, and a sentence with a tree for each; "
            f"there are {sentence_count:,}"
        )
    parts = list(folds_of(text, fold_count))
    scores = CrossValidation([], [])
    for held_out in range(fold_count):

        def advance(done: float, total: float | None, before: int = held_out) -> None:
            progress(before + done / (total or 1), fold_count)

        parser = train([part for fold, part in parts if fold != held_out], recipe, advance)
        counts = sum(_right_words(parser, part) for fold, part in parts if fold == held_out)
        words, right_heads, right_arcs = np.asarray(counts).tolist()
        scores.uas.append(100 * right_heads / words)
        scores.las.append(100 * right_arcs / words)
    return scores


def _with_heads(part: Sentences) -> Ints:
    """The sentences in which some word has a head, and so can be scored."""
    graph = part.gold.graph
    return sorted_distinct(graph.sentence.compress(graph.has_head))


def _right_words(parser: Parser, part: Sentences) -> Ints:
    """How many words have a gold head, how many get that head, and how many its relation too."""
    parsed = Analysis(parser, part.given).best
    gold = GoldArcs(part.gold.structure.head, part.gold.relations)
    head = parsed.structure.head
    counted = (
        part.gold.graph.has_head,
        gold.has_right_head(head),
        gold.is_right(head, parsed.relations),
    )
    return np.array([words.sum() for words in counted])
