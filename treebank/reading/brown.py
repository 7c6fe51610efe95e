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
    """What a tag says about its word."""

    upos: str = ABSENT
    boundary: Boundary = Boundary.NONE


class Tagset(NamedTuple):
    """How to read the tags of a text.

    Attributes:
        meaning: Gives a tag's meaning. It raises ArcwiseError for a tag that it does not know.
        lines_are_sentences: Whether each line ends a sentence. A blank line always does.
    """

    meaning: Callable[[str], Meaning] = lambda _: Meaning()
    lines_are_sentences: bool = True


class _Item(NamedTuple):
    """One `word/TAG`, read."""

    form: str
    cells: str  # the word's line, after its ID
    boundary: Boundary


class BrownSource(Source):
    """A Brown-format file, whose pieces are CoNLL-U."""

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
                offset += len(block)
                block = bytearray()
        if block or not offset:
            yield Piece(name, CONLLU, offset, len(block), bytes(block))

    def _to_sentence_end(self, stream: IO[bytes]) -> tuple[bytes, int]:
        """The text may have no blank lines, so it is cut at the end of any line."""
        tail = stream.readline()
        return tail, len(tail)

    def _conllu(self) -> Iterator[str]:
        """The text of each sentence."""
        document = self._document_id()
        sentences = (items for items in self._sentences() if items)
        for number, items in enumerate(sentences, 1):
            lines = []
            if number == 1:
                lines.append(f"# newdoc id = {document}\n")
            lines.append(f"# sent_id = {document}_{number:03}\n")
            lines.append(f"# text = {' '.join(item.form for item in items)}\n")
            lines += [f"{word_id}\t{item.cells}" for word_id, item in enumerate(items, 1)]
            yield "".join(lines) + "\n"

    def _document_id(self) -> str:
        """The file's name without its suffixes, made fit for a `sent_id`."""
        path = Path("stdin" if self.path == STDIN else self.path)
        if compression(path.name):
            path = path.with_suffix("")
        stem = os.fsencode(path.stem).decode(errors="replace")
        return re.sub(r"[\s/]", "_", nfc(stem))

    def _sentences(self) -> Iterator[list[_Item]]:
        """The items between each two boundaries, which may be none."""
        sentence: list[_Item] = []
        ended = False
        for items in self._lines():
            for position, item in enumerate(items):
                closes = item.boundary in (Boundary.END, Boundary.CLOSE)
                # A lower-case word carries the sentence on, as in: "Who?" said she.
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
        """The items of each line. Each distinct item is read once."""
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
        has_form = form.strip() and "\0" not in form
        has_tag = tag and tag.isprintable()
        if not (has_form and has_tag):
            raise ArcwiseError(f"expected word/TAG, not {text[:40]!r}")
        upos, boundary = self._tagset.meaning(tag)
        known = {"form": form, "upos": upos, "xpos": tag}
        cells = [known.get(column, ABSENT) for column in CONLLU[1:]]
        return _Item(form, "\t".join(cells) + "\n", boundary)


def find_brown_sources(paths: Iterable[str], tagset: Tagset) -> list[Source]:
    """A folder stands for the .txt files in it."""
    given_as = {file: path for path in paths for file in _text_files(path)}
    sources: list[Source] = []
    for found in find_sources(given_as):
        source = BrownSource(found.path, tagset)
        source.found_under = [given_as[file] for file in found.found_under]
        sources.append(source)
    return sources


def _text_files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    names = sorted(name for name in os.listdir(path) if format_suffix(name) == ".txt")
    files = [os.path.join(path, name) for name in names if not name.startswith(".")]
    if not files:
        raise ReadError(path, None, "no .txt files in this folder")
    return files
