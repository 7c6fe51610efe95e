"""Items of MISC that say what begins or ends at a word: paragraphs, units, times and offsets."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcwise.repair.rows import PassedOver, Row

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

PARAGRAPH_START = "NewPar"
# These describe the text before a token, and stand on a multiword token rather than on its words.
TOKEN_OPENINGS = (PARAGRAPH_START, "SpacesBefore")
# In GUM these stand at the first word of a discourse unit, which other units refer to.
WORD_OPENINGS = ("Discourse", "PDTB")

# Times come from speech corpora, and character offsets from Stanza and from UDPipe.
_START_KEYS = ("AlignBegin", "start_char")
_END_KEYS = ("AlignEnd", "end_char")
_TOKEN_RANGE = "TokenRange"
EXTENT_KEYS = (*_START_KEYS, *_END_KEYS, _TOKEN_RANGE)
_RANGE = re.compile(r"(\d+):(\d+)")


def hand_on_openings(draft: "Draft", keys: Sequence[str], row: Row, heir: Row | None) -> None:
    """What began at this line begins at the heir instead."""
    for key in keys:
        value = draft.item(row, key)
        if not value:
            continue
        if heir and not draft.item(heir, key):
            draft.put_item(heir, key, value)
        elif key in WORD_OPENINGS:
            raise PassedOver(f"no word would be left to carry {key}")
        draft.put_item(row, key, "")


def join_extents(draft: "Draft", left: Row, right: Row, joined: Row) -> None:
    """The joined word starts where the left one did, and ends where the right one did."""
    for key in _START_KEYS:
        draft.put_item(joined, key, draft.item(left, key))
    for key in _END_KEYS:
        draft.put_item(joined, key, draft.item(right, key))
    left_range = _RANGE.fullmatch(draft.item(left, _TOKEN_RANGE))
    right_range = _RANGE.fullmatch(draft.item(right, _TOKEN_RANGE))
    if left_range and right_range:
        draft.put_item(joined, _TOKEN_RANGE, f"{left_range[1]}:{right_range[2]}")


def divide_extent(draft: "Draft", whole: Row, form: str, parts: Sequence[Row]) -> None:
    """The first part starts where the whole did, and the last ends where it did.

    Offsets between the parts are worked out if their forms spell `form`, that of the whole. Times
    between them cannot be known, and are left out.
    """
    values = {key: draft.item(whole, key) for key in EXTENT_KEYS}
    for key in _END_KEYS:
        draft.put_item(whole, key, "")
    for keys, part in ((_START_KEYS, parts[0]), (_END_KEYS, parts[-1])):
        for key in filter(values.get, keys):
            draft.put_item(part, key, values[key])

    spans = _spans_within(form, [draft.get(part, "form") for part in parts])
    if spans and values["start_char"].isdecimal():
        offset = int(values["start_char"])
        for part, (start, end) in zip(parts, spans, strict=True):
            draft.put_item(part, "start_char", str(offset + start))
            draft.put_item(part, "end_char", str(offset + end))
    if whole_range := _RANGE.fullmatch(values[_TOKEN_RANGE]):
        offset = int(whole_range[1])
        # Parts that cannot be told apart in the text each cover all of it.
        spans = spans or [(0, int(whole_range[2]) - offset)] * len(parts)
        for part, (start, end) in zip(parts, spans, strict=True):
            draft.put_item(part, _TOKEN_RANGE, f"{offset + start}:{offset + end}")


def _spans_within(whole: str, parts: Sequence[str]) -> list[tuple[int, int]]:
    """Where each part starts and ends in the whole, or nothing if they do not spell it."""
    spelling = re.fullmatch(r"\s*".join(f"({re.escape(part)})" for part in parts), whole)
    if not spelling:
        return []
    return [spelling.span(number) for number in range(1, len(parts) + 1)]
