"""Text cut to a number of a terminal's cells."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from arcwise.display.text import width

ELLIPSIS = "…"


def start_of(text: str, room: int) -> str:
    """As much of the text's start as fits."""
    if text.isascii():
        return text[: max(room, 0)]
    lengths = range(1, len(text) + 1)
    return text[: bisect_right(lengths, room, key=lambda length: width(text[:length]))]


def end_of(text: str, room: int) -> str:
    """As much of the text's end as fits. It does not start with a letter's loose accent."""
    end = start_of(text[::-1], room)[::-1]
    while end and not width(end[0]):
        end = end[1:]
    return end


def cut_at_end(text: str, room: int) -> str:
    """The text if it fits, and otherwise its start and an ellipsis."""
    if width(text) <= room:
        return text
    return start_of(text, room - 1) + ELLIPSIS if room > 0 else ""


def cut_at_start(text: str, room: int) -> str:
    """The text if it fits, and otherwise an ellipsis and its end."""
    if width(text) <= room:
        return text
    return ELLIPSIS + end_of(text, room - 1) if room > 0 else ""


def shared_out(wanted: Sequence[int], room: int) -> list[int]:
    """Room for each column. Narrow ones get all that they want, and wide ones share the rest."""
    rooms = list(wanted)
    narrowest_first = sorted(range(len(wanted)), key=wanted.__getitem__)
    for served, column in enumerate(narrowest_first):
        rooms[column] = min(wanted[column], max(room, 0) // (len(wanted) - served))
        room -= rooms[column]
    return rooms


class Abbreviations:
    """Short forms of names. Different names get different ones, over any number of calls.

    A name loses its middle. If that leaves it like another, it ends in `~2`, `~3` and so on.
    """

    def __init__(self, room: int) -> None:
        self._room = room
        self._short_forms: dict[str, str] = {}
        self._taken: set[str] = set()
        self._last_number: dict[str, int] = {}

    def of(self, names: Sequence[str]) -> list[str]:
        """The short form of each name."""
        new = [name for name in dict.fromkeys(names) if name not in self._short_forms]
        head = self._most_telling_head([name for name in new if width(name) > self._room])
        for name in new:
            self._short_forms[name] = self._unused(_without_middle(name, head, self._room))
            self._taken.add(self._short_forms[name])
        return [self._short_forms[name] for name in names]

    def _most_telling_head(self, names: Sequence[str]) -> int:
        """How much of the names' starts to keep, so that the most names still differ."""
        # An id tends to start with its genre and to end with its number, so both are worth keeping.
        usual = self._room // 3
        heads = sorted(range(self._room), key=lambda head: abs(head - usual))
        return max(heads, key=lambda head: self._different(names, head), default=0)

    def _different(self, names: Iterable[str], head: int) -> int:
        return len({_without_middle(name, head, self._room) for name in names})

    def _unused(self, wanted: str) -> str:
        short_form = wanted
        while short_form in self._taken:
            self._last_number[wanted] = self._last_number.get(wanted, 1) + 1
            number = f"~{self._last_number[wanted]}"
            short_form = cut_at_start(wanted, self._room - len(number)) + number
        return short_form


def _without_middle(name: str, head: int, room: int) -> str:
    if width(name) <= room:
        return name
    start = start_of(name, head)
    return start + cut_at_start(name[len(start) :], room - width(start))
