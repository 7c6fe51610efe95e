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
from arcwise.models.rule_learning.scored_parse import ScoredParse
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
# The expected gain has to pass so many standard errors, or no rule is kept.
_STANDARD_ERRORS = 2
# `repair` refuses a file with no repair, which would stop a pipeline.
_NO_OP_RULE = 'repair nothing-learned "Change nothing"\n  when false\n  do   set deprel = dep\n'


@dataclass(frozen=True, repr=False)
class Learned:
    """The repairs that `arcwise.learn` found, and what they gain. `str()` gives the rule file.

    Attributes:
        kept: The rules in order. Each has `name`, `condition`, `actions`, `fixed` and `broke`.
        before: The parser's LAS on the sentences that were learned from.
        after: Its LAS on them after the repairs.
        expected: The gain in LAS to expect on new text, by cross-validation.
        margin: Two standard errors of that gain.

    >>> text = arcwise.load("examples/english.conllu").to_conllu() * 8
    >>> parsed = arcwise.Treebank.from_text(text.replace("\\tnsubj\\t", "\\tsubject\\t"))
    >>> learned = arcwise.learn(arcwise.Treebank.from_text(text), parsed)
    >>> learned.kept[0].actions, learned.after
    ('set x.deprel = nsubj', 100.0)
    >>> parsed.repair(learned.rules).to_conllu() == text
    True
    """

    kept: Sequence[LearnedRule]
    before: float
    after: float
    expected: float
    margin: float

    @property
    def rules(self) -> Rules:
        """The repairs, as `Treebank.repair` takes them."""
        return Rules.parse(str(self))

    @property
    def summary(self) -> list[str]:
        """Two lines that say what was learned, and what to expect of it."""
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
        rules = [str(rule) for rule in self.kept] or [_NO_OP_RULE]
        return "\n".join([heading, *rules])

    def __repr__(self) -> str:
        return f"<Learned: {'; '.join(self.summary)}>"


class _Stage(NamedTuple):
    """What the rules down to some merit did on sentences that they were not learned from.

    Attributes:
        gains: For each sentence, how many more of its words are right.
        harmful: The edits whose rules broke more words than they fixed.
    """

    gains: Ints
    harmful: set[EditPattern]


def learn_rules(
    gold: Words, parsed: Sequence[Shard], folds: int, progress: Progress = no_progress
) -> Learned:
    """Rules down to the merit that does best on held-out sentences, if they beat chance there."""
    parse = _scored_parse(gold, parsed, folds)
    graph = parse.shard.graph
    # A fold is a stretch of text, since neighbouring sentences share words and habits.
    fold_of_sentence = graph.sentence_start[:-1] * folds // graph.word_count
    stages = _cross_validate(parse, fold_of_sentence, progress)
    gains = np.stack([stage.gains for stage in stages])
    best_stage = _best_stage(gains)
    expected, margin = _estimated_gain(gains, fold_of_sentence, folds)

    every_word = np.ones(graph.word_count, bool)
    learner = RuleLearner(parse, every_word, barred=stages[best_stage].harmful)
    if expected > margin:
        for number, least_merit in enumerate(_STAGES[: best_stage + 1], 1):
            learner.learn(least_merit)
            progress(folds * len(_STAGES) + number, (folds + 1) * len(_STAGES))
    if not learner.rules:
        expected = 0

    # LAS is an F1 score in percent, since the two sides may have different words.
    points_per_word = 100 * 2 / (gold.size + graph.word_count)
    return Learned(
        kept=learner.rules,
        before=int(parse.right.sum()) * points_per_word,
        after=int(learner.parse.right.sum()) * points_per_word,
        expected=expected * points_per_word,
        margin=margin * points_per_word,
    )


def _scored_parse(gold: Words, parsed: Sequence[Shard], folds: int) -> ScoredParse:
    """All the parser's output as one shard beside the gold, if there is enough to learn from."""
    pieces = [piece for shard in parsed for piece in shard.spliced({})]
    data = b"".join(as_one_stream(pieces))
    whole = Shard([pieces[0]._replace(size=len(data), data=data)])
    sentence_count = whole.graph.sentence_count
    if folds < 2 or sentence_count < folds:
        raise ArcwiseError(
            "cross-validation needs 2 folds or more, and a sentence for each; "
            f"here are {counted(folds, 'fold')} and {counted(sentence_count, 'sentence')}"
        )
    if not gold.size:
        raise ArcwiseError("the gold treebank has no words")
    words = Words.joined(map(Words.of, parsed))
    return ScoredParse(whole, GoldArcs.of_alignment(gold, words, align(gold, words)))


def _cross_validate(parse: ScoredParse, fold_of_sentence: Ints, progress: Progress) -> list[_Stage]:
    """Takes a learner for each fold through the stages, and stops early when they cease to gain."""
    sentence = parse.shard.graph.sentence[: len(parse.head)]
    fold_of_word = fold_of_sentence.take(sentence)
    folds = int(fold_of_sentence.max()) + 1
    held_out = [fold_of_word == fold for fold in range(folds)]
    learners = [RuleLearner(parse, training=~words) for words in held_out]

    stages: list[_Stage] = []
    previous_gains = np.zeros(len(fold_of_sentence), np.intp)
    best_total = 0
    stages_without_gain = 0
    for least_merit in _STAGES:
        change = -parse.right.astype(np.intp)
        gain_by_edit = Counter[EditPattern]()
        for fold, learner in enumerate(learners):
            learner.learn(least_merit)
            change += learner.parse.right & held_out[fold]
            gain_by_edit.update(learner.held_out_gains)
            progress(len(stages) * folds + fold + 1, (folds + 1) * len(_STAGES))
        gains = np.bincount(sentence, weights=change).astype(np.intp)
        harmful = {edit for edit, gain in gain_by_edit.items() if gain < 0}
        stages.append(_Stage(gains, harmful))

        if gains.sum() > best_total:
            best_total = int(gains.sum())
            stages_without_gain = 0
        elif (gains != previous_gains).any():
            stages_without_gain += 1
        if stages_without_gain == _PATIENCE:
            break
        previous_gains = gains
    return stages


def _best_stage(gains: Ints) -> int:
    """`gains` has a row for each stage, and a column for each sentence."""
    return int(gains.sum(axis=1).argmax())


def _estimated_gain(gains: Ints, fold_of_sentence: Ints, folds: int) -> tuple[int, float]:
    """How many words to expect to gain on as much new text, and the margin of error.

    The best stage's own gain would be too hopeful. So each fold is scored at the stage that the
    other folds would have chosen.
    """
    by_fold = []
    for fold in range(folds):
        is_held_out = fold_of_sentence == fold
        stage = _best_stage(gains[:, ~is_held_out])
        by_fold.append(gains[stage, is_held_out])
    by_sentence = np.concatenate(by_fold)
    deviations = by_sentence - by_sentence.mean()
    standard_error = float(np.sqrt((deviations**2).sum()))
    return int(by_sentence.sum()), _STANDARD_ERRORS * standard_error
