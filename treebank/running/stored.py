"""Packs arrays into cache entries and back."""

from collections.abc import Sequence

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, Vocabulary

# The size of each integer of the header. Arrays start at multiples of it too.
_INTEGER_BYTES = 8


def pack(arrays: Sequence[Ints]) -> bytes:
    """A count, the type and length of each array, then their bytes, each aligned to eight."""
    header = [len(arrays)]
    for array in arrays:
        header += [ord(array.dtype.char), len(array)]
    parts = [np.array(header, np.int64).tobytes()]
    for array in arrays:
        parts += [array.tobytes(), bytes(_padding(array))]
    return b"".join(parts)


def unpack(entry: memoryview) -> list[Ints]:
    """The arrays that `pack` was given, as views of the entry."""
    count = int(np.frombuffer(entry, np.int64, count=1)[0])
    header = np.frombuffer(entry, np.int64, count=1 + 2 * count)
    arrays: list[Ints] = []
    offset = header.nbytes
    for type_code, length in header[1:].reshape(-1, 2).tolist():
        array = np.frombuffer(entry, chr(type_code), length, offset)
        arrays.append(array)
        offset += array.nbytes + _padding(array)
    return arrays


def _padding(array: Ints) -> int:
    return -array.nbytes % _INTEGER_BYTES


def column_arrays(column: Column) -> list[Ints]:
    """A column as two arrays: its codes, and the bytes of its values."""
    return [column.codes, np.frombuffer(column.vocabulary.text[1:].encode(), np.uint8)]


def column_from(arrays: Sequence[Ints]) -> Column:
    """The column that `column_arrays` was given."""
    codes, text = arrays
    return Column(codes, Vocabulary(text.tobytes().decode()))
