"""Text for people to read: corpus text made harmless, colour, and aligned columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

# Control characters, line separators and overrides of direction; and what GitHub Actions obeys.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\["
)
_COMMAND = re.compile(r"^([^\S\n]*:):", re.MULTILINE)
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "blue": "34"}
_STYLES |= {"magenta": "35", "cyan": "1;36"}


def escape_controls(text: str) -> str:
    """Text that neither a terminal nor a CI log will take for a command. Keeps tabs and lines."""
    if text.replace("\t", " ").replace("\n", " ").isprintable() and "##[" not in text:
        return text
    return _UNSAFE.sub(lambda found: r"\[" if found[0] == "[" else ascii(found[0])[1:-1], text)


def escape_lines(lines: str) -> str:
    """`visible`, for text that starts lines: there `::` would start a CI command too."""
    return (
        _COMMAND.sub(r"\1\\:", escape_controls(lines)) if "::" in lines else escape_controls(lines)
    )


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and text else text


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def counted(number: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith(("ch", "x")) else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def table(
    rows: Sequence[Sequence[str]], text_columns: int = 1, colour: bool = False
) -> Iterator[str]:
    """Lines of a table with a heading. The first columns are text, and the others numbers."""
    cells = [[escape_controls(cell) for cell in row] for row in rows]
    widths = [min(60, max(map(width, column))) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        gaps = (" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True))
        padded = (
            c + gap if i < text_columns else gap + c
            for i, (c, gap) in enumerate(zip(row, gaps, strict=True))
        )
        yield paint(escape_lines("  ".join(padded).rstrip()), "bold", colour and not number)


def json_text(value: object) -> str:
    """JSON that is as harmless in a terminal or a CI log as in a file."""
    import json

    return json.dumps(value).replace("##[", r"##\u005b").replace("\x7f", r"\u007f")


def encoded(lines: Iterable[str]) -> Iterator[bytes]:
    """Lines as UTF-8, some thousands at a time."""
    remaining = iter(lines)
    while batch := list(islice(remaining, 5000)):
        yield "\n".join([*batch, ""]).encode(errors="backslashreplace")
