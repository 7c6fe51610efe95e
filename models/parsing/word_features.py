"""The labeller's feature functions, and some more that help to choose a head."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from arcwise.logic.language.dependence import reads_enhanced_graph
from arcwise.models.features import Features, combined, number_hashes
from arcwise.models.integer_keys import text_hashes
from arcwise.models.templates import HEAD, PROPERTIES, FeatureFunction, Template, storable_query
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Floats, Ints, Mask, mixed, range_extreme
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard

HASH_BITS = 32
_EDGES = ("left_edge", "right_edge", "before_edge", "after_edge")
WORD_PROPERTIES = (
    *(name for name in PROPERTIES if name != "label"),
    *(
        "word_class",
        "function_word",
        "relation",
        "head_class",
        "roles",
        "certainty",
        "spelling",
        *_EDGES,
    ),
)

_FUNCTION_TAGS = frozenset(("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"))
# A function word that is further to the left than this says little of a word.
_FUNCTION_WORD_REACH = 6
_DEGREES_OF_CERTAINTY = np.array([0.7, 1.5, 3, 5, 8])
_ROLES = ("nsubj", "csubj", "obj", "ccomp", "xcomp", "cop", "cc", "mark", "case", "det", "aux")


def guide_query(formula: str) -> Query:
    """The formula as a query, if a parser may use it as a feature."""
    query = storable_query(formula)
    if reads_enhanced_graph(query.core):
        raise ArcwiseError(f"{formula}: a feature cannot read DEPS, which holds the answers")
    return query


class WordFeatures(Features):
    """The features of some words.

    Args:
        guide: The words, with an earlier parse or with no trees.
        formulas: Those whose truth is a feature.
        certainty: How sure that parse was of each word's head, in log odds, if that is known.
    """

    def __init__(
        self, guide: Shard, formulas: Sequence[Query], certainty: Floats | None = None
    ) -> None:
        super().__init__(guide, formulas)
        self._certainty = np.zeros(guide.graph.word_count) if certainty is None else certainty
        self._hashes: dict[tuple[str, Template], Ints] = {}
        self.guide = guide
        self.formula_count = len(formulas)
        self.trees = guide.attributes.geometry
        self._relations = guide.attributes.text("deprel")

    def hashes(self, role: str, part: Template) -> Ints:
        """For each node, a hash of these functions' values and of its role in a template."""
        if (role, part) not in self._hashes:
            self._hashes[role, part] = short_hashes(
                self.keys(part, slice(None)) + text_hashes([role])
            )
        return self._hashes[role, part]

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
                return self._column_hashes("deprel")
            case "head_class":
                side = self.values(FeatureFunction((), "attdir"))
                return mixed(combined(self.values(FeatureFunction((HEAD,), "upos")), side))
            case "certainty":
                degrees = np.searchsorted(_DEGREES_OF_CERTAINTY, self._certainty)
                return number_hashes(self._graph.over_words(degrees, 0))
            case "spelling":
                codes, forms = self._attributes.text("form")
                return text_hashes(map(_spelling, forms.values)).take(codes)
            case "roles":
                return number_hashes(self._roles())
            case name if name in _EDGES:
                return self._plain("word_class").take(self._edge(name))
        return super()._own_property(function)

    def _plain(self, name: str) -> Ints:
        return self.values(FeatureFunction((), name))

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


def _spelling(form: str) -> str:
    """The kinds of its first and last characters, such as capitals or digits."""
    return "".join(map(unicodedata.category, form[:1] + form[-1:]))


def short_hashes(keys: Ints) -> Ints:
    return mixed(keys).astype(np.uint32)
