"""Arc diagrams as SVG. Styles are attributes, so a diagram looks the same wherever it is put.

Lengths are in pixels, and y grows downwards. Basic arcs stand above the words, and enhanced ones
hang below them.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

import numpy as np

from arcwise.display.direction import is_mostly_right_to_left, isolated
from arcwise.display.drawings.picture import DrawnArc, DrawnWord, Picture
from arcwise.display.text import width
from arcwise.treebank.reading.tokens import ROOT_HEAD

_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_FORM_SIZE = 15
_ROW_SIZE = 13
_SMALL_SIZE = 11
# As a share of the font size, this is a little over a monospace cell, since some scripts lack
# such fonts.
_CELL_WIDTH = 0.66
# Marks that take no cell in a terminal may take room in other fonts.
_LEAST_CELLS_PER_CHARACTER = 0.9

_MARGIN = 12
_WORD_GAP = 12
_LEVEL_HEIGHT = 20
# An arc leaves its head this far off centre, clear of the arrow that comes in there.
_FOOT_OFFSET = 7
_CORNER_RADIUS = 6
_ARROW_LENGTH = 6
_ARROW_WIDTH = 6
# A label's baseline is this far below its arc, which centres the label on it.
_LABEL_DROP = 4
# This is measured down from the feet of the basic arcs.
_FORM_BASELINE = 18
# Each further row has its baseline this far below the one before.
_ROW_HEIGHT = 16
_SMALL_ROW_HEIGHT = 14
_BELOW_LAST_ROW = 8
# A comment is broken into lines as wide as the diagram, but no narrower than this.
_NARROWEST_COMMENT = 360

_INK = "#1f2328"
_GREY = "#59636e"
_MATCH = "#c4281c"
_NAMED = "#0757ba"
_ENHANCED = "#1a7f37"
_BOLD = ' font-weight="bold"'
# A white outline hides the lines that pass behind a label.
_HALO = ' stroke="#fff" stroke-width="5" stroke-linejoin="round" paint-order="stroke"'

_UP = -1
_DOWN = 1


class Diagram(NamedTuple):
    """SVG elements, and the size that they take. `str()` gives a whole image."""

    width: int
    height: int
    body: str

    def __str__(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'viewBox="0 0 {self.width} {self.height}" font-family="{_FONT}" text-anchor="middle">'
            f'<rect width="100%" height="100%" fill="#fff"/>{self.body}</svg>'
        )


class _Row(NamedTuple):
    """A text for each word. Without a colour of its own, a row has that of each word's mark."""

    texts: list[str]
    font_size: int
    height: int
    colour: str | None = None


def one_below_another(diagrams: Iterable[Diagram]) -> Diagram:
    groups = []
    widest = 0
    top = 0
    for part in diagrams:
        groups.append(f'<g transform="translate(0 {top})">{part.body}</g>')
        widest = max(widest, part.width)
        top += part.height
    return Diagram(widest, top, "".join(groups))


def diagram(picture: Picture) -> Diagram:
    """The sentence as a row of words with its arcs, in the direction of its script."""
    rows = _rows(picture)
    centres, total_width = _centres(picture, rows)
    comments = _comment_lines(picture, total_width)
    total_width = max([total_width, *(_comment_width(line) for line, _ in comments)])
    if picture.is_right_to_left:
        centres = [total_width - x for x in centres]
    levels_above = _levels(picture.arcs)
    levels_below = _levels(picture.enhanced)
    top = _MARGIN + _LEVEL_HEIGHT * max(levels_above, default=0)
    bottom = top + sum(row.height for row in rows) + _BELOW_LAST_ROW
    total_height = bottom
    if levels_below:
        total_height += _LEVEL_HEIGHT * max(levels_below) + _MARGIN

    colours_above = [_mark_colour(picture.nodes[arc.dependent]) or _GREY for arc in picture.arcs]
    colours_below = [_ENHANCED] * len(picture.enhanced)
    parts = [
        *_Side(centres, top, _UP).draw(picture.arcs, levels_above, colours_above),
        *_Side(centres, bottom, _DOWN).draw(picture.enhanced, levels_below, colours_below),
    ]
    for position, (node, x) in enumerate(zip(picture.nodes, centres, strict=True)):
        parts += _word(node, position, rows, x, top)
    for line, is_right_to_left in comments:
        total_height += _ROW_HEIGHT
        parts.append(_comment(line, is_right_to_left, total_width // 2, total_height))
    if comments:
        total_height += _MARGIN
    return Diagram(total_width, total_height, "".join(parts))


# Layout


def _text_width(text: str, font_size: int) -> int:
    cells = max(width(text), len(text) * _LEAST_CELLS_PER_CHARACTER)
    return round(cells * font_size * _CELL_WIDTH)


def _rows(picture: Picture) -> list[_Row]:
    """What stands between the arcs above and those below, from the top."""
    nodes = picture.nodes
    rows = [
        _Row([node.form for node in nodes], _FORM_SIZE, _FORM_BASELINE),
        *(_Row(row, _ROW_SIZE, _ROW_HEIGHT, _INK) for row in picture.rows.values),
        _Row([node.upos for node in nodes], _SMALL_SIZE, _ROW_HEIGHT, _GREY),
    ]
    names = [node.mark or "" for node in nodes]
    if any(names):
        rows.append(_Row(names, _SMALL_SIZE, _SMALL_ROW_HEIGHT))
    for items in picture.rows.stacked_lists():
        rows.append(_Row(items, _SMALL_SIZE, _SMALL_ROW_HEIGHT, _GREY))
    return rows


def _word_width(rows: list[_Row], position: int) -> int:
    return _WORD_GAP + max(_text_width(row.texts[position], row.font_size) for row in rows)


def _comment_lines(picture: Picture, diagram_width: int) -> list[tuple[str, bool]]:
    """Each line below the diagram, and whether it runs from the right."""
    room = max(diagram_width, _NARROWEST_COMMENT) - 2 * _MARGIN
    lines = []
    for comment in picture.rows.comments:
        characters = room * len(comment) // _text_width(comment, _ROW_SIZE)
        is_right_to_left = is_mostly_right_to_left(comment)
        lines += [(line, is_right_to_left) for line in textwrap.wrap(comment, characters)]
    return lines


def _comment_width(line: str) -> int:
    return _text_width(line, _ROW_SIZE) + 2 * _MARGIN


def _centres(picture: Picture, rows: list[_Row]) -> tuple[list[int], int]:
    """Each word's x, and the whole width. Words leave room for their text and the arcs' labels."""
    widths = [_word_width(rows, position) for position in range(len(picture.nodes))]
    # For each word, this has the left end and least width of each arc whose right end it is.
    arcs_ending: list[list[tuple[int, int]]] = [[] for _ in widths]
    for arc in (*picture.arcs, *picture.enhanced):
        least_width = _text_width(arc.label, _SMALL_SIZE) + 3 * _FOOT_OFFSET
        if arc.head in (ROOT_HEAD, arc.dependent):
            widths[arc.dependent] = max(widths[arc.dependent], least_width)
        else:
            left, right = _span(arc)
            arcs_ending[right].append((left, least_width))

    centres: list[int] = []
    edge = _MARGIN
    for word_width, arcs in zip(widths, arcs_ending, strict=True):
        centre = edge + word_width // 2
        for left, least_width in arcs:
            centre = max(centre, centres[left] + least_width)
        centres.append(centre)
        edge = centre + word_width // 2
    return centres, edge + _MARGIN


def _span(arc: DrawnArc) -> tuple[int, int]:
    return min(arc.head, arc.dependent), max(arc.head, arc.dependent)


def _levels(arcs: list[DrawnArc]) -> list[int]:
    """A level from 1 for each arc, above each shorter one that it overlaps. Roots top them all."""
    spans = {number: _span(arc) for number, arc in enumerate(arcs) if arc.head != ROOT_HEAD}
    lengths = {number: right - left for number, (left, right) in spans.items()}
    last_word = max((right for _, right in spans.values()), default=0)
    # Even places are words and odd ones the gaps, so two arcs may meet at a word.
    skyline = np.zeros(2 * last_word + 2, int)
    levels = {}
    for number in sorted(spans, key=lengths.__getitem__):
        left, right = spans[number]
        if left < right:
            covered = slice(2 * left + 1, 2 * right)
        else:
            # A loop takes its word, and the gap on either side.
            covered = slice(max(0, 2 * left - 1), 2 * left + 2)
        levels[number] = int(skyline[covered].max()) + 1
        skyline[covered] = levels[number]
    root_level = max(levels.values(), default=0) + 1
    return [levels.get(number, root_level) for number in range(len(arcs))]


# Elements


class _Side(NamedTuple):
    """The room above or below the words.

    Attributes:
        centres: Each word's x.
        base: The y of the arcs' feet.
        outwards: The sign of a step in y away from the words.
    """

    centres: list[int]
    base: int
    outwards: int

    def draw(self, arcs: list[DrawnArc], levels: list[int], colours: list[str]) -> list[str]:
        """The arcs' elements. Labels come last, so that no line crosses one."""
        lines = []
        labels = []
        for arc, level, colour in zip(arcs, levels, colours, strict=True):
            end = self.centres[arc.dependent]
            y = self.base + self.outwards * level * _LEVEL_HEIGHT
            start, path = self._line(arc, y)
            lines.append(f'<path d="{path}" fill="none" stroke="{colour}"/>')
            lines.append(f'<path d="{self._arrow_head(end)}" fill="{colour}"/>')
            middle = (start + end) // 2
            labels.append(_text(middle, y + _LABEL_DROP, arc.label, _SMALL_SIZE, colour, _HALO))
        return lines + labels

    def _line(self, arc: DrawnArc, y: int) -> tuple[int, str]:
        """The x at which an arc starts, and its path, which reaches out to y."""
        base = self.base
        end = self.centres[arc.dependent]
        if arc.head == ROOT_HEAD:
            return end, f"M{end} {y}V{base}"
        if arc.head == arc.dependent:
            start = end - 2 * _FOOT_OFFSET
            return start, f"M{start} {base}V{y}H{end}V{base}"
        direction = 1 if end > self.centres[arc.head] else -1
        start = self.centres[arc.head] + direction * _FOOT_OFFSET
        dx = direction * _CORNER_RADIUS
        dy = self.outwards * _CORNER_RADIUS
        out_and_turn = f"V{y - dy}q0 {dy} {dx} {dy}"
        across_and_turn = f"H{end - dx}q{dx} 0 {dx} {-dy}"
        return start, f"M{start} {base}{out_and_turn}{across_and_turn}V{base}"

    def _arrow_head(self, x: int) -> str:
        dy = self.outwards * _ARROW_LENGTH
        return f"M{x} {self.base}l{-_ARROW_WIDTH // 2} {dy}h{_ARROW_WIDTH}z"


def _word(node: DrawnWord, position: int, rows: list[_Row], x: int, top: int) -> Iterator[str]:
    """A word's text in each row, with its ID, lemma and features as a tooltip."""
    is_empty_node = not node.id.isdigit()
    colour = _mark_colour(node) or (_GREY if is_empty_node else _INK)
    weight = "" if node.mark is None else _BOLD
    tooltip = _escaped(f"{node.id} {node.lemma} {node.feats}")
    yield f"<g><title>{tooltip}</title>"
    y = top
    for row in rows:
        y += row.height
        text = row.texts[position]
        if text and row.colour:
            yield _text(x, y, text, row.font_size, row.colour)
        elif text:
            yield _text(x, y, text, row.font_size, colour, weight)
    yield "</g>"


def _comment(line: str, is_right_to_left: bool, x: int, y: int) -> str:
    # A line may start with a word of the other direction, which must not turn it round.
    return _text(x, y, isolated(line, is_right_to_left), _ROW_SIZE, _INK)


def _mark_colour(node: DrawnWord) -> str | None:
    if node.mark is None:
        return None
    return _MATCH if node.is_match else _NAMED


def _text(x: int, y: int, text: str, size: int, colour: str, attributes: str = "") -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" '
        f'unicode-bidi="plaintext"{attributes}>{_escaped(text)}</text>'
    )


def _escaped(text: str) -> str:
    # XML forbids these two characters even as references.
    return escape(re.sub("[\ufffe\uffff]", "\ufffd", text))
