"""Keeps every node of the enhanced graph within reach of the root."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from arcwise.repair import fields
from arcwise.repair.rows import PassedOver, Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

_ROOT = "0"


def detach_from(draft: "Draft", node: Row, gone: Row, heir: Row | None) -> None:
    """Arcs from a deleted node go to its heir, or else go too. No node is left without an arc."""
    arcs = draft.enhanced_arcs(node)
    if all(head != gone.id for head, _ in arcs):
        return
    if heir:
        arcs = [(heir.id if head == gone.id else head, label) for head, label in arcs]
    fallback = [_basic_arc(draft, node)] if node.is_word else draft.enhanced_arcs(gone)
    unusable = (gone.id, node.id, ABSENT)
    kept = [arc for arc in arcs if arc[0] not in unusable]
    if not kept:
        kept = [arc for arc in fallback if arc[0] not in unusable]
    draft.put(node, "deps", fields.deps_of(kept))


def reconnect(draft: "Draft", old_deps: Mapping[Row, str]) -> None:
    """Gives a word its basic arc as well, where the edit has cut it off from the root.

    Args:
        draft: The sentence.
        old_deps: The earlier DEPS of each node whose DEPS the edit changed.
    """
    changed = [node for node in old_deps if not draft.is_deleted(node)]
    reached = {_ROOT}
    if all(_climbs_to(reached, draft, node) for node in changed):
        return

    old_nodes = [row for row in draft.original_rows() if not row.is_range]
    reached = _reachable({node: old_deps.get(node, draft.get(node, "deps")) for node in old_nodes})
    # A graph that was in pieces before may stay so.
    excused = {node for node in old_nodes if node.id not in reached}
    nodes = draft.nodes()
    while True:
        reached = _reachable({node: draft.get(node, "deps") for node in nodes})
        cut_off = [node for node in nodes if node.id not in reached and node not in excused]
        if not cut_off or len(excused) == len(old_nodes):
            return
        word = _word_to_reattach(draft, cut_off, reached, changed)
        arcs = [*draft.enhanced_arcs(word), _basic_arc(draft, word)]
        draft.put(word, "deps", fields.deps_of(arcs))


def confine_to(draft: "Draft", nodes: Sequence[Row], root: Row) -> None:
    """Takes away the arcs that come from other nodes than these, which are to be a sentence.

    A word that is thereby cut off gets its basic arc, and an empty node hangs from the root word.
    """
    ids = {_ROOT, *(node.id for node in nodes)}
    lost: dict[Row, str] = {}
    for node in nodes:
        arcs = draft.enhanced_arcs(node)
        kept = [arc for arc in arcs if arc[0] in ids]
        if kept != arcs:
            lost[node] = next(label for head, label in arcs if head not in ids)
            draft.put(node, "deps", fields.deps_of(kept))
    while lost:
        reached = _reachable({node: draft.get(node, "deps") for node in nodes})
        cut_off = [node for node in lost if node.id not in reached]
        if not cut_off:
            return
        # An empty node comes first, since the words below it then keep the arcs that they had.
        node = min(cut_off, key=lambda node: (node.is_word, draft.get(node, "head") not in reached))
        label = lost.pop(node)
        arc = _basic_arc(draft, node) if node.is_word else (root.id, label)
        if arc[0] not in ids:
            arc = _ROOT, "root"
        draft.put(node, "deps", fields.deps_of([*draft.enhanced_arcs(node), arc]))


def _word_to_reattach(
    draft: "Draft", cut_off: Sequence[Row], reached: Collection[str], changed: Collection[Row]
) -> Row:
    words = [node for node in cut_off if node.is_word and draft.get(node, "head") in reached]
    if not words:
        raise PassedOver("it would cut an empty node off from the enhanced graph")
    # The others are likely to hang below one that lost an arc.
    return min(words, key=lambda word: word not in changed)


def _basic_arc(draft: "Draft", word: Row) -> fields.HeadAndLabel:
    return draft.get(word, "head"), draft.get(word, "deprel")


def _climbs_to(reached: set[str], draft: "Draft", node: Row) -> bool:
    """Whether first arcs lead up to a node in `reached`, which then gains those on the way.

    This settles nearly every edit without taking the whole sentence apart.
    """
    route: set[str] = set()
    above: Row | None = node
    while above and above.id not in route:
        route.add(above.id)
        head = draft.get(above, "deps").partition(":")[0]
        if head in reached:
            reached |= route
            return True
        above = draft.find(head)
    return False


def _reachable(deps: Mapping[Row, str]) -> set[str]:
    dependents = defaultdict(list)
    for node, value in deps.items():
        for head, _ in fields.enhanced_arcs(value):
            dependents[head].append(node.id)
    reached = set()
    waiting = [_ROOT]
    while waiting:
        node_id = waiting.pop()
        reached.add(node_id)
        waiting += dependents.pop(node_id, [])
    return reached
