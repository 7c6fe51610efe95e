"""Joins the pieces of several files into one stream."""

from collections.abc import Iterable, Iterator

from arcwise.treebank.formats import BOM
from arcwise.treebank.reading.sources import Piece, require_alike

# Enough of the end of a file to see whether its last sentence is closed.
_TAIL_BYTES = 200


def as_one_stream(pieces: Iterable[Piece]) -> Iterator[bytes]:
    """One file's bytes exactly. Between files, a blank line is made sure of."""
    previous = None
    tail = b""
    for piece in pieces:
        data = piece.data or b""
        if previous and piece.file != previous.file:
            require_alike(previous, piece)
            data = _missing_line_feeds(tail) + data.removeprefix(BOM)
        previous = piece
        tail = (tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        yield data


def _missing_line_feeds(tail: bytes) -> bytes:
    """What has to follow for the text to end in a blank line."""
    text = tail.rstrip()
    if not text:
        return b""
    return b"\n" * max(0, 2 - tail[len(text) :].count(b"\n"))
