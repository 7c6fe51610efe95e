"""Writes pieces: as one stream, or back into the files that they came from."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, islice

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import BOM
from arcwise.treebank.reading.sources import Piece, require_alike
from arcwise.treebank.writing.replacing import Replacements, version_on_disk


def as_one_stream(pieces: Iterable[Piece]) -> Iterator[bytes]:
    """One file's bytes exactly. Between files, a blank line is made sure of."""
    previous = None
    tail = b""
    for piece in pieces:
        data = piece.data or b""
        if previous and piece.file != previous.file:
            require_alike(previous, piece)
            ending = tail[len(tail.rstrip()) :]
            data = b"\n" * max(0, 2 - ending.count(b"\n")) * bool(tail.strip()) + data.removeprefix(
                BOM
            )
        previous = piece
        tail = (tail + data[-200:])[-200:]
        yield data


def write_in_place(
    pieces: Iterable[Piece], changed: set[str], versions: Mapping[str, object]
) -> None:
    """Replaces the files that are in `changed` once all pieces are read, or else none.

    `versions` are from before the files were read: one that has changed since is not overwritten.
    """
    with Replacements() as replacements:
        for file, parts in groupby(pieces, lambda piece: piece.file):
            first = [*islice(parts, 2)]
            if len(first) == 1 and file not in changed:
                continue
            with replacements.draft(file) as stream:
                stream.writelines(piece.data or b"" for piece in chain(first, parts))
            if file not in changed:
                replacements.discard(file)
        for file in sorted(changed):
            if version_on_disk(file) != versions[file]:
                raise ArcwiseError(
                    f"{file} has changed on disk since it was read; nothing was written"
                )
