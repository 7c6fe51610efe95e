"""Finds the lines of a buffer and the fields of each line."""

import codecs
from itertools import pairwise

import numpy as np

from arcwise.treebank.arrays import NO_ROWS, Ints, Mask, sorted_distinct, where
from arcwise.treebank.formats import BOM
from arcwise.treebank.lazy import lazy
from arcwise.treebank.spans import PADDING, Spans

_TAB = 9
_LINE_FEED = 10
# Small enough to stay in the processor's cache.
_BLOCK_BYTES = 1 << 18


class Lines:
    """The lines of a padded buffer that ends in a line feed.

    `text` leaves out each line's byte-order mark, line end and trailing spaces.
    """

    def __init__(self, buffer: Ints, columns: tuple[str, ...]) -> None:
        self.buffer = buffer
        self.columns = columns
        breaks = []
        last_breaks = []
        nuls = []
        doubled = []
        count = 0
        # Block by block, so that each is fetched from memory once for all these questions.
        for start in range(0, len(buffer) - PADDING, _BLOCK_BYTES):
            block = buffer[start : min(start + _BLOCK_BYTES, len(buffer) - PADDING)]
            found = where(block <= _LINE_FEED)
            kinds = block.take(found)
            if kinds.min(initial=_TAB) < _TAB:
                nuls.append(found[kinds == 0] + start)
                found = found[kinds >= _TAB]
                kinds = kinds[kinds >= _TAB]
            breaks.append(np.add(found, start, dtype=np.int32, casting="unsafe"))
            last_breaks.append(where(kinds == _LINE_FEED) + count)
            count += len(found)
            tabs = buffer[start : start + _BLOCK_BYTES + 1] == _TAB
            if (pairs := tabs[1:] & tabs[:-1]).any():
                doubled.append(where(pairs) + start)
        self.breaks = np.concatenate(breaks)
        last_break = np.concatenate(last_breaks)
        self._nul_positions, self._doubled_tabs = (
            np.concatenate([NO_ROWS, *p]) for p in (nuls, doubled)
        )
        self.first_break = np.append(0, last_break[:-1] + 1)
        self.tab_count = last_break - self.first_break
        self.offsets = np.zeros(len(last_break) + 1, np.intp)
        np.add(self.breaks.take(last_break), 1, out=self.offsets[1:])

    def __len__(self) -> int:
        return len(self.first_break)

    @lazy
    def raw(self) -> Spans:
        return Spans(self.buffer, self.offsets[:-1], self.offsets[1:] - 1)

    @lazy
    def text(self) -> Spans:
        start = self.raw.start
        if len(marks := where(self._first_raw_byte == BOM[0])):
            start = start.copy()
            start[marks[self.raw.take(marks).starts_with(BOM)]] += len(BOM)
        return Spans(self.buffer, start, self.raw.end).stripped(b" \r", left=False)

    @lazy
    def first_byte(self) -> Ints:
        has_marks = (self._first_raw_byte == BOM[0]).any()
        return self.buffer.take(self.text.start) if has_marks else self._first_raw_byte

    @lazy
    def _first_raw_byte(self) -> Ints:
        return self.buffer.take(self.raw.start)

    @lazy
    def is_blank(self) -> Mask:
        blank: Mask = self.first_byte <= ord(" ")
        rows = where(blank)
        blank[rows] = self.text.take(rows).stripped(b" \t\r").sizes == 0
        return blank

    @lazy
    def is_comment(self) -> Mask:
        comment: Mask = self.first_byte == ord("#")
        return comment

    def field(self, column: str, lines: Ints) -> Spans:
        """One column of lines that have all their columns."""
        position = self.columns.index(column)
        first = self.first_break.take(lines)
        if position:
            start = np.add(self.breaks[position - 1 :].take(first), 1, dtype=np.intp)
        else:
            start = self.text.start.take(lines)
        if position < len(self.columns) - 1:
            return Spans(self.buffer, start, self.breaks[position:].take(first).astype(np.intp))
        return Spans(self.buffer, start, self.text.end.take(lines))

    def line_at(self, positions: Ints) -> Ints:
        return sorted_distinct(np.searchsorted(self.offsets, positions, side="right") - 1)

    def with_nul(self) -> Ints:
        return self.line_at(self._nul_positions)

    def with_empty_field(self) -> Mask:
        """Lines where a tab meets another tab or an end of the line."""
        empty: Mask = (self.first_byte == _TAB) | (self.buffer.take(self.text.end - 1) == _TAB)
        empty[self.line_at(self._doubled_tabs)] = True
        return empty

    def not_utf8(self) -> Ints:
        marks = np.arange(0, self.offsets[-1], _BLOCK_BYTES // 8)
        cuts = [*self.line_at(marks).tolist(), len(self)]
        bad = []
        for first, stop in pairwise(cuts):
            if not self._is_utf8(first, stop):
                bad += [line for line in range(first, stop) if not self._is_utf8(line, line + 1)]
        return np.array(bad, np.intp)

    def _is_utf8(self, first: int, stop: int) -> bool:
        try:
            codecs.utf_8_decode(
                self.buffer.data[self.offsets[first] : self.offsets[stop]], None, True
            )
        except UnicodeDecodeError:
            return False
        return True
