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


class ScoredParse:
    """One state of the parsed text. Its arrays have an item for each word.

    Attributes:
        head: The row of the word's head, or ROOT_HEAD or NO_HEAD.
        relation: Its relation, with the subtype.
        type: The number of that relation without the subtype, as in `gold.type`.
        right: Whether the word is right, as LAS judges it.
        targets: For each move that has been tried, the words and where its path leads from them.
        linear_targets: The same for the paths that no edit changes. Later states share these.
    """

    def __init__(self, shard: Shard, gold: GoldArcs) -> None:
        self.shard = shard
        self.gold = gold
        self.checker = Checker(shard)
        self.head: Ints = shard.structure.head
        relations = shard.attributes.text("deprel")
        self.relation = Column(relations.codes[: len(self.head)], relations.vocabulary)
        self.type = gold.types_of(self.relation)
        self.right: Mask = gold.is_right(self.head, self.relation)
        self.targets: dict[Hashable, tuple[Ints, Ints]] = {}
        self.linear_targets: dict[Hashable, tuple[Ints, Ints]] = {}

    def commonest_gold_relation(self, words: Ints) -> str | None:
        """The commonest gold relation of these words, if a rule can write it."""
        relations = self.gold.relation
        code = int(np.bincount(relations.codes.take(words)).argmax())
        value = relations.vocabulary.values[code]
        if code == 0 or not is_writable(value) or " " in value or "|" in value:
            return None
        return value

    def repaired(self, rule: str) -> "ScoredParse":
        """The state after a rule. The engine runs it, so its counts are those of `repair`."""
        texts = apply_repairs(Rules.parse(rule).repairs, self.shard).texts
        after = ScoredParse(Shard(self.shard.spliced(texts)), self.gold)
        after.linear_targets = self.linear_targets
        return after
