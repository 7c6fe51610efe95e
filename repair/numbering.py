"""Numbers a sentence's lines anew, once nodes have come, gone or moved."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from arcwise.repair import fields
from arcwise.repair.annotation.lineage import Lineage
from arcwise.repair.annotation.pointers import renumber_pointers
from arcwise.repair.rows import Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft


def renumber(
    draft: "Draft",
    rows: Sequence[Row],
    tokens: Mapping[Row, Row],
    lineage: Lineage,
    after: str = "0",
) -> None:
    """Rewrites every ID, and everything that holds one.

    Args:
        draft: The sentence.
        rows: Its token lines in their new order.
        tokens: The multiword token of each word that is in one.
        lineage: What has become of the old nodes.
        after: The ID of the node that the first of them will follow.
    """
    nodes = [row for row in rows if not row.is_range]
    new_ids = _ids_in_order(nodes, after)
    targets: dict[str, str | None] = dict(new_ids)
    for node in lineage.removed:
        successor = lineage.successor(node)
        targets[node.id] = new_ids[successor.id] if successor else None
    renumber_pointers(draft, rows, targets)
    _renumber_tokens(draft, tokens, new_ids)
    for node in nodes:
        _renumber_node(draft, node, new_ids)


def _ids_in_order(nodes: Sequence[Row], after: str) -> dict[str, str]:
    """Each node's new ID, by the one that it goes by during the edit."""
    new_ids = {"0": "0"}
    major, _, minor = after.partition(".")
    words = int(major)
    empty_nodes = int(minor or 0)
    for node in nodes:
        if node.is_word:
            words += 1
            empty_nodes = 0
            new_ids[node.id] = str(words)
        else:
            empty_nodes += 1
            new_ids[node.id] = f"{words}.{empty_nodes}"
    return new_ids


def _renumber_tokens(draft: "Draft", tokens: Mapping[Row, Row], new_ids: Mapping[str, str]) -> None:
    numbers: dict[Row, list[int]] = {}
    for word, token in tokens.items():
        numbers.setdefault(token, []).append(int(new_ids[word.id]))
    for token, covered in numbers.items():
        draft.renumber(token, "id", f"{min(covered)}-{max(covered)}")


def _renumber_node(draft: "Draft", node: Row, new_ids: Mapping[str, str]) -> None:
    """Rewrites its ID, and the heads in its other columns."""
    draft.renumber(node, "id", new_ids[node.id])
    for column in ("head", "phead"):
        head = draft.get(node, column)
        if head in new_ids:
            draft.renumber(node, column, new_ids[head])
        elif node.is_word:
            draft.renumber(node, column, ABSENT)
    arcs = draft.enhanced_arcs(node)
    if any(new_ids[head] != head for head, _ in arcs):
        draft.renumber(node, "deps", fields.deps_of((new_ids[head], label) for head, label in arcs))
