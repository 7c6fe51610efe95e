"""Tells what kind of text a user is typing, before it is complete."""

import re
from collections.abc import Iterator

from arcwise.logic.language.errors import FormulaError, Text, UnfinishedError
from arcwise.logic.language.parser import STATEMENTS, parse_tree, parser, starts_group_statement

_FIRST_WORD = re.compile(r"(?:\s|#.*)*(\w*)(\s|\{|$)")
_GREW_ITEM = re.compile(r"(?:[\s\ufeff]|%.*)*+(?:pattern|with|without|global)\s*\{")
_GREW_COMMENT = re.compile(r"%.*")
_COMMENT_LINE = re.compile(r"(?m)^\s*#.*")
_LAST_WORD = re.compile(r"\w+\Z")
# Between them, these finish any token that has been begun: a name or a number, quoted text, a
# regular expression, a layer, a bound, and the operators of several characters.
_TOKEN_ENDINGS = (
    *("a", "0", ":a", "A=", "="),
    *('"', "'", "/", 'a"', "a'", "a/"),
    *("]", "a]", "}", ">", "->"),
)
# A function's name is a token only if a bracket follows it.
_FUNCTION_NAME = re.compile(r"\w{4,}")


def start_symbol(text: str) -> str:
    """The grammar's `rules` for statements, and `query` for a formula."""
    first = _FIRST_WORD.match(text)
    if first and (first[1] in STATEMENTS or starts_group_statement(text[first.start(1) :])):
        return "rules"
    return "query"


def is_grew_request(text: str) -> bool:
    """Whether the text starts as one of Grew's requests does, and as no formula can."""
    return _GREW_ITEM.match(text) is not None


def is_request_file(text: str) -> bool:
    """Whether the text is the name of a file with one of Grew's requests, as Grew names them."""
    return text.endswith(".req") and not is_grew_request(text)


def continues_request(text: str, line: str) -> bool:
    """Whether the line adds an item to a Grew request, or follows the comment that opens one."""
    if not _GREW_COMMENT.sub("", text).strip():
        return is_grew_request(line) or line.startswith("%")
    is_further_item = is_grew_request(line) and not line.startswith("pattern")
    return is_grew_request(text) and (
        is_further_item or line.startswith("%") or is_unfinished(text)
    )


def is_blank(text: str) -> bool:
    """Whether there is nothing but spaces and comments."""
    return not _COMMENT_LINE.sub("", text).strip()


def is_unfinished(text: str) -> bool:
    """Whether the text is not yet a formula or a statement, but more lines could make it one."""
    return isinstance(_syntax_error(text), UnfinishedError)


def can_start_input(text: str) -> bool:
    """Whether the text is a formula or a statement, or the beginning of one."""
    return not is_blank(text) and isinstance(_syntax_error(text), UnfinishedError | None)


def is_well_formed(text: str) -> bool:
    """Whether the text has the syntax of a formula or of statements, whatever its names mean."""
    return _syntax_error(text) is None


def is_being_typed(error: FormulaError) -> bool:
    """Whether more characters at the end of the text could put right what the error is about."""
    text = error.text.content
    if error.text.file:
        return False
    if is_well_formed(text):
        # The syntax is sound, but the last word may be half a name, or an attribute with no test.
        is_at_end = error.end >= len(text.rstrip())
        return is_at_end and any(can_start_input(text + ending) for ending in ("=", " =", ".a"))
    return any(can_start_input(text + ending) for ending in _endings(text))


def _endings(text: str) -> Iterator[str]:
    """What could finish the last token."""
    yield ""
    yield from _TOKEN_ENDINGS
    if begun := _LAST_WORD.search(text):
        for keyword in _keywords():
            if keyword.startswith(begun[0]):
                yield keyword.removeprefix(begun[0])


def _keywords() -> Iterator[str]:
    """The words of the grammar. A function has its opening bracket."""
    for terminal in parser().terminals:
        spelling = terminal.pattern.value
        if terminal.pattern.type == "str":
            yield spelling
        elif spelling.endswith((r"(?=\s*\()", r")(?=\()")) and terminal.name != "MACRO":
            yield from (f"{name}(" for name in _FUNCTION_NAME.findall(spelling))


def _syntax_error(text: str) -> FormulaError | None:
    if is_blank(text):
        return None
    try:
        if is_grew_request(text):
            from arcwise.logic.language.grew.reading import parse

            parse(Text(text), "request")
        else:
            parse_tree(Text(text), start_symbol(text))
    except FormulaError as error:
        return error
    return None
