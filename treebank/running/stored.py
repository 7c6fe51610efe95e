"""Packs arrays into cache entries and back."""

from collections.abc import Sequence

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, Vocabulary


def pack(arrays: Sequence[Ints]) -> bytes:
    """A count, the type and length of each array, then their bytes, each aligned to eight."""
    header = [len(arrays), *(n for array in arrays for n in (ord(array.dtype.char), len(array)))]
    parts = [np.array(header, np.int64).tobytes()]
    for array in arrays:
        parts += [array.tobytes(), bytes(-array.nbytes % 8)]
    return b"".join(parts)


def unpack(entry: memoryview) -> list[Ints]:
    count = int(np.frombuffer(entry, np.int64, 1)[0])
    arrays: list[Ints] = []
    offset = 8 + 16 * count
    for kind, length in np.frombuffer(entry, np.int64, 2 * count, 8).reshape(-1, 2).tolist():
        arrays.append(np.frombuffer(entry, chr(kind), length, offset))
        offset += arrays[-1].nbytes + -arrays[-1].nbytes % 8
    return arrays


def column_arrays(column: Column) -> list[Ints]:
    return [column.codes, np.frombuffer(column.vocabulary.text[1:].encode(), np.uint8)]


def column_from(arrays: Sequence[Ints]) -> Column:
    return Column(arrays[0], Vocabulary(arrays[1].tobytes().decode()))
