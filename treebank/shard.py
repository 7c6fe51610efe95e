"""A run of whole sentences held as columns: the unit of memory and of parallel work."""

import sys
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import NO_ROWS, Ints, offsets
from arcwise.treebank.attributes import Attributes
from arcwise.treebank.column import Column
from arcwise.treebank.graph import Enhanced, Graph
from arcwise.treebank.lazy import lazy
from arcwise.treebank.origin import BETWEEN_PIECES, BorrowedOrigins, Origin, Origins
from arcwise.treebank.reading.lines import Lines
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.reading.structure import Fault, Structure, read_structure
from arcwise.treebank.reading.tokens import Deps
from arcwise.treebank.running import stored
from arcwise.treebank.running.cache import Cache, digest
from arcwise.treebank.spans import PADDING, Spans

# Raise the number whenever the same bytes would be read into different arrays.
_CACHE_VERSION = f"3 {Structure._fields} {sys.byteorder} {unicodedata.unidata_version}"
_WORTH_CACHING_BYTES = 1 << 20


class Excerpt(NamedTuple):
    """The bytes of some sentences, and where they stand in their file."""

    data: bytes
    origin: Origin


class Shard:
    """The source bytes, and arrays that are derived from them when first needed.

    Args:
        pieces: The stretches of files to read. They all have the same columns.
        cache: Where the arrays of a large shard are kept between runs.
        is_last: Whether the corpus ends with this shard.
        tolerant: Whether a sentence with mere blemishes stays in.
        is_sound: Whether the text is known to be well formed, so that no faults are looked for.

    Attributes:
        buffer: The pieces' bytes, one after another.
        piece_offsets: Where each piece starts in the buffer, and where the padding starts.
        faults: What is wrong with the malformed sentences.
        world_count: If not 0, it holds a run of sentences so many times over, each time with
            other trees that a parser has drawn.
    """

    world_count = 0

    def __init__(
        self,
        pieces: Sequence[Piece],
        cache: Cache | None = None,
        *,
        is_last: bool = True,
        tolerant: bool = False,
        is_sound: bool = False,
    ) -> None:
        self.columns = pieces[0].columns
        self.is_last = is_last
        self._tolerant = tolerant
        self._is_sound = is_sound
        self.pieces = [piece._replace(data=None) for piece in pieces]
        sizes = [piece.size + len(BETWEEN_PIECES) for piece in pieces]
        self.piece_offsets = offsets(np.array(sizes))
        self.buffer = _read_pieces(pieces, self.piece_offsets)

        self._cache = cache if len(self.buffer) >= _WORTH_CACHING_BYTES else None
        self.faults: list[Fault] = []
        self.structure = Structure(*self._stored("structure", self._read_structure))
        self.graph = Graph(self.structure)
        self.origins: Origins = Origins(self)
        self.attributes = Attributes(self)

    @classmethod
    def of_excerpts(
        cls, excerpts: Sequence[Excerpt], columns: tuple[str, ...], *, tolerant: bool = False
    ) -> "Shard":
        """Sentences from elsewhere, which keep their places and their numbers."""
        excerpts = excerpts or [Excerpt(b"", Origin(""))]
        pieces = [Piece(origin.file, columns, 0, len(data), data) for data, origin in excerpts]
        shard = cls(pieces, tolerant=tolerant)
        shard.origins.starts = [origin for _, origin in excerpts]
        return shard

    def __copy__(self) -> "Shard":
        """The same arrays, free to take another place in the files."""
        twin = object.__new__(Shard)
        twin.__dict__.update(self.__dict__)
        twin.origins = Origins(twin)
        twin.attributes = self.attributes.moved_to(twin)
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        """Only the bytes and their places travel between processes."""
        pieces = self.spliced({})
        excerpts = [
            Excerpt(piece.data or b"", origin)
            for piece, origin in zip(pieces, self.origins.starts, strict=True)
        ]
        return Shard.of_excerpts, (excerpts, self.columns)

    @lazy
    def lines(self) -> Lines:
        return Lines(self.buffer, self.columns)

    def build_indexes(self) -> "Shard":
        """Works out what most formulas need, so that the first is as quick as the rest."""
        attributes = self.attributes
        for key in ("form", "lemma", "upos", "xpos", "feats", "deprel", "misc"):
            _ = attributes.text(key).vocabulary.codes
        _ = self.graph.children, self.graph.next, self.graph.prev
        _ = attributes.geometry.descendants_and_self
        _ = attributes.number("id"), attributes.items("feats"), attributes.sentence_ids
        self.compact()
        return self

    def compact(self) -> None:
        """Frees the index of fields, which is larger than the text and quick to rebuild."""
        self.__dict__.pop("lines", None)

    def line_spans(self, lines: Ints) -> Spans:
        """These lines as written, less the line feed."""
        return self.structure.line_spans(self.buffer, lines)

    def sentence_ranges(self, sentences: Ints) -> list[tuple[int, int]]:
        """Where each sentence's comments and tokens lie, less the last line feed."""
        structure = self.structure
        blocks = structure.sentence_block[sentences]
        starts = structure.line_offsets[structure.block_first_line[blocks]]
        ends = structure.line_offsets[structure.block_last_line[blocks] + 1] - 1
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def sentence_bytes(self, sentences: Ints) -> list[bytes]:
        """Each sentence as written, with the last line's end."""
        data = self.buffer.data
        return [bytes(data[start : end + 1]) for start, end in self.sentence_ranges(sentences)]

    def sentence_texts(self, sentences: Ints) -> list[str]:
        """Each sentence as written, less the last line feed."""
        data = self.buffer.data
        return [str(data[start:end], "utf-8") for start, end in self.sentence_ranges(sentences)]

    def passage_texts(self, firsts: Sequence[int], last_sentences: Mapping[int, int]) -> list[str]:
        """Like `sentence_texts`, but a text runs on to the last sentence that is given for it."""
        data = self.buffer.data
        ranges = self._passage_ranges(firsts, last_sentences)
        return [str(data[start:end], "utf-8") for start, end in ranges]

    def _passage_ranges(
        self, firsts: Sequence[int], last_sentences: Mapping[int, int]
    ) -> list[tuple[int, int]]:
        ranges = self.sentence_ranges(np.array(firsts, np.intp))
        if not last_sentences:
            return ranges
        lasts = [last_sentences.get(first, first) for first in firsts]
        last_ranges = self.sentence_ranges(np.array(lasts, np.intp))
        return [(start, end) for (start, _), (_, end) in zip(ranges, last_ranges, strict=True)]

    def spliced(
        self, texts: Mapping[int, str], last_sentences: Mapping[int, int] | None = None
    ) -> list[Piece]:
        """The pieces with these sentences replaced, and every other byte as it was.

        A text also replaces the sentences up to the last one that is given for it.
        """
        sentences = sorted(texts)
        data = self.buffer.data
        ranges = self._passage_ranges(sentences, last_sentences or {})
        pending = deque(zip(sentences, ranges, strict=True))
        pieces = []
        for piece, piece_start in zip(self.pieces, self.piece_offsets[:-1].tolist(), strict=True):
            piece_end = piece_start + piece.size
            parts: list[bytes | memoryview] = []
            copied_to = piece_start
            while pending:
                sentence, (start, end) = pending[0]
                if start >= piece_end:
                    break
                pending.popleft()
                parts += [data[copied_to:start], texts[sentence].encode()]
                copied_to = end
            joined = b"".join([*parts, data[copied_to:piece_end]])
            pieces.append(piece._replace(size=len(joined), data=joined))
        return pieces

    def edited(self, sentences: Ints, texts: Iterable[str]) -> "Shard":
        """A shard of new texts, which must be well formed, for some of these sentences."""
        data = "\n\n".join(texts).encode()
        shard = Shard([Piece(self.pieces[0].file, self.columns, 0, len(data), data)], is_sound=True)
        shard.origins = BorrowedOrigins(shard, self.origins, sentences)
        return shard

    def excerpts(self, sentences: Ints) -> list[Excerpt]:
        return list(map(Excerpt, self.sentence_bytes(sentences), self.origins.of(sentences)))

    def stored_column(self, name: str, build: Callable[[], Column]) -> Column:
        """The column from the cache, or else built and put there."""
        if self._cache is None:
            return build()
        return stored.column_from(self._stored(name, lambda: stored.column_arrays(build())))

    @lazy
    def enhanced(self) -> Enhanced:
        node, head, *labels = self._stored("enhanced", self._read_enhanced)
        return Enhanced(node, head, stored.column_from(labels))

    def _read_enhanced(self) -> list[Ints]:
        """The dependents, the heads and the labels' arrays, as the cache stores them."""
        if "deps" not in self.columns:
            return [NO_ROWS, NO_ROWS, *stored.column_arrays(Column.absent(0))]
        deps = Deps.of(self.lines.field("deps", self.structure.node_line))
        sentence = self.graph.sentence.take(deps.node)
        head = self.structure.nodes.rows_of(sentence, deps.heads.take(deps.item))
        labels = Column.of_spans(deps.labels).take(deps.item)
        return [deps.node.astype(np.int32), head.astype(np.int32), *stored.column_arrays(labels)]

    def _read_structure(self) -> Structure:
        structure, self.faults = read_structure(
            self.lines, self.piece_offsets, self._tolerant, self._is_sound
        )
        if self.faults:  # The cache does not hold faults, so a second run would miss them.
            self._cache = None
        return structure

    @lazy
    def _content_key(self) -> str:
        layout = f"{_CACHE_VERSION} {self.columns} {self.piece_offsets.tolist()}"
        return digest(layout.encode(), self.buffer.data)

    def _stored(self, name: str, build: Callable[[], Sequence[Ints]]) -> Sequence[Ints]:
        """The arrays from the cache, or else built and put there."""
        if self._cache and (entry := self._cache.get(f"{self._content_key} {name}")):
            return stored.unpack(entry)
        arrays = build()
        # Building may have found faults, which turns the cache off.
        if self._cache:
            self._cache.put(f"{self._content_key} {name}", stored.pack(arrays))
        return arrays


def _read_pieces(pieces: Sequence[Piece], piece_offsets: Ints) -> Ints:
    """A padded buffer with each piece at its offset."""
    buffer = np.empty(piece_offsets[-1] + PADDING, np.uint8)
    buffer[-PADDING:] = 0
    for piece, start in zip(pieces, piece_offsets[:-1].tolist(), strict=True):
        end = start + piece.size
        piece.read_into(buffer.data[start:end])
        buffer.data[end : end + len(BETWEEN_PIECES)] = BETWEEN_PIECES
    return buffer
