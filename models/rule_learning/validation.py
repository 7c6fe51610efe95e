"""Decides by cross-validation which rules are worth learning, and then learns them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arcwise.compare.alignment import align
from arcwise.compare.gold_arcs import GoldArcs
from arcwise.compare.words import Words
from arcwise.display.text import counted
from arcwise.logic.language.ruleset import Rules
from arcwise.models.rule_learning.learner import LearnedRule, RuleLearner
from arcwise.models.rule_learning.parse import Parse
from arcwise.models.rule_learning.search import EditPattern
from arcwise.treebank.arrays import Ints
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.execution import Progress, no_progress
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.pieces import as_one_stream

# The least merit of a rule, stage by stage.
_STAGES = (32, 16, 10, 7, 5, 4, 3, 2)
# How many stages may change held-out sentences without bettering the best result.
_PATIENCE = 3
_STANDARD_ERRORS = 2
# `repair` refuses a file with no repair, which would stop a pipeline.
_IDLE = 'repair nothing-learned "Change nothing"\n  when false\n  do   set deprel = dep\n'


@dataclass(frozen=True, repr=False)
class Learned:
    """`str()` gives the rule file. Figures are LAS, and `expected` is the gain on new text."""

    kept: Sequence[LearnedRule]
    before: float
    after: float
    expected: float
    margin: float

    @property
    def rules(self) -> Rules:
        return Rules.parse(str(self))

    @property
    def summary(self) -> list[str]:
        if not self.kept:
            return [
                "nothing to learn: no rules did better than chance on held-out sentences",
                f"LAS stays at {self.before:.2f}",
            ]
        return [
            f"learned {counted(len(self.kept), 'rule')}: "
            f"LAS {self.before:.2f} -> {self.after:.2f} on these sentences",
            f"expect {self.expected:+.2f} ± {self.margin:.2f} on new text, by cross-validation",
        ]

    def __str__(self) -> str:
        heading = "".join(f"# {line}\n" for line in self.summary)
        return "\n".join([heading, *([*map(str, self.kept)] or [_IDLE])])

    def __repr__(self) -> str:
        return f"<Learned: {'; '.join(self.summary)}>"


class _Stage(NamedTuple):
    """What the rules down to some merit did on sentences that they were not learned from."""

    gains: Ints  # by sentence
    harmful: set[EditPattern]


def learn_rules(
    gold: Words, parsed: Sequence[Shard], folds: int, progress: Progress = no_progress
) -> Learned:
    pieces = [piece for shard in parsed for piece in shard.spliced({})]
    data = b"".join(as_one_stream(pieces))
    shard = Shard([pieces[0]._replace(size=len(data), data=data)])
    graph = shard.graph
    if folds < 2 or graph.sentence_count < folds:
        raise ArcwiseError(
            "cross-validation needs 2 folds or more, and a sentence for each; "
            f"here are {counted(folds, 'fold')} and {counted(graph.sentence_count, 'sentence')}"
        )
    if not len(gold.head):
        raise ArcwiseError("the gold treebank has no words")
    words = Words.joined(map(Words.of, parsed))
    parse = Parse(shard, GoldArcs.of_alignment(gold, words, align(gold, words)))
    # A fold is a stretch of text, since neighbouring sentences share words and habits.
    fold = graph.sentence_start[:-1] * folds // graph.word_count
    stages = _cross_validated(parse, fold, progress)
    gains = np.stack([stage.gains for stage in stages])
    best = int(gains.sum(1).argmax())
    # For the estimate, each fold has the stage that the others would have chosen.
    fair = np.concatenate(
        [gains[gains[:, fold != n].sum(1).argmax(), fold == n] for n in range(folds)]
    )
    margin = _STANDARD_ERRORS * float(np.sqrt(((fair - fair.mean()) ** 2).sum()))

    learner = RuleLearner(parse, np.ones(graph.word_count, bool), stages[best].harmful)
    for number, least in enumerate(_STAGES[: best + 1] if fair.sum() > margin else ()):
        learner.learn(least)
        progress(folds * len(_STAGES) + number + 1, (folds + 1) * len(_STAGES))
    points = 200 / (len(gold.head) + graph.word_count)
    counts = parse.right.sum(), learner.parse.right.sum(), fair.sum() * bool(learner.rules), margin
    return Learned(learner.rules, *(float(count * points) for count in counts))


def _cross_validated(parse: Parse, fold: Ints, progress: Progress) -> list[_Stage]:
    sentence = parse.shard.graph.sentence[: len(parse.head)]
    held_out = [fold.take(sentence) == number for number in range(int(fold.max()) + 1)]
    learners = [RuleLearner(parse, ~words) for words in held_out]
    stages: list[_Stage] = []
    best = idle = 0
    for least in _STAGES:
        change = -parse.right.astype(np.intp)
        by_edit = Counter[EditPattern]()
        for number, (learner, words) in enumerate(zip(learners, held_out, strict=True), 1):
            learner.learn(least)
            change += learner.parse.right & words
            by_edit.update(learner.held_out_gains)
            progress(len(stages) * len(learners) + number, (len(learners) + 1) * len(_STAGES))
        gains = np.bincount(sentence, change).astype(np.intp)
        has_moved = (gains != (stages[-1].gains if stages else 0)).any()
        stages.append(_Stage(gains, {edit for edit, gain in by_edit.items() if gain < 0}))
        idle = 0 if gains.sum() > best else idle + bool(has_moved)
        best = max(best, int(gains.sum()))
        if idle == _PATIENCE:
            break
    return stages
