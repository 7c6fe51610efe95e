"""Grew's edges as paths and arcs. To Grew, each item of DEPS is an edge beside the basic ones."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew.features import Value, all_of, any_of, exactly
from arcwise.treebank.universal import RELATIONS, SUD_RELATIONS, main_type

FEATURES = ("label", "1", "2", "deep", "type", "enhanced")
ANY_LABEL = exactly([])

_ENHANCED = "E:"
_PARTS = {"1": "main_type", "2": "subtype", "deep": "deep"}
# With Grew's configuration for UD, `@` is a character like any other.
_PARTS_IN_UD = {"1": s.Pattern("([^:/]*).*"), "2": s.Pattern("[^:/]*:([^/]*).*")}
_STARTS_WITH_SMALL_LETTER = re.compile(r"([a-z]|\[[a-z]+\])(?![?*{])[^|]*")
_TYPE = s.Pattern("[^/]*/(.*)")


class Labels(NamedTuple):
    """The labels that an edge may have.

    Attributes:
        basic: Those in DEPREL, ANY_LABEL, or None if it cannot be a basic arc.
        enhanced: The same for DEPS.
        further: The tests that these two do not settle.
    """

    basic: s.Values | None = ANY_LABEL
    enhanced: s.Values | None = ANY_LABEL
    further: tuple[c.Test, ...] = ()

    @classmethod
    def passing(cls, tests: Iterable[c.Test], splits_deep: bool) -> "Labels":
        labels = cls()
        for test in tests:
            labels = labels._narrowed(test, splits_deep)
        return labels

    def _narrowed(self, test: c.Test, splits_deep: bool) -> "Labels":
        if test.feature == "enhanced":
            if test.operator == c.ABSENT:
                return self._replace(enhanced=None)
            if test.operator == c.PRESENT or (test.operator, test.values) == ("=", ("yes",)):
                return self._replace(basic=None)
        texts = [value for value in test.values if isinstance(value, str)]
        is_open = {self.basic, self.enhanced} <= {ANY_LABEL, None}
        if is_open and test.operator == "=" and len(texts) == len(test.values):
            if test.feature == "label":
                basic = [text for text in texts if not text.startswith(_ENHANCED)]
                enhanced = [text.removeprefix(_ENHANCED) for text in texts if text not in basic]
                return self._within(exactly(basic), exactly(enhanced))
            if test.feature == "1" and splits_deep and all(map(str.isalnum, texts)):
                families = s.Values(frozenset(), frozenset(texts))
                return self._within(families, families)
        labels = self._replace(further=(*self.further, test))
        return labels._replace(enhanced=None) if _rules_out_enhanced(test) else labels

    def _within(self, basic: s.Values, enhanced: s.Values) -> "Labels":
        """Here, values that list nothing rule their layer out."""
        return Labels(
            basic if self.basic and basic is not ANY_LABEL else None,
            enhanced if self.enhanced and enhanced is not ANY_LABEL else None,
            self.further,
        )

    @property
    def may_be_several(self) -> bool:
        """Whether more than one arc between the same two nodes could fit."""
        if self.enhanced is None:
            return False
        return self.basic is not None or len(self.enhanced.exact) != 1

    @property
    def is_never_at_top(self) -> bool:
        """Whether they are all relations that no valid tree has below node 0."""
        layers = [layer for layer in (self.basic, self.enhanced) if layer]
        if ANY_LABEL in layers:
            return False
        labels = {label for layer in layers for label in layer.exact | layer.families}
        return set(map(main_type, labels)) <= (RELATIONS | SUD_RELATIONS) - {"root"}

    def path(self, *, upward: bool) -> s.Path:
        """From the head to the dependent, or back."""
        steps: list[s.Path] = []
        for is_enhanced, layer in ((False, self.basic), (True, self.enhanced)):
            if layer is ANY_LABEL:
                plain = s.HEAD if upward else s.CHILD
                steps.append(s.Arc(True, None, upward) if is_enhanced else plain)
            elif layer:
                arcs = [s.Arc(is_enhanced, label) for label in _one_by_one(layer)]
                steps += map(s.Converse, arcs) if upward else arcs
        if not steps:
            return s.Test(s.FALSE)
        return steps[0] if len(steps) == 1 else s.Either(tuple(steps))

    def below_node_0(self) -> s.Formula:
        """Holds at a node that has such an arc from node 0."""
        parts: list[s.Formula] = []
        if self.basic is ANY_LABEL:
            parts.append(s.Flag("root"))
        elif self.basic:
            parts.append(all_of([s.Flag("root"), s.OneOf(s.Attribute("deprel"), self.basic)]))
        if self.enhanced is ANY_LABEL:
            parts.append(s.OneOf(s.Attribute("deps"), s.Values(frozenset(), frozenset(["0"]))))
        elif self.enhanced:
            parts.append(s.OneOf(s.Attribute("deps"), _prefixed("0:", self.enhanced)))
        return any_of(parts)

    def of_arc(self, arc: str) -> s.Formula:
        """Holds if the arc of this name has one of the labels, whatever the further tests say."""
        label = s.ArcLabel(arc, shows_layer=True)
        if self.basic is ANY_LABEL or self.enhanced is None:
            return s.TRUE
        if self.enhanced is ANY_LABEL:
            return is_enhanced(label)
        if self.basic is self.enhanced:
            return s.ValueTest(s.ArcLabel(arc, shows_layer=False), "=", self.enhanced)
        enhanced = _prefixed(_ENHANCED, self.enhanced)
        basic = self.basic or exactly([])
        both = s.Values(basic.exact | enhanced.exact, basic.families | enhanced.families)
        return s.ValueTest(label, "=", both)


def _rules_out_enhanced(test: c.Test) -> bool:
    """Whether the label has to match an expression that plainly cannot start with `E:`."""
    return (test.feature, test.operator) == ("label", "=") and all(
        isinstance(value, s.Pattern)
        and not value.ignore_case
        and _STARTS_WITH_SMALL_LETTER.fullmatch(value.pattern)
        for value in test.values
    )


def is_enhanced(label: s.Term) -> s.Formula:
    return s.ValueTest(label, "=", s.Values(frozenset(), frozenset(["E"])))


def feature_of_label(label: s.Term, relation: s.Term, feature: str, splits_deep: bool) -> Value:
    """One of FEATURES. `label` has `E:` before an enhanced arc's, and `relation` has not."""
    if feature == "label":
        return Value(label)
    if feature == "enhanced":
        return Value(None) if label is relation else Value(s.Literal("yes"), is_enhanced(label))
    if feature == "type":
        return Value(s.Call("extract", (relation, _TYPE)))
    if splits_deep:
        return Value(s.Call(_PARTS[feature], (relation,)))
    if feature == "deep":
        return Value(None)
    return Value(s.Call("extract", (relation, _PARTS_IN_UD[feature])))


def _one_by_one(labels: s.Values) -> list[s.Values]:
    families = [s.Values(frozenset(), frozenset([family])) for family in sorted(labels.families)]
    return [exactly([label]) for label in sorted(labels.exact)] + families


def _prefixed(prefix: str, labels: s.Values) -> s.Values:
    exact = frozenset(prefix + label for label in labels.exact)
    return s.Values(exact, frozenset(prefix + family for family in labels.families))
