"""The feature functions of Rosa and Mareček's labeller, and a few more, for all words at once.

A value is a 64-bit hash of its text, and a feature's key is a hash of its template and values.
Stored models hold those hashes, so a change to any of them needs a new model version.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.models.integer_keys import text_hashes
from arcwise.models.steps import Steps
from arcwise.models.templates import (
    COLUMN_PROPERTIES,
    FIRST_CHILD,
    HEAD,
    LEFT_SIBLING,
    MARKER,
    RIGHT_SIBLING,
    FeatureFunction,
    Template,
)
from arcwise.query.hits import Query
from arcwise.treebank.arrays import Ints, mixed, ranks_in_runs, run_starts, where
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.shard import Shard

# The least distance in each bucket.
DISTANCE_BUCKETS = np.array([1, 2, 3, 4, 6, 11])
_SUFFIX_LENGTH = 3
_MOST_CHILDREN = 5
# A multi-valued function gives a word at most so many features.
_MOST_VALUES = 8
# This is 2⁶⁴ over the golden ratio, as in Fibonacci hashing.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# Some words by their rows, or all of them as a slice, which saves a gather.
WordSelection = Ints | slice


class Features:
    """The features of a shard's words.

    Args:
        shard: The words.
        formulas: Those whose truth is a feature.
        trees: The trees in which the steps are taken, if they are not the shard's own.

    Attributes:
        steps: Where the functions' steps lead.
        labels: For each node, the hash of the label given so far, or 0. The caller fills it in.
    """

    def __init__(
        self, shard: Shard, formulas: Sequence[Query], trees: Geometry | None = None
    ) -> None:
        # Unlike the heads themselves, the parents have no cycle.
        self.steps = Steps(shard, (trees or shard.attributes.geometry).parent)
        self.labels: Ints = np.zeros(shard.graph.size, np.uint64)
        self._attributes = shard.attributes
        self._graph = shard.graph
        self._formulas = formulas
        self._checker = Checker(shard)
        self._known_values: dict[FeatureFunction, Ints] = {}

    def keys(self, template: Template, words: WordSelection) -> Ints:
        """Each word's key, from those of the template's functions that have one value."""
        key = _template_hash(template)
        for function in template:
            if function.property == "label":
                labelled = self.steps.target(function.steps)[words]
                key = combined(key, self.labels.take(labelled))
            elif not function.is_multi_valued():
                key = combined(key, self._values(function)[words])
        return key * _HASH_MULTIPLIER

    def all_keys(self, template: Template) -> Iterator[tuple[WordSelection, Ints]]:
        """All of a template's features, in groups of words and their keys.

        No word stands twice in a group. So a multi-valued function gives one group for the words'
        first values, one for their second values, and so on.
        """
        every_word = slice(self._graph.word_count)
        keys = self.keys(template, every_word)
        multi_valued = [function for function in template if function.is_multi_valued()]
        if not multi_valued:
            yield every_word, keys
            return
        word, values = self._distinct_values(multi_valued[0])
        # If the template has no other function, all words have the same key so far.
        keys = np.broadcast_to(keys, self._graph.word_count).take(word)
        keys = combined(keys, values) * _HASH_MULTIPLIER
        rank = ranks_in_runs(word)
        for number in range(_MOST_VALUES):
            chosen = where(rank == number)
            yield word.take(chosen), keys.take(chosen)

    def _distinct_values(self, function: FeatureFunction) -> tuple[Ints, Ints]:
        """For a multi-valued function: each pair of a word and one of its values, in order."""
        word, reached = self.steps.all_targets(function.steps[0])
        after_first_step = function._replace(steps=function.steps[1:])
        distinct, codes = np.unique(self._values(after_first_step), return_inverse=True)
        pairs = np.sort(word * len(distinct) + codes.take(reached))
        word, codes = np.divmod(pairs[run_starts(pairs)], len(distinct))
        return word, distinct.take(codes)

    def _values(self, function: FeatureFunction) -> Ints:
        """The value at each node of a function that has one."""
        if function not in self._known_values:
            self._known_values[function] = self._evaluate(function)
        return self._known_values[function]

    def _evaluate(self, function: FeatureFunction) -> Ints:
        if function.property in ("attdir", "distance"):
            other = self.steps.target(function.steps or (HEAD,))
            return self._relative_position(function.property, other)
        if function.steps:
            own_values = self._values(function._replace(steps=()))
            return own_values.take(self.steps.target(function.steps))
        values = self._own_property(function)
        values[self._graph.nowhere] = 0
        return values

    def _relative_position(self, name: str, other: Ints) -> Ints:
        """On which side of each node the other lies (`attdir`), or how far away (`distance`)."""
        offset = other - self._graph.rows
        position: Ints
        if name == "attdir":
            position = offset > 0
        else:
            position = np.searchsorted(DISTANCE_BUCKETS, np.abs(offset), "right")
        return number_hashes(np.where(other == self._graph.nowhere, -1, position))

    def _own_property(self, function: FeatureFunction) -> Ints:
        """The values of a function with no steps."""
        name = function.property
        if name == "form":
            codes, forms = self._attributes.text("form")
            return text_hashes(form.lower() for form in forms.values).take(codes)
        if name == "suffix":
            codes, forms = self._attributes.text("form")
            return text_hashes(form[-_SUFFIX_LENGTH:].lower() for form in forms.values).take(codes)
        if name in COLUMN_PROPERTIES:
            return self._column_hashes(name)
        if name == "coarse_tag":
            return mixed(combined(self._column_hashes("upos"), self._column_hashes("feats.Case")))
        if name == "outline":
            outline = self._column_hashes("upos")
            for step in (MARKER, FIRST_CHILD):
                outline = combined(outline, self._values(FeatureFunction((step,), "upos")))
            return mixed(outline)
        if name == "childno":
            return number_hashes(np.minimum(self.steps.child_counts, _MOST_CHILDREN))
        if name == "formula":
            return number_hashes(self._checker.truth(self._formulas[function.formula].core))
        sibling = {"isfirstchild": LEFT_SIBLING, "islastchild": RIGHT_SIBLING}[name]
        return number_hashes(self.steps.target((sibling,)) == self._graph.nowhere)

    def _column_hashes(self, key: str) -> Ints:
        codes, vocabulary = self._attributes.text(key)
        return text_hashes(vocabulary.values).take(codes)


def _template_hash(template: Template) -> Ints:
    """An array of one hash, with which all the template's keys start."""
    names = [
        ".".join([*function.steps, function.property, str(function.formula)])
        for function in template
    ]
    return text_hashes([" ".join(names)])


def combined(key: Ints, value: Ints) -> Ints:
    """One step of a polynomial hash, so that the order of the values matters."""
    both: Ints = key * _HASH_MULTIPLIER + value
    return both


def number_hashes(numbers: Ints) -> Ints:
    """Hashes of numbers from -1 up. They are never 0, which is the value of a missing word."""
    positive = numbers.astype(np.int64) + 2
    return mixed(positive.astype(np.uint64))
