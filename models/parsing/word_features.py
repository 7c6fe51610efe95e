"""The labeller's feature functions, and some more that help to choose a head."""

import numpy as np

from arcwise.models.features import Features, combined, number_hashes
from arcwise.models.integer_keys import text_hashes
from arcwise.models.templates import HEAD, PROPERTIES, FeatureFunction
from arcwise.treebank.arrays import Ints, Mask, mixed, range_extreme
from arcwise.treebank.column import Column
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.shard import Shard

_EDGES = ("left_edge", "right_edge", "before_edge", "after_edge")
WORD_PROPERTIES = (
    *(name for name in PROPERTIES if name not in ("label", "formula")),
    *("word_class", "function_word", "relation", "head_class", "roles", *_EDGES),
)

_FUNCTION_TAGS = frozenset(("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"))
# A function word that is further to the left than this says little of a word.
_FUNCTION_WORD_REACH = 6
_ROLES = ("nsubj", "csubj", "obj", "ccomp", "xcomp", "cop", "cc", "mark", "case", "det", "aux")


class WordFeatures(Features):
    """The features of a shard's words, in trees that are given. Its own heads are never read.

    Args:
        shard: The words.
        trees: An earlier parse, or one in which no word has a head.
        relations: That parse's relation for each word.
    """

    def __init__(self, shard: Shard, trees: Geometry, relations: Column) -> None:
        super().__init__(shard, (), trees)
        self.trees = trees
        self._relations = Column(trees.graph.over_words(relations.codes, 0), relations.vocabulary)

    def has_tag(self, tags: frozenset[str]) -> Mask:
        upos = self._attributes.text("upos")
        return upos.having(upos.vocabulary.accepting(tags))

    def _own_property(self, function: FeatureFunction) -> Ints:
        match function.property:
            case "word_class":
                is_function_word = self.has_tag(_FUNCTION_TAGS)
                return np.where(is_function_word, self._plain("lemma"), self._plain("upos"))
            case "function_word":
                return self._plain("word_class").take(self._function_word_before())
            case "relation":
                return text_hashes(self._relations.vocabulary.values).take(self._relations.codes)
            case "head_class":
                side = self._values(FeatureFunction((), "attdir"))
                return mixed(combined(self._values(FeatureFunction((HEAD,), "upos")), side))
            case "roles":
                return number_hashes(self._roles())
            case name if name in _EDGES:
                return self._plain("word_class").take(self._edge(name))
        return super()._own_property(function)

    def _plain(self, name: str) -> Ints:
        return self._values(FeatureFunction((), name))

    def _function_word_before(self) -> Ints:
        graph = self._graph
        latest = np.maximum.accumulate(np.where(self.has_tag(_FUNCTION_TAGS), graph.rows, -1))
        found = np.append(-1, latest[:-1])
        earliest = np.maximum(graph.first_word, graph.rows - _FUNCTION_WORD_REACH)
        return np.where(found >= earliest, found, graph.nowhere)

    def _roles(self) -> Ints:
        """A bit for each of _ROLES that some child of the word has."""
        types = (relation.partition(":")[0] for relation in self._relations.vocabulary.values)
        bits = np.array([1 << _ROLES.index(name) if name in _ROLES else 0 for name in types])
        roles = np.zeros(self._graph.size, np.int64)
        np.bitwise_or.at(roles, self.trees.parent, bits.take(self._relations.codes))
        return roles

    def _edge(self, name: str) -> Ints:
        """The first or last word of each subtree, or the word just outside it."""
        is_left = name in ("left_edge", "before_edge")
        nodes, start, stop = self.trees.descendants_and_self
        assert nodes is not None
        words = slice(self._graph.word_count)
        extreme = np.minimum if is_left else np.maximum
        edge = range_extreme(extreme, nodes, start[words], stop[words])
        if name in ("before_edge", "after_edge"):
            edge = (self._graph.prev if is_left else self._graph.next).take(edge)
        return self._graph.over_words(edge, self._graph.nowhere)
