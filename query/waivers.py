"""Comments that exempt a sentence from a check: `# arcwise-ignore = rule, rule (reason)`."""

import re
from typing import NamedTuple

from arcwise.treebank.arrays import where
from arcwise.treebank.shard import Shard

KEY = "arcwise-ignore"


class Waiver(NamedTuple):
    line: int
    sentence: int
    rule: str


def waivers(shard: Shard) -> list[Waiver]:
    items = shard.attributes.items("sent")
    comments = where(items.keys.equal_to(KEY))
    places = shard.structure.comment_line[comments].tolist(), items.owner[comments].tolist()
    return [
        Waiver(line, sentence, rule)
        for line, sentence, text in zip(*places, items.values.take(comments).texts(), strict=True)
        for rule in re.findall(r"[^\s,]+", re.split(r"[(#:]|\s--", text)[0]) or [""]
    ]
