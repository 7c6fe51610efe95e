"""Many stretches of one byte buffer, compared and split without making a string of each."""

from typing import Self

import numpy as np

from arcwise.treebank.arrays import Ints, Mask, marked, offsets, spread, where
from arcwise.treebank.lazy import lazy

# A buffer ends in this many spare bytes, so that eight can be read from any position.
PADDING = 8

_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = 0x9E3779B97F4A7C15
_FEW_ROWS = 100
_LONG_BYTES = 100


def padded(data: bytes) -> Ints:
    return np.frombuffer(data + bytes(PADDING), np.uint8)


class Spans:
    """The byte ranges `start[i]:end[i]` of a padded buffer. None holds a line feed."""

    def __init__(self, buffer: Ints, start: Ints, end: Ints) -> None:
        self.buffer = buffer
        self.start = start
        self.end = end

    @classmethod
    def of_lines(cls, data: bytes) -> Self:
        """The lines of text in which every line ends with a line feed."""
        buffer = padded(data)
        end = where(buffer == 10)
        return cls(buffer, np.append(0, end + 1)[:-1], end)

    def __len__(self) -> int:
        return len(self.start)

    @lazy
    def sizes(self) -> Ints:
        sizes: Ints = self.end - self.start
        return sizes

    def take(self, rows: Ints) -> "Spans":
        return Spans(self.buffer, self.start.take(rows), self.end.take(rows))

    def without_first(self, count: int) -> "Spans":
        return Spans(self.buffer, np.minimum(self.start + count, self.end), self.end)

    def joined(self) -> bytes:
        """Every span, each followed by a line feed."""
        sizes = self.sizes + 1
        if sizes.sum() > _LONG_BYTES * len(self):  # An index for each byte would cost more.
            ranges = zip(self.start.tolist(), self.end.tolist(), strict=True)
            return b"\n".join([*(self.buffer.data[start:end] for start, end in ranges), b""])
        data = self.buffer.take(spread(self.start, sizes)[1])
        data[offsets(sizes)[1:] - 1] = 10
        return data.tobytes()

    def packed(self) -> "Spans":
        """The same spans in a buffer of their own."""
        return Spans.of_lines(self.joined())

    def texts(self) -> list[str]:
        return self.joined().decode(errors="replace").split("\n")[:-1]

    def starts_with(self, prefix: bytes) -> Mask:
        rows = where(self.sizes >= len(prefix))
        for offset in range(0, len(prefix), 8):
            part = prefix[offset : offset + 8]
            found = self._eight_bytes(self.start.take(rows) + offset) & _FIRST_BYTES[len(part)]
            rows = rows.compress(found == int.from_bytes(part, "little"))
        return marked(rows, len(self))

    def equals(self, text: bytes) -> Mask:
        equal: Mask = self.starts_with(text) & (self.sizes == len(text))
        return equal

    def stripped(self, blanks: bytes = b" \t", *, left: bool = True) -> "Spans":
        is_blank = marked(np.frombuffer(blanks, np.uint8), 256)
        start = self.start.copy() if left else self.start
        end = self.end.copy()
        for edge, look, move in [(end, -1, -1), (start, 0, 1)][: 1 + left]:
            rows = where(is_blank.take(self.buffer.take(edge + look)) & (start < end))
            stride = 1
            while len(rows):
                # Looking further each round keeps a long run of blanks cheap.
                ahead = edge[rows, None] + look + move * np.arange(stride + 1)
                blank = is_blank.take(self.buffer.take(ahead, mode="clip"))
                run = np.minimum(blank.cumprod(axis=1).sum(axis=1), end[rows] - start[rows])
                edge[rows] += move * run
                rows = rows[run > stride]
                stride = stride * 2
        return Spans(self.buffer, start, end)

    def split(self, separator: bytes) -> tuple[Ints, "Spans"]:
        """The parts of packed spans, and which span each is from."""
        end = where((self.buffer == ord(separator)) | (self.buffer == 10))
        owner = offsets(self.buffer.take(end) == 10)[:-1]
        return owner, Spans(self.buffer, np.append(0, end + 1)[:-1], end)

    def partition(self, separator: bytes) -> tuple["Spans", "Spans"]:
        """What stands before the first separator and after it (nothing, without one)."""
        found = np.append(where(self.buffer == ord(separator)), len(self.buffer))
        cut = np.minimum(found.take(np.searchsorted(found, self.start)), self.end)
        return Spans(self.buffer, self.start, cut), Spans(self.buffer, cut, self.end).without_first(
            1
        )

    def distinct(self) -> tuple[Ints, "Spans"]:
        """A code for each span, and the span that each code stands for."""
        if len(self) and (self.sizes == 1).all() and np.ptp(self.buffer.take(self.start)) == 0:
            # A column that a treebank does not use is `_` throughout.
            return np.zeros(len(self), np.intp), self.take(np.arange(1))
        twin = self._twins()
        chosen = where(twin == np.arange(len(twin)))
        code = np.empty(len(twin), np.intp)
        code[chosen] = np.arange(len(chosen))
        return code.take(twin), self.take(chosen)

    def _eight_bytes(self, start: Ints) -> Ints:
        words: Ints = np.ndarray(len(self.buffer) - 7, "<u8", self.buffer.data, strides=(1,))
        return words[start]

    def _twins(self) -> Ints:
        """For each span, one row chosen among those with the same bytes.

        Spans start out grouped by size, and each round splits the groups by eight more bytes.
        """
        start = self.start
        left = self.sizes
        twin = _equal_rows(left, self._eight_bytes(start) & _FIRST_BYTES.take(left, mode="clip"))
        rows = where(left > 8)
        start = start.take(rows) + 8
        left = left.take(rows) - 8
        while len(rows) > _FEW_ROWS:
            chunk = self._eight_bytes(start) & _FIRST_BYTES.take(left, mode="clip")
            twin[rows] = rows.take(_equal_rows(twin.take(rows), chunk))
            longer = where(left > 8)
            rows = rows.take(longer)
            start = start.take(longer) + 8
            left = left.take(longer) - 8
        seen: dict[bytes, int] = {}
        for row in rows.tolist():
            twin[row] = seen.setdefault(self.buffer[self.start[row] : self.end[row]].tobytes(), row)
        return twin


def _equal_rows(group: Ints, chunk: Ints, multiplier: int = _ODD) -> Ints:
    """For each row, one row chosen among those with the same group and chunk.

    Rows meet in a hash table. Those that meet a different key try again with another hash.
    """
    bits = len(group).bit_length() + 1
    slots = group.astype(np.uint64)
    slots *= np.uint64(multiplier)
    slots ^= chunk
    slots *= np.uint64(multiplier)
    slots >>= np.uint64(64 - bits)
    table = np.empty(1 << bits, np.intp)
    table[slots.view(np.int64)] = np.arange(len(group))
    twin = table.take(slots.view(np.int64))
    missed = where((chunk.take(twin) != chunk) | (group.take(twin) != group))
    if len(missed):
        again = _equal_rows(group.take(missed), chunk.take(missed), multiplier * _ODD % 2**64)
        twin[missed] = missed.take(again)
    return twin
