"""The feature functions of Rosa and Mareček's labeller, and a few more, for all words at once.

A value is a 64-bit hash of its text, and a feature is a hash of its template and values. Stored
models hold those hashes, so a change to any of them needs a new model version.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from arcwise.logic.checker.model_checker import Checker
from arcwise.models.templates import COLUMNS, HEAD, Function, Template
from arcwise.query.hits import Query
from arcwise.treebank.arrays import (
    Ints,
    mixed,
    offsets,
    ranks_in_runs,
    run_starts,
    spread,
    stable_order,
    where,
)
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

_MARKERS = frozenset(("ADP", "SCONJ", "PART"))
_DISTANCES = np.array([1, 2, 3, 4, 6, 11])
# Of the words that b, c or s reach, so many are read, and so many different values kept.
_MOST_WORDS = 32
_MOST_VALUES = 8
_ODD = np.uint64(0x9E3779B97F4A7C15)

Rows = Ints | slice


def hashed(texts: Iterable[str]) -> Ints:
    return np.array([xxh3_64_intdigest(text.encode()) for text in texts], np.uint64)


class Features:
    """`labels` has the hash of each label given so far; the caller fills it in."""

    def __init__(self, shard: Shard, formulas: Sequence[Query]) -> None:
        self._attributes = shard.attributes
        self._graph = shard.graph
        self._formulas = formulas
        self._checker = Checker(shard)
        # Unlike the heads themselves, these have no cycle.
        self._head: Ints = shard.attributes.geometry.parent
        self._values: dict[Function, Ints] = {}
        self._places: dict[tuple[str, ...], Ints] = {(): shard.graph.rows}
        self.labels: Ints = np.zeros(shard.graph.size, np.uint64)

    def keys(self, template: Template, words: Rows) -> Ints:
        """Each word's feature, from those of the template's functions that have one value."""
        key = _seed(template)
        for function in template:
            if function.property == "label":
                key = _joined(key, self.labels.take(self._place(function.steps)[words]))
            elif not function.is_spread():
                key = _joined(key, self._value(function)[words])
        return key * _ODD

    def strips(self, template: Template) -> Iterator[tuple[Rows, Ints]]:
        """All of a template's features, as words and their keys, with no word twice in a strip."""
        words = slice(self._graph.word_count)
        keys = self.keys(template, words)
        several = next((function for function in template if function.is_spread()), None)
        if several is None:
            yield words, keys
            return
        owner, reached = self._reached(several.steps[0])
        distinct, codes = np.unique(
            self._value(several._replace(steps=several.steps[1:])), return_inverse=True
        )
        pairs = np.sort(owner * len(distinct) + codes.take(reached))
        owner, codes = np.divmod(pairs[run_starts(pairs)], len(distinct))
        keys = np.broadcast_to(keys, self._graph.word_count).take(owner)
        keys = _joined(keys, distinct.take(codes)) * _ODD
        rank = ranks_in_runs(owner)
        for number in range(_MOST_VALUES):
            chosen = where(rank == number)
            yield owner.take(chosen), keys.take(chosen)

    def waves(self) -> list[Ints]:
        """The words in groups, each after its head and its left sibling."""
        nowhere = self._graph.nowhere
        (children, _) = self._children
        wave = np.zeros(self._graph.size, np.intp)
        jump = self._head
        wave[children] = ranks_in_runs(self._head.take(children)) + 1
        while jump.min() < nowhere:
            wave = wave + wave.take(jump)
            jump = jump.take(jump)
        wave = wave[: self._graph.word_count]
        return np.split(stable_order(wave), offsets(np.bincount(wave))[1:-1])

    @lazy
    def _children(self) -> tuple[Ints, Ints]:
        """The words in the order of their heads, and where each head's words start."""
        attached = where(self._head != self._graph.nowhere)
        heads = self._head.take(attached)
        bounds = offsets(np.bincount(heads, minlength=self._graph.size))
        return attached.take(stable_order(heads)), bounds

    def _reached(self, step: str) -> tuple[Ints, Ints]:
        words = self._graph.rows[: self._graph.word_count]
        heads = self._head.take(words)
        if step == "b":
            sizes = np.where(heads == self._graph.nowhere, 0, np.abs(heads - words) - 1)
            return spread(np.minimum(words, heads) + 1, np.minimum(sizes, _MOST_WORDS))
        (children, bounds) = self._children
        above = words if step == "c" else heads
        owner, items = spread(bounds[above], np.minimum(np.diff(bounds)[above], _MOST_WORDS))
        others = children.take(items) != owner
        return owner[others], children.take(items[others])

    def _place(self, steps: tuple[str, ...]) -> Ints:
        if steps not in self._places:
            self._places[steps] = (
                self._place(steps[-1:]).take(self._place(steps[:-1]))
                if steps[1:]
                else self._step(steps[0])
            )
        return self._places[steps]

    def _step(self, step: str) -> Ints:
        graph = self._graph
        head = self._head
        (children, _) = self._children
        if step in (HEAD, "G"):
            return head if step == HEAD else head.take(head)
        if step in "pf":
            return graph.prev if step == "p" else graph.next
        target = np.full(graph.size, graph.nowhere)
        if step in "lr":
            later = where(~run_starts(head.take(children)))
            left = children.take(later - 1)
            right = children.take(later)
            target[right if step == "l" else left] = left if step == "l" else right
            return target
        upos = self._attributes.text("upos")
        wanted = upos.vocabulary.accepting(_MARKERS if step == "m" else frozenset(["PUNCT"]))
        children = children[upos.having(wanted if step == "m" else ~wanted).take(children)]
        first = children[run_starts(head.take(children))]
        target[head.take(first)] = first
        return target

    def _value(self, function: Function) -> Ints:
        if function not in self._values:
            if function.property in ("attdir", "distance"):
                value = self._relative(function.property, self._place(function.steps or (HEAD,)))
            elif function.steps:
                value = self._value(function._replace(steps=())).take(self._place(function.steps))
            else:
                value = self._property(function)
                value[self._graph.nowhere] = 0
            self._values[function] = value
        return self._values[function]

    def _relative(self, name: str, other: Ints) -> Ints:
        gap = other - self._graph.rows
        value = gap > 0 if name == "attdir" else np.searchsorted(_DISTANCES, np.abs(gap), "right")
        return _numbers(np.where(other == self._graph.nowhere, -1, value))

    def _property(self, function: Function) -> Ints:
        name = function.property
        nowhere = self._graph.nowhere
        if name in COLUMNS:
            return self._text(name, lower=name == "form")
        if name == "suffix":
            return self._text("form", lower=True, start=-3)
        if name == "coarse_tag":
            return mixed(_joined(self._text("upos"), self._text("feats.Case")))
        if name == "childno":
            return _numbers(np.minimum(np.diff(self._children[1]), 5))
        if name == "formula":
            return _numbers(self._checker.truth(self._formulas[function.formula].core))
        if name == "outline":
            marker, first = (self._value(Function((step,), "upos")) for step in "me")
            return mixed(_joined(_joined(self._text("upos"), marker), first))
        return _numbers(self._place(("l" if name == "isfirstchild" else "r",)) == nowhere)

    def _text(self, key: str, *, lower: bool = False, start: int = 0) -> Ints:
        codes, vocabulary = self._attributes.text(key)
        values = (value[start:].lower() if lower else value for value in vocabulary.values)
        return hashed(values).take(codes)


def _seed(template: Template) -> Ints:
    return hashed([" ".join(".".join([*f.steps, f.property, str(f.formula)]) for f in template)])


def _joined(key: Ints, value: Ints) -> Ints:
    joined: Ints = key * _ODD + value
    return joined


def _numbers(values: Ints) -> Ints:
    return mixed((values.astype(np.int64) + 2).astype(np.uint64))
