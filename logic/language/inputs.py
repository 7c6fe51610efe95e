"""Tells what kind of text a user is typing, before it is complete."""

import re

from arcwise.logic.language.errors import FormulaError, Text, UnfinishedError
from arcwise.logic.language.parser import STATEMENTS, parse_tree, starts_group_statement

_FIRST_WORD = re.compile(r"(?:\s|#.*)*(\w*)(\s|\{|$)")
_COMMENT_LINE = re.compile(r"(?m)^\s*#.*")


def start_symbol(text: str) -> str:
    """The grammar's `rules` for statements, and `query` for a formula."""
    first = _FIRST_WORD.match(text)
    if first and (first[1] in STATEMENTS or starts_group_statement(text[first.start(1) :])):
        return "rules"
    return "query"


def is_blank(text: str) -> bool:
    """Whether there is nothing but spaces and comments."""
    return not _COMMENT_LINE.sub("", text).strip()


def is_unfinished(text: str) -> bool:
    """Whether the text is not yet a formula or a statement, but more lines could make it one."""
    return isinstance(_syntax_error(text), UnfinishedError)


def can_start_input(text: str) -> bool:
    """Whether the text is a formula or a statement, or the beginning of one."""
    return not is_blank(text) and isinstance(_syntax_error(text), UnfinishedError | None)


def _syntax_error(text: str) -> FormulaError | None:
    if is_blank(text):
        return None
    try:
        parse_tree(Text(text), start_symbol(text))
    except FormulaError as error:
        return error
    return None
