"""Where a sentence can be cut in two, and which nodes fall on each side."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from arcwise.repair import lists
from arcwise.repair.annotation.entity_brackets import has_brackets, read_mentions
from arcwise.repair.annotation.mentions import ENTITY
from arcwise.repair.annotation.mwe_codes import MweCodes
from arcwise.repair.annotation.pointers import POINTER_KEYS
from arcwise.repair.rows import PassedOver, Row

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft


def cut_places(draft: "Draft", first_words: Sequence[str]) -> list[int]:
    """Where each new sentence starts among the nodes, given the ID of its first word."""
    nodes = draft.nodes()
    starts = [place for place, node in enumerate(nodes) if node.id in first_words]
    for index, start in enumerate(starts):
        while not nodes[start - 1].is_word and _belongs_with_later(draft, nodes, start - 1):
            start -= 1
        starts[index] = start
    return starts


def _belongs_with_later(draft: "Draft", nodes: Sequence[Row], place: int) -> bool:
    """Whether the empty node has dependents, and all of them follow it."""
    dependents = [
        other
        for other, node in enumerate(nodes)
        if any(head == nodes[place].id for head, _ in draft.enhanced_arcs(node))
    ]
    return bool(dependents) and min(dependents) > place


def require_clean_cuts(draft: "Draft", first_words: Sequence[str]) -> None:
    """Raises PassedOver if a cut would divide something that has to be in one sentence."""
    starts = cut_places(draft, first_words)
    for places, reason in _units(draft):
        if any(min(places) < start <= max(places) for start in starts):
            raise PassedOver(reason)


def _units(draft: "Draft") -> Iterator[tuple[list[int], str]]:
    """The places of the nodes of each such thing, and what a cut through it would do."""
    nodes = draft.nodes()
    place_of = {node.id: place for place, node in enumerate(nodes)}
    rows = draft.original_rows()
    for token in rows:
        if token.is_range:
            ends = [place_of[str(int(word))] for word in token.id.split("-")]
            yield ends, "it would break up a multiword token"
    all_misc = "".join(draft.get(node, "misc") for node in nodes)
    if ENTITY in all_misc:
        values = [draft.item(node, ENTITY) for node in nodes]
        if any(map(has_brackets, values)):
            for mention in read_mentions(values):
                yield mention.places, "it would break up a mention of an entity"
    for key in (key for key in POINTER_KEYS if key in all_misc):
        for place, node in enumerate(nodes):
            for member in lists.members_of(draft.item(node, key)):
                target = place_of.get(member.partition(":")[0], place)
                yield [place, target], f"{key} would point into another sentence"
    for words in MweCodes(draft, rows).expressions(nodes):
        yield [place_of[word.id] for word in words], "it would break up a multiword expression"
