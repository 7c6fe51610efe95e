"""Reads IDs, wherever they stand: in ID, in HEAD or in DEPS."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.spans import Spans

_ID = re.compile(r"(0|[1-9][0-9]{0,8})(?:([-.])([1-9][0-9]{0,8}))?")


class Kind(IntEnum):
    """What an ID names: a word, a multiword token's range, an empty node, or nothing."""

    INVALID = 0
    WORD = 1
    RANGE = 2
    EMPTY = 3
    BLANK = 4


class Ids(NamedTuple):
    """`7` is (WORD, 7, 0), `7-8` is (RANGE, 7, 8), `7.1` is (EMPTY, 7, 1) and `_` is BLANK."""

    kind: Ints
    major: Ints
    minor: Ints

    @classmethod
    def of(cls, spans: Spans) -> "Ids":
        # Nearly all are one or two digits, which arithmetic reads faster than a dictionary.
        zero = np.uint8(ord("0"))
        sizes = spans.sizes
        tens = spans.buffer.take(spans.start) - zero
        units = spans.buffer.take(spans.end - 1) - zero
        # The subtraction wraps round, so any byte that is no digit comes out as 10 or more.
        has_tens = sizes == 2
        is_plain = (units < 10) & ((sizes == 1) | (has_tens & (tens > 0) & (tens < 10)))
        major = (tens * np.uint8(10) * has_tens + units).astype(np.int32)
        ids = cls(np.full(len(major), Kind.WORD, np.int8), major, np.zeros_like(major))
        others = where(~is_plain)
        if len(others):
            codes, distinct = spans.take(others).distinct()
            kinds, majors, minors = np.array([_read(text) for text in distinct.texts()]).T
            ids.kind[others] = kinds.take(codes)
            ids.major[others] = majors.take(codes)
            ids.minor[others] = minors.take(codes)
        return ids

    def take(self, rows: Ints) -> "Ids":
        return Ids(*(part.take(rows) for part in self))

    def are(self, kind: Kind) -> Ints:
        found: Ints = self.kind == kind.value
        return found


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[int, int, int]:
    """The kind, the major number and the minor number of one ID."""
    text = text.strip(" ")
    if text == "_":
        return Kind.BLANK.value, 0, 0
    found = _ID.fullmatch(text)
    if not found:
        return Kind.INVALID.value, 0, 0
    major, separator, minor = found.groups()
    kind = {None: Kind.WORD, "-": Kind.RANGE, ".": Kind.EMPTY}[separator]
    return kind.value, int(major), int(minor or 0)
