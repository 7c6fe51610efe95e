"""The feature functions of Rosa and Mareček's labeller, and a few more, for all words at once.

A value is a 64-bit hash of its text, and a feature's key is a hash of its template and values.
Stored models hold those hashes, so a change to any of them needs a new model version.
"""

from abc import ABC, abstractmethod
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
from arcwise.treebank.shard import Shard

# The least distance in each bucket.
DISTANCE_BUCKETS = np.array([1, 2, 3, 4, 6, 11])
POSITIONS = ("attdir", "distance")
LACKED_SIBLING = {"isfirstchild": LEFT_SIBLING, "islastchild": RIGHT_SIBLING}
_SUFFIX_LENGTH = 3
_FAMILY_LENGTH = 2
_MOST_CHILDREN = 5
# A multi-valued function gives a word at most so many features.
_MOST_VALUES = 8
# This is 2⁶⁴ over the golden ratio, as in Fibonacci hashing.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# Some words by their rows, or all of them as a slice, which saves a gather.
WordSelection = Ints | slice


class Keyed(ABC):
    """Turns the values of feature functions into keys, for some rows that stand for words."""

    row_count: int

    def keys(self, template: Template, words: WordSelection) -> Ints:
        """Each word's key, from those of the template's functions that have one value."""
        key = _template_hash(template)
        for function in template:
            if function.property == "label":
                key = combined(key, self._labels_after(function.steps, words))
            elif not function.is_multi_valued():
                key = combined(key, self.values(function)[words])
        return key * _HASH_MULTIPLIER

    def all_keys(self, template: Template) -> Iterator[tuple[WordSelection, Ints]]:
        """All of a template's features, in groups of words and their keys.

        No word stands twice in a group. So a multi-valued function gives one group for the words'
        first values, one for their second values, and so on.
        """
        every_word = slice(self.row_count)
        keys = self.keys(template, every_word)
        multi_valued = [function for function in template if function.is_multi_valued()]
        if not multi_valued:
            yield every_word, keys
            return
        word, values = self._distinct_values(multi_valued[0])
        # If the template has no other function, all words have the same key so far.
        keys = np.broadcast_to(keys, self.row_count).take(word)
        keys = combined(keys, values) * _HASH_MULTIPLIER
        rank = ranks_in_runs(word)
        for number in range(_MOST_VALUES):
            chosen = where(rank == number)
            yield word.take(chosen), keys.take(chosen)

    def _distinct_values(self, function: FeatureFunction) -> tuple[Ints, Ints]:
        """For a multi-valued function: each pair of a word and one of its values, in order."""
        word, reached = self._all_targets(function.steps[0])
        after_first_step = function._replace(steps=function.steps[1:])
        distinct, codes = np.unique(self._in_trees(after_first_step), return_inverse=True)
        pairs = np.sort(word * len(distinct) + codes.take(reached))
        word, codes = np.divmod(pairs[run_starts(pairs)], len(distinct))
        return word, distinct.take(codes)

    @abstractmethod
    def values(self, function: FeatureFunction) -> Ints:
        """The value in each row of a function that has one."""

    @abstractmethod
    def _labels_after(self, steps: tuple[str, ...], rows: WordSelection) -> Ints:
        """The hash of the label of the word that the steps lead to."""

    @abstractmethod
    def _all_targets(self, step: str) -> tuple[Ints, Ints]:
        """For a step to several words: each pair of a row and a word that it reaches."""

    @abstractmethod
    def _in_trees(self, function: FeatureFunction) -> Ints:
        """The value at each node, in the trees as they are."""


class Features(Keyed):
    """The features of a shard's words.

    Args:
        shard: The words.
        formulas: Those whose truth is a feature.

    Attributes:
        steps: Where the functions' steps lead.
        labels: For each node, the hash of the label given so far, or 0. The caller fills it in.
    """

    def __init__(self, shard: Shard, formulas: Sequence[Query]) -> None:
        # Unlike the heads themselves, the parents have no cycle.
        self.steps = Steps(shard, shard.attributes.geometry.parent)
        self.labels: Ints = np.zeros(shard.graph.size, np.uint64)
        self.row_count = shard.graph.word_count
        self._attributes = shard.attributes
        self._graph = shard.graph
        self._formulas = formulas
        self._checker = Checker(shard)
        self._known_values: dict[FeatureFunction, Ints] = {}

    def take_own_labels(self) -> None:
        """Fills in `labels` from the relations that the words have."""
        self.labels = self._column_hashes("deprel")
        self.labels[self._attributes.text("deprel").codes == 0] = 0

    def _labels_after(self, steps: tuple[str, ...], rows: WordSelection) -> Ints:
        return self.labels.take(self.steps.target(steps)[rows])

    def _all_targets(self, step: str) -> tuple[Ints, Ints]:
        words = self._graph.rows[: self.row_count]
        return self.steps.all_targets(step, words, self.steps.target((HEAD,)).take(words))

    def _in_trees(self, function: FeatureFunction) -> Ints:
        return self.values(function)

    def values(self, function: FeatureFunction) -> Ints:
        if function not in self._known_values:
            self._known_values[function] = self._evaluate(function)
        return self._known_values[function]

    def _evaluate(self, function: FeatureFunction) -> Ints:
        if function.property in POSITIONS:
            other = self.steps.target(function.steps or (HEAD,))
            return relative_position(
                function.property, self._graph.rows, other, self._graph.nowhere
            )
        if function.steps:
            own_values = self.values(function._replace(steps=()))
            return own_values.take(self.steps.target(function.steps))
        values = self._own_property(function)
        values[self._graph.nowhere] = 0
        return values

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
        if name == "tag_family":
            codes, tags = self._attributes.text("xpos")
            beginnings = text_hashes(tag[:_FAMILY_LENGTH] for tag in tags.values).take(codes)
            return mixed(combined(self._column_hashes("upos"), beginnings))
        if name == "outline":
            outline = self._column_hashes("upos")
            for step in (MARKER, FIRST_CHILD):
                outline = combined(outline, self.values(FeatureFunction((step,), "upos")))
            return mixed(outline)
        if name == "childno":
            return number_hashes(np.minimum(self.steps.child_counts, _MOST_CHILDREN))
        if name == "formula":
            return number_hashes(self._checker.truth(self._formulas[function.formula].core))
        return number_hashes(self.steps.target((LACKED_SIBLING[name],)) == self._graph.nowhere)

    def _column_hashes(self, key: str) -> Ints:
        codes, vocabulary = self._attributes.text(key)
        return text_hashes(vocabulary.values).take(codes)


def relative_position(name: str, words: Ints, others: Ints, nowhere: int) -> Ints:
    """On which side of each word the other lies (`attdir`), or how far away (`distance`)."""
    offset = others - words
    position: Ints
    if name == "attdir":
        position = offset > 0
    else:
        position = np.searchsorted(DISTANCE_BUCKETS, np.abs(offset), "right")
    return number_hashes(np.where(others == nowhere, -1, position))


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
