"""Comments that exempt a sentence from a check: `# arcwise-ignore = rule, rule (reason)`."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.shard import Shard

_KEY = "arcwise-ignore"
_START_OF_REASON = re.compile(r"[(#:]|\s--")


class Waiver(NamedTuple):
    """One rule that one comment names. Lines and sentences count from 0 within the shard."""

    line: int
    sentence: int
    rule: str


def waivers(shard: Shard) -> list[Waiver]:
    items = shard.attributes.items("sent")
    # People write a colon for the equals sign too, which makes the key look like a subtype.
    is_waiver = items.keys.vocabulary.accepting(frozenset(), families=frozenset([_KEY]))
    comments = where(items.keys.having(is_waiver))
    lines = shard.structure.comment_line[comments]
    found = []
    for line, sentence, comment in zip(
        lines.tolist(), items.owner[comments].tolist(), shard.line_spans(lines).texts(), strict=True
    ):
        value = comment.partition(_KEY)[2].lstrip(" \t=:")
        names = re.findall(r"[^\s,]+", _START_OF_REASON.split(value)[0])
        # A waiver with no name is kept, so that it is reported as useless.
        found += [Waiver(line, sentence, name) for name in names or [""]]
    return found


def waived_sentences(found: Iterable[Waiver], rules: Collection[str]) -> Ints:
    """The sentences that waive any of these rules."""
    return np.array([waiver.sentence for waiver in found if waiver.rule in rules], np.intp)
