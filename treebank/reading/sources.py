"""Finds the files behind paths, and cuts them into pieces at sentence boundaries."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, NamedTuple

from arcwise.treebank import limits
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import (
    BOM,
    EXAMPLE_CLAIM,
    FORMATS,
    SUFFIXES,
    columns_of,
    compression,
    declared_columns,
    format_suffix,
)
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.compressed import open_bytes
from arcwise.treebank.reading.text_files import read_text, unreadable

SHARD_BYTES = 8 << 20
STDIN = "-"

_PEEK_BYTES = 1 << 14
# A blank line after a word's line. One after a comment ends no sentence.
_SENTENCE_END = re.compile(rb"\n[^#\s\xef][^\n]*\n[ \t\r]*\n")
_RULE_NAME = re.compile(r"""\b(?:check|repair)\s+([^\s"']+)""")
# Any comments, and then a numbered line that has at least the columns up to DEPREL.
_FIRST_WORD = re.compile(rb"(?:#.*\n|\s)*+\d[\d.-]*(?:\t[^\t\n]*){7}")


class Piece(NamedTuple):
    """Whole sentences of one file: a byte range of it, or the bytes if it cannot be sought."""

    file: str
    columns: tuple[str, ...]
    offset: int
    size: int
    data: bytes | None = None
    path: str = ""  # in full, since a worker may stand in another folder

    def read_into(self, target: memoryview) -> None:
        if self.data is not None:
            target[:] = self.data
            return
        with _naming_errors(self.file), open(self.path, "rb") as stream:
            stream.seek(self.offset)
            if stream.readinto(target) != self.size:
                raise ReadError(self.file, None, "the file changed while it was being read")


class Source:
    """One file, or standard input."""

    def __init__(self, path: str, input_format: str | None = None) -> None:
        if input_format not in (None, *FORMATS):
            raise ArcwiseError(f"unknown format {input_format!r}: use one of {', '.join(FORMATS)}")
        self.path = path
        self.input_format = input_format
        # The paths, as the user gave them, that led to this file.
        self.found_under: list[str] = []
        self.name = "<stdin>" if path == STDIN else path
        self.decompressor = compression(path)
        self.is_file = path != STDIN and os.path.isfile(path)

    @property
    def size(self) -> int | None:
        """The number of bytes now, unless they are known only once they have been read."""
        if not self.is_file or self.decompressor:
            return None
        with _naming_errors(self.name):
            return os.path.getsize(self.path)

    @property
    def is_empty_stream(self) -> bool:
        """Whether it is a pipe that ended with nothing in it. This waits until that is known."""
        return not self.is_file and not self.beginning()

    @lazy
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.name, self.beginning(), self.input_format)

    def beginning(self) -> bytes:
        """The first few thousand bytes, which tell what kind of file it is."""
        with _naming_errors(self.name):
            if not self.is_file:
                return self._pipe[1]
            with self._open() as stream:
                return stream.read(_PEEK_BYTES)

    @property
    def likely_size(self) -> int:
        """A guess, for a compressed file or a pipe."""
        if self.is_file:
            return self.size or 8 * os.path.getsize(self.path)
        return sys.maxsize // 2 if len(self.beginning()) == _PEEK_BYTES else 0

    def pieces(self) -> Iterator[Piece]:
        with _naming_errors(self.name):
            stream, beginning = (self._open(), b"") if self.is_file else self._pipe
            with nullcontext() if self.path == STDIN else stream:
                size = self.size
                if size is None:
                    yield from self._blocks(stream, beginning)
                else:
                    yield from self._ranges(stream, size)

    @lazy
    def _pipe(self) -> tuple[IO[bytes], bytes]:
        """A stream that can be opened only once, and what was read from it to learn its format."""
        stream = self._open()
        return stream, stream.read(_PEEK_BYTES)

    def _open(self) -> IO[bytes]:
        if self.path == STDIN:
            return sys.stdin.buffer
        return open_bytes(self.path)

    def _ranges(self, stream: IO[bytes], size: int) -> Iterator[Piece]:
        # Equal shards in an even number, so that the last does not keep one core busy alone.
        count = -(-size // SHARD_BYTES)
        step = size // (count + count % 2 if count > 1 else 1) + 1
        start = 0
        while True:
            stream.seek(start + step)
            end = min(size, start + step + self._to_sentence_end(stream)[1])
            yield Piece(
                self.name, self.columns, start, end - start, None, os.path.abspath(self.path)
            )
            if end == size:
                return
            start = end

    def _blocks(self, stream: IO[bytes], rest: bytes) -> Iterator[Piece]:
        offset = 0
        while True:
            block = stream.read(SHARD_BYTES)
            tail, cut = self._to_sentence_end(stream)
            data = b"".join([rest, block, tail[:cut]])
            if offset and not data:
                return
            yield Piece(self.name, self.columns, offset, len(data), data)
            if not data:
                return
            offset = offset + len(data)
            rest = tail[cut:]

    def _to_sentence_end(self, stream: IO[bytes]) -> tuple[bytes, int]:
        """Read on past the end of a sentence: the bytes, and where in them it ends."""
        tail = b""
        while more := stream.read(max(_PEEK_BYTES, len(tail))):
            tail += more
            if end := _SENTENCE_END.search(tail):
                return tail, end.end()
            if len(tail) >= limits.SENTENCE_BYTES:
                cause = (
                    f"no blank line in {limits.SENTENCE_BYTES >> 20} MB, the limit for a sentence"
                )
                raise ReadError(self.name, None, cause)
        return tail, len(tail)


class TextSource(Source):
    def __init__(self, data: bytes, input_format: str | None = None) -> None:
        super().__init__(STDIN, input_format)
        self.name = "<text>"
        self._data = data

    def _open(self) -> IO[bytes]:
        return io.BytesIO(self._data)


def find_sources(paths: Iterable[str], input_format: str | None = None) -> list[Source]:
    """Each file once, in the order given. A folder stands for the treebank files below it."""
    sources: dict[str, Source] = {}
    for path in paths:
        files = _treebank_files_below(path) if os.path.isdir(path) else [path]
        for file in files:
            if file != STDIN and not os.path.exists(file):
                raise ReadError(file, None, "no such file or folder")
            real_path = os.path.realpath(file)
            if real_path not in sources:
                sources[real_path] = Source(file, input_format)
            sources[real_path].found_under.append(path)
    return list(sources.values())


def _treebank_files_below(folder: str) -> list[str]:
    files = list(_treebank_files(folder, set()))
    if not files:
        raise ReadError(folder, None, f"no treebank files ({', '.join(SUFFIXES)}) in this folder")
    return files


def shard_pieces(sources: Iterable[Source]) -> Iterator[tuple[list[Piece], bool]]:
    """The pieces of each shard, and whether it is the last. Small files share a shard."""
    batch: list[Piece] = []
    size = 0
    for source in sources:
        for piece in source.pieces():
            if batch and (
                piece.offset or size + piece.size > SHARD_BYTES or piece.columns != batch[0].columns
            ):
                yield batch, False
                batch = []
                size = 0
            batch.append(piece)
            size += piece.size
    if batch:
        yield batch, True


def holds_treebank(path: str) -> bool:
    """Whether there is a file at this path that starts as a treebank does, whatever its name."""
    if not os.path.isfile(path):
        return False
    try:
        beginning = Source(os.path.abspath(path)).beginning().removeprefix(BOM).lstrip()
    except ReadError:
        return False
    return bool(declared_columns(beginning) or _FIRST_WORD.match(beginning))


def is_companion(path: str) -> bool:
    """Whether the file holds a rule file's examples, which break rules on purpose."""
    rule_file = path.removesuffix("conllu") + "rules"
    if not path.endswith(".conllu") or not os.path.isfile(rule_file):
        return False
    # A treebank may share its name with a rule file too, as when the rules were learned from it.
    beginning = Source(path).beginning().decode("utf-8-sig", "replace")
    claims = " ".join(listed for _, listed in EXAMPLE_CLAIM.findall(beginning))
    if not claims:
        return not beginning.strip()
    rules = set(_RULE_NAME.findall(read_text(rule_file)))
    return not rules.isdisjoint(claims.replace(",", " ").split())


def _treebank_files(folder: str, seen: set[str]) -> Iterator[str]:
    seen.add(os.path.realpath(folder))
    with _naming_errors(folder):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        # UD repositories keep second copies of their sentences under not-to-release.
        if entry.name.startswith(".") or entry.name == "not-to-release":
            continue
        if entry.is_dir():
            if os.path.realpath(entry.path) not in seen:
                yield from _treebank_files(entry.path, seen)
        elif format_suffix(entry.name) in SUFFIXES and not is_companion(entry.path):
            yield entry.path


@contextmanager
def _naming_errors(file: str) -> Iterator[None]:
    try:
        yield
    except ReadError:
        raise
    except Exception as error:
        raise unreadable(file, error) from error


def require_alike(first: Source | Piece, other: Source | Piece) -> None:
    """Files can be written as one only if they have the same columns."""
    if other.columns != first.columns:
        name = other.name if isinstance(other, Source) else other.file
        raise ArcwiseError(f"{name} has other columns than the files before it; take it separately")
