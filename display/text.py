"""Text for people to read: corpus text made harmless, colour, and counts in words."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from arcwise.treebank.errors import ArcwiseError

# Control characters, line separators and overrides of direction; and what GitHub Actions obeys.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\["
)
_CI_COMMAND = re.compile(r"^([^\S\n]*:):", re.MULTILINE)
_ANSI_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "1;31",
    "green": "32",
    "yellow": "1;33",
    "blue": "34",
    "magenta": "35",
    "cyan": "1;36",
}
_LINES_AT_A_TIME = 5000
_USUAL_WIDTH = 80
_GREATEST_WIDTH = 9999
_LIKELY_WIDTH = re.compile("[1-9][0-9]{0,3}")


def escape_controls(text: str) -> str:
    """Text that neither a terminal nor a CI log will take for a command. Keeps tabs and lines."""
    if text.replace("\t", " ").replace("\n", " ").isprintable() and "##[" not in text:
        return text
    return _UNSAFE.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    if found[0] == "[":
        return r"\["
    return ascii(found[0])[1:-1]


def escape_lines(text: str) -> str:
    """`escape_controls` for text that starts lines, where `::` would start a CI command too."""
    text = escape_controls(text)
    if "::" in text:
        return _CI_COMMAND.sub(r"\1\\:", text)
    return text


def paint(text: str, style: str, colour: bool) -> str:
    """The text in a terminal's style if `colour` is on, and otherwise as it is."""
    if not colour or not text:
        return text
    return f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m"


def width(text: str) -> int:
    """How many cells of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def terminal_width(stream: IO[Any] | None) -> int | None:
    """How many cells a terminal's lines have, unless COLUMNS says. A pipe or a file has none."""
    if stream is None or not stream.isatty():
        return None
    columns = os.environ.get("COLUMNS", "")
    if _LIKELY_WIDTH.fullmatch(columns):
        return int(columns)
    with suppress(OSError):
        # A terminal that has never been given a size says 0.
        return os.get_terminal_size(stream.fileno()).columns or _USUAL_WIDTH
    return _USUAL_WIDTH


def require_width(line_width: int | None) -> None:
    """Raises for a width that no screen has. None is for lines of any length."""
    if line_width is not None and not 1 <= line_width <= _GREATEST_WIDTH:
        raise ArcwiseError(f"a width is a number of columns from 1 to {_GREATEST_WIDTH:,}")


def counted(number: int, noun: str) -> str:
    """The number with its noun, as in `1 match` and `2,000 matches`."""
    if number == 1:
        return f"1 {noun}"
    if noun.endswith(("ch", "x")):
        return f"{number:,} {noun}es"
    if noun.endswith("ry"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}s"


def encoded(lines: Iterable[str]) -> Iterator[bytes]:
    """Lines as UTF-8, some thousands at a time."""
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_AT_A_TIME)):
        yield "\n".join([*batch, ""]).encode(errors="backslashreplace")
