"""Bar charts as SVG that loads nothing else. Lengths are in pixels, and y grows downwards."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcwise.display.drawings.svg import Diagram, escaped_xml, text_element, text_width
from arcwise.display.text import escape_controls

# Okabe and Ito's colours stay apart for colour-blind readers. Each has the ink that shows on it.
_INK = "#1f2328"
_COLOURS = (
    ("#0072b2", "#fff"),
    ("#e69f00", _INK),
    ("#009e73", "#fff"),
    ("#cc79a7", _INK),
    ("#56b4e9", _INK),
    ("#d55e00", "#fff"),
    ("#f0e442", _INK),
    ("#999999", _INK),
)
MOST_SERIES = len(_COLOURS)
_GREY = "#59636e"
_GRID = "#d1d9e0"

_TITLE_SIZE = 14
_LABEL_SIZE = 12
_SMALL_SIZE = 11
_MARGIN = 16
_GAP = 8
_LINE_HEIGHT = 18
_PLOT_WIDTH = 520
_BAR_HEIGHT = 20
_THIN_BAR_HEIGHT = 14
_SWATCH = 11
_WHISKER_CAP = 3
# A text's baseline is this far below the line that it is centred on.
_BASELINE_DROP = 4
_LONGEST_LABEL = 48
_LONGEST_TITLE = 400
_MOST_STEPS = 6
_START = ' text-anchor="start"'
_END = ' text-anchor="end"'


class Bar(NamedTuple):
    """A value, its text, and perhaps the two ends of its interval."""

    value: float
    text: str
    interval: tuple[float, float] | None = None

    @property
    def extent(self) -> tuple[float, ...]:
        return (0, self.value, *(self.interval or ()))


class BarRow(NamedTuple):
    """A label and a bar for each series."""

    label: str
    bars: Sequence[Bar]


class BarChart(NamedTuple):
    """Horizontal bars, which leave room for long labels.

    Attributes:
        title: It stands at the top.
        caption: It stands at the bottom.
        axis: What the values are.
        rows: From the top down.
        series: The legend, if a row has several bars. There are at most MOST_SERIES.
        is_stacked: Whether a row's bars stand end to end, and not one below another.
        unit: It follows each number on the axis.
    """

    title: str
    caption: str
    axis: str
    rows: Sequence[BarRow]
    series: Sequence[str] = ()
    is_stacked: bool = False
    unit: str = ""


class _Scale(NamedTuple):
    """The axis: where it starts, and the round numbers on it."""

    left: int
    ticks: Sequence[float]

    def x(self, value: float) -> int:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.left + round(share * _PLOT_WIDTH)


def chart_svg(chart: BarChart) -> str:
    """The chart as a whole image."""
    labels = [_shortened(row.label) for row in chart.rows]
    left = _MARGIN + max((text_width(label, _LABEL_SIZE) for label in labels), default=0) + _GAP
    scale = _Scale(left, _ticks(chart))
    texts = [bar.text for row in chart.rows for bar in row.bars if not chart.is_stacked]
    room_for_texts = max((text_width(text, _SMALL_SIZE) for text in texts), default=_MARGIN)
    width = left + _PLOT_WIDTH + _GAP + room_for_texts + _MARGIN

    title = _shortened(chart.title, _LONGEST_TITLE)
    parts = [f"<title>{escaped_xml(title)}</title>"]
    y = _paragraph(parts, title, _GAP, width, _TITLE_SIZE, _INK)
    top = _legend(parts, chart.series, y, left, width) + _MARGIN
    row_height = _GAP + _BAR_HEIGHT
    if chart.series and not chart.is_stacked:
        row_height = _MARGIN + _THIN_BAR_HEIGHT * len(chart.series)
    bottom = top + row_height * len(chart.rows)
    parts += _axis(chart, scale, top, bottom)
    for number, (label, row) in enumerate(zip(labels, chart.rows, strict=True)):
        middle = top + row_height * number + row_height // 2
        parts.append(
            text_element(left - _GAP, middle + _BASELINE_DROP, label, _LABEL_SIZE, _INK, _END)
        )
        draw = _stacked_bars if chart.is_stacked else _separate_bars
        parts += draw(row.bars, scale, middle)
    caption = escape_controls(chart.caption)
    y = _paragraph(parts, caption, bottom + 2 * _LINE_HEIGHT + _GAP, width, _SMALL_SIZE, _GREY)
    return str(Diagram(width, y + _MARGIN, "".join(parts)))


def _shortened(text: str, longest: int = _LONGEST_LABEL) -> str:
    """A long text loses its middle, since paths and formulas often differ only at the end."""
    text = escape_controls(text)
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[:half]}…{text[1 - half :]}"


def _ticks(chart: BarChart) -> list[float]:
    """Round numbers that span zero and all the bars."""
    if chart.is_stacked:
        ends = [round(sum(bar.value for bar in row.bars), 6) for row in chart.rows]
    else:
        ends = [end for row in chart.rows for bar in row.bars for end in bar.extent]
    low = min([0, *ends])
    high = max([0, *ends])
    if high == low:
        high = 1
    least_step = (high - low) / _MOST_STEPS
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _paragraph(parts: list[str], text: str, y: int, width: int, size: int, colour: str) -> int:
    """Adds the text in as many lines as it needs below y, and gives the last baseline."""
    character_width = max(text_width(text, size), 1) / max(len(text), 1)
    for line in textwrap.wrap(text, int((width - 2 * _MARGIN) / character_width)):
        y += _LINE_HEIGHT
        parts.append(text_element(_MARGIN, y, line, size, colour, _START))
    return y


def _legend(parts: list[str], series: Sequence[str], y: int, left: int, width: int) -> int:
    """Adds a swatch and a name for each series below y, and gives the last baseline."""
    x = width
    for name, (colour, _) in zip(map(_shortened, series), _COLOURS, strict=False):
        room = _SWATCH + _GAP + text_width(name, _LABEL_SIZE) + _GAP
        if x + room > width:
            x = left
            y += _LINE_HEIGHT + _BASELINE_DROP
        parts.append(_rectangle(x, x + _SWATCH, y - _SWATCH + 1, _SWATCH, colour))
        parts.append(text_element(x + _SWATCH + _BASELINE_DROP, y, name, _LABEL_SIZE, _INK, _START))
        x += room
    return y


def _axis(chart: BarChart, scale: _Scale, top: int, bottom: int) -> Iterator[str]:
    for tick in scale.ticks:
        x = scale.x(tick)
        yield f'<path d="M{x} {top}V{bottom}" stroke="{_GRID if tick else _GREY}"/>'
        yield text_element(x, bottom + _MARGIN, f"{tick:,.10g}{chart.unit}", _SMALL_SIZE, _GREY)
    centre = scale.left + _PLOT_WIDTH // 2
    yield text_element(centre, bottom + 2 * _LINE_HEIGHT, _shortened(chart.axis), _LABEL_SIZE, _INK)


def _stacked_bars(bars: Sequence[Bar], scale: _Scale, middle: int) -> Iterator[str]:
    reached = 0.0
    for bar, (colour, ink) in zip(bars, _COLOURS, strict=False):
        start = scale.x(reached)
        reached += bar.value
        end = scale.x(reached)
        yield _rectangle(start, end, middle - _BAR_HEIGHT // 2, _BAR_HEIGHT, colour)
        if text_width(bar.text, _SMALL_SIZE) <= end - start:
            yield text_element(
                (start + end) // 2, middle + _BASELINE_DROP, bar.text, _SMALL_SIZE, ink
            )


def _separate_bars(bars: Sequence[Bar], scale: _Scale, middle: int) -> Iterator[str]:
    height = _THIN_BAR_HEIGHT if len(bars) > 1 else _BAR_HEIGHT
    top = middle - height * len(bars) // 2
    for bar, (colour, _) in zip(bars, _COLOURS, strict=False):
        y = top + height // 2
        start, end = sorted([scale.x(0), scale.x(bar.value)])
        yield _rectangle(start, end, top + 1, height - 2, colour)
        if bar.interval:
            yield _whisker(scale.x(bar.interval[0]), scale.x(bar.interval[1]), y)
        after = scale.x(max(bar.extent)) + _GAP
        yield text_element(after, y + _BASELINE_DROP, bar.text, _SMALL_SIZE, _INK, _START)
        top += height


def _rectangle(start: int, end: int, top: int, height: int, colour: str) -> str:
    return f'<rect x="{start}" y="{top}" width="{end - start}" height="{height}" fill="{colour}"/>'


def _whisker(start: int, end: int, y: int) -> str:
    caps = "".join(f"M{x} {y - _WHISKER_CAP}v{2 * _WHISKER_CAP}" for x in (start, end))
    return f'<path class="interval" d="M{start} {y}H{end}{caps}" stroke="{_INK}"/>'
