"""The PARSEME:MWE column: reads its codes, and writes them into a shard's own bytes.

A cell is `_` if not annotated, `*` if the word is in no expression, or else codes such as
`1:VID;2`. A code is an expression's number in its sentence, with the category at its first word.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from arcwise.mwe.entries import NO_CATEGORY
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank.arrays import Ints, Mask, marked, run_starts, stable_order, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ReadError
from arcwise.treebank.formats import BOM, CUPT
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard

MWE_COLUMN = CUPT[-1]
_NO_EXPRESSION = "*"
_CODE = re.compile(r"(?P<number>[0-9]{1,9})(?::(?P<category>[^\s:;]+))?")
_DECLARATION = re.compile(rb"(?:%b)?\s*#[ \t]*global\.columns[^\n]*\n?" % BOM)

# A sentence, and an expression's number in it.
_ExpressionKey = tuple[int, int]


class Annotation(NamedTuple):
    """The expressions that a shard's column marks.

    Attributes:
        occurrences: Each one's label is its place in `categories`.
        is_annotated: For each sentence, whether it has something other than `_`.
    """

    occurrences: Occurrences
    categories: list[str]
    is_annotated: Mask


def read_annotation(shard: Shard) -> Annotation:
    if MWE_COLUMN not in shard.columns:
        cause = "there is no PARSEME:MWE column; expressions are read from .cupt files"
        raise ReadError(shard.pieces[0].file, None, cause)
    graph = shard.graph
    words, lines = _words_and_their_lines(shard)
    column = Column.of_spans(shard.lines.field(MWE_COLUMN, lines))
    is_coded = (column.codes != 0) & ~column.equal_to(_NO_EXPRESSION)
    coded = where(is_coded)
    coded = coded.take(stable_order(words.take(coded)))
    members, categories = _read_codes(shard, words[coded], lines[coded], column.take(coded))
    occurrences = Occurrences(
        label=np.arange(len(members)),
        sizes=np.fromiter(map(len, members), np.intp),
        words=np.fromiter(chain.from_iterable(members), np.intp),
    )
    # Some files have `*` on a multiword token even where its words are not annotated.
    is_word_line = lines == graph.position.take(words)
    annotated_words = words[is_coded | (is_word_line & (column.codes != 0))]
    is_annotated = marked(graph.sentence.take(annotated_words), graph.sentence_count)
    return Annotation(occurrences, categories, is_annotated)


def _words_and_their_lines(shard: Shard) -> tuple[Ints, Ints]:
    """Pairs of a word and a line whose codes apply to it: its own, and its multiword token's.

    PARSEME's evaluation script, too, gives a token's codes to each of its words.
    """
    graph = shard.graph
    own = graph.rows[: graph.word_count]
    in_tokens = where(shard.attributes.flag("multiword"))
    token_lines = shard.structure.range_line.take(graph.token.take(in_tokens))
    lines = np.append(graph.position.take(own), token_lines)
    return np.append(own, in_tokens), lines.astype(np.intp)


def _read_codes(
    shard: Shard, words: Ints, lines: Ints, cells: Column
) -> tuple[list[list[int]], list[str]]:
    """The words of each expression, and its category, from the cells of ascending words."""
    sentences = shard.graph.sentence.take(words).tolist()
    members: dict[_ExpressionKey, list[int]] = {}
    categories: dict[_ExpressionKey, str] = {}
    rows = zip(words.tolist(), sentences, lines.tolist(), cells.texts(), strict=True)
    for word, sentence, line, cell in rows:
        for text in cell.split(";"):
            code = _CODE.fullmatch(text.strip())
            if not code:
                cause = f"PARSEME:MWE is {cell!r}; expected *, _ or codes like 1:VID;2"
                raise shard.origins.error_at(line, cause)
            number = int(code["number"])
            expression = members.setdefault((sentence, number), [])
            # A word may be given one number twice.
            if not expression or expression[-1] != word:
                expression.append(word)
            if category := code["category"]:
                earlier = categories.setdefault((sentence, number), category)
                if earlier != category:
                    cause = f"expression {number} is both {earlier} and {category}"
                    raise shard.origins.error_at(line, cause)
    return list(members.values()), [categories.get(key, NO_CATEGORY) for key in members]


def annotated(shard: Shard, found: Occurrences, categories: Column) -> list[Piece]:
    """The shard's pieces with the column added or filled anew, and every other byte as it was.

    `found` is in text order, and `categories` has the category of each.
    """
    cells = _cells(shard, found, categories)
    if MWE_COLUMN in shard.columns:
        splices = _refill_column(shard, cells)
        columns = shard.columns
    else:
        splices = _add_column(shard, cells)
        columns = (*shard.columns, MWE_COLUMN)
    splices = splices.take(np.argsort(splices.start, kind="stable"))
    source = shard.buffer.tobytes()
    pieces = []
    for piece, start in zip(shard.pieces, shard.piece_offsets.tolist(), strict=False):
        data = _spliced(source, start, start + piece.size, splices)
        pieces.append(piece._replace(columns=columns, size=len(data), data=data))
    return pieces


def _cells(shard: Shard, found: Occurrences, categories: Column) -> dict[int, str]:
    """The words that are in an expression, with their codes."""
    sentence = shard.graph.sentence.take(found.first)
    first_in_sentence = np.searchsorted(sentence, sentence)
    numbers = np.arange(len(sentence)) - first_in_sentence + 1
    owner = found.owner
    codes = numbers.astype(str).astype(object).take(owner)
    codes[run_starts(owner)] += ":" + np.array(categories.texts(), object)
    cells: dict[int, str] = {}
    for word, code in zip(found.words.tolist(), codes.tolist(), strict=True):
        cells[word] = f"{cells[word]};{code}" if word in cells else code
    return cells


class _Splices(NamedTuple):
    """Stretches of a shard's buffer, and for each the bytes that take its place."""

    start: Ints
    end: Ints
    replacement: Ints

    def take(self, rows: Ints) -> "_Splices":
        return _Splices(self.start.take(rows), self.end.take(rows), self.replacement.take(rows))


def _token_cells(shard: Shard, cells: dict[int, str], prefix: str = "") -> tuple[Ints, Ints]:
    """The line of each node and multiword token, and the bytes of its cell after the prefix."""
    structure = shard.structure
    lines = np.concatenate([structure.node_line, structure.range_line]).astype(np.intp)
    texts = np.full(len(lines), (prefix + _NO_EXPRESSION).encode(), object)
    for word, cell in cells.items():
        texts[word] = (prefix + cell).encode()
    return lines, texts


def _refill_column(shard: Shard, cells: dict[int, str]) -> _Splices:
    lines, texts = _token_cells(shard, cells)
    field = shard.lines.field(MWE_COLUMN, lines)
    return _Splices(field.start, field.end, texts)


def _add_column(shard: Shard, cells: dict[int, str]) -> _Splices:
    """A cell at the end of each token line, and the column's name in each `global.columns`."""
    lines, texts = _token_cells(shard, cells, prefix="\t")
    comments = where(shard.lines.is_comment)
    bodies = shard.lines.text.take(comments).without_first(1).stripped()
    declarations = comments[bodies.starts_with(b"global.columns")]
    names = np.full(len(declarations), b" PARSEME:MWE", object)
    line_ends = shard.lines.text.end.take(np.append(lines, declarations))
    return _Splices(line_ends, line_ends, np.append(texts, names))


def _spliced(source: bytes, start: int, end: int, splices: _Splices) -> bytes:
    """`source[start:end]` with those of the ascending splices made that lie in it or at its end."""
    first, stop = np.searchsorted(splices.start, [start, end + 1])
    kept_starts = [start, *splices.end[first:stop].tolist()]
    kept_ends = [*splices.start[first:stop].tolist(), end]
    # Kept bytes and new ones alternate. There is a splice for each word, so no Python loop does it.
    parts = [b""] * (2 * len(kept_starts) - 1)
    parts[::2] = map(source.__getitem__, map(slice, kept_starts, kept_ends))
    parts[1::2] = splices.replacement[first:stop].tolist()
    return b"".join(parts)


def declared_once(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """The pieces as parts of one file, of which only the first line names the columns."""
    for number, piece in enumerate(pieces):
        data = piece.data or b""
        opens_file = piece.offset == 0
        declaration = _DECLARATION.match(data) if opens_file else None
        if number == 0 and not declaration:
            data = _with_declaration(data, piece.columns)
        elif number > 0 and declaration:
            data = data[declaration.end() :]
        yield piece._replace(size=len(data), data=data)


def _with_declaration(data: bytes, columns: tuple[str, ...]) -> bytes:
    """The declaration goes after a byte-order mark, and ends as the first line does."""
    mark = BOM if data.startswith(BOM) else b""
    first_line, _, _ = data.partition(b"\n")
    line_end = b"\r\n" if first_line.endswith(b"\r") else b"\n"
    declaration = f"# global.columns = {' '.join(columns).upper()}".encode()
    return mark + declaration + line_end + data.removeprefix(mark)
