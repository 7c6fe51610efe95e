"""Cuts a list of keys at its commas, whether the keys are ours or Grew's."""

import re

from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.parser import Parsed, parse_tree, span


def split_keys(text: str) -> list[str]:
    """The text of each key. Raises FormulaError for one that has the syntax of neither language."""
    # To us, the # of Grew's `V#O` would start a comment.
    if "#" not in text and (tree := _as_our_keys(text)):
        return [text[slice(*span(key))] for key in tree.children]
    keys = []
    start = 0
    for comma in re.finditer(",", text):
        key = text[start : comma.start()]
        if _as_our_keys(key) or as_grew_keys(key):
            keys.append(key.strip())
            start = comma.end()
    last = text[start:].strip()
    if last.startswith("{"):
        _parse_grew_keys(last)
    elif not as_grew_keys(last):
        parse_tree(Text(last or text), "keys")
    return [*keys, last]


def as_grew_keys(text: str) -> Parsed | None:
    """The parse tree, if the text has the syntax of Grew's clustering keys."""
    try:
        return _parse_grew_keys(text)
    except FormulaError:
        return None


def _parse_grew_keys(text: str) -> Parsed:
    # Most commands need no second grammar, and start sooner without it.
    from arcwise.logic.language.grew.reading import parse

    return parse(Text(text), "keys")


def _as_our_keys(text: str) -> Parsed | None:
    try:
        return parse_tree(Text(text), "keys")
    except FormulaError:
        return None
