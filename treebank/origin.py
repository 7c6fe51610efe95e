"""Where in its file each part of a shard stands: line, sentence number, document, paragraph."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, nfc
from arcwise.treebank.errors import ReadError
from arcwise.treebank.file_names import shown_name
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.structure import comment_bodies

if TYPE_CHECKING:
    from arcwise.treebank.shard import Shard

# In a shard's buffer this ends a piece's last line and sentence, whether or not the file did.
BETWEEN_PIECES = b"\n\n"
ENTITY_DECLARATION = "global.Entity"
# For each kind of section, the comment that opens one and gives its value.
_OPENINGS = {
    "doc": re.compile(r"\W*newdoc(?:[ _]+id)?\s*=(.*)"),
    "par": re.compile(r"\W*newpar(?:[ _]+id)?\s*=(.*)"),
    "entity_fields": re.compile(r"\W*global\.Entity\s*=(.*)"),
}
_LEADING_COMMENTS = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*#.*\n)*")
# The fields of an `Origin` that hold from one comment until the next of its kind.
SECTIONS = (*_OPENINGS, "doc_comments")


class Origin(NamedTuple):
    """A point in a file.

    Attributes:
        line: The number of the next line.
        sentence: The number of the next sentence.
        doc: The id of the open document, if it has one.
        par: The id of the open paragraph, if it has one.
        entity_fields: What the latest `# global.Entity` declared.
        doc_comments: The comments of the sentence that opened the document.
        documents: How many documents have been opened. It tells apart those with no id.
    """

    file: str
    line: int = 1
    sentence: int = 1
    doc: str | None = None
    par: str | None = None
    entity_fields: str | None = None
    doc_comments: str | None = None
    documents: int = 0


class Origins:
    """Turns a shard's own lines and sentences, which count from 0, into places in files.

    Attributes:
        starts: Where each piece starts. For a piece from within a file, `follow` sets it.
        piece_line: The shard's line at which each piece starts, and last the number of lines.
    """

    def __init__(self, shard: "Shard") -> None:
        self._buffer = shard.buffer
        self._structure = shard.structure
        self._offsets = [piece.offset for piece in shard.pieces]
        self.starts = [Origin(piece.file) for piece in shard.pieces]
        self.piece_line = np.searchsorted(self._structure.line_offsets, shard.piece_offsets)
        self._piece_block = np.searchsorted(self._structure.block_last_line, self.piece_line)

    def follow(self, previous: Origin | None) -> Origin:
        """Carries on from where the shard before ended, and says where this one ends."""
        for piece, offset in enumerate(self._offsets):
            if offset and previous:
                self.starts[piece] = previous
            previous = self._end_of(piece)
        assert previous
        return previous

    def _end_of(self, piece: int) -> Origin:
        start = self.starts[piece]
        next_line = int(self.piece_line[piece + 1])
        # The lines that separate pieces are not the file's.
        line_count = next_line - int(self.piece_line[piece]) - len(BETWEEN_PIECES)
        block_count = int(self._piece_block[piece + 1] - self._piece_block[piece])
        last_line = np.array([next_line - 1])
        ended = Origin(start.file, start.line + line_count, start.sentence + block_count)
        sections: dict[str, Any] = {
            kind: self._open_section(kind, last_line)[0] for kind in SECTIONS
        }
        return ended._replace(documents=int(self._documents_before(last_line)[0]), **sections)

    def piece_of(self, lines: Ints) -> Ints:
        return np.searchsorted(self.piece_line, lines, side="right") - 1

    def files(self, lines: Ints) -> Column:
        """The name of the file that each line is from."""
        names = [shown_name(start.file) for start in self.starts]
        return Column.of_texts(names).take(self.piece_of(lines))

    def line_numbers(self, lines: Ints) -> Ints:
        """The number that each line has in its file."""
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
        """The shard's line at which each sentence starts, with its comments."""
        return self._structure.block_first_line.take(self._structure.sentence_block)

    def sentence_numbers(self) -> Ints:
        """The number that each sentence has in its file, where malformed ones count too."""
        shift = np.array([start.sentence for start in self.starts]) - self._piece_block[:-1]
        numbers: Ints = self._structure.sentence_block + shift.take(self.piece_of(self.first_lines))
        return numbers

    def sections(self, kind: str) -> list[str | None]:
        """For each sentence, the value of one of the SECTIONS there."""
        return self._open_section(kind, self._last_lines)

    def document_comments(self, key: str) -> list[str | None]:
        """For each sentence, the value of this comment at the start of its document."""
        comments = self.sections("doc_comments")
        values = {text: _comment_value(text or "", key) for text in set(comments)}
        return [values[text] for text in comments]

    @property
    def _last_lines(self) -> Ints:
        return self._structure.block_last_line.take(self._structure.sentence_block)

    def _documents_before(self, lines: Ints) -> Ints:
        markers = self._structure.newdoc_line
        before_piece = np.searchsorted(markers, self.piece_line[:-1])
        shift = np.array([start.documents for start in self.starts]) - before_piece
        counts: Ints = np.searchsorted(markers, lines) + shift.take(self.piece_of(lines))
        return counts

    def of(self, sentences: Ints) -> list[Origin]:
        """Where each of these sentences starts."""
        return self._of(sentences, self.first_lines[sentences])

    def with_own_comments(self, sentences: Ints) -> list[Origin]:
        """The same, but in the sections that the sentences' own comments open."""
        return self._of(sentences, self._last_lines[sentences])

    def _of(self, sentences: Ints, section_lines: Ints) -> list[Origin]:
        lines = self.first_lines[sentences]
        files = self.files(lines).texts()
        line_numbers = self.line_numbers(lines).tolist()
        sentence_numbers = self.sentence_numbers()[sentences].tolist()
        sections = [self._open_section(kind, section_lines) for kind in SECTIONS]
        documents = self._documents_before(section_lines).tolist()
        return list(map(Origin, files, line_numbers, sentence_numbers, *sections, documents))

    def _marker_lines(self, kind: str) -> Ints:
        if kind in ("doc", "doc_comments"):
            return self._structure.newdoc_line
        if kind == "par":
            return self._structure.newpar_line
        return self._entity_declarations

    @lazy
    def _entity_declarations(self) -> Ints:
        comments = self._structure.comment_line
        bodies = comment_bodies(self._structure.line_spans(self._buffer, comments))
        return comments[bodies.starts_with(ENTITY_DECLARATION.encode())]

    def _open_section(self, kind: str, lines: Ints) -> list[str | None]:
        """The value of the section of this kind that is open at each line.

        It comes from the latest marker in the line's piece, or else from the piece's start.
        """
        marker_lines = self._marker_lines(kind)
        pieces = self.piece_of(lines)
        ids = np.array([getattr(self.starts[piece], kind) for piece in pieces.tolist()], object)

        latest = np.searchsorted(marker_lines, lines, side="right") - 1
        # Before the first marker the index is -1, which picks a line that is in no piece.
        has_marker = np.concatenate([marker_lines, [-1]])[latest] >= self.piece_line[pieces]
        used, marker_of_line = np.unique(latest[has_marker], return_inverse=True)
        values = np.array(self._values_of_markers(kind, marker_lines[used]), object)
        ids[has_marker] = values[marker_of_line]
        return list(ids)

    def _values_of_markers(self, kind: str, markers: Ints) -> list[str | None]:
        structure = self._structure
        if kind != "doc_comments":
            comments = structure.line_spans(self._buffer, markers).texts()
            return [_section_id(kind, comment) for comment in comments]
        blocks = np.searchsorted(structure.block_last_line, markers)
        starts = structure.line_offsets.take(structure.block_first_line.take(blocks)).tolist()
        found = (_LEADING_COMMENTS.match(self._buffer.data, start) for start in starts)
        return [comments and comments[0].decode(errors="replace") for comments in found]


def _comment_value(comments: str, key: str) -> str | None:
    for line in nfc(comments).split("\n"):
        name, _, value = line.partition("#")[2].partition("=")
        if name.strip() == key:
            return value.strip()
    return None


def _section_id(kind: str, comment: str) -> str | None:
    """The id that the comment gives to a section of this kind, if any."""
    marker = _OPENINGS[kind].match(comment)
    return nfc(marker[1].strip()) if marker else None


class BorrowedOrigins(Origins):
    """For edited copies of some of a shard's sentences, which answer to their old places."""

    def __init__(self, shard: "Shard", lender: Origins, sentences: Ints) -> None:
        super().__init__(shard)
        self._lender = lender
        self._sentences = sentences

    def _lent_lines(self, lines: Ints) -> Ints:
        """For each line, the lender's line at which its sentence starts."""
        sentence = np.searchsorted(self.first_lines, lines, side="right") - 1
        return self._lender.first_lines.take(self._sentences.take(sentence))

    def files(self, lines: Ints) -> Column:
        return self._lender.files(self._lent_lines(lines))

    def line_numbers(self, lines: Ints) -> Ints:
        return self._lender.line_numbers(self._lent_lines(lines))

    def sentence_numbers(self) -> Ints:
        return self._lender.sentence_numbers().take(self._sentences)

    def sections(self, kind: str) -> list[str | None]:
        ids = self._lender.sections(kind)
        return [ids[sentence] for sentence in self._sentences.tolist()]
