"""Where in its file each part of a shard stands: line, sentence number, document, paragraph."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, nfc
from arcwise.treebank.spans import Spans

if TYPE_CHECKING:
    from arcwise.treebank.shard import Shard

_SECTION = re.compile(r"new(?:doc|par)(?:[ _]+id)?\s*(?:=(.*))?$")


class Origin(NamedTuple):
    """A point in a file: the numbers of the next line and sentence, and the open sections' ids."""

    file: str
    line: int = 1
    sentence: int = 1
    doc: str | None = None
    par: str | None = None


class Origins:
    def __init__(self, shard: "Shard") -> None:
        self._buffer, self._structure = shard.buffer, shard.structure
        self._offsets = [piece.offset for piece in shard.pieces]
        self.starts = [Origin(piece.file) for piece in shard.pieces]
        self.piece_line = np.searchsorted(self._structure.line_offsets, shard.piece_offsets)
        self._piece_block = np.searchsorted(self._structure.block_last_line, self.piece_line)

    def follow(self, previous: Origin | None) -> Origin:
        """Carry on from where the shard before ended, and say where this one ends."""
        for piece, offset in enumerate(self._offsets):
            if offset and previous:
                self.starts[piece] = previous
            start = self.starts[piece]
            # The two lines that separate pieces are not the file's.
            lines = int(self.piece_line[piece + 1] - self.piece_line[piece]) - 2
            blocks = int(self._piece_block[piece + 1] - self._piece_block[piece])
            last = self.piece_line[piece + 1 : piece + 2] - 1
            doc, par = (self._open_section(kind, last)[0] for kind in ("doc", "par"))
            previous = Origin(start.file, start.line + lines, start.sentence + blocks, doc, par)
        assert previous
        return previous

    def piece_of(self, lines: Ints) -> Ints:
        return np.searchsorted(self.piece_line, lines, side="right") - 1

    def files(self, lines: Ints) -> Column:
        return Column.of_texts([start.file for start in self.starts]).take(self.piece_of(lines))

    def line_numbers(self, lines: Ints) -> Ints:
        shift = np.array([start.line for start in self.starts]) - self.piece_line[:-1]
        numbers: Ints = lines + shift.take(self.piece_of(lines))
        return numbers

    @cached_property
    def first_lines(self) -> Ints:
        return self._structure.block_first_line.take(self._structure.sentence_block)

    def sentence_numbers(self) -> Ints:
        shift = np.array([start.sentence for start in self.starts]) - self._piece_block[:-1]
        numbers: Ints = self._structure.sentence_block + shift.take(self.piece_of(self.first_lines))
        return numbers

    def sections(self, kind: str) -> list[str | None]:
        """For each sentence, the id of the `doc` or `par` that covers it."""
        last_lines = self._structure.block_last_line.take(self._structure.sentence_block)
        return self._open_section(kind, last_lines)

    def of(self, sentences: Ints) -> list[Origin]:
        lines = self.first_lines[sentences]
        return list(
            map(
                Origin,
                self.files(lines).texts(),
                self.line_numbers(lines).tolist(),
                self.sentence_numbers()[sentences].tolist(),
                self._open_section("doc", lines),
                self._open_section("par", lines),
            )
        )

    @cached_property
    def _markers(self) -> dict[str, tuple[Ints, Spans]]:
        """The lines that open each kind of section. A new document ends a paragraph too."""
        lines, at = self._structure.comment_line, self._structure.line_offsets
        texts = Spans(self._buffer, at[lines], at[lines + 1] - 1).stripped(b"\xef\xbb\xbf# \r")
        doc = texts.starts_with(b"newdoc")
        opens = {"doc": doc.nonzero()[0], "par": (doc | texts.starts_with(b"newpar")).nonzero()[0]}
        whole = Spans(self._buffer, texts.start, at[lines + 1] - 1)
        return {kind: (lines[rows], whole.take(rows)) for kind, rows in opens.items()}

    def _open_section(self, kind: str, lines: Ints) -> list[str | None]:
        marker_lines, texts = self._markers[kind]
        latest = np.searchsorted(marker_lines, lines, side="right") - 1
        piece = self.piece_of(lines)
        in_piece = np.append(marker_lines, -1)[latest] >= self.piece_line[piece]
        used, which = np.unique(latest[in_piece], return_inverse=True)
        ids = [_section_id(kind, text) for text in texts.take(used).texts()]
        found = np.array([getattr(self.starts[p], kind) for p in piece.tolist()], object)
        found[in_piece] = np.array(ids, object)[which]
        return list(found)


def _section_id(kind: str, comment: str) -> str | None:
    marker = _SECTION.match(comment.rstrip()) if comment.startswith(f"new{kind}") else None
    return nfc(marker[1].strip()) if marker and marker[1] else None
