"""Many stretches of one byte buffer, compared and split without making a string of each."""

from typing import Self

import numpy as np

from arcwise.treebank.arrays import Ints, Mask, marked, offsets, spread, where
from arcwise.treebank.lazy import lazy

# Spans are compared a chunk at a time, which is as many bytes as a 64-bit integer holds.
_CHUNK_BYTES = 8
# A buffer ends in this many spare bytes, so that a chunk can be read from any position.
PADDING = _CHUNK_BYTES
LINE_FEED = ord("\n")

# Entry n is the bit mask that keeps the first n bytes of a chunk.
_FIRST_BYTES = np.array([(1 << (8 * count)) - 1 for count in range(_CHUNK_BYTES + 1)], np.uint64)
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15
# A Python loop beats array work on so few rows, and on spans that are so long on average.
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
        return cls._ending_at(buffer, where(buffer == LINE_FEED))

    @classmethod
    def _ending_at(cls, buffer: Ints, end: Ints) -> Self:
        """The spans between separators of one byte, which stand at these positions."""
        return cls(buffer, np.concatenate([[0], end + 1])[:-1], end)

    def __len__(self) -> int:
        return len(self.start)

    @lazy
    def sizes(self) -> Ints:
        sizes: Ints = self.end - self.start
        return sizes

    def take(self, rows: Ints) -> "Spans":
        return Spans(self.buffer, self.start.take(rows), self.end.take(rows))

    def without_first(self, count: int) -> "Spans":
        """Each span less its first `count` bytes."""
        return Spans(self.buffer, np.minimum(self.start + count, self.end), self.end)

    def joined(self) -> bytes:
        """Every span, each followed by a line feed."""
        sizes = self.sizes + 1
        if sizes.sum() > _LONG_BYTES * len(self):  # An index for each byte would cost more.
            ranges = zip(self.start.tolist(), self.end.tolist(), strict=True)
            parts = [self.buffer.data[start:end] for start, end in ranges]
            return b"\n".join([*parts, b""])
        data = self.buffer.take(spread(self.start, sizes)[1])
        data[offsets(sizes)[1:] - 1] = LINE_FEED
        return data.tobytes()

    def packed(self) -> "Spans":
        """The same spans in a buffer of their own."""
        return Spans.of_lines(self.joined())

    def texts(self) -> list[str]:
        return self.joined().decode(errors="replace").split("\n")[:-1]

    def starts_with(self, prefix: bytes) -> Mask:
        rows = where(self.sizes >= len(prefix))
        for offset in range(0, len(prefix), _CHUNK_BYTES):
            part = prefix[offset : offset + _CHUNK_BYTES]
            found = self._chunks(self.start.take(rows) + offset) & _FIRST_BYTES[len(part)]
            rows = rows.compress(found == int.from_bytes(part, "little"))
        return marked(rows, len(self))

    def equals(self, text: bytes) -> Mask:
        equal: Mask = self.starts_with(text) & (self.sizes == len(text))
        return equal

    def stripped(self, blanks: bytes = b" \t", *, left: bool = True) -> "Spans":
        """The spans without these bytes at their ends, and if `left`, at their starts."""
        is_blank = marked(np.frombuffer(blanks, np.uint8), 256)
        spans = Spans(self.buffer, self.start.copy() if left else self.start, self.end.copy())
        spans._skip_blanks(is_blank, at_end=True)
        if left:
            spans._skip_blanks(is_blank, at_end=False)
        return spans

    def _skip_blanks(self, is_blank: Mask, *, at_end: bool) -> None:
        """Moves one edge of each span inwards, in place, past the bytes that are blank."""
        edge = self.end if at_end else self.start
        direction = -1 if at_end else 1
        # An end lies just past the span's last byte.
        to_byte = -1 if at_end else 0
        rows = where(is_blank.take(self.buffer.take(edge + to_byte)) & (self.start < self.end))
        stride = 1
        while len(rows):
            ahead = edge[rows, None] + to_byte + direction * np.arange(stride + 1)
            blank = is_blank.take(self.buffer.take(ahead, mode="clip"))
            run = np.minimum(blank.cumprod(axis=1).sum(axis=1), self.end[rows] - self.start[rows])
            edge[rows] += direction * run
            rows = rows[run > stride]
            # Looking further each round keeps a long run of blanks cheap.
            stride *= 2

    def split(self, separator: bytes) -> tuple[Ints, "Spans"]:
        """For packed spans: which span each of their parts is from, and the parts."""
        end = where((self.buffer == ord(separator)) | (self.buffer == LINE_FEED))
        owner = offsets(self.buffer.take(end) == LINE_FEED)[:-1]
        return owner, Spans._ending_at(self.buffer, end)

    def partition(self, separator: bytes) -> tuple["Spans", "Spans"]:
        """What stands before the first separator and after it (nothing, without one)."""
        found = np.append(where(self.buffer == ord(separator)), len(self.buffer))
        cut = np.minimum(found.take(np.searchsorted(found, self.start)), self.end)
        before = Spans(self.buffer, self.start, cut)
        after = Spans(self.buffer, cut, self.end).without_first(1)
        return before, after

    def distinct(self) -> tuple[Ints, "Spans"]:
        """A code for each span, and the span that each code stands for."""
        if len(self) and (self.sizes == 1).all() and np.ptp(self.buffer.take(self.start)) == 0:
            # A column that a treebank does not use is `_` throughout.
            return np.zeros(len(self), np.intp), self.take(np.arange(1))
        representative = self._representatives()
        chosen = where(representative == np.arange(len(self)))
        code = np.empty(len(self), np.intp)
        code[chosen] = np.arange(len(chosen))
        return code.take(representative), self.take(chosen)

    def _chunks(self, start: Ints) -> Ints:
        """The chunk that starts at each of these positions, as an integer."""
        count = len(self.buffer) - _CHUNK_BYTES + 1
        overlapping: Ints = np.ndarray(count, "<u8", self.buffer.data, strides=(1,))
        return overlapping[start]

    def _representatives(self) -> Ints:
        """For each span, one row chosen among those with the same bytes.

        Spans start out grouped by size, and each round splits the groups by one more chunk.
        """
        chunk = self._chunks(self.start) & _FIRST_BYTES.take(self.sizes, mode="clip")
        representative = _equal_rows(self.sizes, chunk)
        rows = where(self.sizes > _CHUNK_BYTES)
        start = self.start.take(rows) + _CHUNK_BYTES
        unread = self.sizes.take(rows) - _CHUNK_BYTES
        while len(rows) > _FEW_ROWS:
            chunk = self._chunks(start) & _FIRST_BYTES.take(unread, mode="clip")
            representative[rows] = rows.take(_equal_rows(representative.take(rows), chunk))
            longer = where(unread > _CHUNK_BYTES)
            rows = rows.take(longer)
            start = start.take(longer) + _CHUNK_BYTES
            unread = unread.take(longer) - _CHUNK_BYTES
        first_row: dict[bytes, int] = {}
        for row in rows.tolist():
            text = self.buffer[self.start[row] : self.end[row]].tobytes()
            representative[row] = first_row.setdefault(text, row)
        return representative


def _equal_rows(group: Ints, chunk: Ints, multiplier: int = _HASH_MULTIPLIER) -> Ints:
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
    chosen = table.take(slots.view(np.int64))
    collided = where((chunk.take(chosen) != chunk) | (group.take(chosen) != group))
    if len(collided):
        next_multiplier = (multiplier * _HASH_MULTIPLIER) % 2**64
        again = _equal_rows(group.take(collided), chunk.take(collided), next_multiplier)
        chosen[collided] = collided.take(again)
    return chosen
