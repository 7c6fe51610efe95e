"""The numbers of a frequency table: its counts in order, their shares and rates, and intervals."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from arcwise.query.inference import count_interval, middle_range, share_interval
from arcwise.query.tally import Group, add_by_world
from arcwise.treebank.arrays import Floats, Ints
from arcwise.treebank.column import ABSENT

# A rate is for so many words.
RATE_WORDS = 1000
# The formulas of a table that has several are the values of a last key with this label.
FORMULA_KEY = "formula"

# In a cell, this stands for all the values of a key together.
ALL = ...
Cell = tuple[str | EllipsisType | None, ...]


class TableOptions(NamedTuple):
    """What a table shows beside its counts. `workflows.frequencies` describes each."""

    row_shares: bool = False
    rates: bool = False
    intervals: bool = False
    rarest_first: bool = False


class Words(NamedTuple):
    """The words of a corpus, counted by the values of the keys at some places."""

    places: Sequence[int]
    counts: Mapping[Group, int]


class WorldCounts(NamedTuple):
    """How many worlds a parser has drawn, or 0, and the count of each group in each of them."""

    size: int
    counts: Mapping[Group, Ints]

    def of(self, cells: Sequence[Cell]) -> Floats:
        """A row for each cell, and a column for each world."""
        sums: dict[Cell, Ints] = {}
        for shape in {tuple(value is ALL for value in cell) for cell in cells}:
            add_by_world(
                sums, ((_widened(group, shape), each) for group, each in self.counts.items())
            )
        nothing = np.zeros(self.size)
        return np.array([sums.get(cell, nothing) for cell in cells], float).reshape(-1, self.size)


NO_WORLDS = WorldCounts(0, {})


def _widened(group: Group, is_all: Sequence[bool]) -> Cell:
    return tuple(ALL if wide else value for value, wide in zip(group, is_all, strict=True))


class _Sums:
    """The count of any cell. The sums over each set of keys are made when first needed."""

    def __init__(self, counts: Mapping[Group, int]) -> None:
        self._counts = counts
        self._total = sum(counts.values())
        self._sums: dict[tuple[int, ...], Counter[Cell]] = {}

    def __getitem__(self, cell: Cell) -> int:
        if ALL not in cell:
            return self._counts.get(cell, 0)  # type: ignore[arg-type]
        places = tuple(place for place, value in enumerate(cell) if value is not ALL)
        if not places:
            return self._total
        if places not in self._sums:
            sums = Counter[Cell]()
            for group, count in self._counts.items():
                sums[tuple(group[place] for place in places)] += count
            self._sums[places] = sums
        return self._sums[places][tuple(cell[place] for place in places)]


class Figures:
    """A table's numbers, apart from how they are laid out.

    A row is a value for each key but the last, whose values are the columns.

    Args:
        labels: The keys. For formulas side by side, the last is FORMULA_KEY.
        counts: The matches, by the values of the keys.
        options: What is shown.
        words: For rates, what they are measured against.
        formulas: The formulas, if there are several.
        worlds: If there are any, `counts` and `words` are of them all, and the figures are means.

    Attributes:
        groups: The counts, in the table's order.
        everything: The cell that holds all the matches.
    """

    def __init__(
        self,
        labels: Sequence[str],
        counts: Counter[Group],
        options: TableOptions,
        words: Words,
        formulas: Sequence[str] = (),
        worlds: WorldCounts = NO_WORLDS,
    ) -> None:
        self.labels = list(labels)
        self.options = options
        self.formulas = formulas
        self.corpus_words = words
        self.everything: Cell = (ALL,) * len(labels)
        self.world_count = worlds.size
        self._worlds = worlds
        self._all_counts = counts
        self._words = _Sums(words.counts)
        self._counts = _Sums(counts)
        self._add_zeros(counts, words)
        self.groups = {group: self._mean(counts[group]) for group in self._in_order(counts)}

    @property
    def is_side_by_side(self) -> bool:
        """Whether there is a column for each formula, and not just a line."""
        return bool(self.formulas) and len(self.labels) > 1

    def count(self, cell: Cell) -> float:
        return self._mean(self._counts[cell])

    def words(self, cell: Cell) -> float:
        """The number of words in the sentences that the cell describes."""
        return self._mean(self._words[tuple(cell[place] for place in self.corpus_words.places)])

    def _mean(self, total: int) -> float:
        return total / self.world_count if self.world_count else total

    def spelt(self, count: float) -> str:
        """A count as people read it."""
        return f"{count:,.1f}" if self.world_count else f"{count:,.0f}"

    def merged(self, merge: Callable[[Group], Group], options: TableOptions) -> "Figures":
        """The table in which the function has changed the last value of each group."""
        counts = Counter[Group]()
        for group, count in self._all_counts.items():
            counts[merge(group)] += count
        words = self.corpus_words
        if len(self.labels) - 1 in words.places:
            word_counts = Counter[Group]()
            for text, count in words.counts.items():
                word_counts[merge(text)] += count
            words = words._replace(counts=word_counts)
        by_world: dict[Group, Ints] = {}
        add_by_world(
            by_world, ((merge(group), each) for group, each in self._worlds.counts.items())
        )
        return Figures(
            self.labels, counts, options, words, worlds=self._worlds._replace(counts=by_world)
        )

    def rows(self) -> list[Group]:
        """The values of all keys but the last, in the table's order."""
        rows = dict.fromkeys(group[:-1] for group in self.groups)
        return sorted(rows, key=lambda row: self._rank((*row, ALL)))

    def columns(self) -> list[str | None]:
        """The values of the last key, commonest first; or the formulas as they were given."""
        if self.formulas:
            return list(self.formulas)
        values = dict.fromkeys(group[-1] for group in self.groups)
        return sorted(values, key=lambda value: -self.count((*self.everything[:-1], value)))

    def measured(self, cells: Sequence[Cell]) -> dict[str, Floats]:
        """Each figure that the table has, by its name, for each cell. A share of nothing is NaN."""
        counts = np.array([self.count(cell) for cell in cells], float)
        wholes = [self._whole_of(cell) for cell in cells]
        totals = _as_divisors([self.count(whole) for whole in wholes])
        figures = {"count": counts}
        if self.world_count:
            in_worlds = self._worlds.of(cells)
            figures["count_low"], figures["count_high"] = middle_range(in_worlds)
        figures["share"] = counts / totals
        if self.options.intervals and self.world_count:
            shares = in_worlds / _as_divisors(self._worlds.of(wholes))
            figures["share_low"], figures["share_high"] = middle_range(shares)
        elif self.options.intervals:
            figures["share_low"], figures["share_high"] = share_interval(counts, totals)
        if self.options.rates:
            words = [self.words(cell) for cell in cells]
            thousands = _as_divisors(words) / RATE_WORDS
            figures["words"] = np.array(words, float)
            figures["rate"] = counts / thousands
            if self.options.intervals:
                low, high = middle_range(in_worlds) if self.world_count else count_interval(counts)
                figures["rate_low"] = low / thousands
                figures["rate_high"] = high / thousands
        return figures

    def _whole_of(self, cell: Cell) -> Cell:
        """What the cell's share is a share of."""
        if self.options.row_shares:
            return self.everything if cell[-1] is ALL else (*cell[:-1], ALL)
        if self.is_side_by_side:
            return (*self.everything[:-1], cell[-1])
        return self.everything

    def _add_zeros(self, counts: Counter[Group], words: Words) -> None:
        """That a text or a formula has no match is a result too, so it gets a place."""
        if self.options.rates and words.places:
            self._add_texts_without_match(counts, words)
        rows = {group[:-1] for group in counts} if self.is_side_by_side else {()}
        for row in rows:
            for formula in self.formulas:
                counts.setdefault((*row, formula), 0)

    def _add_texts_without_match(self, counts: Counter[Group], words: Words) -> None:
        # The other keys take their commonest values, so that no value is made up for them.
        nothing = (None,) * (len(self.labels) - 1) + (next(iter(self.formulas), None),)
        model = min(counts, key=lambda group: (-counts[group], _texts(group)), default=nothing)
        matched = {tuple(group[place] for place in words.places) for group in counts}
        for text in words.counts.keys() - matched:
            values = dict(enumerate(model)) | dict(zip(words.places, text, strict=True))
            counts[tuple(values.values())] = 0

    def _in_order(self, counts: Counter[Group]) -> list[Group]:
        if self.formulas and not (self.is_side_by_side or self.options.rarest_first):
            return [(formula,) for formula in self.formulas]
        groups = sorted(counts, key=lambda group: (self._rank(group), _texts(group)))
        if self.options.row_shares:
            groups.sort(key=lambda group: (self._rank((*group[:-1], ALL)), _texts(group[:-1])))
        return groups

    def _rank(self, cell: Cell) -> float:
        """The cell with the lowest comes first. With rates, it is they that say what is common."""
        weight: float = self.count(cell)
        if self.options.rates:
            weight /= self.words(cell) or 1
        return weight if self.options.rarest_first else -weight


def _texts(group: Group) -> list[str]:
    return [value or "" for value in group]


def _as_divisors(numbers: Sequence[float] | Floats) -> Floats:
    divisors = np.array(numbers, float)
    divisors[divisors == 0] = np.nan
    return divisors


def shown(value: str | None) -> str:
    """A value as a table shows it."""
    return ABSENT if value is None else value
