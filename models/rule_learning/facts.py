"""The small formulas that conditions are made of, and which of them hold at each word."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from arcwise.display.text import escape_controls
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import printer
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Ints, offsets, sorted_distinct, where
from arcwise.treebank.column import Column
from arcwise.treebank.universal import RELATIONS, TAGS

_OF_A_WORD = ("upos", "deprel", "lemma", "xpos")
_OF_A_CHILD = ("deprel", "upos", "lemma")
_SHAPES = ("<head & before>", "<head & after>", "<child>", "distance = 1", "distance > 4")
_LEAST_WORDS = 5
# Of a word's facts so many are kept, so that one word with countless children costs little.
_MOST_FACTS = 32

query = lru_cache(maxsize=1024)(Query)


def literal(value: str) -> str:
    """Bare only if it is one of UD's labels, so that no other is taken for a slip."""
    return (
        printer.literal(value)
        if value.partition(":")[0] in (*RELATIONS, *TAGS)
        else printer.quoted(value)
    )


def is_writable(value: str) -> bool:
    """Whether the value can stand in a rule file, and be shown as it is."""
    return value.isprintable() and escape_controls(value) == value and value == value.strip()


class Facts:
    """`of_word` has a row for each node: the numbers of its `formulas`, filled up with 0."""

    def __init__(self, checker: Checker) -> None:
        graph = checker.graph
        self.formulas = [""]
        pairs = []
        for prefix, owners, column in _columns(checker):
            counts = np.bincount(column.codes, minlength=len(column.vocabulary))
            numbers = np.zeros(len(counts), np.intp)
            for code in (where(counts[1:] >= _LEAST_WORDS) + 1).tolist():
                value = column.vocabulary.values[code]
                if is_writable(value) and code not in column.vocabulary.sets:
                    numbers[code] = len(self.formulas)
                    self.formulas.append(prefix + literal(value) if prefix else value)
            found = numbers.take(column.codes)
            pairs.append((owners << 32 | found)[(found != 0) & (owners != graph.nowhere)])
        packed = sorted_distinct(np.concatenate(pairs))
        owner = packed >> 32
        slot = np.arange(len(owner)) - offsets(np.bincount(owner)).take(owner)
        kept = slot < _MOST_FACTS
        self.of_word: Ints = np.zeros((graph.size, int(slot[kept].max(initial=0)) + 1), np.int32)
        self.of_word[owner[kept], slot[kept]] = packed[kept] & 0xFFFFFFFF


def _columns(checker: Checker) -> Iterator[tuple[str, Ints, Column]]:
    """How a formula starts, some nodes, and the value that ends it at each."""
    graph = checker.graph
    attributes = checker.attributes
    words = graph.rows[: graph.word_count]
    for key in _OF_A_WORD:
        yield f"{key}=", words, attributes.text(key).take(words)
    for shape in _SHAPES:
        holders = query(shape).run(checker.shard, checker).nodes
        yield "", holders, Column.of_texts([shape]).take(np.zeros(len(holders), np.intp))
    for name in sorted(attributes.items("feats").keys.vocabulary.values[1:]):
        if re.fullmatch(r"[A-Z][a-z][A-Za-z]*(\[[a-z]+\])?", name):
            yield f"{name}=", words, attributes.text(f"feats.{name}").take(words)
    for key in _OF_A_CHILD:
        yield f"<child> {key}=", graph.head.take(words), attributes.text(key).take(words)
