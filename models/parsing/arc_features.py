"""The features of possible arcs, as places in a table of weights.

A template has parts: functions of the dependent, of the head, of the siblings that the dependent
would have, and properties of the arc. A feature's place is the top bits of the sum of the parts'
hashes, so that those of a word are worked out once for all its arcs. Stored parsers depend on these
hashes.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from arcwise.models.integer_keys import text_hashes
from arcwise.models.parsing.arc_properties import (
    ARC_PROPERTIES,
    ARC_VALUES,
    ArcProperties,
    ArcTables,
)
from arcwise.models.parsing.word_features import (
    HASH_BITS,
    WORD_PROPERTIES,
    WordFeatures,
    short_hashes,
)
from arcwise.models.templates import (
    HEAD,
    LEFT_SIBLING,
    RIGHT_SIBLING,
    FeatureFunction,
    Template,
    for_each_formula,
    parse_function,
)
from arcwise.treebank.arrays import Ints

_DEPENDENT = ""
# Under the arc's head, these are the dependent's next siblings towards the head and away from it.
_SIBLINGS = ("inner", "outer")


class ArcTemplate(NamedTuple):
    """What a template reads of each word that it concerns, and of the arc."""

    words: dict[str, Template]
    arc: tuple[str, ...]


def parse_arc_templates(line: str, formula_count: int) -> list[ArcTemplate]:
    """One template, or one for each formula. Capitals start from the possible head.

    Raises:
        ValueError: The line is no template.
    """
    arc = tuple(name for name in line.split() if name in ARC_PROPERTIES)
    names = [name.rpartition(":") for name in line.split() if name not in arc]
    functions = tuple(parse_function(name, WORD_PROPERTIES) for _, _, name in names)
    if any(function.is_multi_valued() for function in functions):
        raise ValueError("a parser's template takes no function with b, c or s")
    owners = [owner for owner, _, _ in names]
    if not set(owners) <= {_DEPENDENT, *_SIBLINGS}:
        raise ValueError(f"{line} names an unknown word")
    templates = for_each_formula(functions, formula_count)
    return [ArcTemplate(_by_word(owners, template), arc) for template in templates]


def _by_word(owners: Sequence[str], functions: Template) -> dict[str, Template]:
    parts = defaultdict[str, list[FeatureFunction]](list)
    for owner, function in zip(owners, functions, strict=True):
        if owner == _DEPENDENT and function.steps[:1] == (HEAD,):
            parts[HEAD].append(function._replace(steps=function.steps[1:]))
        else:
            parts[owner].append(function)
    return {owner: tuple(part) for owner, part in parts.items()}


class ArcFeatures:
    """The features that some templates give to the arcs within a shard.

    Args:
        words: The features of its words.
        templates: As lines of text.
        bits: The table of weights has two to this power of places.
    """

    def __init__(self, words: WordFeatures, templates: Sequence[str], bits: int) -> None:
        self._words = words
        self._tables = ArcTables(words)
        self._templates = [
            each for line in templates for each in parse_arc_templates(line, words.formula_count)
        ]
        self._shift = np.uint32(HASH_BITS - bits)
        self._reads_siblings = any(
            word in each.words for each in self._templates for word in _SIBLINGS
        )

    def places(self, dependents: Ints, heads: Ints) -> Ints:
        """Cell [t, a] is template t's place for arc a. The head `nowhere` stands for the root."""
        nodes = {_DEPENDENT: dependents, HEAD: heads}
        if self._reads_siblings:
            nodes |= self._siblings(dependents, heads)
        properties = ArcProperties(self._tables, dependents, heads)
        # Many templates share a part, which is then looked up once.
        word_hashes: dict[tuple[str, Template], Ints] = {}
        arc_hashes: dict[tuple[str, ...], Ints] = {}
        places = np.empty((len(self._templates), len(heads)), np.uint32)
        for layer, template in zip(places, self._templates, strict=True):
            if template.arc not in arc_hashes:
                arc_hashes[template.arc] = _arc_hashes(template.arc, properties)
            total = arc_hashes[template.arc]
            for part in template.words.items():
                if part not in word_hashes:
                    word_hashes[part] = self._words.hashes(*part).take(nodes[part[0]])
                total = np.add(total, word_hashes[part], out=layer)
            if total is not layer:
                layer[:] = total
        places >>= self._shift
        return places

    def _siblings(self, dependents: Ints, heads: Ints) -> dict[str, Ints]:
        steps = self._words.steps
        left = steps.step_with_heads(LEFT_SIBLING, dependents, heads)
        right = steps.step_with_heads(RIGHT_SIBLING, dependents, heads)
        precedes_head = dependents < heads
        inner = np.where(precedes_head, right, left)
        is_beyond_head = (inner < heads) != precedes_head
        inner[is_beyond_head] = self._tables.graph.nowhere
        return {"inner": inner, "outer": np.where(precedes_head, left, right)}


def _arc_hashes(names: tuple[str, ...], properties: ArcProperties) -> Ints:
    """The hash of these properties together, at each arc."""
    total = np.zeros(1, np.uint32)
    for name in names:
        total = total + _hashes_of_values(name, names).take(properties[name])
    return total


@cache
def _hashes_of_values(name: str, names: tuple[str, ...]) -> Ints:
    seed = text_hashes([f"{name} in {' '.join(names)}"])
    return short_hashes(seed + np.arange(ARC_VALUES, dtype=np.uint64))
