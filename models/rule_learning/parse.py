"""A parser's output, as rules have left it, beside what the gold says of each word."""

from collections.abc import Hashable

import numpy as np

from arcwise.compare.gold_arcs import GoldArcs
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.ruleset import Rules
from arcwise.models.rule_learning.facts import is_writable
from arcwise.repair.engine import apply_repairs
from arcwise.treebank.arrays import Ints, Mask
from arcwise.treebank.column import Column
from arcwise.treebank.shard import Shard


class Parse:
    """Arrays are over words. A word is `right` as LAS judges it."""

    def __init__(self, shard: Shard, gold: GoldArcs) -> None:
        self.shard = shard
        self.gold = gold
        self.checker = Checker(shard)
        self.head: Ints = shard.structure.head
        relations = shard.attributes.text("deprel")
        self.relation = Column(relations.codes[: len(self.head)], relations.vocabulary)
        self.type = gold.types_of(self.relation)
        self.gold_type = gold.type
        self.right: Mask = gold.is_right(self.head, self.relation)
        # Where the moves' paths lead. Later parses share those that no edit changes.
        self.ends: dict[Hashable, tuple[Ints, Ints]] = {}
        self.linear_ends: dict[Hashable, tuple[Ints, Ints]] = {}

    def gold_spelling(self, words: Ints) -> str | None:
        """The commonest gold relation of these words, if a rule can write it."""
        relations = self.gold.relation
        code = int(np.bincount(relations.codes.take(words)).argmax())
        value = relations.vocabulary.values[code]
        if code and is_writable(value) and not {" ", "|"} & set(value):
            return value
        return None

    def repaired(self, rule: str) -> "Parse":
        """By the engine itself, so that a rule's counts are just what `repair` will give."""
        texts = apply_repairs(Rules.parse(rule).repairs, self.shard).texts
        after = Parse(Shard(self.shard.spliced(texts)), self.gold)
        after.linear_ends = self.linear_ends
        return after
