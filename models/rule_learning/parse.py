"""A parser's output, as rules have left it, beside what the gold says of each word."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from arcwise.compare.alignment import align
from arcwise.compare.words import NO_HEAD, ROOT, Words
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.ruleset import Rules
from arcwise.models.rule_learning.facts import is_writable
from arcwise.repair.engine import Rewriter
from arcwise.treebank.arrays import Ints, Mask
from arcwise.treebank.column import Column
from arcwise.treebank.shard import Shard

_UNPAIRED = NO_HEAD - 1


class Answers(NamedTuple):
    """The gold arc of each parsed word. `types` numbers the relations without subtypes, from 1."""

    head: Ints
    relation: Column
    types: dict[str, int]

    @classmethod
    def of(cls, gold: Words, parsed: Words) -> "Answers":
        pairs = align(gold, parsed)
        size = len(parsed.head)
        row_of = dict(zip(pairs.gold.tolist(), pairs.system.tolist(), strict=True)) | {ROOT: ROOT}
        head = np.full(size, _UNPAIRED)
        head[pairs.system] = [row_of.get(row, _UNPAIRED) for row in gold.head[pairs.gold].tolist()]
        relation = gold.text["deprel"].take(pairs.gold).placed(pairs.system, size)
        names = sorted({value.partition(":")[0] for value in relation.vocabulary.values})
        return cls(head, relation, {name: number for number, name in enumerate(names, 1)})

    def typed(self, relations: Column) -> Ints:
        """0 for a relation that the gold never has."""
        values = relations.vocabulary.values
        numbers = np.array([self.types.get(value.partition(":")[0], 0) for value in values])
        return numbers.take(relations.codes)

    def spelling(self, words: Ints) -> str | None:
        """The commonest gold relation of these words, if a rule can write it."""
        code = int(np.bincount(self.relation.codes.take(words)).argmax())
        value = self.relation.vocabulary.values[code]
        return value if code and is_writable(value) and not {" ", "|"} & set(value) else None


class Parse:
    """Arrays are over words. A word is `right` as LAS judges it."""

    def __init__(self, shard: Shard, answers: Answers) -> None:
        self.shard = shard
        self.answers = answers
        self.checker = Checker(shard)
        self.head: Ints = shard.structure.head
        relations = shard.attributes.text("deprel")
        self.relation = Column(relations.codes[: len(self.head)], relations.vocabulary)
        self.type = answers.typed(self.relation)
        self.gold_type = answers.typed(answers.relation)
        self.right: Mask = (self.head == answers.head) & (self.type == self.gold_type)
        # Where the moves' paths lead. Later parses share those that no edit changes.
        self.ends: dict[Hashable, tuple[Ints, Ints]] = {}
        self.linear_ends: dict[Hashable, tuple[Ints, Ints]] = {}

    def repaired(self, rule: str) -> "Parse":
        """By the engine itself, so that a rule's counts are just what `repair` will give."""
        texts = Rewriter(self.shard).run(Rules.parse(rule).repairs).texts
        after = Parse(Shard(self.shard.spliced(texts)), self.answers)
        after.linear_ends = self.linear_ends
        return after
