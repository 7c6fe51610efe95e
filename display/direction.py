"""Right-to-left text within lines that run from the left.

Unicode's bidirectional algorithm (UAX #9) turns neighbouring right-to-left cells into one run, with
any numbers between them, and reverses it. An isolate keeps a cell to itself.
"""

import re
import unicodedata
from collections import Counter

_LEFT_TO_RIGHT_ISOLATE = "\u2066"
_RIGHT_TO_LEFT_ISOLATE = "\u2067"
_END_OF_ISOLATE = "\u2069"
_ISOLATES = re.compile("[\u2066-\u2069]")
# These are the right-to-left mark, and the blocks that Unicode keeps for right-to-left scripts.
_RIGHT_TO_LEFT = re.compile(
    "[\u200f\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


class IsolatedLine(str):
    """A line with isolates, which a screen needs and a program that reads the line does not."""


def has_right_to_left(text: str) -> bool:
    """Whether any character is of a right-to-left script."""
    return not text.isascii() and _RIGHT_TO_LEFT.search(text) is not None


def is_mostly_right_to_left(text: str) -> bool:
    """Whether more letters are of Unicode's right-to-left classes than of the other."""
    if not has_right_to_left(text):
        return False
    classes = Counter(map(unicodedata.bidirectional, text))
    return classes["R"] + classes["AL"] > classes["L"]


def isolated(text: str, is_right_to_left: bool | None = None) -> str:
    """The text, kept from changing places with its neighbours. Left-to-right text is unchanged.

    Args:
        text: Its control characters must have been escaped. Spaces around it stay where they are.
        is_right_to_left: Which way it runs as a whole. By default, as most of its letters do.
    """
    if not has_right_to_left(text):
        return text
    if is_right_to_left is None:
        is_right_to_left = is_mostly_right_to_left(text)
    opening = _RIGHT_TO_LEFT_ISOLATE if is_right_to_left else _LEFT_TO_RIGHT_ISOLATE
    words = text.strip(" ")
    return text.replace(words, opening + words + _END_OF_ISOLATE, 1)


def for_programs(line: str) -> str:
    """The line without the isolates that were added to it for a screen."""
    return _ISOLATES.sub("", line) if isinstance(line, IsolatedLine) else line
