"""Keeps each mention of an entity on its words, with its head and its links."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, NamedTuple

from arcwise.repair.annotation.documents import LINK_KEYS
from arcwise.repair.annotation.entity_brackets import (
    COREFUD_FIELDS,
    Mention,
    has_brackets,
    read_mentions,
    write_mentions,
)
from arcwise.repair.annotation.lineage import Lineage
from arcwise.repair.rows import PassedOver, Row

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

ENTITY = "Entity"
_LINK_TARGET = re.compile(r".*<([^:]*)")
_COREFUD_ID = re.compile(r".*[ec]\d+")
_NUMBERS = re.compile(r"\d+(,\d+)*")


class _Scheme(NamedTuple):
    """What the fields of an opening bracket mean.

    Attributes:
        names: The fields, or nothing if they are not known.
    """

    names: list[str]

    @classmethod
    def of(cls, declared: str | None, mentions: Sequence[Mention]) -> "_Scheme":
        if declared:
            return cls(declared.split("-"))
        if all(_COREFUD_ID.fullmatch(mention.fields[0]) for mention in mentions):
            return cls(COREFUD_FIELDS.split("-"))
        return cls([])

    @property
    def is_corefud(self) -> bool:
        """Only CorefUD has mentions in parts, and only it forbids two mentions on one span."""
        return "eid" in self.names

    def starts_with_id(self, mention: Mention) -> bool:
        """If it does, the closing bracket has only that."""
        if self.names:
            return self.names[0] in ("eid", "GRP")
        return mention.fields[0].isdecimal()

    def entity(self, mention: Mention) -> str:
        values = dict(zip(self.names, mention.fields, strict=False))
        return values.get("GRP", mention.fields[0])


class _MentionFollower:
    """Rewrites `Entity` and the links beside it, once the edit has changed the nodes."""

    def __init__(self, draft: "Draft", lineage: Lineage, nodes: Sequence[Row]) -> None:
        self._draft = draft
        self._lineage = lineage
        self._nodes = nodes
        self._place = {node: place for place, node in enumerate(nodes)}
        self._descendants = {heir for node in lineage.old_nodes for heir in lineage.heirs(node)}
        self._old = read_mentions([draft.item(node, ENTITY) for node in lineage.old_nodes])
        self._scheme = _Scheme.of(draft.document().entity_fields, self._old)

    def follow(self) -> None:
        """Raises PassedOver if the mentions cannot be written on the new nodes."""
        followed = [(old, self._followed(old)) for old in self._old]
        kept = [(old, new) for old, new in followed if new]
        remaining = {self._scheme.entity(old) for old, _ in kept}
        for entity in {self._scheme.entity(old) for old in self._old} - remaining:
            if self._draft.document().may_link_to(entity):
                raise PassedOver("a Bridge or SplitAnte may need the mention that it would delete")
        if self._scheme.is_corefud:
            _require_no_new_clash(kept)
        self._write([new for _, new in kept])
        for key in LINK_KEYS:
            self._move_links(key, followed)

    def _followed(self, mention: Mention) -> Mention | None:
        """The mention on the new nodes, or None if all its nodes are gone."""
        places = sorted({place for part in mention.parts for place in self._places_of(part)})
        if not places:
            return None
        parts = _runs(places)
        if len(parts) > len(mention.parts) and not self._scheme.is_corefud:
            raise PassedOver("it would break up a mention of an entity")
        old_nodes = [self._lineage.old_nodes[place] for place in mention.places]
        nodes = [self._nodes[place] for place in places]
        fields = mention.fields
        if nodes != old_nodes:
            fields = self._followed_fields(mention.fields, old_nodes, nodes)
        closes_in_full = mention.closes_in_full
        if len(old_nodes) == 1:
            # It has had no closing bracket to go by.
            closes_in_full = not self._scheme.starts_with_id(mention)
        return Mention(fields, parts, closes_in_full)

    def _places_of(self, part: range) -> list[int]:
        """Where the heirs of these old nodes are, with any new nodes that came between them."""
        old_nodes = self._lineage.old_nodes[part.start : part.stop]
        heirs = {heir for node in old_nodes for heir in self._lineage.heirs(node)}
        places = sorted(self._place[heir] for heir in heirs)
        for left, right in pairwise(list(places)):
            between = range(left + 1, right)
            if all(self._joins_mention(self._nodes[place]) for place in between):
                places += between
        return places

    def _joins_mention(self, node: Row) -> bool:
        is_new = node not in self._descendants
        # Outside CorefUD a mention is one of words, so an empty node makes no gap in it.
        return is_new or not (node.is_word or self._scheme.is_corefud)

    def _followed_fields(
        self, fields: list[str], old_nodes: list[Row], nodes: list[Row]
    ) -> list[str]:
        if not self._scheme.names and any(map(_NUMBERS.fullmatch, fields[2:])):
            raise PassedOver("no `# global.Entity` says what the numbers in Entity mean")
        followed = list(fields)
        for index, (name, value) in enumerate(zip(self._scheme.names, fields, strict=False)):
            if not _NUMBERS.fullmatch(value):
                continue
            if name == "head":
                followed[index] = self._followed_numbers(value, old_nodes, nodes, is_span=False)
            elif name in ("minspan", "MIN"):
                # GUM counts only words.
                old_words = [node for node in old_nodes if node.is_word] or old_nodes
                words = [node for node in nodes if node.is_word] or nodes
                followed[index] = self._followed_numbers(value, old_words, words, is_span=True)
        return followed

    def _followed_numbers(
        self, value: str, old_nodes: list[Row], nodes: list[Row], *, is_span: bool
    ) -> str:
        """A field that counts within the mention, from 1. A span takes both halves of a split."""
        numbers = map(int, value.split(","))
        counted = [old_nodes[number - 1] for number in numbers if 0 < number <= len(old_nodes)]
        chosen = {self._lineage.successor(node) for node in counted}
        if is_span:
            chosen.update(heir for node in counted for heir in self._lineage.heirs(node))
        if chosen.isdisjoint(nodes):
            chosen = {self._syntactic_head(nodes)}
        return ",".join(str(number) for number, node in enumerate(nodes, 1) if node in chosen)

    def _syntactic_head(self, nodes: list[Row]) -> Row:
        """The first word that hangs from outside the mention. Punctuation is the last resort."""
        ids = {node.id for node in nodes}

        def unfitness(node: Row) -> tuple[bool, bool, bool]:
            is_punctuation = self._draft.get(node, "upos") == "PUNCT"
            return not node.is_word, is_punctuation, self._draft.get(node, "head") in ids

        return min(nodes, key=unfitness)

    def _write(self, mentions: list[Mention]) -> None:
        """A node whose brackets stay the same keeps them in the order that they had."""
        old_nodes = self._lineage.old_nodes
        old_values = dict(zip(old_nodes, write_mentions(self._old, len(old_nodes)), strict=True))
        values = write_mentions(mentions, len(self._nodes))
        for place, node in enumerate(self._nodes):
            present = self._draft.item(node, ENTITY)
            if node not in old_values and present and values[place]:
                raise PassedOver("a new word would lose the Entity that the edit gives it")
            if values[place] != old_values.get(node, ""):
                self._draft.put_item(node, ENTITY, values[place])
            elif node in old_values:
                values[place] = present
        # Brackets cannot tell apart mentions of one entity that interlock.
        reread = read_mentions(values)
        if _sorted(reread) != _sorted(mentions):
            raise PassedOver("two mentions of one entity would cross")

    def _move_links(self, key: str, followed: list[tuple[Mention, Mention | None]]) -> None:
        links: defaultdict[Row, list[str]] = defaultdict(list)
        for place, node in enumerate(self._lineage.old_nodes):
            for link in filter(None, self._draft.item(node, key).split(",")):
                holder = self._holder_of(link, place, followed)
                if holder:
                    links[holder].append(link)
        for node in self._nodes:
            self._draft.put_item(node, key, ",".join(dict.fromkeys(links[node])))

    def _holder_of(
        self, link: str, old_place: int, followed: list[tuple[Mention, Mention | None]]
    ) -> Row | None:
        """The node at which the link's mention starts now."""
        target = _LINK_TARGET.match(link)
        for old, new in followed:
            if target and self._scheme.entity(old) == target[1] and old.places[0] == old_place:
                return self._nodes[new.places[0]] if new else None
        return self._lineage.successor(self._lineage.old_nodes[old_place])


def follow_mentions(draft: "Draft", lineage: Lineage, nodes: Sequence[Row]) -> None:
    """Raises PassedOver if the mentions cannot follow their words."""
    if any(has_brackets(draft.item(node, ENTITY)) for node in lineage.old_nodes):
        _MentionFollower(draft, lineage, nodes).follow()


def _runs(places: list[int]) -> list[range]:
    runs: list[range] = []
    for place in places:
        start = place
        if runs and runs[-1].stop == place:
            start = runs.pop().start
        runs.append(range(start, place + 1))
    return runs


def _sorted(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: (mention.places, mention.fields))


def _require_no_new_clash(followed: list[tuple[Mention, Mention]]) -> None:
    for (old, new), (old_other, new_other) in combinations(followed, 2):
        clash = _clash(new, new_other)
        if clash and not _clash(old, old_other):
            raise PassedOver(clash)


def _clash(one: Mention, other: Mention) -> str | None:
    """What CorefUD has against these two mentions, if anything."""
    if one.parts == other.parts:
        return "two mentions of entities would have the same words"
    if one.fields[0] != other.fields[0]:
        return None
    places = set(one.places)
    other_places = set(other.places)
    if places & other_places and places - other_places and other_places - places:
        return "two mentions of one entity would cross"
    overlap = min(places) <= max(other_places) and min(other_places) <= max(places)
    if overlap and len(one.parts) == len(other.parts) > 1:
        return "the parts of two mentions of one entity could not be told apart"
    return None
