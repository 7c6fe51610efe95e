"""Reads Brown-format text, a run of `word/TAG` items, as CoNLL-U that has not been parsed."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import IO, NamedTuple

from arcwise.treebank.column import ABSENT, nfc
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import BOM, CONLLU, compression, format_suffix
from arcwise.treebank.reading.sources import SHARD_BYTES, STDIN, Piece, Source, find_sources


class Boundary(StrEnum):
    """What a tag does to sentences."""

    NONE = ""
    START = "start"
    END = "end"
    CLOSE = "close"  # stays with an end just before it, as a closing quotation mark does


class Meaning(NamedTuple):
    upos: str = ABSENT
    boundary: Boundary = Boundary.NONE


class Tagset(NamedTuple):
    """`meaning` raises ArcwiseError for a tag that it does not know."""

    meaning: Callable[[str], Meaning] = lambda _: Meaning()
    lines_are_sentences: bool = True


class _Item(NamedTuple):
    form: str
    cells: str  # the word's line, after its ID
    boundary: Boundary


class BrownSource(Source):
    def __init__(self, path: str, tagset: Tagset) -> None:
        super().__init__(path, "conllu")
        self._tagset = tagset

    @property
    def size(self) -> None:
        """The size of the CoNLL-U is not known until it is made."""
        return None

    def pieces(self) -> Iterator[Piece]:
        # Later messages give lines of the CoNLL-U, which are not those of the file.
        name = f"{self.name} (as CoNLL-U)"
        offset = 0
        block = bytearray()
        for sentence in self._conllu():
            block += sentence.encode()
            if len(block) >= SHARD_BYTES:
                yield Piece(name, CONLLU, offset, len(block), bytes(block))
                offset = offset + len(block)
                block = bytearray()
        if block or not offset:
            yield Piece(name, CONLLU, offset, len(block), bytes(block))

    def _to_sentence_end(self, stream: IO[bytes]) -> tuple[bytes, int]:
        """The text may have no blank lines, so it is cut at the end of any line."""
        tail = stream.readline()
        return tail, len(tail)

    def _conllu(self) -> Iterator[str]:
        path = Path("stdin" if self.path == STDIN else self.path)
        stem = (path.with_suffix("") if compression(path.name) else path).stem
        document = re.sub(r"[\s/]", "_", nfc(os.fsencode(stem).decode(errors="replace")))
        for number, items in enumerate(filter(None, self._sentences()), 1):
            yield "".join(
                [
                    f"# newdoc id = {document}\n" * (number == 1),
                    f"# sent_id = {document}_{number:03}\n",
                    f"# text = {' '.join(item.form for item in items)}\n",
                    *(f"{word}\t{item.cells}" for word, item in enumerate(items, 1)),
                    "\n",
                ]
            )

    def _sentences(self) -> Iterator[list[_Item]]:
        sentence = list[_Item]()
        ended = False
        for items in self._lines():
            for position, item in enumerate(items):
                closes = item.boundary in (Boundary.END, Boundary.CLOSE)
                # As in: "Who?" said she.
                runs_on = position > 0 and item.form[0].islower()
                if item.boundary is Boundary.START or (ended and not closes and not runs_on):
                    yield sentence
                    sentence = []
                ended = item.boundary is Boundary.END or (ended and closes)
                sentence.append(item)
            if self._tagset.lines_are_sentences or not items:
                yield sentence
                sentence = []
                ended = False
        yield sentence

    def _lines(self) -> Iterator[list[_Item]]:
        lines = (line for piece in super().pieces() for line in (piece.data or b"").splitlines())
        known: dict[bytes, _Item] = {}
        for number, line in enumerate(lines, 1):
            written = line.removeprefix(BOM).split()
            try:
                known |= {item: self._item(item) for item in written if item not in known}
            except UnicodeDecodeError:
                cause = "not UTF-8 text; save the file as UTF-8"
                raise ReadError(self.name, number, cause) from None
            except ArcwiseError as error:
                raise ReadError(self.name, number, str(error)) from None
            yield [known[item] for item in written]

    def _item(self, written: bytes) -> _Item:
        text = nfc(written.decode())
        form, _, tag = text.rpartition("/")
        if not (form.strip() and tag.isprintable() and tag) or "\0" in form:
            raise ArcwiseError(f"expected word/TAG, not {text[:40]!r}")
        upos, boundary = self._tagset.meaning(tag)
        cells = [form, ABSENT, upos, tag, *[ABSENT] * 5]
        return _Item(form, "\t".join(cells) + "\n", boundary)


def find_brown_sources(paths: Iterable[str], tagset: Tagset) -> list[Source]:
    """A folder stands for the .txt files in it."""
    given_as = {file: path for path in paths for file in _text_files(path)}
    sources: list[Source] = []
    for found in find_sources(given_as):
        sources.append(BrownSource(found.path, tagset))
        sources[-1].found_under = [given_as[file] for file in found.found_under]
    return sources


def _text_files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    names = sorted(name for name in os.listdir(path) if format_suffix(name) == ".txt")
    if files := [os.path.join(path, name) for name in names if not name.startswith(".")]:
        return files
    raise ReadError(path, None, "no .txt files in this folder")
