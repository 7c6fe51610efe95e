"""Joins the pieces of several files into one stream."""

import re
from collections.abc import Iterable, Iterator

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import BOM, CONLLU, CONLLX, SUFFIXES, columns_of, format_suffix
from arcwise.treebank.reading.sources import Piece, require_alike

# Enough of the end of a file to see whether its last sentence is closed.
_TAIL_BYTES = 200
# Enough of its start to hold a declaration of columns.
_HEAD_BYTES = 1 << 14
_LINE_WITH_LAST_COLUMNS = re.compile(rb"^\d[^\r\n]*+(?<!\t_\t_)", re.MULTILINE)


def as_one_stream(pieces: Iterable[Piece], file_name: str = "") -> Iterator[bytes]:
    """One file's bytes exactly. Between files, a blank line is made sure of.

    Args:
        pieces: The pieces, in order.
        file_name: The name that the result will have. It must not promise another format.
    """
    previous = None
    tail = b""
    promised = None
    for piece in pieces:
        data = piece.data or b""
        if previous is None:
            promised = _promised_columns(file_name, piece)
        elif piece.file != previous.file:
            require_alike(previous, piece)
            data = _missing_line_feeds(tail) + data.removeprefix(BOM)
        if promised and not _reads_as(promised, piece):
            raise ArcwiseError(
                f"{file_name}: that ending is for other columns than {piece.file} has; "
                "keep the format's own ending, or change the format with convert. "
                "If the input is in that format, say so with --from"
            )
        previous = piece
        tail = (tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        yield data


def _promised_columns(file_name: str, first: Piece) -> tuple[str, ...] | None:
    """The columns that a file of this name and beginning will be read with, if its name says."""
    suffix = format_suffix(file_name)
    # Under the ending that it came with, it can be read in the same way as before.
    if suffix not in SUFFIXES or suffix == format_suffix(first.file):
        return None
    return columns_of(file_name, (first.data or b"")[:_HEAD_BYTES], None)


def _reads_as(columns: tuple[str, ...], piece: Piece) -> bool:
    if {piece.columns, columns} == {CONLLX, CONLLU}:
        # The two formats differ only in the last two columns, which many files leave blank.
        return not _LINE_WITH_LAST_COLUMNS.search(piece.data or b"")
    return piece.columns == columns


def _missing_line_feeds(tail: bytes) -> bytes:
    """What has to follow for the text to end in a blank line."""
    text = tail.rstrip()
    if not text:
        return b""
    return b"\n" * max(0, 2 - tail[len(text) :].count(b"\n"))
