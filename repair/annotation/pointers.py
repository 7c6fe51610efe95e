"""Items of MISC that name another node of the sentence by its ID."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from arcwise.repair import fields
from arcwise.repair.rows import PassedOver, Row

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

# Each holds a list with commas, whose members are an ID and perhaps a colon and a label. They come
# from the UCxn constructions, from empty nodes, from the Prague treebanks and from English EWT.
POINTER_KEYS = ("CxnElt", "CopyOf", "Functor", "CheckAttachment")
_CONSTRUCTIONS = "Cxn"
_CONSTRUCTION_ELEMENTS = "CxnElt"


def merge_constructions(draft: "Draft", word: Row, into: Row) -> None:
    """The merged word heads the constructions of both, and plays the parts of both."""
    if _members(draft, word, _CONSTRUCTIONS) & _members(draft, into, _CONSTRUCTIONS):
        raise PassedOver("two constructions of one name would fall on one word")
    for key in (_CONSTRUCTIONS, _CONSTRUCTION_ELEMENTS):
        if value := draft.item(word, key):
            draft.put_item(into, key, _joined([*draft.item(into, key).split(","), value]))


def renumber_pointers(
    draft: "Draft", rows: Sequence[Row], new_ids: Mapping[str, str | None]
) -> None:
    """`new_ids` has None for a node that is gone. A pointer to no node at all is left alone."""
    for row in rows:
        misc = draft.get(row, "misc")
        for key in POINTER_KEYS:
            if key in misc and (value := draft.item(row, key)):
                members = [_renumbered(key, member, new_ids) for member in value.split(",")]
                misc = fields.with_item(misc, key, _joined(members))
        draft.renumber(row, "misc", misc)


def _renumbered(key: str, member: str, new_ids: Mapping[str, str | None]) -> str:
    node_id, colon, label = member.partition(":")
    new_id = new_ids.get(node_id, node_id)
    if new_id is None:
        raise PassedOver(f"{key} would point at a word that is gone")
    return new_id + colon + label


def _members(draft: "Draft", row: Row, key: str) -> set[str]:
    return set(draft.item(row, key).split(",")) - {""}


def _joined(members: list[str]) -> str:
    return ",".join(dict.fromkeys(filter(None, members)))
