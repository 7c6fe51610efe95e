"""JSON that is written as it comes, and that is as harmless in a CI log as in a file."""

import json
from collections.abc import Iterable, Iterator, Mapping

from arcwise.display.text import encoded


def json_text(value: object, *, only_ascii: bool = True) -> str:
    return escape_json(json.dumps(value, ensure_ascii=only_ascii))


def escape_json(text: str) -> str:
    """The same JSON, without the characters that a terminal or GitHub Actions would obey."""
    return text.replace("##[", r"##\u005b").replace("\x7f", r"\u007f")


def json_lines(items: Iterable[object], *, only_ascii: bool = True) -> Iterator[bytes]:
    """An item a line, some thousands at a time."""
    return encoded(json_text(item, only_ascii=only_ascii) for item in items)


class JsonArray:
    """Makes an array of JSON lines. No library writes one in parts, and a whole one may not fit.

    Each item keeps its own line, so that the result suits `diff` and `grep`.
    """

    def __init__(self) -> None:
        self._is_open = False

    def extended_by(self, lines: bytes) -> bytes:
        """What to write for these further items, each of which ends in a line feed."""
        if not lines:
            return b""
        opening = b",\n" if self._is_open else b"[\n"
        self._is_open = True
        return opening + lines[:-1].replace(b"\n", b",\n")

    def ending(self) -> bytes:
        return b"\n]\n" if self._is_open else b"[]\n"


def json_array(batches: Iterable[bytes]) -> Iterator[bytes]:
    """One array of all the batches of JSON lines."""
    array = JsonArray()
    yield from map(array.extended_by, batches)
    yield array.ending()


def json_object_with_array(
    fields: Mapping[str, object], key: str, items: Iterable[object]
) -> bytes:
    """An object whose last member is an array with an item a line."""
    opening, _, closing = json.dumps({**fields, key: []}).encode().rpartition(b"[]")
    array = b"".join(json_array(json_lines(items, only_ascii=False)))
    return opening + array.rstrip() + closing + b"\n"
