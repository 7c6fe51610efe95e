"""The `XML` item of MISC: tags that open before a word and close after one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcwise.repair.annotation.lineage import Lineage
from arcwise.repair.rows import Row

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

MARKUP = "XML"
_TAG = re.compile(r"<[^<]*|[^<]+")


def follow_markup(draft: "Draft", lineage: Lineage, nodes: Sequence[Row]) -> None:
    """A pair of tags on one word goes where the word goes. Any other stays at its place."""
    tags: defaultdict[Row, list[str]] = defaultdict(list)
    # Tags of words that have left, which wait for the next word that stays.
    waiting: list[str] = []
    last_word = None
    for node in lineage.old_nodes:
        own = _TAG.findall(draft.item(node, MARKUP))
        heirs = lineage.heirs(node)
        if not heirs or node in lineage.moved:
            own, unpaired = _paired_and_unpaired(own)
            for tag in unpaired:
                if not _closes(tag):
                    waiting.append(tag)
                elif waiting and not _closes(waiting[-1]):
                    waiting.pop()
                elif last_word:
                    tags[last_word].append(tag)
                else:
                    waiting.append(tag)
        elif node.is_word:
            own = waiting + own
            waiting = []
            last_word = heirs[-1]
        if heirs:
            first_closing = next((place for place, tag in enumerate(own) if _closes(tag)), len(own))
            tags[heirs[0]] += own[:first_closing]
            tags[heirs[-1]] += own[first_closing:]

    # These close in a later sentence.
    tags[last_word or nodes[-1]] += waiting
    old_nodes = set(lineage.old_nodes)
    for node in nodes:
        # A new word keeps the tags that the edit has given it.
        given = "" if node in old_nodes else draft.item(node, MARKUP)
        draft.put_item(node, MARKUP, given + "".join(tags[node]))


def _closes(tag: str) -> bool:
    return tag.startswith("</")


def _paired_and_unpaired(tags: list[str]) -> tuple[list[str], list[str]]:
    unpaired: list[int] = []
    for place, tag in enumerate(tags):
        if _closes(tag) and unpaired and not _closes(tags[unpaired[-1]]):
            unpaired.pop()
        elif tag.startswith("<") and not tag.endswith("/>"):
            unpaired.append(place)
    paired = [tag for place, tag in enumerate(tags) if place not in unpaired]
    return paired, [tags[place] for place in unpaired]
