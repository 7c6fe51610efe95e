"""Arc diagrams as SVG. Styles are attributes, so a diagram looks the same wherever it is put."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import accumulate
from typing import NamedTuple

from arcwise.display.drawings.picture import DrawnArc, DrawnWord, Picture, levels
from arcwise.display.text import width
from arcwise.treebank.reading.structure import ROOT_HEAD

_WORD, _SMALL = 15, 11  # font sizes
_CELL = (
    0.66  # of the font size: a little more than a monospace cell, for scripts that lack such fonts
)
_STEP = 20
_MARGIN = 12
_FOOT = 7
_INK = "#1f2328"
_GREY = "#59636e"
_MATCH = "#c4281c"
_NAMED = "#0757ba"
_ENHANCED = "#1a7f37"
_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"


class Diagram(NamedTuple):
    width: int
    height: int
    body: str

    def __str__(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'viewBox="0 0 {self.width} {self.height}" font-family="{_FONT}" text-anchor="middle">'
            f'<rect width="100%" height="100%" fill="#fff"/>{self.body}</svg>'
        )


def one_below_another(diagrams: Iterable[Diagram]) -> Diagram:
    parts = list(diagrams)
    tops = [0, *accumulate(part.height for part in parts)]
    body = "".join(
        f'<g transform="translate(0 {top})">{part.body}</g>'
        for part, top in zip(parts, tops, strict=False)
    )
    return Diagram(max((part.width for part in parts), default=0), tops[-1], body)


def diagram(picture: Picture) -> Diagram:
    centres, total = _centres(picture)
    if picture.is_right_to_left:
        centres = [total - x for x in centres]
    above = _heights(picture.arcs)
    below = _heights(picture.enhanced)
    base = _MARGIN + _STEP * max(above, default=0)
    has_names = any(node.mark for node in picture.nodes)
    floor = base + 42 + 14 * has_names
    parts = [
        *_arcs(picture, picture.arcs, above, centres, base, -1),
        *_arcs(picture, picture.enhanced, below, centres, floor, 1),
    ]
    for node, x in zip(picture.nodes, centres, strict=True):
        colour = _colour(node) or (_INK if node.id.isdigit() else _GREY)
        bold = ' font-weight="bold"' * (node.mark is not None)
        parts += [
            f"<g><title>{_escaped(f'{node.id} {node.lemma} {node.feats}')}</title>",
            _text(x, base + 18, node.form, _WORD, colour, bold),
            _text(x, base + 34, node.upos, _SMALL, _GREY),
            _text(x, base + 48, node.mark, _SMALL, colour, bold) if node.mark else "",
            "</g>",
        ]
    return Diagram(
        total, floor + _STEP * max(below, default=0) + _MARGIN * bool(below), "".join(parts)
    )


def _colour(node: DrawnWord) -> str | None:
    return None if node.mark is None else _MATCH if node.is_match else _NAMED


def _room(text: str, size: int) -> int:
    return round(max(width(text), len(text) * 0.9) * size * _CELL)


def _centres(picture: Picture) -> tuple[list[int], int]:
    """Words stand far enough apart for their own text and for the labels between them."""
    rooms = [
        max(_room(n.form, _WORD), _room(n.upos, _SMALL), _room(n.mark or "", _SMALL)) + 12
        for n in picture.nodes
    ]
    ending: list[list[tuple[int, int]]] = [[] for _ in rooms]
    for arc in (*picture.arcs, *picture.enhanced):
        room = _room(arc.label, _SMALL) + 3 * _FOOT
        if arc.head in (ROOT_HEAD, arc.dependent):
            rooms[arc.dependent] = max(rooms[arc.dependent], room)
        else:
            ending[max(arc[:2])].append((min(arc[:2]), room))
    centres: list[int] = []
    for position, room in enumerate(rooms):
        beside = centres[-1] + rooms[position - 1] // 2 if centres else _MARGIN
        centres.append(
            max(
                [beside + room // 2, *(centres[left] + needed for left, needed in ending[position])]
            )
        )
    return centres, centres[-1] + rooms[-1] // 2 + _MARGIN


def _heights(arcs: list[DrawnArc]) -> list[int]:
    """Root arcs, each on its own word, rise above all the rest."""
    spans = [(min(arc[:2]), max(arc[:2])) for arc in arcs if arc.head != ROOT_HEAD]
    heights = levels(spans)
    rest = iter(heights)
    top = max(heights, default=0) + 1
    return [top if arc.head == ROOT_HEAD else next(rest) for arc in arcs]


def _arcs(
    picture: Picture,
    arcs: list[DrawnArc],
    heights: list[int],
    centres: list[int],
    base: int,
    down: int,
) -> Iterator[str]:
    labels = []
    for arc, height in zip(arcs, heights, strict=True):
        end = centres[arc.dependent]
        y = base + down * height * _STEP
        colour = _ENHANCED if down > 0 else _colour(picture.nodes[arc.dependent]) or _GREY
        if arc.head == ROOT_HEAD:
            start = end
            path = f"M{end} {y}V{base}"
        else:
            way = 1 if end > centres[arc.head] else -1
            start = centres[arc.head] + way * _FOOT - (arc.head == arc.dependent) * _FOOT
            bend = f"V{y - 6 * down}q0 {6 * down} {6 * way} {6 * down}"
            path = f"M{start} {base}{bend}H{end - 6 * way}q{6 * way} 0 {6 * way} {-6 * down}V{base}"
            if arc.head == arc.dependent:
                path = f"M{start} {base}V{y}H{end}V{base}"
        yield (
            f'<path d="{path}" fill="none" stroke="{colour}"/><path '
            f'd="M{end} {base}l-3 {6 * down}h6z" fill="{colour}"/>'
        )
        halo = ' stroke="#fff" stroke-width="5" stroke-linejoin="round" paint-order="stroke"'
        labels.append(_text((start + end) // 2, y + 4, arc.label, _SMALL, colour, halo))
    yield from labels


def _escaped(text: str) -> str:
    return escape(re.sub("[\ufffe\uffff]", "\ufffd", text))


def _text(x: int, y: int, text: str, size: int, colour: str, more: str = "") -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" '
        f'unicode-bidi="plaintext"{more}>{_escaped(text)}</text>'
    )
