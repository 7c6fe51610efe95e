"""A lexicon of expressions, and its file. `docs/mwe.md` defines the format."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple, Self

from arcwise.mwe.sheet import Sheet, column_name, read_sheet, sheet_bytes
from arcwise.treebank.column import nfc
from arcwise.treebank.defaults import FLEXIBILITIES
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import format_suffix
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean
from arcwise.treebank.writing.gate import FileGate

FIXED, SEMI_FIXED, FLEXIBLE = FLEXIBILITIES
NO_CATEGORY = "MWE"
# The ways to find a flexible expression double with each word.
FLEXIBLE_WORDS = 10
COLUMNS = ("expression", "category", "flexibility", "link")
# The Irish lexicon of Walsh, Lynn and Foster has its expressions under GA.
_EXPRESSION_COLUMNS = ("expression", "ga")
_WORD = re.compile(r'\{(?:"(?:\\.|[^"\\])*"|[^{}"]|\{[^{}]*\})*\}|\S+')
_SPACE = re.compile(r"\s")
_CATEGORY = re.compile(r"[^\s:;]+")


class Entry(NamedTuple):
    """A word is folded text, or a slot: a formula in braces. An empty link is the default."""

    words: tuple[str, ...]
    category: str = NO_CATEGORY
    flexibility: str = SEMI_FIXED
    link: str = ""

    @property
    def expression(self) -> str:
        return " ".join(self.words)


def is_slot(word: str) -> bool:
    return word[0] == "{"


def unspaced(text: str) -> str:
    return _SPACE.sub("_", text)


def _folded(text: str) -> str:
    return text.lower().replace("’", "'")


def escaped(text: str) -> str:
    """A form or a lemma, written so that a lexicon takes it for one word and not for a slot."""
    return "\\" * text.startswith(("{", "\\")) + unspaced(text)


def literal(text: str) -> str:
    """A form or a lemma as it is compared with a lexicon's words."""
    return escaped(_folded(text))


def _words(expression: str) -> tuple[str, ...]:
    if "{" not in expression:
        return tuple(_folded(expression).split())
    words = _WORD.findall(expression)
    if any(is_slot(word) and word[-1] != "}" for word in words):
        raise ValueError(r"a slot has no closing }; for the character itself, write \{")
    if all(map(is_slot, words)):
        raise ValueError("an expression needs a word that is not a slot")
    return tuple(word if is_slot(word) else _folded(word) for word in words)


def _flexibility(text: str) -> str:
    name = re.sub(r"semi\W*_?", "semi-", text.lower())
    if name not in FLEXIBILITIES:
        hint = did_you_mean(name, FLEXIBILITIES) or f"; use {', '.join(FLEXIBILITIES)}"
        raise ValueError(f"unknown flexibility {text!r}{hint}")
    return name


def _entry(expression: str, category: str, flexibility: str, link: str) -> Entry:
    words = _words(nfc(expression))
    if not words:
        raise ValueError("this row has no expression")
    if flexibility not in FLEXIBILITIES:
        flexibility = _flexibility(flexibility)
    if category and not _CATEGORY.fullmatch(category):
        raise ValueError(f"the category {category!r} has a space, : or ;, which .cupt forbids")
    if flexibility == FLEXIBLE and len(words) > FLEXIBLE_WORDS:
        raise ValueError(
            f"a flexible expression has at most {FLEXIBLE_WORDS} words; make this one semi-fixed"
        )
    return Entry(words, category or NO_CATEGORY, flexibility, link * (flexibility == FLEXIBLE))


class Lexicon:
    """Entries in the order of a table's rows. `sheet` keeps every column, for people to read."""

    def __init__(
        self, sheet: Sheet, file: str, *, column: str = "", flexibility: str = SEMI_FIXED
    ) -> None:
        self.sheet = sheet
        self.file = file
        names = [column_name(cell) for cell in sheet.heading]
        column = column_name(column) or next(n for n in _EXPRESSION_COLUMNS if n in names)
        columns = (
            [row[names.index(name)] for row in sheet.rows] if name in names else [""] * len(self)
            for name in (column, *COLUMNS[1:])
        )
        self.entries: list[Entry] = []
        for line, expression, category, own, link in zip(sheet.lines, *columns, strict=True):
            try:
                self.entries.append(_entry(expression, category, own or flexibility, link))
            except ValueError as error:
                raise ReadError(file, line, str(error)) from None
        self.warnings = [] if self.entries else [f"{file} has no entries"]
        self.warnings += [
            f"{file}: the column {slip} has no effect; did you mean {name}?"
            for name in COLUMNS[1:]
            if name not in names
            for slip in get_close_matches(name, names, cutoff=0.8)
        ]

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], *, column: str = "", flexibility: str = SEMI_FIXED
    ) -> Self:
        """A table or a plain list. `flexibility` is for the entries that give none."""
        file = os.fspath(path)
        return cls.parse(read_text(file), file, column=column, flexibility=flexibility)

    @classmethod
    def parse(
        cls, text: str, file: str = "<text>", *, column: str = "", flexibility: str = SEMI_FIXED
    ) -> Self:
        if "\0" in text:
            raise ReadError(file, None, "not UTF-8 text; save it as tab-separated UTF-8")
        text = text.removeprefix("\ufeff")
        sheet = read_sheet(text, file, [column_name(column)] if column else _EXPRESSION_COLUMNS)
        if column and not sheet:
            raise ArcwiseError(f"{file}: no column is called {column}")
        return cls(sheet or _plain_list(text, file), file, column=column, flexibility=flexibility)

    @classmethod
    def of(cls, rows: Iterable[tuple[Entry, Sequence[object]]], notes: Sequence[str] = ()) -> Self:
        """From entries, each with its cells for the columns named in `notes`."""
        cells = [[entry.expression, *entry[1:], *map(str, more)] for entry, more in rows]
        return cls(Sheet([*COLUMNS, *notes], cells, [*range(2, len(cells) + 2)]), "<lexicon>")

    def to_bytes(self, file: str = "") -> bytes:
        """Tab-separated, unless the file's name says CSV."""
        delimiter = "," if format_suffix(file) == ".csv" else "\t"
        return sheet_bytes([self.sheet.heading, *self.sheet.rows], delimiter)

    def write(self, path: str | os.PathLike[str]) -> None:
        with FileGate().writing(os.fspath(path)) as stream:
            stream.write(self.to_bytes(os.fspath(path)))

    def __len__(self) -> int:
        return len(self.sheet.rows)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,}>"


def _plain_list(text: str, file: str) -> Sheet:
    sheet = Sheet([COLUMNS[0]], [], [])
    delimiter = re.compile("[\t,;]" if format_suffix(file) == ".csv" else "\t")
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and line[0] != "#":
            if delimiter.search(line):
                cause = "a table needs a heading with the column expression or GA; or give --column"
                raise ReadError(file, number, cause)
            sheet.rows.append([line])
            sheet.lines.append(number)
    return sheet
