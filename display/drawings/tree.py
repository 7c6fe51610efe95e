"""A tree for the terminal: a line for each word, in order, with the arcs to their left."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from arcwise.display.direction import isolated
from arcwise.display.drawings.picture import DrawnWord, Picture
from arcwise.display.text import escape_lines, paint, width
from arcwise.treebank.column import ABSENT
from arcwise.treebank.reading.tokens import ROOT_HEAD

# A cell has a bit for each side that a line leaves it by, and those bits index the characters.
_UP = 1
_DOWN = 2
_LEFT = 4
_RIGHT = 8
_BOX_CHARACTERS = " │││─╯╮┤─╰╭├─┴┬┼"
_COLUMNS_PER_LEVEL = 3


def tree_lines(picture: Picture, colour: bool = False) -> Iterator[str]:
    """For each word: the arcs, its ID, form, rows, tag, relation, lists and enhanced arcs."""
    branches = _Branches(picture)
    columns = _columns(picture)
    rooms = [max(map(width, column)) for column in columns]
    relation_column = len(picture.rows.values) + 2
    # Only the columns that others follow are padded. Enhanced arcs are no column.
    rooms[-1] = 0
    id_width = max(width(node.id) for node in picture.nodes)
    for word, node in enumerate(picture.nodes):
        styles = {relation_column: "green"}
        if node.mark is not None:
            styles[0] = "red" if node.is_match else "cyan"
        cells = []
        for place, (column, room) in enumerate(zip(columns, rooms, strict=True)):
            cell = isolated(column[word])
            if place in styles:
                cell = paint(cell, styles[place], colour)
            cells.append(cell + " " * (room - width(column[word])))
        cells += _enhanced_arcs(picture, word)
        arcs = paint(branches.row(word), "dim", colour)
        yield f"{arcs} {node.id.rjust(id_width)} {'  '.join(cells)}"
    for comment in picture.rows.comments:
        yield isolated(escape_lines(comment))


def _columns(picture: Picture) -> list[list[str]]:
    relations = {arc.dependent: arc.label for arc in picture.arcs}
    return [
        [_marked_form(node) for node in picture.nodes],
        *([text or ABSENT for text in row] for row in picture.rows.values),
        [node.upos for node in picture.nodes],
        [relations.get(word, ABSENT) for word in range(len(picture.nodes))],
        *(["|".join(items) or ABSENT for items in row] for row in picture.rows.lists),
    ]


def _marked_form(node: DrawnWord) -> str:
    named = f"{node.mark}: {node.form}" if node.mark else node.form
    if node.is_match:
        return f"[[{named}]]"
    if node.mark:
        return f"[{named}]"
    return named


def _enhanced_arcs(picture: Picture, word: int) -> Iterator[str]:
    for arc in picture.enhanced:
        if arc.dependent == word:
            head_id = "0" if arc.head == ROOT_HEAD else picture.nodes[arc.head].id
            yield f"{isolated(arc.label, False)}←{head_id}"


class _Branches:
    """The arcs in box-drawing characters.

    Each head has one vertical line, to the left of its dependents' own. A horizontal line runs
    from there to each dependent, and has a gap where it crosses another vertical.
    """

    def __init__(self, picture: Picture) -> None:
        word_count = len(picture.nodes)
        self._head = {arc.dependent: arc.head for arc in picture.arcs}
        dependents = defaultdict[int, list[int]](list)
        for arc in picture.arcs:
            dependents[arc.head].append(arc.dependent)
        # This has the first and last row of each head's vertical, the innermost heads first.
        extents = {
            word: (min(word, *dependents[word]), max(word, *dependents[word]))
            for word in _bottom_up(self._head, word_count)
            if word in dependents
        }
        levels = _levels(extents, word_count)

        self._width = _COLUMNS_PER_LEVEL * max(levels.values(), default=1) + 1
        self._column = {ROOT_HEAD: 0}
        self._verticals = np.zeros((word_count, self._width), np.uint8)
        for word, (top, bottom) in extents.items():
            column = self._width - _COLUMNS_PER_LEVEL * levels[word]
            self._column[word] = column
            self._verticals[top:bottom, column] |= _DOWN
            self._verticals[top + 1 : bottom + 1, column] |= _UP

    def row(self, word: int) -> str:
        """What stands to the left of a word."""
        verticals = self._verticals[word].tolist()
        # The word's horizontal line joins its head's vertical and its own, if it has them.
        head_column = self._column[self._head[word]] if word in self._head else None
        own_column = self._column.get(word)
        joints = [column for column in (head_column, own_column) if column is not None]
        start = min(joints, default=self._width)

        cells = [_BOX_CHARACTERS[sides] for sides in verticals[:start]]
        cells += ["│" if sides else "─" for sides in verticals[start:]]
        for column in joints:
            sides = verticals[column] | _RIGHT
            if column > start:
                sides |= _LEFT
            cells[column] = _BOX_CHARACTERS[sides]
        if head_column is not None:
            # The arrow points at the word's own vertical, or at the word if it has none further in.
            if own_column is not None and own_column > head_column:
                cells[own_column - 1] = "▸"
            else:
                cells[-1] = "▸"
        return "".join(cells)


def _bottom_up(head: dict[int, int], word_count: int) -> list[int]:
    """The words, each after its dependents (Kahn's topological sort). Cycles come last."""
    unplaced_dependents = [0] * word_count
    for above in head.values():
        if above != ROOT_HEAD:
            unplaced_dependents[above] += 1
    order = [word for word in range(word_count) if unplaced_dependents[word] == 0]
    # The list grows as it is read, and so serves as the queue.
    for word in order:
        above = head.get(word, ROOT_HEAD)
        if above != ROOT_HEAD:
            unplaced_dependents[above] -= 1
            if unplaced_dependents[above] == 0:
                order.append(above)
    in_cycles = [word for word in range(word_count) if unplaced_dependents[word] > 0]
    return order + in_cycles


def _levels(extents: dict[int, tuple[int, int]], word_count: int) -> dict[int, int]:
    """How far from the words each vertical stands: beyond all earlier ones that share a row."""
    levels = {}
    skyline = np.zeros(word_count, int)
    for word, (top, bottom) in extents.items():
        rows = slice(top, bottom + 1)
        levels[word] = int(skyline[rows].max()) + 1
        skyline[rows] = levels[word]
    return levels
