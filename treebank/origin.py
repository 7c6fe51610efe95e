"""Where in its file each part of a shard stands: line, sentence number, document, paragraph."""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, nfc
from arcwise.treebank.errors import ReadError
from arcwise.treebank.lazy import lazy
from arcwise.treebank.spans import Spans

if TYPE_CHECKING:
    from arcwise.treebank.shard import Shard

_SECTION = re.compile(r"\W*new(doc|par)(?:[ _]+id)?\s*=(.*)")


class Origin(NamedTuple):
    """A point in a file: the numbers of the next line and sentence, and the open sections' ids."""

    file: str
    line: int = 1
    sentence: int = 1
    doc: str | None = None
    par: str | None = None


class Origins:
    def __init__(self, shard: "Shard") -> None:
        self._buffer = shard.buffer
        self._structure = shard.structure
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

    def error_at(self, line: int, cause: str) -> ReadError:
        """An error that names the file and the line of one of the shard's lines."""
        lines = np.array([line])
        (file,) = self.files(lines).texts()
        return ReadError(file, int(self.line_numbers(lines)[0]), cause)

    @lazy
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

    def _open_section(self, kind: str, lines: Ints) -> list[str | None]:
        structure = self._structure
        marker_lines = structure.newdoc_line if kind == "doc" else structure.newpar_line
        latest = np.searchsorted(marker_lines, lines, side="right") - 1
        piece = self.piece_of(lines)
        in_piece = np.concatenate([marker_lines, [-1]])[latest] >= self.piece_line[piece]
        used, which = np.unique(latest[in_piece], return_inverse=True)
        at = structure.line_offsets
        markers = marker_lines[used]
        texts = Spans(self._buffer, at[markers], at[markers + 1] - 1).texts()
        ids = [_section_id(kind, text) for text in texts]
        found = np.array([getattr(self.starts[p], kind) for p in piece.tolist()], object)
        found[in_piece] = np.array(ids, object)[which]
        return list(found)


def _section_id(kind: str, comment: str) -> str | None:
    marker = _SECTION.match(comment)
    return nfc(marker[2].strip()) if marker and marker[1] == kind else None


class BorrowedOrigins(Origins):
    """For edited copies of some of a shard's sentences, which answer to their old places."""

    def __init__(self, shard: "Shard", lender: Origins, sentences: Ints) -> None:
        super().__init__(shard)
        self._lender = lender
        self._sentences = sentences

    def _lent_lines(self, lines: Ints) -> Ints:
        sentence = np.searchsorted(self.first_lines, lines, side="right") - 1
        return self._lender.first_lines.take(self._sentences.take(sentence))

    def files(self, lines: Ints) -> Column:
        return self._lender.files(self._lent_lines(lines))

    def line_numbers(self, lines: Ints) -> Ints:
        return self._lender.line_numbers(self._lent_lines(lines))

    def sentence_numbers(self) -> Ints:
        return self._lender.sentence_numbers().take(self._sentences)

    def sections(self, kind: str) -> list[str | None]:
        return list(map(self._lender.sections(kind).__getitem__, self._sentences.tolist()))
