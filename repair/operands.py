"""Works out, for many ways at once, the words and values that a repair's actions need."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points
from arcwise.logic.checker.terms import located
from arcwise.logic.language import syntax as s
from arcwise.logic.language.rules import ROOT_NAME, Instruction
from arcwise.logic.language.simplify import simplify
from arcwise.query.hits import Hits
from arcwise.repair.action_list import NO_LINE, ROOT_LINE, Operands
from arcwise.treebank.arrays import Ints, Mask

# Setting one of these to the value that it has already changes nothing else either.
_PLAIN_COLUMNS = ("deprel", "upos", "xpos", "lemma")


def operands(checker: Checker, ways: Hits, actions: Sequence[Instruction]) -> Iterator[Operands]:
    """The operands of each way. `ways` has a row for each, with its named words."""
    by_action = []
    for action in actions:
        texts: Iterable[Sequence[str | None]] = repeat(())
        if action.texts:
            texts = zip(*(_texts(checker, ways, text) for text in action.texts), strict=True)
        by_action.append(zip(_word_lines(checker, ways, action), texts, strict=False))
    return zip(*by_action, strict=False)


def _word_lines(checker: Checker, ways: Hits, action: Instruction) -> Iterable[Sequence[int | str]]:
    """For each way, the lines of the words that the action names or that its path reaches."""
    points = ways.points
    first_lines = checker.shard.origins.first_lines.take(ways.sentence)

    def lines_of(nodes: Ints, sentence_starts: Ints) -> list[int]:
        lines = checker.graph.position.take(nodes) - sentence_starts
        found: list[int] = np.where(nodes == checker.graph.nowhere, NO_LINE, lines).tolist()
        return found

    columns: list[Iterable[int | str]] = []
    for word in action.words:
        if _is_in_sentence(word, ways):
            columns.append(lines_of(located(checker, word, points), first_lines))
        elif word.name == ROOT_NAME:
            columns.append(repeat(ROOT_LINE))
        else:
            columns.append(repeat(word.name))
    named = zip(*columns, strict=False)
    if action.path is None:
        return named

    start = Points(located(checker, action.words[0], points), points.names)
    way, nodes = checker.reached(simplify(action.path), start)
    reached = lines_of(nodes, first_lines.take(way))
    bounds = np.searchsorted(way, np.arange(len(ways) + 1)).tolist()
    return [
        (*lines, *reached[first:stop])
        for lines, (first, stop) in zip(named, pairwise(bounds), strict=False)
    ]


def _is_in_sentence(word: s.Attribute, ways: Hits) -> bool:
    """False for the artificial root, and for a word that the edit has yet to make."""
    return not word.name or word.name in ways.named


def are_idle(checker: Checker, ways: Hits, actions: Sequence[Instruction]) -> Mask:
    """True for ways that plainly change nothing, which then need no draft."""
    points = ways.points
    idle = np.ones(len(ways), bool)
    for action in actions:
        key = "deprel" if action.verb == "attach" else action.key
        literals = [text for text in action.texts if isinstance(text, s.Literal)]
        is_plain = key in _PLAIN_COLUMNS and len(literals) == len(action.texts)
        if not is_plain or not all(_is_in_sentence(word, ways) for word in action.words):
            return np.zeros(len(ways), bool)
        word, *heads = (located(checker, word, points) for word in action.words)
        for head in heads:
            idle &= checker.graph.head.take(word) == head
        for literal in literals:
            idle &= checker.attributes.text(key).take(word).equal_to(literal.text)
    return idle


def _texts(checker: Checker, ways: Hits, value: s.Term) -> Sequence[str | None]:
    """An absent attribute is empty. A capture or a lookup that fails is None."""
    if isinstance(value, s.Literal):
        return [value.text] * len(ways)
    return checker.texts(simplify(value), ways.points, absent_is_empty=True).optional_texts()
