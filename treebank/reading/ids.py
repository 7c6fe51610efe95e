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
        is_long = sizes == 2
        plain = (units < 10) & ((sizes == 1) | is_long & (tens > 0) & (tens < 10))
        major = (tens * np.uint8(10) * is_long + units).astype(np.int32)
        ids = cls(np.full(len(major), Kind.WORD, np.int8), major, np.zeros_like(major))
        others = where(~plain)
        if len(others):
            codes, distinct = spans.take(others).distinct()
            for part, values in zip(ids, np.array([*map(_read, distinct.texts())]).T, strict=True):
                part[others] = values.take(codes)
        return ids

    def take(self, rows: Ints) -> "Ids":
        return Ids(*(part.take(rows) for part in self))

    def are(self, kind: Kind) -> Ints:
        found: Ints = self.kind == kind.value
        return found


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[int, int, int]:
    text = text.strip(" ")
    found = _ID.fullmatch(text)
    if not found:
        return (Kind.BLANK if text == "_" else Kind.INVALID).value, 0, 0
    kind = {None: Kind.WORD, "-": Kind.RANGE, ".": Kind.EMPTY}[found[2]]
    return kind.value, int(found[1]), int(found[3] or 0)
