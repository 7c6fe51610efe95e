"""Dictionary-encoded text: a small code for each row, and each distinct value once."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcwise.treebank.arrays import Floats, Ints, Mask, marked, owners, run_starts, where
from arcwise.treebank.spans import Spans

if TYPE_CHECKING:
    import polars as pl

ABSENT = "_"
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", str(text))


class Vocabulary:
    """The distinct values of a column. Code 0 means absent, and shows as `_`.

    With a separator a value is a set, such as `Acc,Dat`.
    """

    def __init__(self, values: list[str], separator: str = "") -> None:
        self.values, self.separator = values, separator

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def codes(self) -> dict[str, int]:
        return dict(zip(self.values[1:], range(1, len(self)), strict=True))

    @cached_property
    def series(self) -> "pl.Series":
        import polars as pl

        return pl.Series([None, *self.values[1:]], dtype=pl.String)

    @cached_property
    def numbers(self) -> Floats:
        return np.array(
            [value if _NUMBER.fullmatch(value) else "nan" for value in self.values], float
        )

    def spans(self) -> Spans:
        return Spans.of(self.values)

    def split(self, value: str) -> list[str]:
        return value.split(self.separator) if self.separator else [value]

    @cached_property
    def sets(self) -> dict[int, list[str]]:
        """The values with more than one member, by code."""
        if not self.separator:
            return {}
        several = (code for code, value in enumerate(self.values) if self.separator in value)
        return {code: self.split(self.values[code]) for code in several}

    @cached_property
    def members(self) -> "Column":
        """The members of `sets`, one after another."""
        return Column.of_texts(list(chain.from_iterable(self.sets.values())))

    def satisfying(self, test: Callable[["Vocabulary"], Mask]) -> Mask:
        """For each code, whether the value or one of its members passes the test."""
        passes = test(self)
        if self.sets:
            owner = np.array(list(self.sets)).take(
                owners(np.array([*map(len, self.sets.values())]))
            )
            passes[owner[test(self.members.vocabulary)[self.members.codes]]] = True
        passes[0] = False
        return passes

    def accepting(self, exact: frozenset[str], families: frozenset[str] = frozenset()) -> Mask:
        """For each code, whether it has one of the values, or a family's value or a subtype."""
        wanted, prefixes = exact | families, tuple(f"{family}:" for family in families)

        def test(vocabulary: Vocabulary) -> Mask:
            codes = [vocabulary.codes[value] for value in vocabulary.codes.keys() & wanted]
            passes = marked(np.array(codes, np.intp), len(vocabulary))
            if prefixes:
                passes |= np.array([value.startswith(prefixes) for value in vocabulary.values])
            return passes

        return self.satisfying(test)

    def matching(self, pattern: str) -> Mask:
        return self.series.str.contains(pattern).fill_null(False).to_numpy(writable=True)


class Column(NamedTuple):
    codes: Ints
    vocabulary: Vocabulary

    @classmethod
    def absent(cls, size: int) -> "Column":
        return cls(np.zeros(size, np.uint8), Vocabulary([ABSENT]))

    @classmethod
    def of_texts(cls, texts: Sequence[str | None], separator: str = "") -> "Column":
        distinct = dict.fromkeys(chain([None], texts))
        index = dict(zip(distinct, range(len(distinct)), strict=True))
        codes = np.fromiter(map(index.__getitem__, texts), _code_type(len(index)), len(texts))
        return cls(codes, Vocabulary([ABSENT if v is None else v for v in index], separator))

    @classmethod
    def of_spans(cls, spans: Spans, separator: str = "", *, blank: str | None = ABSENT) -> "Column":
        """Values as they compare: in NFC and without spaces around them. `blank` is absent."""
        codes, distinct = spans.distinct()
        text = distinct.joined().decode()
        if text.startswith(" ") or " \n" in text or "\n " in text or nfc(text) != text:
            tidy = [value.strip(" ") or value for value in nfc(text).split("\n")[:-1]]
            merged = cls.of_texts([None if value == blank else value for value in tidy], separator)
            return merged.take(codes)
        values = text.split("\n")[:-1]
        recode = np.arange(1, len(values) + 1, dtype=_code_type(len(values) + 1))
        if blank in values:
            position = values.index(blank)
            del values[position]
            recode[position:] -= 1
            recode[position] = 0
        return cls(recode.take(codes), Vocabulary([ABSENT, *values], separator))

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Column":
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
        first = run_starts(owner)
        if first.all():
            return self.placed(owner, size)
        starts = where(first).tolist()
        texts, join = self.texts(), self.vocabulary.separator.join
        groups = (texts[a:b] for a, b in zip(starts, [*starts[1:], len(texts)], strict=True))
        sets = [join(dict.fromkeys(v for v in group if v != ABSENT) or ABSENT) for group in groups]
        merged = [None if value == ABSENT else value for value in sets]
        return Column.of_texts(merged, self.vocabulary.separator).placed(owner[first], size)

    def mapped(self, values: Iterable[str | None]) -> "Column":
        """This column with the vocabulary's values, absence first, replaced by these."""
        return Column.of_texts(list(values)).take(self.codes)

    def having(self, passes: Mask) -> Mask:
        """True at the rows whose code passes."""
        chosen = where(passes).tolist()
        if len(chosen) > 8:
            return passes.take(self.codes)
        # Comparing narrow codes is many times faster than looking each one up.
        mask = np.zeros(len(self.codes), bool)
        for code in chosen:
            mask |= self.codes == code
        return mask

    def equal_to(self, value: str) -> Mask:
        return self.having(self.vocabulary.accepting(frozenset([value])))

    def texts(self) -> list[str]:
        return list(map(self.vocabulary.values.__getitem__, self.codes.tolist()))

    def optional_texts(self) -> list[str | None]:
        return list(map([None, *self.vocabulary.values[1:]].__getitem__, self.codes.tolist()))

    def series(self) -> "pl.Series":
        return self.vocabulary.series.gather(self.codes.astype(np.uint32))

    def shares_value(self, other: "Column") -> Mask:
        """Row by row, whether both are present and have a member in common."""
        mine, theirs = self.vocabulary, other.vocabulary
        translated = other.codes
        if mine is not theirs:
            table = [mine.codes.get(value, 0) for value in theirs.values[1:]]
            translated = np.array([0, *table], self.codes.dtype).take(other.codes)
        shared: Mask = (self.codes == translated) & (self.codes != 0)
        if mine.sets or theirs.sets:
            rows = where(
                (self._is_set() | other._is_set()) & (self.codes != 0) & (other.codes != 0)
            )
            packed = self.codes[rows].astype(np.intp) * len(theirs) + other.codes[rows]
            pairs, pair_of_row = np.unique(packed, return_inverse=True)
            overlap = [
                not set(mine.split(mine.values[a])).isdisjoint(theirs.split(theirs.values[b]))
                for a, b in (divmod(pair, len(theirs)) for pair in pairs.tolist())
            ]
            shared[rows] |= np.array(overlap, bool)[pair_of_row]
        return shared

    def _is_set(self) -> Mask:
        return self.having(marked(np.array([*self.vocabulary.sets], np.intp), len(self.vocabulary)))


class Items(NamedTuple):
    """`key=value` items, such as those of FEATS, each with the row that owns it."""

    owner: Ints
    keys: Column
    values: Spans

    @classmethod
    def of(cls, owner: Ints, items: Spans) -> "Items":
        keys, values = items.partition(b"=")
        return cls(owner, Column.of_spans(keys.stripped()), values.stripped())

    def column(self, key: str, separator: str, size: int) -> Column:
        rows = where(self.keys.equal_to(key))
        return Column.of_spans(self.values.take(rows), separator).gathered(self.owner[rows], size)


def _code_type(count: int) -> np.dtype[np.unsignedinteger]:
    return np.min_scalar_type(count)
