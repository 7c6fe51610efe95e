"""A frequency table as a chart: bars for one key, and shares by row for two."""

from collections.abc import Sequence

import numpy as np

from arcwise.display.charts import MOST_SERIES, Bar, BarChart, BarRow
from arcwise.query.figures import ALL, RATE_WORDS, Cell, Figures, shown
from arcwise.query.frequency_tables import OTHERS, first_few
from arcwise.query.tally import Group
from arcwise.treebank.errors import ArcwiseError

# More rows than this would not fit on a page.
CHART_ROWS = 40
_RATE_AXIS = f"per {RATE_WORDS:,} words"
# Each has the figure's name, what it is multiplied by, and how it is written.
_SHARES = ("share", 100, "{:.1f}%")
_RATES = ("rate", 1, "{:,.2f}")


def chart_of(figures: Figures, title: str, caption: str, limit: int | None) -> BarChart:
    """Rates if the table has them, and otherwise shares. `limit` is the number of rows."""
    limit = CHART_ROWS if limit is None else limit
    if len(figures.labels) == 2 or figures.is_side_by_side:
        return _chart_by_row(figures, title, caption, limit)
    groups = first_few(figures.groups, len(figures.groups), limit)
    rows = [
        BarRow(
            label_of(group),
            [bar._replace(text=f"{bar.text} ({figures.spelt(figures.count(group))})")],
        )
        for group, bar in zip(groups, _bars(figures, groups), strict=True)
    ]
    caption = with_rows_left_out(caption, len(rows), len(figures.groups))
    return _with_axis(BarChart(title, caption, "share", rows), figures)


def _chart_by_row(figures: Figures, title: str, caption: str, limit: int) -> BarChart:
    options = figures.options
    if len(figures.formulas) > MOST_SERIES:
        raise ArcwiseError(f"a chart has colours for only {MOST_SERIES} formulas")
    all_rows = figures.rows()
    values = figures.columns()
    if not figures.formulas:
        figures, values = _with_few_columns(figures, values)
    rows = []
    for row in first_few(all_rows, len(all_rows), limit):
        label = label_of(row)
        if figures.options.row_shares and not options.rates:
            label += f" ({figures.spelt(figures.count((*row, ALL)))})"
        rows.append(BarRow(label, _bars(figures, [(*row, value) for value in values])))
    by_row = figures.options.row_shares
    chart = BarChart(
        title,
        with_rows_left_out(caption, len(rows), len(all_rows)),
        "share of the row" if by_row else "share of the formula's matches",
        rows,
        series=[shown(value) for value in values],
        # Intervals can be read only where the bars start from one line.
        is_stacked=by_row and not (options.intervals or options.rates),
    )
    return _with_axis(chart, figures)


def _with_few_columns(
    figures: Figures, values: list[str | None]
) -> tuple[Figures, list[str | None]]:
    """The table with shares by row, and with one column for all that get no colour of their own."""
    if len(values) > MOST_SERIES:
        values = [*values[: MOST_SERIES - 1], OTHERS]

    def merged(group: Group) -> Group:
        return group if group[-1] in values else (*group[:-1], OTHERS)

    return figures.merged(merged, figures.options._replace(row_shares=True)), values


def _bars(figures: Figures, cells: Sequence[Cell]) -> list[Bar]:
    measured = figures.measured(cells)
    name, factor, spelling = _RATES if figures.options.rates else _SHARES
    bars = []
    for place, value in enumerate(measured[name] * factor):
        if np.isnan(value):
            bars.append(Bar(0, ""))
            continue
        interval = None
        if figures.options.intervals:
            low, high = (measured[f"{name}_{end}"][place] * factor for end in ("low", "high"))
            interval = (low, high)
        bars.append(Bar(value, spelling.format(value), interval))
    return bars


def _with_axis(chart: BarChart, figures: Figures) -> BarChart:
    if figures.options.rates:
        return chart._replace(axis=_RATE_AXIS)
    return chart._replace(unit="%")


def label_of(group: Group) -> str:
    """The values of several keys as one label."""
    return ", ".join(map(shown, group))


def with_rows_left_out(caption: str, drawn: int, total: int) -> str:
    """The caption, which also says if the chart has only some of the rows."""
    return caption if drawn == total else f"{caption}; the first {drawn:,} of {total:,} rows"
