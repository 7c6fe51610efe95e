"""The features of possible arcs, as places in a table of weights.

A template has three parts: functions of the dependent, of the head, and of the two together. A
feature's place is the top bits of the sum of the parts' hashes, so that those of a word are worked
out once for all its arcs. Stored parsers depend on these hashes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcwise.models.features import DISTANCE_BUCKETS
from arcwise.models.integer_keys import text_hashes
from arcwise.models.parsing.word_features import WORD_PROPERTIES, WordFeatures
from arcwise.models.templates import HEAD, Template, parse_function
from arcwise.treebank.arrays import Ints, mixed, offsets
from arcwise.treebank.shard import Shard

_HASH_BITS = 32
_TAGS_BETWEEN = {
    "verbs_between": frozenset(("VERB", "AUX")),
    "nouns_between": frozenset(("NOUN", "PROPN", "PRON")),
    "punctuation_between": frozenset(("PUNCT",)),
    "conjunctions_between": frozenset(("CCONJ",)),
    "markers_between": frozenset(("ADP", "SCONJ", "PART")),
}
_AGREEING = ("feats.Number", "feats.Gender", "feats.Case", "xpos", "lemma")
_ARC_PROPERTIES = (
    *("side", "offset", "agreement", "kinship", "reach"),
    *(*_TAGS_BETWEEN, "rivals_between", "peers_between"),
)
_MOST_BETWEEN = 2
# Tags are counted apart up to this many, which is well above UD's seventeen.
_MOST_TAGS = 64
# Each property of an arc is a number below this.
_ARC_VALUES = 64


class ArcTemplate(NamedTuple):
    """What a template reads of the dependent, of the head, and of the arc between them."""

    dependent: Template
    head: Template
    arc: tuple[str, ...]


def parse_arc_template(line: str) -> ArcTemplate:
    """Capitals start from the possible head. Raises ValueError for a line that is no template."""
    names = line.split()
    arc = tuple(name for name in names if name in _ARC_PROPERTIES)
    functions = [parse_function(name, WORD_PROPERTIES) for name in names if name not in arc]
    if any(function.is_multi_valued() for function in functions):
        raise ValueError("a parser's template takes no function with b, c or s")
    of_head = [function for function in functions if function.steps[:1] == (HEAD,)]
    return ArcTemplate(
        dependent=tuple(function for function in functions if function not in of_head),
        head=tuple(function._replace(steps=function.steps[1:]) for function in of_head),
        arc=arc,
    )


class ArcFeatures:
    """The features that some templates give to the arcs within a shard.

    Args:
        shard: The sentences.
        words: The features of their words.
        templates: As lines of text.
        bits: The table of weights has two to this power of places.
    """

    def __init__(
        self, shard: Shard, words: WordFeatures, templates: Sequence[str], bits: int
    ) -> None:
        self._graph = shard.graph
        self._trees = words.trees
        self._templates = [parse_arc_template(line) for line in templates]
        self._shift = np.uint32(_HASH_BITS - bits)
        dependent_parts = [template.dependent for template in self._templates]
        self._dependent_hashes = self._word_hashes(words, dependent_parts, salt=0)
        head_parts = [template.head for template in self._templates]
        self._head_hashes = self._word_hashes(words, head_parts, salt=1)

        self._counts_before = {
            name: offsets(words.has_tag(tags)) for name, tags in _TAGS_BETWEEN.items()
        }
        self._agreeing = [shard.attributes.text(key).codes for key in _AGREEING]
        self._tag = np.minimum(shard.attributes.text("upos").codes, _MOST_TAGS)
        # Cell [n, t] says how many of the first n nodes have the tag t.
        has_tag = self._tag[:, None] == np.arange(self._tag.max() + 1)
        self._tags_before = np.pad(has_tag.cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))

    def _word_hashes(self, words: WordFeatures, parts: list[Template], salt: int) -> list[Ints]:
        """For each part, its hash at each node. The salt tells a head from a dependent."""
        hashes = {}
        for part in set(parts):
            keys = words.keys(part, slice(None)) + np.uint64(salt)
            hashes[part] = np.broadcast_to(_short_hashes(keys), self._graph.size).copy()
        return [hashes[part] for part in parts]

    def places(self, words: Ints, heads: Ints) -> Ints:
        """Cell [t, w, h] is template t's place for the arc from `heads[w, h]` to `words[w]`.

        The head `nowhere` stands for the root.
        """
        dependents = words[:, None]
        names = {name for template in self._templates for name in template.arc}
        values = {name: self._arc_property(name, dependents, heads) for name in names}
        arc_parts = {template.arc for template in self._templates}
        arc_hashes = {part: _arc_hashes(part, values) for part in arc_parts}
        places = np.empty((len(self._templates), *heads.shape), np.uint32)
        for number, template in enumerate(self._templates):
            layer = places[number]
            self._head_hashes[number].take(heads, out=layer, mode="clip")
            layer += self._dependent_hashes[number].take(dependents)
            layer += arc_hashes[template.arc]
        places >>= self._shift
        return places

    def _arc_property(self, name: str, dependents: Ints, heads: Ints) -> Ints:
        is_root = heads == self._graph.nowhere
        if name == "kinship":
            return self._kinship(dependents, heads)
        if name == "agreement":
            agrees = (codes.take(dependents) == codes.take(heads) for codes in self._agreeing)
            return sum((flag << bit for bit, flag in enumerate(agrees)), np.zeros_like(heads))
        if name in ("side", "offset"):
            side = np.where(is_root, 2, heads > dependents)
            if name == "side":
                return side
            bucket = np.searchsorted(DISTANCE_BUCKETS, np.abs(heads - dependents), "right")
            return np.where(is_root, 0, bucket * 2 + side)
        if name == "reach":
            return self._reach(dependents, heads)
        count: Ints = np.clip(self._count_between(name, dependents, heads), 0, _MOST_BETWEEN)
        return count

    def _count_between(self, name: str, dependents: Ints, heads: Ints) -> Ints:
        """A rival has the head's tag, and a peer has the dependent's."""
        is_root = heads == self._graph.nowhere
        # What lies between a word and the root is all that comes before the word.
        start = np.minimum(dependents, heads) + 1
        start = np.where(is_root, self._graph.first_word.take(dependents), start)
        stop = np.where(is_root, dependents, np.maximum(dependents, heads))
        count: Ints
        if name in _TAGS_BETWEEN:
            before = self._counts_before[name]
            count = before.take(stop) - before.take(start)
        else:
            tag = self._tag.take(heads if name == "rivals_between" else dependents)
            count = self._tags_before[stop, tag] - self._tags_before[start, tag]
        return count

    def _kinship(self, dependents: Ints, heads: Ints) -> Ints:
        """What each head is to its dependent in the earlier parse: its parent, its sibling, …"""
        parent = self._trees.parent
        own_parent = parent.take(dependents)
        kinds = [
            heads == own_parent,
            heads == parent.take(own_parent),
            parent.take(heads) == own_parent,
            parent.take(heads) == dependents,
            self._trees.dominates(dependents, heads),
            self._trees.dominates(heads, dependents),
            self._trees.dominates(own_parent, heads),
        ]
        return np.select(kinds, list(range(1, len(kinds) + 1)))

    def _reach(self, dependents: Ints, heads: Ints) -> Ints:
        """Whether the words just inside an arc's ends are below its dependent, head or neither.

        An arc over a word that is below neither would cross another.
        """
        inwards = np.sign(heads - dependents)
        reach = np.zeros_like(heads)
        for neighbour in (dependents + inwards, heads - inwards):
            is_below_head = self._trees.dominates(heads, neighbour)
            reach = reach * 3 + np.where(
                self._trees.dominates(dependents, neighbour), 2, is_below_head
            )
        return np.where(heads == self._graph.nowhere, 0, reach)


def _arc_hashes(names: tuple[str, ...], values: dict[str, Ints]) -> Ints:
    """The hash of these properties together, at each arc."""
    total = np.zeros(1, np.uint32)
    for name in names:
        seed = text_hashes([f"{name} in {' '.join(names)}"])
        table = _short_hashes(seed + np.arange(_ARC_VALUES, dtype=np.uint64))
        total = total + table.take(values[name])
    return total


def _short_hashes(keys: Ints) -> Ints:
    return mixed(keys).astype(np.uint32)
