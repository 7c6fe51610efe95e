"""Text to parse trees, with syntax errors that name the likely slip."""

import io
import os
import re
import sys
from functools import cache
from typing import Any

import lark
import platformdirs
from lark import Lark, Token, Tree, UnexpectedInput

from arcwise.logic.language.errors import FormulaError, Text, UnfinishedError
from arcwise.treebank import limits
from arcwise.treebank.running.cache import Cache
from arcwise.treebank.spelling import nearest

Parsed = Tree[Token]

_FOLDER = os.path.dirname(__file__)
_STARTS = ["query", "keys", "rules"]

# The text before the error, the text from there on, and the advice.
_SLIPS = [
    ("", r"[“”„‘’]", 'use straight quotes: "..."'),
    (
        "",
        r"""["'][^"'\n]*$""",
        'this quote is never closed; an apostrophe at the edge of a value needs "..." around it',
    ),
    (r"~\s*$", "", "write a regular expression between slashes: form~/.*ing/"),
    (r"=\s*$", r"/.*/", "use ~ for a regular expression: form~/.*ing/"),
    (r"=\s*$", r"\{", "use `in` for a list of values: lemma in {be, have}"),
    (r"=\s*\w+$", r",\w", "for any of several values, write Case in {Acc, Dat}"),
    ("", r"not\s+in\b|!~", "put ! in front of the whole test: !lemma in {be}"),
    (r"&$", "&", "write & once"),
    (r"\|$", r"\|", "write | once"),
    (r"\bin\s*$", "", 'write in {a, b} or in file("list.txt")'),
    (r"[<⟨\[]\s*$", r"[*>⟩\]]", "name a path here; `child` leads to any dependent"),
    (r"\]\s*$", "", "a formula has to follow [path]; for no such word, write !<path>"),
    (r"=\s*$", r"\S", 'put a value that is not letters and digits in quotes: form="!"'),
    (
        r"=\s*[^\s=]+$",
        r"[^\s\w()&|<>\]]",
        'put a value that is not letters and digits in quotes: form="U.S."',
    ),
]
STATEMENTS = {"use", "let", "path", "assuming", "check", "repair", "repeat"}
_CLOSERS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}", "MORETHAN": ">"}


@cache
def parser() -> Lark:
    """Building the tables takes longer than most queries, so they are cached.

    Not beside the bytecode: what pip leaves behind there would shadow the next install.
    """
    with open(os.path.join(_FOLDER, "grammar.lark"), encoding="utf-8") as file:
        grammar = file.read()
    store = Cache(platformdirs.user_cache_dir("arcwise-grammar"), megabytes=8)
    key = f"{lark.__version__} {sys.version} {_STARTS} {grammar}"
    if tables := store.get(key):
        return Lark.load(io.BytesIO(tables))
    built = Lark(grammar, parser="lalr", start=_STARTS, propagate_positions=True)
    saved = io.BytesIO()
    built.save(saved)
    store.put(key, saved.getvalue())
    return built


def parse_tree(text: Text, start: str) -> Parsed:
    try:
        tree = parser().parse(text.content, start)
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    level = [tree]
    for _ in range(limits.FORMULA_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise text.error(TOO_DEEP, *span(level[0]))
    return tree


TOO_DEEP = f"this is nested more deeply than the limit of {limits.FORMULA_DEPTH} levels"


def span(node: Parsed | Token) -> tuple[int, int]:
    if isinstance(node, Token):
        return node.start_pos or 0, node.end_pos or 0
    return node.meta.start_pos, node.meta.end_pos


def scanned(text: str, start: str) -> tuple[list[Token], set[str]]:
    """The tokens as far as the text parses, and if all of it does, what could follow."""
    state = parser().parse_interactive(text, start)
    tokens = list[Token]()
    try:
        tokens.extend(state.iter_parse())
    except UnexpectedInput:
        return tokens, set()
    return tokens, acceptable(state)


def acceptable(state: Any) -> set[str]:
    """The terminals that an interactive parser could take next."""
    return set(state.accepts()) if state else set()


def _explained(error: UnexpectedInput, text: Text) -> FormulaError:
    content = text.content
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    start = (token.end_pos or 0) if token is not None and at_end else (error.pos_in_stream or 0)
    found = re.match(r"\w+|.?", content[start:])
    word = "" if at_end or not found else found[0]
    accepted = acceptable(error.interactive_parser)
    if stray := re.search(r"(?<=\w)\s*(<)[\w:^*+]+$", content[:start]) if word == ">" else None:
        return text.error("& is missing before this", stray.start(1))
    advice = _advice(content[:start], content[start:] if word else "", word, accepted)
    if word:
        return text.error(f"unexpected {word!r}; {advice}", start, start + len(word))
    subject = "file" if text.file else "formula"
    return UnfinishedError(f"the {subject} ends too soon; {advice}", text, start, start)


def _advice(before: str, after: str, word: str, accepted: set[str]) -> str:
    for left, right, advice in _SLIPS:
        if re.search(left, before[-200:]) and re.match(right, after):
            return advice
    spellings = {t.name: t.pattern.value for t in parser().terminals if t.pattern.type == "str"}
    keywords = [spellings[name] for name in accepted if spellings.get(name, "").isalpha()]
    if word.isalpha() and (keyword := nearest(word, keywords)):
        return f"did you mean {keyword}?"
    if "MUST" in accepted:
        return "expected an operator, or `must` and a formula"
    if "ATTACH" in accepted:
        return f"expected an action: {', '.join(sorted(keywords))}"
    if "DO" in accepted:
        return "expected an operator, or `do` and the actions"
    if "WHEN" in accepted:
        return "expected `when` and a formula"
    if "NEVER" in accepted:
        return "expected `every ... must ...` or `never ...`"
    if "LET" in accepted:
        statements = ", ".join(sorted(STATEMENTS.intersection(keywords)))
        return f"expected {'an operator, or ' * ('_AND' in accepted)}one of: {statements}"
    wants = {"VALUE": "a value", "RELATION": "a path", "NAME": "a name", "TITLE": "a name"}
    for terminal, wanted in (wants | {"STRING": "text in double quotes"}).items():
        if terminal in accepted:
            return f"expected {wanted}"
    closers = [closer for name, closer in _CLOSERS.items() if name in accepted]
    if "EQUAL" in accepted:
        closers = [closer for closer in closers if closer != ">"]
    if closers:
        return f"expected an operator or a closing {closers[0]}"
    if "_AND" in accepted:
        return "there is no bracket to close" if word in ")]}>" else "join conditions with & or |"
    if "SOMEWHERE" in accepted:
        return "expected a formula"
    return (
        f"expected {' or '.join(sorted(keywords))}"
        if keywords
        else "expected an attribute or a name"
    )
