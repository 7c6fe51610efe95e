"""What templates can read of a possible arc as a whole: its length, what it spans, and so on."""

import numpy as np

from arcwise.models.features import DISTANCE_BUCKETS
from arcwise.models.parsing.word_features import WordFeatures
from arcwise.treebank.arrays import Ints, Mask, offsets
from arcwise.treebank.lazy import lazy

_TAGS_BETWEEN = {
    "verbs_between": frozenset(("VERB", "AUX")),
    "nouns_between": frozenset(("NOUN", "PROPN", "PRON")),
    "punctuation_between": frozenset(("PUNCT",)),
    "conjunctions_between": frozenset(("CCONJ",)),
    "markers_between": frozenset(("ADP", "SCONJ", "PART")),
}
_AGREEING = ("feats.Number", "feats.Gender", "feats.Case", "xpos", "lemma")
ARC_PROPERTIES = (
    *("side", "offset", "agreement", "kinship", "reach"),
    *(*_TAGS_BETWEEN, "rivals_between", "peers_between"),
)
# Each property is a number below this.
ARC_VALUES = 64
_MOST_BETWEEN = 2
# Tags are counted apart up to this many, which is well above UD's seventeen.
_MOST_TAGS = 64
_BUCKET_OF_DISTANCE = np.searchsorted(
    DISTANCE_BUCKETS, np.arange(DISTANCE_BUCKETS[-1] + 1), "right"
)


class ArcTables:
    """What has to be known of a shard to give any arc in it its properties."""

    def __init__(self, words: WordFeatures) -> None:
        self.words = words
        self.graph = words.guide.graph
        attributes = words.guide.attributes
        self.counts_before = {
            name: offsets(words.has_tag(tags)).astype(np.int32)
            for name, tags in _TAGS_BETWEEN.items()
        }
        self.agreeing = [attributes.text(key).codes for key in _AGREEING]
        self.tag = np.minimum(attributes.text("upos").codes, _MOST_TAGS).astype(np.intp)
        # Cell [n, t] says how many of the first n nodes have the tag t.
        has_tag = self.tag[:, None] == np.arange(self.tag.max() + 1)
        self.tags_before = np.pad(has_tag.cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))


class ArcProperties:
    """The properties of some arcs, each of which is worked out when it is first asked for.

    Args:
        tables: Those of the shard.
        dependents: The word that each arc leads to.
        heads: The one that it comes from, or `nowhere` for the root.
    """

    def __init__(self, tables: ArcTables, dependents: Ints, heads: Ints) -> None:
        self._tables = tables
        self._trees = tables.words.trees
        self._dependents = dependents
        self._heads = heads
        self._is_root = heads == tables.graph.nowhere
        self._known: dict[str, Ints] = {}

    def __getitem__(self, name: str) -> Ints:
        if name not in self._known:
            self._known[name] = self._value(name)
        return self._known[name]

    def _value(self, name: str) -> Ints:
        match name:
            case "side":
                return np.where(self._is_root, 2, self._heads > self._dependents)
            case "offset":
                bucket = _BUCKET_OF_DISTANCE.take(
                    np.abs(self._heads - self._dependents), mode="clip"
                )
                return np.where(self._is_root, 0, bucket * 2 + self["side"])
            case "agreement":
                return self._agreement()
            case "kinship":
                return self._kinship()
            case "reach":
                return self._reach()
        count: Ints = np.minimum(self._count_between(name), _MOST_BETWEEN)
        return count

    def _agreement(self) -> Ints:
        """A bit for each of some attributes in which the two words are alike."""
        bits = np.zeros(len(self._heads), np.uint8)
        for codes in self._tables.agreeing:
            bits += bits + (codes.take(self._dependents) == codes.take(self._heads))
        return bits

    @lazy
    def _span(self) -> tuple[Ints, Ints]:
        """What lies between a word and the root is all that comes before the word."""
        dependents = self._dependents
        start = np.minimum(dependents, self._heads) + 1
        start = np.where(self._is_root, self._tables.graph.first_word.take(dependents), start)
        stop = np.where(self._is_root, dependents, np.maximum(dependents, self._heads))
        return np.minimum(start, stop), stop

    def _count_between(self, name: str) -> Ints:
        """A rival has the head's tag, and a peer has the dependent's."""
        start, stop = self._span
        count: Ints
        if name in _TAGS_BETWEEN:
            before = self._tables.counts_before[name]
            count = before.take(stop) - before.take(start)
        else:
            before = self._tables.tags_before
            tag = self._tables.tag.take(
                self._heads if name == "rivals_between" else self._dependents
            )
            width = before.shape[1]
            count = before.take(stop * width + tag) - before.take(start * width + tag)
        return count

    def _kinship(self) -> Ints:
        """What each head is to its dependent in the earlier parse: its parent, its sibling, …"""
        dependents = self._dependents
        heads = self._heads
        parent = self._trees.parent
        own_parent = parent.take(dependents)
        heads_parent = parent.take(heads)
        kinds: list[Mask] = [
            heads == own_parent,
            heads == parent.take(own_parent),
            heads_parent == own_parent,
            heads_parent == dependents,
            self._trees.dominates(dependents, heads),
            self._trees.dominates(heads, dependents),
            self._trees.dominates(own_parent, heads),
        ]
        return np.select(kinds, list(range(1, len(kinds) + 1)))

    def _reach(self) -> Ints:
        """Whether the words just inside an arc's ends are below its dependent, head or neither.

        An arc over a word that is below neither would cross another.
        """
        dependents = self._dependents
        heads = self._heads
        inwards = np.sign(heads - dependents)
        reach = np.zeros_like(heads)
        for neighbour in (dependents + inwards, heads - inwards):
            is_below_head = self._trees.dominates(heads, neighbour)
            is_below_dependent = self._trees.dominates(dependents, neighbour)
            reach = reach * 3 + np.where(is_below_dependent, 2, is_below_head)
        return np.where(self._is_root, 0, reach)
