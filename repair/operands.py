"""Works out, for many ways at once, the words and values that a repair's actions need."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points
from arcwise.logic.checker.terms import located
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.rules import ROOT, Action, Call, Joined, Literal
from arcwise.logic.language.simplify import simplify
from arcwise.query.hits import Hits
from arcwise.repair.actions import NOWHERE, ROOT_LINE, Operands
from arcwise.treebank.arrays import Ints, Mask
from arcwise.treebank.reading.tables import Lookup

_CASES = {
    "lower": str.lower,
    "upper": str.upper,
    "capitalize": lambda text: text[:1].upper() + text[1:],
}


def operands(checker: Checker, ways: Hits, actions: Sequence[Action]) -> Iterator[Operands]:
    """`ways` has a row for each way, with its named words."""
    shard = checker.shard
    points = Points(ways.nodes, ways.named)
    first_lines = shard.origins.first_lines.take(ways.sentence)

    def lines(nodes: Ints, way: Ints | slice = slice(None)) -> list[int]:
        found = checker.graph.position.take(nodes) - first_lines[way]
        result: list[int] = np.where(nodes == checker.graph.nowhere, NOWHERE, found).tolist()
        return result

    def column(node: s.Attribute) -> Any:
        if node.name and node.name not in ways.named:
            return repeat(ROOT_LINE if node.name == ROOT else node.name)
        return lines(located(checker, node, points))

    by_action = []
    for action in actions:
        nodes: Any = zip(*map(column, action.nodes))  # noqa: B905
        if action.path:
            start = Points(located(checker, action.nodes[0], points), points.names)
            way, reached = checker.reached(simplify(action.path), start)
            moved = lines(reached, way)
            bounds = np.searchsorted(way, np.arange(len(ways) + 1)).tolist()
            nodes = [
                (*own, *moved[a:b]) for own, (a, b) in zip(nodes, pairwise(bounds), strict=False)
            ]
        texts = (
            zip(*(_texts(checker, ways, text) for text in action.texts), strict=True)
            if action.texts
            else repeat(())
        )
        by_action.append(zip(nodes, texts, strict=False))
    return zip(*by_action, strict=False)


def are_idle(checker: Checker, ways: Hits, actions: Sequence[Action]) -> Mask:
    """True for ways that plainly change nothing, which then need no draft."""
    graph = checker.graph
    points = Points(ways.nodes, ways.named)
    idle = np.ones(len(ways), bool)
    for action in actions:
        key = {"attach": "deprel", "set": action.detail}.get(action.verb, "")
        is_plain = all(isinstance(text, Literal) for text in action.texts) and key in (
            "deprel",
            "upos",
            "xpos",
            "lemma",
        )
        if not is_plain or any(node.name and node.name not in ways.named for node in action.nodes):
            return np.zeros(len(ways), bool)
        word, *heads = (located(checker, node, points) for node in action.nodes)
        for head in heads:
            idle &= graph.head.take(word) == head
        for text in action.texts:
            idle &= checker.attributes.text(key).take(word).equal_to(text.values[0])
    return idle


def _texts(checker: Checker, ways: Hits, value: s.Node) -> Sequence[str | None]:
    """An absent attribute is empty. A capture or a lookup that fails is None."""
    match value:
        case Literal(text):
            return [text] * len(ways)
        case Joined(parts):
            rows: Any = zip(*(_texts(checker, ways, part) for part in parts), strict=True)
            return [None if None in row else "".join(row) for row in rows]
        case Call("replace", inner, (pattern, replacement)):
            import polars as pl

            return (
                pl.Series(_texts(checker, ways, inner), dtype=pl.String)
                .str.replace_all(pattern, replacement)
                .to_list()
            )
        case Call(function, inner, table):
            texts = _texts(checker, ways, inner)
            convert = _CASES.get(function) or Lookup(table)
            converted = {text: None if text is None else convert(text) for text in set(texts)}
            return [converted[text] for text in texts]
    found = ways.column(Key("", value), checker).optional_texts()
    return found if isinstance(value, s.Capture) else [text or "" for text in found]
