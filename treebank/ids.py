"""Reads IDs, wherever they stand: in ID, in HEAD or in DEPS."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints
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
        codes, distinct = spans.distinct()
        kind, major, minor = np.array([*map(_read, distinct.texts())], np.int32).reshape(-1, 3).T
        return cls(kind.astype(np.int8).take(codes), major.take(codes), minor.take(codes))

    def take(self, rows: Ints) -> "Ids":
        return Ids(*(part.take(rows) for part in self))

    def are(self, kind: Kind) -> Ints:
        found: Ints = self.kind == kind.value
        return found


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[int, int, int]:
    found = _ID.fullmatch(text)
    if not found:
        return (Kind.BLANK if text == "_" else Kind.INVALID).value, 0, 0
    kind = {None: Kind.WORD, "-": Kind.RANGE, ".": Kind.EMPTY}[found[2]]
    return kind.value, int(found[1]), int(found[3] or 0)
