"""A concordance for a screen: no line is wider than it, and most of the width goes to the text."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from arcwise.display.direction import is_mostly_right_to_left, isolated
from arcwise.display.shortening import (
    ELLIPSIS,
    Abbreviations,
    cut_at_end,
    cut_at_start,
    shared_out,
)
from arcwise.display.text import paint, width
from arcwise.query.concordance import Citation

_GAP = "  "
# These are the shares of a line that may go to where a match is, and to the values shown with it.
_SHARE_FOR_WHOLE_SOURCE = 1 / 3
_SHARE_FOR_SHORT_SOURCE = 1 / 5
_SHARE_FOR_VALUES = 0.3
# Below these, too little of an id or a key is left for it to be worth showing.
_NARROWEST_ID = 5
_NARROWEST_KEY = 4
# With this much on either side, more context is worth less than a whole id.
_AMPLE_CONTEXT = 50
# A match takes about so many cells, with its brackets.
_USUAL_MATCH = 10
# Where words are left out before a named word, a space, the dots and another space remain.
_NARROWEST_OMISSION = 3


class _Field(NamedTuple):
    """One of the columns before the text."""

    style: str
    cells: list[str]

    @property
    def room(self) -> int:
        return max(map(width, self.cells))


class FittedConcordance:
    """Lays out matches, some at a time. The first of them fix the column in which all stand.

    Args:
        line_width: How many cells a line may take.
        context: How many characters were asked for on either side, if any number was.
        colour: Whether to use the terminal's colours.
        with_places: Whether a line starts with the file and the line number, if there is room.
    """

    def __init__(
        self, line_width: int, context: int | None, colour: bool, *, with_places: bool = True
    ) -> None:
        self._width = line_width
        self._context = context
        self._colour = colour
        self._with_places = with_places
        self._match_column: int | None = None
        self._short_source_room = int(line_width * _SHARE_FOR_SHORT_SOURCE)
        self._short_sources = Abbreviations(self._short_source_room)
        self._file_of_id: dict[str, str] = {}

    def lines(self, cited: Sequence[Citation]) -> list[str]:
        """A line for each of these further matches."""
        if not cited:
            return []
        values = _value_fields(cited, self._room_for_values())
        fields = [*self._source_fields(cited, _cells_taken(values)), *values]
        margin = _cells_taken(fields)
        if self._match_column is None:
            self._match_column = self._column_for(cited, margin, _cells_taken(values))
        left_room = max(self._match_column - margin, 0)
        right_room = self._width - margin - left_room

        columns = [self._padded(field) for field in fields]
        texts = [self._text(citation, left_room, right_room) for citation in cited]
        return [_GAP.join(cells) for cells in zip(*columns, texts, strict=True)]

    def _room_for_values(self) -> int:
        room = int(self._width * _SHARE_FOR_VALUES)
        if self._match_column is None:
            return room
        return min(room, self._match_column - self._short_source_room - len(_GAP))

    def _column_for(self, cited: Sequence[Citation], margin: int, for_values: int) -> int:
        """In the middle of the text, or further left if a short context was asked for."""
        middle = margin + max(self._width - margin - _USUAL_MATCH, 0) // 2
        if self._context is None:
            return middle
        # Later matches may have longer ids than these.
        margin = max(margin, self._short_source_room + len(_GAP) + for_values)
        # A named word may lie beyond the context. One more cell is for the dots.
        widest = max(width(citation.text[: _match_of(citation)[0]]) for citation in cited)
        return min(middle, margin + max(widest, self._context + 1))

    def _source_fields(self, cited: Sequence[Citation], taken: int) -> list[_Field]:
        """The places and the ids: whole if there is room, and else enough to tell them apart."""
        ids = _Field("green", [_on_one_line(citation.sent_id) for citation in cited])
        sources = self._sources(cited, ids.cells)
        room = max(self._short_source_room + len(_GAP), self._room_for_margin() - taken)
        if self._with_places:
            places = [_on_one_line(f"{citation.file}:{citation.line}") for citation in cited]
            for shown in (places, list(map(os.path.basename, places))):
                fields = [_Field("magenta", shown), ids]
                if _cells_taken(fields) <= room:
                    return fields
        if _cells_taken([sources]) <= room:
            return [sources]
        if self._short_source_room < _NARROWEST_ID:
            return []
        return [sources._replace(cells=self._short_sources.of(sources.cells))]

    def _sources(self, cited: Sequence[Citation], ids: list[str]) -> _Field:
        """The ids. One that another file has used already gets the name of its own file too."""
        cells = []
        for citation, sent_id in zip(cited, ids, strict=True):
            is_first = self._file_of_id.setdefault(sent_id, citation.file) == citation.file
            file = _on_one_line(citation.file)
            cells.append(sent_id if is_first else f"{file}:{sent_id}")
        return _Field("green", cells)

    def _room_for_margin(self) -> int:
        """What the text can do without, so that places and ids can be whole."""
        context = _AMPLE_CONTEXT if self._context is None else self._context
        room = self._width - 2 * (context + 1) - _USUAL_MATCH
        if self._context is None:
            room = max(room, int(self._width * _SHARE_FOR_WHOLE_SOURCE))
        if self._match_column is None:
            return room
        return min(room, self._match_column - min(context, self._width // 4) - 1)

    def _padded(self, field: _Field) -> list[str]:
        room = field.room
        return [
            paint(isolated(cell, False), field.style, self._colour) + " " * (room - width(cell))
            for cell in field.cells
        ]

    def _text(self, citation: Citation, left_room: int, right_room: int) -> str:
        """The match, which starts after `left_room` cells, between its contexts."""
        before, match, after = _pieces(citation)
        match = cut_at_end(match, right_room)
        before = _cut_side(before, left_room, is_left=True)
        after = _cut_side(after, right_room - width(match), is_left=False)

        indent = " " * (left_room - sum(map(width, before)))
        parts = [self._painted(before), paint(match, "red", self._colour), self._painted(after)]
        is_right_to_left = is_mostly_right_to_left(citation.text)
        return indent + "".join(isolated(part, is_right_to_left) for part in parts)

    def _painted(self, side: list[str]) -> str:
        return "".join(
            paint(piece, "cyan", self._colour and place % 2 == 1)
            for place, piece in enumerate(side)
        )


def _cells_taken(fields: Sequence[_Field]) -> int:
    return sum(field.room + len(_GAP) for field in fields)


def _value_fields(cited: Sequence[Citation], room: int) -> list[_Field]:
    """Each is `key=value`. The keys give way first, since they are the same on every line."""
    labels = cited[0].labels
    room -= len(_GAP) * len(labels)
    columns = zip(*(citation.values for citation in cited), strict=True)
    values = [[_on_one_line(value) for value in column] for column in columns]
    value_rooms = shared_out([max(map(width, column)) for column in values], room)
    keys = [_on_one_line(label) + "=" for label in labels]
    key_rooms = shared_out(list(map(width, keys)), room - sum(value_rooms))

    fields = []
    for key, key_room, column, value_room in zip(keys, key_rooms, values, value_rooms, strict=True):
        if width(key) > key_room:
            key = cut_at_end(key, key_room - 1) + "=" if key_room >= _NARROWEST_KEY else ""
        if value_room:
            cells = [key + cut_at_end(value, value_room) for value in column]
            fields.append(_Field("blue", cells))
    return fields


def _on_one_line(text: str) -> str:
    """A tab would take an unknown number of cells, and a key may have been typed on two lines."""
    return text.replace("\t", " ").replace("\n", " ")


def _match_of(citation: Citation) -> tuple[int, int]:
    return next((start, end) for start, end, is_match in citation.highlights if is_match)


def _pieces(citation: Citation) -> tuple[list[str], str, list[str]]:
    """The match, and on either side plain text and named words in turn, with plain at each end."""
    pieces: list[str] = []
    position = 0
    for start, end, is_match in citation.highlights:
        pieces += [citation.text[position:start], citation.text[start:end]]
        position = end
        if is_match:
            match = len(pieces) - 1
    pieces.append(citation.text[position:])
    return pieces[:match], pieces[match], pieces[match + 1 :]


def _cut_side(side: list[str], room: int, *, is_left: bool) -> list[str]:
    """One side's pieces within the room. Plain text makes way for named words, furthest first."""
    if sum(map(width, side)) <= room:
        return side
    outwards = side[::-1] if is_left else side
    # If there is no room even for the named words, the furthest count as plain text.
    while len(outwards) > 1 and sum(_least_rooms(outwards)) > room:
        furthest = outwards[-3:]
        outwards = [*outwards[:-3], "".join(furthest[::-1] if is_left else furthest)]

    least_rooms = _least_rooms(outwards)
    spare = room - sum(least_rooms)
    kept = []
    for place, (piece, least) in enumerate(zip(outwards, least_rooms, strict=True)):
        more = min(width(piece) - least, spare)
        spare -= more
        # A space keeps the dots apart from the named word beyond them.
        space = " " if place < len(outwards) - 1 else ""
        if width(piece) <= least + more:
            kept.append(piece)
        elif is_left:
            kept.append(space + cut_at_start(piece, least + more - len(space)))
        else:
            kept.append(cut_at_end(piece, least + more - len(space)) + space)
    return kept[::-1] if is_left else kept


def _least_rooms(outwards: list[str]) -> list[int]:
    """The cells that each piece needs: all for a named word, and for plain text the dots."""
    rooms = [width(piece) for piece in outwards]
    rooms[::2] = [min(room, _NARROWEST_OMISSION) for room in rooms[::2]]
    rooms[-1] = min(rooms[-1], len(ELLIPSIS))
    return rooms
