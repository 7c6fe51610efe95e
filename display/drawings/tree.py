"""A tree for the terminal: a line for each word, in order, with the arcs to their left."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from arcwise.display.drawings.picture import DrawnWord, Picture
from arcwise.display.text import paint, width
from arcwise.treebank.reading.structure import ROOT_HEAD

_UP = 1
_DOWN = 2
_LEFT = 4
_RIGHT = 8
_LINES = " │││─╯╮┤─╰╭├─┴┬┼"
_CELL = 3


def tree_lines(picture: Picture, colour: bool = False) -> Iterator[str]:
    """Each head has one upright, left of its dependents'. A line that crosses one has a gap."""
    count = len(picture.nodes)
    head = {arc.dependent: arc.head for arc in picture.arcs}
    below = defaultdict[int, list[int]](list)
    for arc in picture.arcs:
        below[arc.head].append(arc.dependent)
    level = _uprights(head, below, count)
    edge = _CELL * max([1, *level.values()]) + 1
    column = {word: edge - _CELL * height for word, height in level.items()} | {ROOT_HEAD: 0}
    grid = np.zeros((count, edge), np.uint8)
    for word in level:
        top = min(word, *below[word])
        bottom = max(word, *below[word])
        grid[top:bottom, column[word]] |= _DOWN
        grid[top + 1 : bottom + 1, column[word]] |= _UP

    relations = {arc.dependent: arc.label for arc in picture.arcs}
    forms = [_marked(node) for node in picture.nodes]
    rooms = [
        max(map(width, cells))
        for cells in ([n.id for n in picture.nodes], forms, [n.upos for n in picture.nodes])
    ]
    direction = "\u200e" * picture.is_right_to_left
    for word, node in enumerate(picture.nodes):
        joints = [column[owner] for owner in (head.get(word), word) if owner in column]
        row = grid[word].tolist()
        start = min(joints, default=edge)
        cells = [_LINES[bits] for bits in row[:start]] + [
            "│" if bits else "─" for bits in row[start:]
        ]
        for x in joints:
            cells[x] = _LINES[row[x] | _RIGHT | _LEFT * (x > start)]
        if word in head:
            # The arrow points at the word's own upright, or at the word if it has none further in.
            own = column.get(word, 0)
            cells[own - 1 if own > column[head[word]] else edge - 1] = "▸"
        extra = [
            f"{arc.label}←{0 if arc.head == ROOT_HEAD else picture.nodes[arc.head].id}"
            for arc in picture.enhanced
            if arc.dependent == word
        ]
        style = "red" if node.is_match else "cyan"
        form = paint(forms[word], style, colour and node.mark is not None)
        # The mark keeps a right-to-left form from drawing the columns after it along.
        form += direction + " " * (rooms[1] - width(forms[word]))
        tail = "  ".join(
            [node.upos.ljust(rooms[2]), paint(relations.get(word, "_"), "green", colour), *extra]
        )
        yield f"{paint(''.join(cells), 'dim', colour)} {node.id.rjust(rooms[0])} {form}  {tail}"


def _marked(node: DrawnWord) -> str:
    named = f"{node.mark}: {node.form}" if node.mark else node.form
    return f"[[{named}]]" if node.is_match else f"[{named}]" if node.mark else named


def _uprights(head: dict[int, int], below: dict[int, list[int]], count: int) -> dict[int, int]:
    """How far from the words each head's upright stands. Dependents come first; cycles last."""
    waiting = {word: len(below.get(word, ())) for word in range(count)}
    order = [word for word, dependents in waiting.items() if not dependents]
    for word in order:
        if (above := head.get(word, ROOT_HEAD)) != ROOT_HEAD:
            waiting[above] -= 1
            order += [above] * (not waiting[above])
    order += [word for word, dependents in waiting.items() if dependents]
    level: dict[int, int] = {}
    skyline = np.zeros(count, int)
    for word in (word for word in order if below.get(word)):
        rows = slice(min(word, *below[word]), max(word, *below[word]) + 1)
        level[word] = skyline[rows] = int(skyline[rows].max()) + 1
    return level
