"""A frequency table laid out for people, as a list or a cross-table, and for programs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import isnan
from typing import TYPE_CHECKING

from arcwise.display.data_formats import unique_names
from arcwise.display.tables import Table
from arcwise.query.figures import ALL, RATE_WORDS, Cell, Figures, shown
from arcwise.query.tally import Group
from arcwise.treebank.arrays import Floats

if TYPE_CHECKING:
    import polars as pl

OTHERS = "(others)"
_MOST_COLUMNS = 60
_DECIMALS = 6
_WHOLE_NUMBERS = ("count", "count_low", "count_high", "words")
_HEADINGS = {"rate": f"per {RATE_WORDS:,}"}
_FORMATS = {"count": ",.0f", "words": ",.0f", "share": ".1%", "rate": ",.2f"}

# A heading, and then a text for each row.
_Column = list[str]


def table_of(figures: Figures, limit: int | None = None) -> Table:
    """The first rows, and then the totals."""
    # An interval in each cell would make a cross-table of two keys too wide to read.
    has_two_keys = len(figures.labels) == 2 and not (
        figures.options.intervals or figures.world_count
    )
    if has_two_keys or figures.is_side_by_side:
        return _cross_table(figures, limit)
    return _list(figures, limit)


def _list(figures: Figures, limit: int | None) -> Table:
    groups = first_few(figures.groups, len(figures.groups), limit)
    names = ["count", "share"]
    if figures.options.rates:
        names += ["words", "rate"]
    columns = _key_columns(figures.labels, groups)
    columns += _figure_columns(figures, [*groups, figures.everything], names)
    return _table(columns, len(figures.labels), len(figures.groups) - len(groups))


def _cross_table(figures: Figures, limit: int | None) -> Table:
    options = figures.options
    all_rows = figures.rows()
    rows = first_few(all_rows, len(all_rows), limit)
    with_total: list[Cell] = [*rows, figures.everything[:-1]]
    labels = figures.labels[:-1] if figures.formulas else [" \\ ".join(figures.labels)]
    columns = _key_columns(labels, rows)

    names = ["count"]
    if options.row_shares or (figures.formulas and not options.rates):
        names.append("share")
    rates = ["rate"] if options.rates else []
    values = figures.columns()
    for value in values[:_MOST_COLUMNS]:
        cells = [(*row, value) for row in with_total]
        counts, *others = _figure_columns(figures, cells, names + rates)
        columns += [[shown(value), *counts[1:]], *others]
    if len(values) > _MOST_COLUMNS:
        rest = (_count_of_others(figures, row, values[:_MOST_COLUMNS]) for row in with_total)
        columns.append([OTHERS, *map(figures.spelt, rest)])

    totals = [(*row, ALL) for row in with_total]
    # Formulas may overlap, so their sum is shown only where the shares are of it.
    if options.row_shares or not figures.formulas:
        names = ["count"] if options.row_shares else ["count", "share"]
        counts, *others = _figure_columns(figures, totals, names + rates)
        columns += [["total", *counts[1:]], *others]
    if options.rates:
        columns += _figure_columns(figures, totals, ["words"])
    return _table(columns, len(labels), len(all_rows) - len(rows))


def _count_of_others(figures: Figures, row: Cell, values: Iterable[str | None]) -> float:
    """How many of a row's matches are in none of these columns."""
    return figures.count((*row, ALL)) - sum(figures.count((*row, value)) for value in values)


def first_few(groups: Iterable[Group], count: int, limit: int | None) -> list[Group]:
    """The first `limit` of so many groups, or all of them."""
    return list(islice(groups, count if limit is None else min(limit, count)))


def _key_columns(labels: Sequence[str], groups: Sequence[Group]) -> list[_Column]:
    return [
        [label, *(shown(group[place]) for group in groups), "" if place else "total"]
        for place, label in enumerate(labels)
    ]


def _figure_columns(figures: Figures, cells: Sequence[Cell], names: Iterable[str]) -> list[_Column]:
    """A column for each of these figures, and after it one for its interval if it has one."""
    measured = figures.measured(cells)
    columns = []
    for name in names:
        numbers = measured[name]
        texts = map(figures.spelt, numbers.tolist()) if name == "count" else _spelt(numbers, name)
        columns.append([_HEADINGS.get(name, name), *texts])
        if f"{name}_low" in measured:
            columns.append(["95% interval", *_intervals(measured, name, cells)])
    return columns


def _spelt(numbers: Floats, name: str) -> list[str]:
    return ["" if isnan(number) else format(number, _FORMATS[name]) for number in numbers.tolist()]


def _intervals(measured: Mapping[str, Floats], name: str, cells: Sequence[Cell]) -> list[str]:
    lows = _spelt(measured[f"{name}_low"], name)
    highs = _spelt(measured[f"{name}_high"], name)
    pairs = zip(lows, highs, strict=True)
    texts = [f"{low.removesuffix('%')}–{high}" if low else "" for low, high in pairs]
    # A total is all of itself by definition, and not by chance.
    if name == "share" and measured["share"][-1] == 1 and cells[-1][0] is ALL:
        texts[-1] = ""
    return texts


def _table(columns: Sequence[_Column], text_columns: int, rows_left_out: int) -> Table:
    rows = [list(row) for row in zip(*columns, strict=True)]
    if rows_left_out:
        blanks = [""] * (len(columns) - 1)
        rows.insert(-1, [f"… {rows_left_out:,} more", *blanks])
    return Table(rows, text_columns)


def frame_of(figures: Figures) -> "pl.DataFrame":
    """A row for each combination of values. Formulas side by side each have their own columns."""
    if not figures.is_side_by_side:
        groups = list(figures.groups)
        return keyed_frame(figures.labels, groups, _series(figures.measured(groups)))
    rows = figures.rows()
    series = []
    for formula in figures.formulas:
        measured = figures.measured([(*row, formula) for row in rows])
        measured.pop("words", None)
        series += [each.alias(f"{formula} {each.name}") for each in _series(measured)]
    if figures.options.rates:
        series += _series({"words": figures.measured([(*row, ALL) for row in rows])["words"]})
    return keyed_frame(figures.labels[:-1], rows, series)


def _series(measured: Mapping[str, Floats]) -> "list[pl.Series]":
    import polars as pl

    is_expected = "count_low" in measured
    whole = [name for name in _WHOLE_NUMBERS if not (is_expected and name == "count")]
    columns = (pl.Series(name, numbers, nan_to_null=True) for name, numbers in measured.items())
    return [
        column.round().cast(pl.Int64) if column.name in whole else column.round(_DECIMALS)
        for column in columns
    ]


def keyed_frame(
    labels: Sequence[str], groups: Sequence[Group], figures: "Sequence[pl.Series]"
) -> "pl.DataFrame":
    """A column of text for each key, and then the figures."""
    import polars as pl

    names = unique_names(labels, taken=[column.name for column in figures])
    keys = [
        pl.Series(name, [group[place] for group in groups], pl.String)
        for place, name in enumerate(names)
    ]
    return pl.DataFrame([*keys, *figures])
