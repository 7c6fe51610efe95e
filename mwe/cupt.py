"""The PARSEME:MWE column: reads its codes, and writes them into a shard's own bytes."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank.arrays import Ints, Mask, marked, run_starts, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ReadError
from arcwise.treebank.formats import BOM, CUPT
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard

COLUMN = CUPT[-1]
_CODE = re.compile(r"([0-9]{1,9})(?::([^\s:;]+))?")
_OPENING = re.compile(rb"(?:%b)?\s*#[ \t]*global\.columns[^\n]*\n?" % BOM)


class Annotation(NamedTuple):
    """An occurrence's label is its place in `categories`."""

    occurrences: Occurrences
    categories: list[str]
    is_annotated: Mask  # for each sentence: it has something other than `_`


def read_annotation(shard: Shard) -> Annotation:
    if COLUMN not in shard.columns:
        cause = "there is no PARSEME:MWE column; expressions are read from .cupt files"
        raise ReadError(shard.pieces[0].file, None, cause)
    graph = shard.graph
    lines = shard.structure.node_line[: graph.word_count].astype(np.intp)
    column = Column.of_spans(shard.lines.field(COLUMN, lines))

    def error(word: int, cause: str) -> ReadError:
        return shard.origins.error_at(int(lines[word]), cause)

    members: dict[tuple[int, int], list[int]] = {}
    categories: dict[tuple[int, int], str] = {}
    coded = where((column.codes != 0) & ~column.equal_to("*"))
    cells = zip(
        coded.tolist(), graph.sentence[coded].tolist(), column.take(coded).texts(), strict=True
    )
    for word, sentence, cell in cells:
        for text in cell.split(";"):
            if not (code := _CODE.fullmatch(text.strip())):
                raise error(word, f"PARSEME:MWE is {cell!r}; expected *, _ or codes like 1:VID;2")
            key = sentence, int(code[1])
            if word not in members.setdefault(key, [])[-1:]:
                members[key].append(word)
            if code[2] and categories.setdefault(key, code[2]) != code[2]:
                raise error(word, f"expression {key[1]} is both {categories[key]} and {code[2]}")
    for key in (key for key in members if key not in categories):
        raise error(members[key][0], f"expression {key[1]} has no category, as in {key[1]}:VID")
    occurrences = Occurrences(
        np.arange(len(members)),
        np.fromiter(map(len, members.values()), np.intp),
        np.fromiter(chain.from_iterable(members.values()), np.intp),
    )
    has_codes = marked(graph.sentence.take(where(column.codes != 0)), graph.sentence_count)
    return Annotation(occurrences, [categories[key] for key in members], has_codes)


def _cells(shard: Shard, found: Occurrences, categories: Column) -> dict[int, str]:
    """The words that are in an expression, with their codes. `found` is in text order."""
    sentence = shard.graph.sentence.take(found.first)
    owner = found.owner
    numbers = np.arange(1, len(sentence) + 1) - np.searchsorted(sentence, sentence)
    codes = numbers.astype(str).astype(object).take(owner)
    codes[run_starts(owner)] += ":" + np.array(categories.texts(), object)
    cells: dict[int, str] = {}
    for word, code in zip(found.words.tolist(), codes.tolist(), strict=True):
        cells[word] = f"{cells[word]};{code}" if word in cells else code
    return cells


def _edits(shard: Shard, found: Occurrences, categories: Column) -> tuple[Ints, Ints, Ints]:
    """The start and end of each stretch of bytes to replace, in order, and its new bytes."""
    structure = shard.structure
    lines = shard.lines
    is_added = COLUMN not in shard.columns
    tab = "\t" * is_added
    rows = np.concatenate([structure.node_line, structure.range_line]).astype(np.intp)
    texts = np.full(len(rows), f"{tab}*".encode(), object)
    for word, cell in _cells(shard, found, categories).items():
        texts[word] = (tab + cell).encode()
    if is_added:
        comments = where(lines.is_comment)
        bodies = lines.text.take(comments).without_first(1).stripped()
        declarations = comments[bodies.starts_with(b"global.columns")]
        rows = np.append(rows, declarations)
        texts = np.append(texts, np.full(len(declarations), b" PARSEME:MWE", object))
        start = end = lines.text.end.take(rows)
    else:
        field = lines.field(COLUMN, rows)
        start = field.start
        end = field.end
    order = np.argsort(rows, kind="stable")
    return start.take(order), end.take(order), texts.take(order)


def annotated(shard: Shard, found: Occurrences, categories: Column) -> list[Piece]:
    """The shard's pieces with the column added or filled anew, and every other byte as it was."""
    start, end, texts = _edits(shard, found, categories)
    source = shard.buffer.tobytes()
    columns = tuple(dict.fromkeys([*shard.columns, COLUMN]))
    pieces = []
    for piece, at in zip(shard.pieces, shard.piece_offsets.tolist(), strict=False):
        own = slice(*np.searchsorted(start, [at, at + piece.size + 1]))
        parts = [b""] * (2 * len(start[own]) + 1)
        kept = map(slice, [at, *end[own].tolist()], [*start[own].tolist(), at + piece.size])
        parts[::2] = map(source.__getitem__, kept)
        parts[1::2] = texts[own].tolist()
        data = b"".join(parts)
        pieces.append(piece._replace(columns=columns, size=len(data), data=data))
    return pieces


def declared_once(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """The pieces as parts of one file, of which only the first line names the columns."""
    for number, piece in enumerate(pieces):
        data = piece.data or b""
        opening = None if piece.offset else _OPENING.match(data)
        if number and opening:
            data = data[opening.end() :]
        elif not number and not opening:
            mark = BOM * data.startswith(BOM)
            ending = b"\r\n" if data.partition(b"\n")[0].endswith(b"\r") else b"\n"
            names = " ".join(piece.columns).upper().encode()
            data = b"%b# global.columns = %b%b%b" % (mark, names, ending, data[len(mark) :])
        yield piece._replace(size=len(data), data=data)
