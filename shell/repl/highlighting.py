"""Colours what is being typed by the grammar's own tokens, as far as it parses."""

import re
from collections.abc import Callable

from lark import Token
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer

from arcwise.logic.language.inputs import start_symbol
from arcwise.logic.language.parser import scanned, span
from arcwise.treebank.universal import TAGS

STYLES = {
    "tag": "ansiblue bold",
    "path": "ansigreen",
    "value": "ansiyellow",
    "keyword": "ansimagenta",
}
_TERMINALS = {
    "path": ("RELATION", "QUOTED_RELATION"),
    "value": ("VALUE", "STRING", "REGEX", "NUMBER"),
    "name": ("KEY", "DOTTED", "NAME", "TITLE"),
}
_STYLE_OF = {terminal: style for style, terminals in _TERMINALS.items() for terminal in terminals}
# What stands before the formula or the keys. Any other dot command is taken whole.
_LEAD = re.compile(r"\s*(\.(?:by|where|stats)\b|&|\..*)", re.DOTALL)


def highlighted(text: str) -> StyleAndTextTuples:
    found = _LEAD.match(text)
    lead = found[0] if found else ""
    rest = text.removeprefix(lead)
    tokens, _ = scanned(rest, "keys" if lead else start_symbol(text))
    parts: StyleAndTextTuples = [("class:keyword", lead)]
    position = 0
    for token in tokens:
        start, end = span(token)
        parts += [("", rest[position:start]), (f"class:{_style(token)}", str(token))]
        position = end
    return [*parts, ("", rest[position:])]


def _style(token: Token) -> str:
    if token.type == "KEY" and token in TAGS:
        return "tag"
    return _STYLE_OF.get(token.type, "keyword")


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = list(split_lines(highlighted(document.text)))
        return lambda number: lines[number]
