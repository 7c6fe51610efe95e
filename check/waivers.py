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
    comments = where(
        items.keys.having(items.keys.vocabulary.accepting(frozenset(), frozenset([KEY])))
    )
    lines = shard.structure.comment_line[comments]
    places = lines.tolist(), items.owner[comments].tolist()
    # People write a colon for the equals sign too.
    texts = (text.partition(KEY)[2].lstrip(" \t=:") for text in shard.line_spans(lines).texts())
    return [
        Waiver(line, sentence, rule)
        for line, sentence, text in zip(*places, texts, strict=True)
        for rule in re.findall(r"[^\s,]+", re.split(r"[(#:]|\s--", text)[0]) or [""]
    ]
