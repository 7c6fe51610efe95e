"""Finds the tags, relations, features and values of a query that occur nowhere in the data."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import whole_value
from arcwise.logic.language.keywords import ATTRIBUTES, STEPS
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.column import ABSENT, Vocabulary
from arcwise.treebank.shard import Shard
from arcwise.treebank.spelling import did_you_mean

_GROUPS = {"feats": "the feature", "misc": "the MISC key", "sent": "the sentence comment"}
_ARCS = {"<>": "the relation", "<E:>": "the enhanced relation"}
_OTHER_NAMES = {
    "parent": "head",
    "gov": "head",
    "children": "child",
    "SpaceAfter": "misc.SpaceAfter",
}
_MOST_CANDIDATES = 100_000


class Mention(NamedTuple):
    """What is looked for in a place: an attribute, a kind of arc, or a group's keys."""

    place: str
    value: str
    # A pattern, a family or list of values, or "number" or "any"; None for the value itself.
    test: s.Regex | s.Values | str | None = None


class Unseen:
    """Shown each shard in turn, it keeps the mentions that none has had."""

    def __init__(self, nodes: Iterable[s.Node]) -> None:
        self._missing = [*dict.fromkeys(mention for node in nodes for mention in _mentions(node))]
        self._candidates: dict[str, set[str]] = {}

    def look(self, shard: Shard) -> None:
        for place in {mention.place for mention in self._missing}:
            vocabulary = _vocabulary(shard, place)
            wanted = {mention for mention in self._missing if mention.place == place}
            found = {mention for mention in wanted if _occurs(mention, vocabulary)}
            self._missing = [mention for mention in self._missing if mention not in found]
            if found != wanted:
                self._offer(place, chain(vocabulary.values[1:], *vocabulary.sets.values()))

    def merge(self, other: "Unseen") -> None:
        """Take in what a copy of this has seen elsewhere."""
        self._missing = [mention for mention in self._missing if mention in other._missing]
        for place in {mention.place for mention in self._missing}:
            self._offer(place, other._candidates.get(place, ()))

    def _offer(self, place: str, values: Iterable[str]) -> None:
        candidates = self._candidates.setdefault(place, set())
        if len(candidates) < _MOST_CANDIDATES:
            candidates.update(values)

    def warnings(self, where: str = "in the data") -> list[str]:
        # A missing feature says enough; its values need no warnings of their own.
        absent_keys = {
            f"{place}{value}" for place, value, _ in self._missing if place.endswith(".")
        }
        return [self._warning(m, where) for m in self._missing if m.place not in absent_keys]

    def _warning(self, mention: Mention, where: str) -> str:
        place, value, test = mention
        attribute = place.removeprefix("feats.")
        match test:
            case s.Regex():
                return (
                    f"{attribute}~/{value}/ matches nothing {where}; it has to match a whole value"
                )
            case s.Values(file=file) if file:
                return f"no line of {file} is a value of {attribute} {where}"
            case "number":
                return f"{attribute} is never a number {where}"
            case "any":
                return f"there is no enhanced graph {where}"
        candidates: Iterable[str] = self._candidates.get(place, ())
        shown = f"{value}:*" if test else value
        hint = ""
        if place in _ARCS:
            steps = [
                step.removeprefix("E:") for step in STEPS if step.startswith("E:") == ("E" in place)
            ]
            subject = f"{_ARCS[place]} {shown}"
            candidates = chain(candidates, steps)
            hint = _OTHER_NAMES.get(value, "")
        elif place.endswith("."):
            subject = f"{_GROUPS[place.split('.')[-2]]} {shown}"
            candidates = chain(candidates, ["length", "id"] if place == "sent." else [])
            hint = value.lower() if value.lower() in ATTRIBUTES else _OTHER_NAMES.get(value, "")
        else:
            subject = f"{attribute}={shown}"
            if value == ABSENT:
                return f"{subject} holds nowhere, since _ means absent; write !{attribute}=*"
        advice = f"; did you mean {hint}?" if hint else did_you_mean(value, candidates)
        return f"{subject} occurs nowhere {where}{advice}"


def _mentions(node: s.Node) -> Iterator[Mention]:
    """Definitions are passed over: a rule file is written for many treebanks."""
    place = ""
    wanted = None
    match node:
        case s.Defined():
            return
        case s.Attribute(key) if key not in NUMBERS and key != "sent.id":
            prefix = "token." if key.startswith("token.") else ""
            group, _, name = key.removeprefix(prefix).partition(".")
            if name and group in _GROUPS:
                yield Mention(f"{prefix}{group}.", name)
        case s.OneOf(attribute, values) | s.NoneOf(attribute, values):
            place = attribute.key
            wanted = values
        case s.Regex(attribute, pattern):
            yield Mention(attribute.key, pattern, node)
        case s.Compare(left, _, right):
            keys = (side.key for side in (left, right) if isinstance(side, s.Attribute))
            yield from (Mention(key, "", "number") for key in keys if key not in NUMBERS)
        case s.Arc(True, None):
            yield Mention("<E:>", "", "any")
        case s.Arc(enhanced, relations):
            place = "<E:>" if enhanced else "<>"
            wanted = relations
    for child in node.children:
        yield from _mentions(child)
    if wanted and wanted.file:
        yield Mention(place, "", wanted)
    elif wanted:
        yield from (Mention(place, value) for value in sorted(wanted.exact))
        for family in sorted(wanted.families):
            yield Mention(place, family, s.Values(frozenset(), frozenset([family])))


def _vocabulary(shard: Shard, place: str) -> Vocabulary:
    if place == "<E:>":
        return shard.enhanced.labels.vocabulary
    if place.endswith("."):
        return shard.attributes.items(place[:-1]).keys.vocabulary
    return shard.attributes.text("deprel" if place == "<>" else place).vocabulary


def _occurs(mention: Mention, vocabulary: Vocabulary) -> bool:
    match mention.test:
        case s.Regex() as regex:
            passes = vocabulary.satisfying(lambda values: values.matching(whole_value(regex)))
        case s.Values(exact, families):
            passes = vocabulary.accepting(exact, families)
        case "number":
            passes = ~np.isnan(vocabulary.numbers)
        case "any":
            return any(vocabulary.values[1:])
        case _:
            passes = vocabulary.accepting(frozenset([mention.value]))
    return bool(passes.any())
