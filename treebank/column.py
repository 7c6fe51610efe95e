"""Dictionary-encoded text: a small code for each row, and each distinct value once."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcwise.treebank.arrays import (
    Floats,
    Ints,
    Mask,
    marked,
    offsets,
    owners,
    renumbered,
    run_starts,
    where,
)
from arcwise.treebank.lazy import lazy
from arcwise.treebank.spans import Spans
from arcwise.treebank.universal import SUBTYPE_MARKS

if TYPE_CHECKING:
    import polars as pl

ABSENT = "_"
_SPACES = " \xa0"
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# Up to so many values are looked for one by one, and more than that through a table.
_FEW_VALUES = 8
_LARGEST_DIRECT_CODE = 1 << 15


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", str(text))


class Vocabulary:
    """The distinct values of a column. Code 0 means absent, and shows as `_`.

    Attributes:
        text: One line for each code. The first, for absence, is empty.
        separator: If there is one, a value is a set whose members it joins, such as `Acc,Dat`.
        is_matched_whole: Whether regular expressions see only whole sets, and not their members.
    """

    def __init__(self, text: str, separator: str = "", is_matched_whole: bool = False) -> None:
        """`text` has the values from code 1 on, each followed by a line feed."""
        self.text = f"\n{text}"
        self.separator = separator
        self.is_matched_whole = is_matched_whole
        self._last_match: tuple[str | None, Mask] = None, np.zeros(0, bool)
        self._size = self.text.count("\n")

    def __reduce__(self) -> tuple[object, ...]:
        return Vocabulary, (self.text[1:], self.separator, self.is_matched_whole)

    def __len__(self) -> int:
        return self._size

    @lazy
    def values(self) -> list[str]:
        return f"{ABSENT}{self.text}".split("\n")[:-1]

    @lazy
    def codes(self) -> dict[str, int]:
        return dict(zip(self.values[1:], range(1, len(self)), strict=True))

    def code(self, value: str) -> int:
        """0 if the value does not occur. A search of the text is cheaper than `codes`."""
        if "codes" in self.__dict__:
            return self.codes.get(value, 0)
        line_start = self.text.find(f"\n{value}\n") + 1
        return self.text.count("\n", 0, line_start)

    @lazy
    def series(self) -> "pl.Series":
        import polars as pl

        return pl.Series([None, *self.values[1:]], dtype=pl.String)

    @lazy
    def numbers(self) -> Floats:
        """Each value as a number, or NaN if it is none."""
        texts = [value if _NUMBER.fullmatch(value) else "nan" for value in self.values]
        return np.array(texts, float)

    def spans(self) -> Spans:
        return Spans.of_lines(f"{ABSENT}{self.text}".encode())

    def split(self, value: str) -> list[str]:
        """The members of a value."""
        if not self.separator:
            return [value]
        return [member.strip(" ") for member in value.split(self.separator)]

    @lazy
    def sets(self) -> dict[int, list[str]]:
        """The values with more than one member, by code."""
        if not self.separator or self.separator not in self.text:
            return {}
        several = (code for code, value in enumerate(self.values) if self.separator in value)
        return {code: self.split(self.values[code]) for code in several}

    @lazy
    def members(self) -> "Column":
        """The members of `sets`, one after another."""
        return Column.of_texts(list(chain.from_iterable(self.sets.values())))

    def satisfying(self, test: Callable[["Vocabulary"], Mask]) -> Mask:
        """For each code, whether it passes a test by a regular expression."""
        if self.is_matched_whole:
            return test(self)
        return self._whole_or_member(test)

    def _whole_or_member(self, test: Callable[["Vocabulary"], Mask]) -> Mask:
        """For each code, whether the value or one of its members passes the test."""
        passes = test(self)
        if self.sets:
            set_sizes = np.array([len(members) for members in self.sets.values()])
            code_of_member = np.array(list(self.sets)).take(owners(set_sizes))
            member_passes = test(self.members.vocabulary)[self.members.codes]
            passes[code_of_member[member_passes]] = True
        passes[0] = False
        return passes

    def accepting(self, exact: frozenset[str], families: frozenset[str] = frozenset()) -> Mask:
        """For each code, whether it has one of the values, or a family's value or a subtype."""
        wanted = exact | families
        prefixes = tuple(family + mark for family in families for mark in SUBTYPE_MARKS)

        def test(vocabulary: Vocabulary) -> Mask:
            sought: Iterable[str] = wanted
            if len(wanted) > _FEW_VALUES:
                sought = vocabulary.codes.keys() & wanted
            codes = [vocabulary.code(value) for value in sought]
            passes = marked(np.array(codes, np.intp), len(vocabulary))
            if prefixes:
                passes |= np.array([value.startswith(prefixes) for value in vocabulary.values])
            return passes

        return self._whole_or_member(test)

    def matching(self, pattern: str) -> Mask:
        """For each code, whether the regular expression is found in its whole text."""
        # A query asks twice, the second time to warn if nothing matched.
        last_pattern, passes = self._last_match
        if last_pattern != pattern:
            passes = self.series.str.contains(pattern).fill_null(False).to_numpy()
            # The two are stored as one, since threads share a vocabulary.
            self._last_match = pattern, passes
        return passes.copy()


class Column(NamedTuple):
    """A text or absence for each row, as a code of the vocabulary."""

    codes: Ints
    vocabulary: Vocabulary

    @classmethod
    def absent(cls, size: int) -> "Column":
        return cls(np.zeros(size, np.uint8), Vocabulary(""))

    @classmethod
    def of_texts(cls, texts: Sequence[str | None], separator: str = "") -> "Column":
        """None is absent."""
        distinct = dict.fromkeys(chain([None], texts))
        index = dict(zip(distinct, range(len(distinct)), strict=True))
        codes = np.fromiter(map(index.__getitem__, texts), _code_type(len(index)), len(texts))
        values = [value for value in index if value is not None]
        text = "\n".join([*values, ""])
        if text.count("\n") > len(values):  # Only a file's name can hold a line feed.
            text = "".join(value.replace("\n", r"\n") + "\n" for value in values)
        return cls(codes, Vocabulary(text, separator))

    @classmethod
    def of_spans(cls, spans: Spans, separator: str = "", *, blank: str | None = ABSENT) -> "Column":
        """Values as they compare: in NFC and without spaces around them. `blank` is absent."""
        codes, distinct = spans.distinct()
        text = distinct.joined().decode()
        if _has_edge_space(text) or not unicodedata.is_normalized("NFC", text):
            tidy = [value.strip(_SPACES) or value for value in nfc(text).split("\n")[:-1]]
            merged = cls.of_texts([None if value == blank else value for value in tidy], separator)
            return merged.take(codes)
        recode = np.arange(1, len(distinct) + 1, dtype=_code_type(len(distinct) + 1))
        if blank is not None and (start := f"\n{text}".find(f"\n{blank}\n")) >= 0:
            # The blank leaves the vocabulary, so the values after it move up by one.
            position = text.count("\n", 0, start)
            recode[position:] -= 1
            recode[position] = 0
            text = text[:start] + text[text.index("\n", start) + 1 :]
        return cls(recode.take(codes), Vocabulary(text, separator))

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Column":
        """The numbers as text. NaN is absent."""
        whole = np.nan_to_num(numbers, nan=-1).clip(-1, _LARGEST_DIRECT_CODE).astype(np.intp)
        if np.array_equal(np.where(whole < 0, np.nan, whole), numbers, equal_nan=True):
            # Small whole numbers are their own codes, which saves a sort. -1 picks the last, NaN.
            distinct = np.append(np.arange(whole.max(initial=0) + 1.0), np.nan)
            codes = whole
        else:
            distinct, codes = np.unique(numbers, return_inverse=True)
        texts = [None if np.isnan(number) else f"{number:.15g}" for number in distinct.tolist()]
        return cls.of_texts(texts).take(codes)

    def take(self, rows: Ints) -> "Column":
        return Column(self.codes.take(rows), self.vocabulary)

    def placed(self, rows: Ints, size: int) -> "Column":
        """A column of `size` rows, with these values at `rows` and absent elsewhere."""
        codes = np.zeros(size, self.codes.dtype)
        codes[rows] = self.codes
        return Column(codes, self.vocabulary)

    def gathered(self, owner: Ints, size: int) -> "Column":
        """Like `placed` for ascending owners, where one with several values has them as a set."""
        is_first = run_starts(owner)
        if is_first.all():
            return self.placed(owner, size)
        separator = self.vocabulary.separator
        texts = self.texts()
        sets = []
        for start, stop in pairwise([*where(is_first).tolist(), len(texts)]):
            members = dict.fromkeys(text for text in texts[start:stop] if text != ABSENT)
            sets.append(separator.join(members) if members else None)
        return Column.of_texts(sets, separator).placed(owner[is_first], size)

    def mapped(self, values: Iterable[str | None]) -> "Column":
        """This column with the vocabulary's values, absence first, replaced by these."""
        return Column.of_texts(list(values)).take(self.codes)

    def converted(self, function: Callable[[str], str | None], separator: str = "") -> "Column":
        """The function of each value that occurs. Absence stays."""
        used = where(marked(self.codes, len(self.vocabulary)))
        values = self.vocabulary.values
        results = [function(values[code]) if code else None for code in used.tolist()]
        return Column.of_texts(results, separator).placed(used, len(values)).take(self.codes)

    def filled(self, text: str) -> "Column":
        """This text in place of absence."""
        return self.mapped([text, *self.vocabulary.values[1:]])

    def having(self, passes: Mask) -> Mask:
        """True at the rows whose code passes."""
        chosen = where(passes).tolist()
        if len(chosen) > _FEW_VALUES:
            return passes.take(self.codes)
        # Comparing narrow codes is many times faster than looking each one up.
        mask = np.zeros(len(self.codes), bool)
        for code in chosen:
            mask |= self.codes == code
        return mask

    def equal_to(self, value: str) -> Mask:
        """True at the rows that have the value, alone or in a set."""
        return self.having(self.vocabulary.accepting(frozenset([value])))

    def numbers_among(self, values: Sequence[str]) -> Ints:
        """The place of each row's value among these, or -1."""
        places = {value: place for place, value in enumerate(values)}
        of_codes = [-1, *(places.get(value, -1) for value in self.vocabulary.values[1:])]
        return np.array(of_codes).take(self.codes)

    def texts(self) -> list[str]:
        return list(map(self.vocabulary.values.__getitem__, self.codes.tolist()))

    def optional_texts(self) -> list[str | None]:
        """Like `texts`, with None for absence."""
        values = [None, *self.vocabulary.values[1:]]
        return list(map(values.__getitem__, self.codes.tolist()))

    def series(self) -> "pl.Series":
        return self.vocabulary.series.gather(self.codes.astype(np.uint32))

    def shares_value(self, other: "Column") -> Mask:
        """Row by row, whether both are present and have a member in common."""
        mine = self.vocabulary
        theirs = other.vocabulary
        translated = other.codes
        if mine is not theirs:
            table = [mine.codes.get(value, 0) for value in theirs.values[1:]]
            translated = np.array([0, *table], self.codes.dtype).take(other.codes)
        shared: Mask = (self.codes == translated) & (self.codes != 0)
        if mine.sets or theirs.sets:
            has_set = self._is_set() | other._is_set()
            rows = where(has_set & (self.codes != 0) & (other.codes != 0))
            shared[rows] |= self.take(rows)._overlaps(other.take(rows))
        return shared

    def _is_set(self) -> Mask:
        set_codes = np.array(list(self.vocabulary.sets), np.intp)
        return self.having(marked(set_codes, len(self.vocabulary)))

    def _overlaps(self, other: "Column") -> Mask:
        """Row by row, whether two sets meet. Each distinct pair of values is compared once."""
        mine = self.vocabulary
        theirs = other.vocabulary
        packed = self.codes.astype(np.intp) * len(theirs) + other.codes
        pairs, pair_of_row = np.unique(packed, return_inverse=True)
        overlaps = []
        for pair in pairs.tolist():
            my_code, their_code = divmod(pair, len(theirs))
            my_members = set(mine.split(mine.values[my_code]))
            overlaps.append(not my_members.isdisjoint(theirs.split(theirs.values[their_code])))
        return np.array(overlaps, bool).take(pair_of_row)


def combined(columns: Sequence[Column], packed: Ints) -> Ints:
    """One number for each combination of these numbers and the columns' values."""
    for column in columns:
        if packed.max(initial=0) >= 1 << 32:
            # Or the next product might not fit in 64 bits.
            packed = renumbered(packed)
        packed = packed * len(column.vocabulary) + column.codes
    return packed


def stacked(columns: Sequence[Column]) -> Column:
    """The columns one after another, in one vocabulary."""
    first = columns[0].vocabulary
    if all(column.vocabulary.text == first.text for column in columns):
        return Column(np.concatenate([column.codes for column in columns]), first)
    values = [value for column in columns for value in (None, *column.vocabulary.values[1:])]
    merged = Column.of_texts(values, max(column.vocabulary.separator for column in columns))
    starts = offsets(np.array([len(column.vocabulary) for column in columns]))
    recoded = [
        merged.codes[start:].take(column.codes)
        for column, start in zip(columns, starts[:-1], strict=True)
    ]
    return Column(np.concatenate(recoded), merged.vocabulary)


def _has_edge_space(lines: str) -> bool:
    """Whether any line starts or ends with a space."""
    present = (space for space in _SPACES if space in lines)
    return any(
        lines[0] == space or f"{space}\n" in lines or f"\n{space}" in lines for space in present
    )


def _code_type(count: int) -> np.dtype[np.unsignedinteger]:
    return np.min_scalar_type(count)
