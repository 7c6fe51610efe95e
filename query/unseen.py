"""Finds the tags, relations, features and values of a query that occur nowhere in the data."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from arcwise.logic import syntax as s
from arcwise.logic.errors import did_you_mean
from arcwise.logic.lexicon import STEPS
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.column import ABSENT, Vocabulary
from arcwise.treebank.shard import Shard

_GROUPS = {"feats": "the feature", "misc": "the MISC key", "sent": "the sentence comment"}
_ARCS = {"<>": "the relation", "<E:>": "the enhanced relation"}
_MOST_CANDIDATES = 100_000


class Mention(NamedTuple):
    """A value that is looked for in a place: an attribute, a kind of arc, or a group's keys."""

    place: str
    value: str
    is_family: bool = False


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

    def warnings(self) -> list[str]:
        # A missing feature says enough; its values need no warnings of their own.
        absent_keys = {
            f"{place}{value}" for place, value, _ in self._missing if place.endswith(".")
        }
        return [self._warning(m) for m in self._missing if m.place not in absent_keys]

    def _warning(self, mention: Mention) -> str:
        place, value, is_family = mention
        candidates: Iterable[str] = self._candidates.get(place, ())
        shown = f"{value}:*" if is_family else value
        if place in _ARCS:
            steps = [
                step.removeprefix("E:") for step in STEPS if step.startswith("E:") == ("E" in place)
            ]
            subject, candidates = f"{_ARCS[place]} {shown}", chain(candidates, steps)
        elif place.endswith("."):
            subject = f"{_GROUPS[place.split('.')[-2]]} {shown}"
        else:
            attribute = place.removeprefix("feats.")
            subject = f"{attribute}={shown}"
            if value == ABSENT:
                return f"{subject} holds nowhere, since _ means absent; write !{attribute}=*"
        return f"{subject} occurs nowhere in the data{did_you_mean(value, candidates)}"


def _mentions(node: s.Node) -> Iterator[Mention]:
    """Definitions are passed over: a rule file is written for many treebanks."""
    place, wanted = "", None
    match node:
        case s.Defined():
            return
        case s.Attribute(key) if key not in NUMBERS and key != "sent.id":
            prefix = "token." if key.startswith("token.") else ""
            group, _, name = key.removeprefix(prefix).partition(".")
            if name and group in _GROUPS:
                yield Mention(f"{prefix}{group}.", name)
        case s.OneOf(attribute, values) | s.NoneOf(attribute, values) if not values.file:
            place, wanted = attribute.key, values
        case s.Arc(enhanced, relations):
            place, wanted = "<E:>" if enhanced else "<>", relations
    for child in node.children:
        yield from _mentions(child)
    if wanted:
        yield from (Mention(place, value) for value in sorted(wanted.exact))
        yield from (Mention(place, value, True) for value in sorted(wanted.families))


def _vocabulary(shard: Shard, place: str) -> Vocabulary:
    if place == "<E:>":
        return shard.enhanced.labels.vocabulary
    if place.endswith("."):
        return shard.attributes.items(place[:-1]).keys.vocabulary
    return shard.attributes.text("deprel" if place == "<>" else place).vocabulary


def _occurs(mention: Mention, vocabulary: Vocabulary) -> bool:
    families = frozenset([mention.value] if mention.is_family else [])
    return bool(vocabulary.accepting(frozenset([mention.value]), families).any())
