"""The one way to write a file. It knows every file that the run reads, and keeps them whole."""

import os
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import BinaryIO

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.writing.replacing import Replacements, version_on_disk


@dataclass
class _Input:
    path: str  # in full, since the current folder may change
    version: tuple[int, ...] | None


class FileGate:
    """Inputs and outputs may come in any order: a clash is refused as soon as both are known.

    Args:
        parent: A gate whose inputs count here too, such as that of a loaded treebank.
    """

    def __init__(self, parent: "FileGate | None" = None) -> None:
        self._inputs: ChainMap[str, _Input] = parent._inputs.new_child() if parent else ChainMap()
        self._open_outputs: list[str] = parent._open_outputs if parent else []

    @property
    def inputs(self) -> list[str]:
        """Every file that has been read, or is about to be."""
        return list(self._inputs)

    def add_inputs(self, paths: Iterable[str]) -> None:
        """Call this before the files are read, so that any later change to them shows."""
        for path in paths:
            if path in self._inputs:
                continue
            for output in self._open_outputs:
                if _is_same_file(output, path):
                    raise _clash(output)
            self._inputs[path] = _Input(os.path.abspath(path), version_on_disk(path))

    @contextmanager
    def writing(self, path: str, may_replace: Collection[str] = ()) -> Iterator[BinaryIO]:
        """A stream whose bytes become the file only if the block ends well.

        Args:
            path: The file to write.
            may_replace: Inputs that it is meant to be a new version of.
        """
        others = [known.path for name, known in self._inputs.items() if name not in may_replace]
        if any(_is_same_file(path, other) for other in [*others, *self._open_outputs]):
            raise _clash(path)
        self._open_outputs.append(path)
        try:
            with Replacements() as replacements, replacements.draft(path) as stream:
                yield stream
        finally:
            self._open_outputs.remove(path)

    def write_in_place(self, pieces: Iterable[Piece], changed: Collection[str]) -> None:
        """Replaces the changed files once all pieces are read, or else none.

        Args:
            pieces: The new contents of the inputs, in order.
            changed: The files that differ. It may grow while the pieces are read.
        """
        with Replacements() as replacements:
            for file, parts in groupby(pieces, lambda piece: piece.file):
                # Of a file in one piece, it is known by now whether it changed.
                opening = list(islice(parts, 2))
                if len(opening) == 1 and file not in changed:
                    continue
                with replacements.draft(file) as stream:
                    stream.writelines(piece.data or b"" for piece in chain(opening, parts))
                if file not in changed:
                    replacements.discard(file)
            for file in sorted(changed):
                self._require_unchanged(file)
        for file in changed:
            self._inputs[file].version = version_on_disk(file)

    def _require_unchanged(self, file: str) -> None:
        if version_on_disk(file) != self._inputs[file].version:
            raise ArcwiseError(f"{file} has changed on disk since it was read; nothing was written")


def _is_same_file(output: str, other: str) -> bool:
    """Links count as their file. A device holds nothing to lose, so it is the same as no other."""
    if not os.path.exists(output):
        return os.path.realpath(output) == os.path.realpath(other)
    return os.path.isfile(output) and os.path.isfile(other) and os.path.samefile(output, other)


def _clash(path: str) -> ArcwiseError:
    return ArcwiseError(
        f"{path} is one of the inputs or outputs already; write the results to another file"
    )
