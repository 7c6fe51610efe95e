"""The small formulas that conditions are made of, and which of them hold at each word."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arcwise.display.text import escape_controls
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import printer
from arcwise.models.integer_keys import first_of_pair, pair_keys, second_of_pair
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Ints, offsets, sorted_distinct, where
from arcwise.treebank.column import Column
from arcwise.treebank.universal import RELATIONS, TAGS

_WORD_KEYS = ("upos", "deprel", "lemma", "xpos")
_CHILD_KEYS = ("deprel", "upos", "lemma")
_STRUCTURAL_FORMULAS = (
    "<head & before>",
    "<head & after>",
    "<child>",
    "distance = 1",
    "distance > 4",
)
# A formula can name such a feature without `feats.` before it.
_PLAIN_FEATURE_NAME = re.compile(r"[A-Z][a-z][A-Za-z]*(\[[a-z]+\])?")
# A value that occurs less often than this makes no fact.
_LEAST_WORDS = 5
# Of a word's facts so many are kept, so that one word with countless children costs little.
_MOST_FACTS = 32

cached_query = lru_cache(maxsize=1024)(Query)


def rule_text(value: str) -> str:
    """A value as a rule writes it. Only UD's labels are bare, so no other is taken for a slip."""
    main_type = value.partition(":")[0]
    if main_type in RELATIONS or main_type in TAGS:
        return printer.literal(value)
    return printer.quoted(value)


def is_writable(value: str) -> bool:
    """Whether the value can stand in a rule file, and be shown as it is."""
    return value.isprintable() and escape_controls(value) == value and value == value.strip()


class _Family(NamedTuple):
    """Facts that differ only in a value, such as `upos=NOUN` and `upos=VERB`.

    Attributes:
        prefix: What their formulas have before the value. If nothing, the value is the formula.
        nodes: Where they hold. A node may be named more than once.
        values: The value that holds at each of `nodes`.
    """

    prefix: str
    nodes: Ints
    values: Column

    def formula(self, value: str) -> str:
        return self.prefix + rule_text(value) if self.prefix else value


class Facts:
    """The facts about a shard's words, numbered from 1.

    Attributes:
        formulas: Each fact's formula, by its number.
        of_word: A row for each node, with the numbers of the facts that hold there, padded with 0.
    """

    def __init__(self, checker: Checker) -> None:
        graph = checker.graph
        self.formulas = [""]
        pairs = []
        for family in _families(checker):
            facts = self._add(family)
            holds = (facts != 0) & (family.nodes != graph.nowhere)
            pairs.append(pair_keys(family.nodes, facts)[holds])
        self.of_word = _facts_by_node(sorted_distinct(np.concatenate(pairs)), graph.size)

    def _add(self, family: _Family) -> Ints:
        """Numbers the family's usable facts, and gives the number at each of its nodes, or 0."""
        codes, vocabulary = family.values
        counts = np.bincount(codes, minlength=len(vocabulary))
        # Code 0 is the absence of a value.
        counts[0] = 0
        numbers = np.zeros(len(counts), np.intp)
        for code in where(counts >= _LEAST_WORDS).tolist():
            value = vocabulary.values[code]
            if is_writable(value) and code not in vocabulary.sets:
                numbers[code] = len(self.formulas)
                self.formulas.append(family.formula(value))
        return numbers.take(codes)


def _families(checker: Checker) -> Iterator[_Family]:
    graph = checker.graph
    attributes = checker.attributes
    words = graph.rows[: graph.word_count]
    for key in _WORD_KEYS:
        yield _Family(f"{key}=", words, attributes.text(key).take(words))
    for formula in _STRUCTURAL_FORMULAS:
        nodes = cached_query(formula).run(checker.shard, checker).nodes
        repeated = Column.of_texts([formula]).take(np.zeros(len(nodes), np.intp))
        yield _Family("", nodes, repeated)
    feature_names = attributes.items("feats").keys.vocabulary.values[1:]
    for name in sorted(feature_names):
        if _PLAIN_FEATURE_NAME.fullmatch(name):
            yield _Family(f"{name}=", words, attributes.text(f"feats.{name}").take(words))
    for key in _CHILD_KEYS:
        yield _Family(f"<child> {key}=", graph.head.take(words), attributes.text(key).take(words))


def _facts_by_node(pairs: Ints, node_count: int) -> Ints:
    """The table `Facts.of_word`, from the ascending keys of each node and fact."""
    node = first_of_pair(pairs)
    column = np.arange(len(node)) - offsets(np.bincount(node)).take(node)
    is_kept = column < _MOST_FACTS
    column = column[is_kept]
    table = np.zeros((node_count, int(column.max(initial=0)) + 1), np.int32)
    table[node[is_kept], column] = second_of_pair(pairs[is_kept])
    return table
