"""Finds the tags, relations, features and values of a query that occur nowhere in the data."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import whole_value
from arcwise.logic.language.keywords import ATTRIBUTES, STEPS
from arcwise.logic.language.recursion import recursive
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.column import ABSENT, Vocabulary
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.shard import Shard
from arcwise.treebank.spelling import did_you_mean

# Beside attributes, a value is looked for among the labels of arcs, or among a group's keys.
_BASIC_ARCS = "<>"
_ENHANCED_ARCS = "<E:>"
_ARC_NOUNS = {_BASIC_ARCS: "the relation", _ENHANCED_ARCS: "the enhanced relation"}
_KEY_NOUNS = {"feats": "the feature", "misc": "the MISC key", "sent": "the sentence comment"}
# What other tools call things.
_OTHER_NAMES = {
    "parent": "head",
    "gov": "head",
    "children": "child",
    "SpaceAfter": "misc.SpaceAfter",
}
# For a hint, so many of the values that do occur are kept.
_MOST_CANDIDATES = 100_000


class _Kind(Enum):
    NUMBER = auto()
    ANYTHING = auto()
    IN_MISC_TOO = auto()


class Wanted(NamedTuple):
    """Something that a query expects to find in the data."""

    place: str  # an attribute, a kind of arc, or a group and a dot for that group's keys
    value: str
    test: s.Regex | s.Values | _Kind | None = None  # None looks for the value itself


class Absent(NamedTuple):
    """What one shard lacks, and what it has in those places instead."""

    wanted: list[Wanted]
    vocabularies: dict[str, Vocabulary]

    @classmethod
    def of(cls, wanted: Iterable[Wanted], shard: Shard) -> "Absent":
        absent = cls([], {})
        for item in wanted:
            vocabulary = _vocabulary(shard, item.place)
            if item.test is _Kind.IN_MISC_TOO and _occurs(item, _vocabulary(shard, "misc.")):
                continue
            if not _occurs(item, vocabulary):
                absent.wanted.append(item)
                absent.vocabularies[item.place] = vocabulary
        return absent


def wanted_by(nodes: Iterable[s.Node]) -> list[Wanted]:
    """What these formulas and keys look for, each once."""
    return list(dict.fromkeys(item for node in nodes for item in _wanted(node)))


class AbsentValues:
    """Is told what each shard lacks, and keeps what all of them do."""

    def __init__(self, wanted: list[Wanted]) -> None:
        self._absent = wanted
        self._vocabularies: dict[str, list[Vocabulary]] = {}

    def add(self, absent: Absent) -> None:
        self._absent = [item for item in self._absent if item in absent.wanted]
        for place in {item.place for item in self._absent}:
            kept = self._vocabularies.setdefault(place, [])
            if sum(map(len, kept)) < _MOST_CANDIDATES:
                kept.append(absent.vocabularies[place])

    def diagnostics(self, where: str) -> list[Diagnostic]:
        """`where` says how much was looked at, as in `in the data`."""
        # A missing feature says enough; its values need no warnings of their own.
        keys = {item.place + item.value for item in self._absent if item.place.endswith(".")}
        items = (item for item in self._absent if item.place not in keys)
        return [Diagnostic("absent-value", self._message(item, where)) for item in items]

    def _message(self, item: Wanted, where: str) -> str:
        attribute = item.place.removeprefix("feats.")
        match item.test:
            case s.Regex():
                advice = "it has to match a whole value"
                return f"{attribute}~/{item.value}/ matches nothing {where}; {advice}"
            case s.Values(file=file) if file:
                return f"no line of {file} is a value of {attribute} {where}"
            case _Kind.NUMBER:
                return f"{attribute} is never a number {where}"
            case _Kind.ANYTHING:
                return f"there is no enhanced graph {where}"
            case _Kind.IN_MISC_TOO:
                return f"{item.value} is in neither FEATS nor MISC {where}{self._hint(item)}"
        value = f"{item.value}:*" if item.test else item.value
        if item.place in _ARC_NOUNS:
            subject = f"{_ARC_NOUNS[item.place]} {value}"
        elif item.place.endswith("."):
            group = item.place.split(".")[-2]
            subject = f"{_KEY_NOUNS[group]} {value}"
        else:
            subject = f"{attribute}={value}"
            if item.value == ABSENT:
                return f"{subject} holds nowhere, since _ means absent; write !{attribute}=*"
        return f"{subject} occurs nowhere {where}{self._hint(item)}"

    def _hint(self, item: Wanted) -> str:
        place, value, _ = item
        is_key = place.endswith(".")
        if is_key and value in ATTRIBUTES:
            return f"; only a formula has the attribute {value}, and it is no feature"
        if is_key and value.lower() in ATTRIBUTES:
            return f"; did you mean {value.lower()}?"
        if (is_key or place in _ARC_NOUNS) and value in _OTHER_NAMES:
            return f"; did you mean {_OTHER_NAMES[value]}?"

        candidates: set[str] = set()
        for vocabulary in self._vocabularies.get(place, ()):
            candidates.update(vocabulary.values[1:], *vocabulary.sets.values())
        if place == _BASIC_ARCS:
            candidates.update(step for step in STEPS if not step.startswith("E:"))
        elif place == _ENHANCED_ARCS:
            candidates.update(step.removeprefix("E:") for step in STEPS if step.startswith("E:"))
        elif place == "sent.":
            candidates.update(["length", "id"])
        elif item.test is _Kind.IN_MISC_TOO:
            candidates.update(["form", "lemma", "upos", "xpos"])
        return did_you_mean(value, candidates)


@recursive
def _wanted(node: s.Node) -> list[Wanted]:
    """Definitions are passed over: a rule file is written for many treebanks."""
    if isinstance(node, s.Defined):
        return []
    # A feature comes before its values.
    inner = [item for child in node.children for item in _wanted(child)]
    match node:
        case s.Attribute(key) if key not in NUMBERS and key != "sent.id":
            return list(_item_key(key))
        case s.OneOf(attribute, values) | s.NoneOf(attribute, values):
            return [*inner, *_values(attribute.key, values)]
        case s.ValueTest(s.Call("whole", (s.Attribute(key),)), _, s.Values() as values):
            return [*inner, *_values(key, values)]
        case s.Call("else", choices):
            # It is the purpose of `else` that the earlier values may be absent.
            read = [choice for choice in choices if not isinstance(choice, s.Literal)]
            return _either_item(read) or (_wanted(read[-1]) if read else [])
        case s.Call("if", (s.Not(s.Regex()), value)):
            # Such a condition guards against odd values, which need not occur.
            return _wanted(value)
        case s.Sum(added, subtracted):
            return [*_numbers([*added, *subtracted]), *inner]
        case s.Call("if", (s.Or(), s.Joined() as joined, s.Sum())):
            # This is a key that adds numbers and joins texts, so that it needs neither.
            return _wanted(joined)
        case s.Call("extract", (s.Attribute() as attribute, s.Pattern(pattern, ignore_case))):
            return _wanted(s.Regex(attribute, pattern, ignore_case))
        case s.Regex(attribute, pattern):
            return [Wanted(attribute.key, pattern, node), *inner]
        case s.Compare(left, _, right):
            return [*_numbers([left, right]), *inner]
        case s.Arc(True, None):
            return [Wanted(_ENHANCED_ARCS, "", _Kind.ANYTHING)]
        case s.Arc(enhanced, s.Values() as relations):
            return list(_values(_ENHANCED_ARCS if enhanced else _BASIC_ARCS, relations))
    return inner


def _either_item(choices: list[s.Node]) -> list[Wanted]:
    """For one key in FEATS or else in MISC, as Grew reads a feature, that one of them has it."""
    match [item for choice in choices for item in _wanted(choice)]:
        case [Wanted("feats.", feature), Wanted("misc.", key)] if feature == key:
            return [Wanted("feats.", feature, _Kind.IN_MISC_TOO)]
    return []


def _numbers(terms: Iterable[s.Term]) -> Iterator[Wanted]:
    """For those of the terms that are attributes with any text, that some value is a number."""
    for term in terms:
        if isinstance(term, s.Attribute) and term.key not in NUMBERS:
            yield Wanted(term.key, "", _Kind.NUMBER)


def _item_key(key: str) -> Iterator[Wanted]:
    """For an attribute such as `feats.Case`, that FEATS has such a key."""
    prefix = "token." if key.startswith("token.") else ""
    group, _, name = key.removeprefix(prefix).partition(".")
    if name and group in _KEY_NOUNS:
        yield Wanted(f"{prefix}{group}.", name)


def _values(place: str, values: s.Values) -> Iterator[Wanted]:
    if values.file:
        yield Wanted(place, "", values)
        return
    for value in sorted(values.exact):
        yield Wanted(place, value)
    for family in sorted(values.families):
        yield Wanted(place, family, s.Values(frozenset(), frozenset([family])))


def _vocabulary(shard: Shard, place: str) -> Vocabulary:
    if place == _ENHANCED_ARCS:
        return shard.enhanced.labels.vocabulary
    if place == _BASIC_ARCS:
        return shard.attributes.text("deprel").vocabulary
    if place.endswith("."):
        return shard.attributes.items(place.removesuffix(".")).keys.vocabulary
    return shard.attributes.text(place).vocabulary


def _occurs(item: Wanted, vocabulary: Vocabulary) -> bool:
    match item.test:
        case s.Regex() as regex:
            passes = vocabulary.satisfying(lambda values: values.matching(whole_value(regex)))
        case s.Values(exact, families):
            passes = vocabulary.accepting(exact, families)
        case _Kind.NUMBER:
            passes = ~np.isnan(vocabulary.numbers)
        case _Kind.ANYTHING:
            return any(vocabulary.values[1:])
        case _:
            if vocabulary.code(item.value):
                return True
            passes = vocabulary.accepting(frozenset([item.value]))
    return bool(passes.any())
