"""Refuses an edit that adds a cycle, a second root or a dangling head. Old faults may stay."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from arcwise.repair.rows import PassedOver, Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft


def require_sound_tree(draft: "Draft", old_heads: Mapping[Row, str]) -> None:
    """Raises PassedOver. `old_heads` has each word that the edit attached elsewhere."""
    leads_to_top = {"0", ABSENT}
    has_new_root = False
    for word, old_head in old_heads.items():
        head = draft.get(word, "head")
        if head != old_head and not draft.is_deleted(word):
            has_new_root |= head == "0"
            _climb(draft, word, head, leads_to_top)
    if has_new_root:
        _require_no_further_root(draft, old_heads)


def _climb(draft: "Draft", word: Row, head: str, leads_to_top: set[str]) -> None:
    """Follows the heads above a word, and adds those that prove sound to `leads_to_top`."""
    route: set[str] = set()
    while head not in leads_to_top:
        if head in route:
            # The word hangs below a cycle, but is no part of it.
            return
        route.add(head)
        above = draft.find(head)
        if above is None:
            raise PassedOver("a head would dangle")
        if above is word:
            raise PassedOver("it would make a cycle")
        head = draft.get(above, "head")
    leads_to_top |= route


def _require_no_further_root(draft: "Draft", old_heads: Mapping[Row, str]) -> None:
    roots = sum(draft.get(word, "head") == "0" for word in draft.words())
    old_words = (row for row in draft.original_rows() if row.is_word)
    old_roots = sum(old_heads.get(word, draft.get(word, "head")) == "0" for word in old_words)
    if roots > max(1, old_roots):
        raise PassedOver("it would make a second root")
