"""The one way to write a file. It knows every file that the run reads, and keeps them whole."""

import os
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import BinaryIO

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import SUFFIXES, format_suffix
from arcwise.treebank.reading.sources import STDIN, Piece, holds_treebank
from arcwise.treebank.writing.descriptors import STDIN_DESCRIPTOR, descriptor_named_by
from arcwise.treebank.writing.replacing import (
    Replacements,
    naming_errors,
    require_writable,
    version_on_disk,
)

# A path in full, since the current folder may change; or the descriptor of an open file.
_File = str | int


@dataclass
class _Input:
    file: _File
    version: tuple[int, ...] | None

    @classmethod
    def of(cls, path: str) -> "_Input":
        file = STDIN_DESCRIPTOR if path == STDIN else os.path.abspath(path)
        return cls(file, version_on_disk(file))


class FileGate:
    """Inputs and outputs may come in any order: a clash is refused as soon as both are known.

    Args:
        parent: A gate whose inputs count here too, such as that of a loaded treebank.
    """

    def __init__(self, parent: "FileGate | None" = None) -> None:
        self._inputs: ChainMap[str, _Input] = parent._inputs if parent else ChainMap()
        self._is_shared: bool = parent is not None and parent._is_shared
        if not self._is_shared:
            self._inputs = self._inputs.new_child()
        self._open_outputs: dict[_File, str] = parent._open_outputs if parent else {}

    @property
    def inputs(self) -> list[str]:
        """Every file that has been read, or is about to be. Standard input is `-`."""
        return list(self._inputs)

    def share_with_children(self) -> None:
        """From now on, what the gates made from this one read counts here too."""
        self._is_shared = True

    def add_inputs(self, paths: Iterable[str]) -> None:
        """Call this before the files are read, so that any later change to them shows."""
        for path in paths:
            if path in self._inputs:
                continue
            known = _Input.of(path)
            for output, name in self._open_outputs.items():
                if _is_same_file(output, known.file):
                    raise _clash(name)
            self._inputs[path] = known

    @contextmanager
    def reserving(
        self, output: _File, name: str, may_replace: Collection[str] = ()
    ) -> Iterator[None]:
        """While the block runs, this output is no input and no other output.

        Args:
            output: A path, or the descriptor of a file that is open already.
            name: What a message calls it.
            may_replace: Inputs that it is meant to be a new version of.
        """
        inputs = [known.file for path, known in self._inputs.items() if path not in may_replace]
        is_input = any(_is_same_file(output, file) for file in inputs)
        is_output = any(_is_same_file(output, file) for file in self._open_outputs)
        if is_input or is_output:
            raise _clash(name)
        self._open_outputs[output] = name
        try:
            yield
        finally:
            self._open_outputs.pop(output, None)

    @contextmanager
    def writing(
        self, path: str, *, is_treebank: bool = False, may_replace: Collection[str] = ()
    ) -> Iterator[BinaryIO]:
        """A stream whose bytes become the file only if the block ends well.

        Args:
            path: The file to write.
            is_treebank: Whether the contents are a treebank. Nothing else may replace one.
            may_replace: Inputs that it is meant to be a new version of.
        """
        descriptor = descriptor_named_by(path)
        if descriptor is not None:
            # Opening it by name would empty a file that the user's shell is appending to.
            with (
                self.reserving(descriptor, path),
                naming_errors(path),
                open(descriptor, "wb", closefd=False) as stream,
            ):
                yield stream
            return

        with self.reserving(os.path.abspath(path), path, may_replace):
            if not is_treebank:
                _require_no_treebank(path)
            replaced = [name for name in may_replace if self._is_input(name, path)]
            with self._replacing(replaced) as replacements, replacements.draft(path) as draft:
                yield draft

    def require_may_write(self, path: str, *, may_replace: Collection[str] = ()) -> None:
        """Raises now what `writing` would raise later, for contents that are no treebank."""
        with self.reserving(os.path.abspath(path), path, may_replace):
            _require_no_treebank(path)
            require_writable(path)

    def write_in_place(self, pieces: Iterable[Piece], changed: Collection[str]) -> None:
        """Replaces the changed files once all pieces are read, or else none.

        Args:
            pieces: The new contents of the inputs, in order.
            changed: The files that differ. It may grow while the pieces are read.
        """
        with self._replacing(changed) as replacements:
            for file, parts in groupby(pieces, lambda piece: piece.file):
                # Of a file in one piece, it is known by now whether it changed.
                opening = list(islice(parts, 2))
                if len(opening) == 1 and file not in changed:
                    continue
                with replacements.draft(file) as stream:
                    stream.writelines(piece.data or b"" for piece in chain(opening, parts))
                if file not in changed:
                    replacements.discard(file)

    @contextmanager
    def _replacing(self, inputs: Collection[str]) -> Iterator[Replacements]:
        """Nothing is replaced if one of these inputs has changed since it was read."""
        with Replacements() as replacements:
            yield replacements
            for path in sorted(inputs):
                known = self._inputs[path]
                if version_on_disk(known.file) != known.version:
                    raise ArcwiseError(
                        f"{path} has changed on disk since it was read; nothing was written"
                    )
        for path in inputs:
            known = self._inputs[path]
            known.version = version_on_disk(known.file)

    def _is_input(self, name: str, path: str) -> bool:
        return name in self._inputs and _is_same_file(path, self._inputs[name].file)


def has_contents_to_lose(path: str) -> bool:
    """Whether writing to this path would replace a file that is not empty."""
    return os.path.isfile(path) and os.path.getsize(path) > 0 and descriptor_named_by(path) is None


def _is_same_file(output: _File, other: _File) -> bool:
    """Links count as their file. A device holds nothing to lose, so it is the same as no other."""
    if isinstance(output, str) and not os.path.exists(output):
        return isinstance(other, str) and os.path.realpath(output) == os.path.realpath(other)
    if not (os.path.isfile(output) and os.path.isfile(other)):
        return False
    return os.path.samestat(os.stat(output), os.stat(other))


def _require_no_treebank(path: str) -> None:
    if holds_treebank(path):
        raise ArcwiseError(f"{path} is a treebank, which these results are not; name another file")
    suffix = format_suffix(path)
    if suffix in SUFFIXES:
        raise ArcwiseError(
            f"{path}: {suffix} is for a treebank, which these results are not; "
            "choose another ending"
        )


def _clash(name: str) -> ArcwiseError:
    return ArcwiseError(
        f"{name} is one of the inputs or outputs already; write the results to another file"
    )
