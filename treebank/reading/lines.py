"""Finds the lines of a buffer and the fields of each line."""

import codecs
from itertools import pairwise

import numpy as np

from arcwise.treebank.arrays import NO_ROWS, Ints, Mask, sorted_distinct, where
from arcwise.treebank.formats import BOM
from arcwise.treebank.lazy import lazy
from arcwise.treebank.spans import LINE_FEED, PADDING, Spans

_TAB = ord("\t")
# A block of this size stays in the processor's cache.
_BLOCK_BYTES = 1 << 18
# Lines are decoded together in batches of about this size, and singly only if that fails.
_DECODED_BYTES = _BLOCK_BYTES // 8


class Lines:
    """The lines of a padded buffer that ends in a line feed.

    Attributes:
        breaks: The position of every tab and line feed.
        first_break: For each line, the index in `breaks` of its first one.
        tab_count: The number of tabs in each line.
        offsets: Where each line starts, and where the last one ends.
    """

    def __init__(self, buffer: Ints, columns: tuple[str, ...]) -> None:
        self.buffer = buffer
        self.columns = columns
        self.breaks, last_break, self._nul_positions, self._doubled_tabs = _scan(buffer)
        self.first_break = np.concatenate([[0], last_break[:-1] + 1])
        self.tab_count = last_break - self.first_break
        self.offsets = np.zeros(len(last_break) + 1, np.intp)
        np.add(self.breaks.take(last_break), 1, out=self.offsets[1:])

    def __len__(self) -> int:
        return len(self.first_break)

    @lazy
    def raw(self) -> Spans:
        """Each line as written, less the line feed."""
        return Spans(self.buffer, self.offsets[:-1], self.offsets[1:] - 1)

    @lazy
    def text(self) -> Spans:
        """Each line without its byte-order mark, its line end and its trailing spaces."""
        start = self.raw.start
        candidates = where(self._first_raw_byte == BOM[0])
        if len(candidates):
            has_mark = self.raw.take(candidates).starts_with(BOM)
            start = start.copy()
            start[candidates[has_mark]] += len(BOM)
        return Spans(self.buffer, start, self.raw.end).stripped(b" \r", left=False)

    @lazy
    def first_byte(self) -> Ints:
        """The first byte of each line, after any byte-order mark."""
        if (self._first_raw_byte == BOM[0]).any():
            return self.buffer.take(self.text.start)
        return self._first_raw_byte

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

    @lazy
    def is_token(self) -> Mask:
        return ~(self.is_blank | self.is_comment)

    def declares_columns(self, lines: Ints) -> Mask:
        """Whether each of these lines is a `# global.columns` line."""
        return self.text.take(lines).starts_with(b"# global.columns")

    def plain_comments(self) -> Ints:
        """The comment lines, but for those that declare columns."""
        comments = where(self.is_comment)
        return comments[~self.declares_columns(comments)]

    def field(self, column: str, lines: Ints) -> Spans:
        """One column of lines that have all their columns."""
        position = self.columns.index(column)
        first = self.first_break.take(lines)
        if position:
            start = np.add(self.breaks[position - 1 :].take(first), 1, dtype=np.intp)
        else:
            start = self.text.start.take(lines)
        if position < len(self.columns) - 1:
            end = self.breaks[position:].take(first).astype(np.intp)
        else:
            end = self.text.end.take(lines)
        return Spans(self.buffer, start, end)

    def line_at(self, positions: Ints) -> Ints:
        """The lines that hold these positions, each once."""
        return sorted_distinct(np.searchsorted(self.offsets, positions, side="right") - 1)

    def with_nul(self) -> Ints:
        """The lines that hold a NUL byte."""
        return self.line_at(self._nul_positions)

    def with_empty_field(self) -> Mask:
        """Lines where a tab meets another tab or an end of the line."""
        empty: Mask = (self.first_byte == _TAB) | (self.buffer.take(self.text.end - 1) == _TAB)
        empty[self.line_at(self._doubled_tabs)] = True
        return empty

    def not_utf8(self) -> Ints:
        """The lines that cannot be decoded."""
        batch_starts = np.arange(0, self.offsets[-1], _DECODED_BYTES)
        cuts = [*self.line_at(batch_starts).tolist(), len(self)]
        bad = []
        for first, stop in pairwise(cuts):
            if not self._is_utf8(first, stop):
                bad += [line for line in range(first, stop) if not self._is_utf8(line, line + 1)]
        return np.array(bad, np.intp)

    def _is_utf8(self, first: int, stop: int) -> bool:
        data = self.buffer.data[self.offsets[first] : self.offsets[stop]]
        try:
            codecs.utf_8_decode(data, "strict", True)
        except UnicodeDecodeError:
            return False
        return True


def _scan(buffer: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Goes block by block, so that each is fetched from memory once for all four questions.

    Returns:
        The positions of the tabs and line feeds, the indexes of the line feeds among those, the
        positions of NUL bytes, and the positions of the tabs that another tab follows.
    """
    breaks = []
    line_feeds = []
    nuls = [NO_ROWS]
    doubled_tabs = [NO_ROWS]
    break_count = 0
    size = len(buffer) - PADDING
    for start in range(0, size, _BLOCK_BYTES):
        block = buffer[start : min(start + _BLOCK_BYTES, size)]
        # One comparison finds both breaks, since only rare control characters are lower.
        found = where(block <= LINE_FEED)
        found_bytes = block.take(found)
        if found_bytes.min(initial=_TAB) < _TAB:
            nuls.append(found[found_bytes == 0] + start)
            is_break = found_bytes >= _TAB
            found = found[is_break]
            found_bytes = found_bytes[is_break]
        breaks.append(np.add(found, start, dtype=np.int32, casting="unsafe"))
        line_feeds.append(where(found_bytes == LINE_FEED) + break_count)
        break_count += len(found)

        # The extra byte catches a pair of tabs that straddles two blocks.
        is_tab = buffer[start : start + _BLOCK_BYTES + 1] == _TAB
        is_doubled = is_tab[1:] & is_tab[:-1]
        if is_doubled.any():
            doubled_tabs.append(where(is_doubled) + start)
    return (
        np.concatenate(breaks),
        np.concatenate(line_feeds),
        np.concatenate(nuls),
        np.concatenate(doubled_tabs),
    )
