"""Reads and writes the `Entity` item of MISC, whose brackets mark mentions.

CorefUD writes `(e1-person-2` at a mention's first node and `e1)` at its last. The fields are those
of `# global.Entity`. A mention with gaps is written in parts, as `(e1[1/2]-person-2`. GUM has other
fields, and some treebanks have only a label, which the closing bracket repeats.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arcwise.repair.rows import PassedOver

COREFUD_FIELDS = "eid-etype-head-other"

_BRACKET = re.compile(r"\((?P<opened>[^()]+)(?P<single>\))?|(?P<closed>[^()]+)\)")
_PART = re.compile(r"(?P<entity>.+)\[(?P<number>\d+)/(?P<count>\d+)\]")
_UNPAIRED = "the Entity brackets of the sentence do not pair up"


@dataclass
class Mention:
    """One mention of an entity.

    Attributes:
        fields: The values in its opening bracket, without any mark of a part.
        parts: Its runs of nodes, as places in the sentence from 0.
        closes_in_full: Whether the closing bracket repeats all the fields.
    """

    fields: list[str]
    parts: list[range]
    closes_in_full: bool = field(default=False, compare=False)

    @property
    def places(self) -> list[int]:
        return [place for part in self.parts for place in part]


@dataclass
class _Part:
    text: str  # of the opening bracket
    start: int
    stop: int = 0
    closes_in_full: bool = False


def has_brackets(value: str) -> bool:
    """Some treebanks use `Entity` for a plain tag, such as `B-PER`."""
    return "(" in value or ")" in value


def read_mentions(values: Sequence[str]) -> list[Mention]:
    """The mentions in the order in which they open. `values` has each node's `Entity`."""
    mentions = []
    # Mentions that lack a part, by their entity and their number of parts.
    unfinished: defaultdict[tuple[str, str], list[Mention]] = defaultdict(list)
    for part in _read_parts(values):
        first, *others = part.text.split("-")
        places = range(part.start, part.stop)
        marked = _PART.fullmatch(first)
        if not marked:
            mentions.append(Mention([first, *others], [places], part.closes_in_full))
            continue
        waiting = unfinished[marked["entity"], marked["count"]]
        if marked["number"] == "1":
            mentions.append(Mention([marked["entity"], *others], []))
            waiting.append(mentions[-1])
        if not waiting:
            raise PassedOver(_UNPAIRED)
        waiting[-1].parts.append(places)
        if marked["number"] == marked["count"]:
            waiting.pop()
    if any(unfinished.values()):
        raise PassedOver(_UNPAIRED)
    return mentions


def _read_parts(values: Sequence[str]) -> list[_Part]:
    parts = []
    open_parts: list[_Part] = []
    for place, value in enumerate(values):
        for opened, single, closed in _BRACKET.findall(value):
            if closed:
                part = _take_innermost(open_parts, closed)
                part.stop = place + 1
                part.closes_in_full = "-" in closed
                continue
            parts.append(_Part(opened, place, place + 1))
            if not single:
                open_parts.append(parts[-1])
    if open_parts:
        raise PassedOver(_UNPAIRED)
    return parts


def _take_innermost(open_parts: list[_Part], closed: str) -> _Part:
    for index in reversed(range(len(open_parts))):
        text = open_parts[index].text
        if closed in (text, text.partition("-")[0]):
            return open_parts.pop(index)
    raise PassedOver(_UNPAIRED)


class _Brackets(NamedTuple):
    places: range
    opening: str
    closing: str


def write_mentions(mentions: Sequence[Mention], node_count: int) -> list[str]:
    """Each node's `Entity`, with the brackets in the order that CorefUD asks for."""
    pairs = [pair for mention in mentions for pair in _brackets(mention)]
    pairs.sort(key=lambda pair: (pair.places.start, -pair.places.stop))
    openings = [""] * node_count
    closings = [""] * node_count
    singles = [""] * node_count
    for places, opening, closing in pairs:
        if len(places) == 1:
            singles[places[0]] += f"({opening})"
        else:
            openings[places[0]] += f"({opening}"
            closings[places[-1]] = f"{closing})" + closings[places[-1]]
    return list(map(_in_order, openings, closings, singles))


def _brackets(mention: Mention) -> list[_Brackets]:
    entity, *others = mention.fields
    pairs = []
    for number, places in enumerate(mention.parts, 1):
        first = entity
        if len(mention.parts) > 1:
            first += f"[{number}/{len(mention.parts)}]"
        opening = "-".join([first, *others])
        pairs.append(_Brackets(places, opening, opening if mention.closes_in_full else first))
    return pairs


def _in_order(openings: str, closings: str, singles: str) -> str:
    if openings:
        return closings + openings + singles
    return singles + closings
