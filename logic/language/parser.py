"""Text to parse trees, with syntax errors that name the likely slip."""

import os
import re
import sys
from functools import cache
from typing import Any

import lark
import platformdirs
from lark import Lark, Token, Tree, UnexpectedInput

from arcwise.logic.language.errors import FormulaError, Text, UnfinishedError
from arcwise.logic.language.parser_tables import parser_from, tables_of
from arcwise.treebank import limits
from arcwise.treebank.running.cache import Cache
from arcwise.treebank.spelling import nearest

Parsed = Tree[Token]

STATEMENTS = {"use", "let", "path", "assuming", "check", "repair", "repeat"}
# These statements' first words are not reserved. Each is given with its terminal.
GROUP_STATEMENTS = {"group": "_GROUP", "run": "_RUN"}
TOO_DEEP = f"this is nested more deeply than the limit of {limits.FORMULA_DEPTH} levels"

_FOLDER = os.path.dirname(__file__)
_STARTS = ["query", "keys", "rules"]

# Each slip has a pattern for the text before the error, one for the text from there on, and advice.
_SLIPS = [
    ("", r"[“”„‘’]", 'use straight quotes: "..."'),
    (
        "",
        r"""["'][^"'\n]*$""",
        'this quote is never closed; an apostrophe at the edge of a value needs "..." around it',
    ),
    (
        "",
        r"\[[^\]]*\]->",
        "this is Grew's notation; write <obj> o:*, or give `arcwise query` a whole pattern { … }",
    ),
    (
        r"^\s*(?:pattern|without|global)\s*$",
        r"\{",
        "only `query` and its like take Grew's requests",
    ),
    (r"^\s*(?:rule|package|strat)\s+$", r"\w+\s*\{", "Grew's rules are not read; write a repair"),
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
_NEXT_ACTION = re.compile(
    r";|(?:and\s+)?(?:add|attach|delete|fuse|insert|join|link|merge|move|place|promote|remove|set"
    r"|skip|split|unfuse|unlink|unset)\b"
)
# A slip is looked for in so many characters before the error.
_SLIP_CHARACTERS = 200
# These say what to call a terminal that is missing. The first that the parser would take is named.
_EXPECTED = {
    "VALUE": "a value",
    "RELATION": "a path",
    "NAME": "a name",
    "TITLE": "a name",
    "STRING": "text in double quotes",
}
_CLOSERS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}", "MORETHAN": ">"}


@cache
def parser() -> Lark:
    """The parser of formulas, keys and rules."""
    return cached_parser("grammar.lark", _STARTS)


def cached_parser(grammar_file: str, starts: list[str]) -> Lark:
    """Building a parser's tables takes longer than most queries, so they are cached.

    The cache is not beside the bytecode, since what pip leaves behind there would shadow the next
    install.
    """
    with open(os.path.join(_FOLDER, grammar_file), encoding="utf-8") as file:
        grammar = file.read()
    store = Cache(platformdirs.user_cache_dir("arcwise-grammar"), megabytes=8)
    key = f"JSON {lark.__version__} {sys.version} {starts} {grammar}"
    tables = store.get(key)
    if tables and (loaded := parser_from(bytes(tables))):
        return loaded
    built = Lark(grammar, parser="lalr", start=starts, propagate_positions=True)
    store.put(key, tables_of(built))
    return built


def require_utf8(text: Text) -> None:
    if stray := re.search(r"[\ud800-\udfff]", text.content):
        raise text.error("this is not UTF-8 text", *stray.span())


def parse_tree(text: Text, start: str) -> Parsed:
    """Parses the text as a `query`, as `keys` or as `rules`. Raises FormulaError for a mistake."""
    require_utf8(text)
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


def span(node: Parsed | Token) -> tuple[int, int]:
    """Where the node starts and ends in its text."""
    if isinstance(node, Token):
        return node.start_pos or 0, node.end_pos or 0
    return node.meta.start_pos, node.meta.end_pos


def scanned(text: str, start: str) -> tuple[list[Token], set[str]]:
    """The tokens as far as the text parses, and if all of it does, what could follow."""
    state = parser().parse_interactive(text, start)
    tokens: list[Token] = []
    try:
        tokens.extend(state.iter_parse())
    except UnexpectedInput:
        return tokens, set()
    return tokens, acceptable(state)


def acceptable(state: Any) -> set[str]:
    """The terminals that an interactive parser could take next."""
    return set(state.accepts()) if state else set()


def _explained(error: UnexpectedInput, text: Text) -> FormulaError:
    """Lark's error as one that says what was probably meant."""
    start, word = unexpected(error, text.content)
    before = text.content[:start]
    if word == ">":
        # In `VERB <obj>`, the parser takes the < for a comparison, and stumbles only at the >.
        diamond = re.search(r"(?<=\w)\s*(<)[\w:^*+]+$", before)
        if diamond:
            return text.error("& is missing before this", diamond.start(1))
    after = text.content[start:] if word else ""
    advice = _advice(before, after, word, acceptable(error.interactive_parser))
    if word:
        return text.error(f"unexpected {word!r}; {advice}", start, start + len(word))
    subject = "file" if text.file else "formula"
    return UnfinishedError(f"the {subject} ends too soon; {advice}", text, start, start)


def unexpected(error: UnexpectedInput, content: str) -> tuple[int, str]:
    """Where parsing stopped, and the word or sign there. At the end of the text there is none."""
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        return token.end_pos or 0, ""
    start = error.pos_in_stream or 0
    found = re.match(r"\w+|.", content[start:])
    return start, found[0] if found else ""


def _advice(before: str, after: str, word: str, accepted: set[str]) -> str:
    """A known slip, else a misspelt keyword, else what the parser expected.

    Args:
        before: The text before the error.
        after: The text from there on.
        word: The word or sign that was not expected.
        accepted: The terminals that could have stood there.
    """
    if slip := _slip_in_rule(after, word, accepted):
        return slip
    for left, right, advice in _SLIPS:
        if re.search(left, before[-_SLIP_CHARACTERS:]) and re.match(right, after):
            return advice
    keywords = _keywords(accepted)
    if word.isalpha() and (keyword := nearest(word, keywords)):
        return f"did you mean {keyword}?"
    return _expected_in_rule(accepted, keywords) or _expected_in_formula(word, accepted, keywords)


def _slip_in_rule(after: str, word: str, accepted: set[str]) -> str | None:
    """Advice for a place at which a statement could have ended."""
    if "LET" not in accepted:
        return None
    if "COMMA" in accepted and _NEXT_ACTION.match(after):
        return "put a comma between actions"
    if word in GROUP_STATEMENTS:
        return f"`{word}` needs the name of a group, which cannot be a keyword"
    return None


def starts_group_statement(text: str) -> bool:
    """Whether the text begins with `group NAME` or `run NAME`."""
    if not text.startswith(tuple(GROUP_STATEMENTS)):
        return False
    patterns = (parser().get_terminal(name).pattern for name in GROUP_STATEMENTS.values())
    return any(re.match(pattern.to_regexp(), text) for pattern in patterns)


def _keywords(accepted: set[str]) -> list[str]:
    """The spellings of those terminals that are words, in order."""
    patterns = [terminal.pattern for terminal in parser().terminals if terminal.name in accepted]
    spellings = [pattern.value for pattern in patterns if pattern.type == "str"]
    spellings += [word for word, terminal in GROUP_STATEMENTS.items() if terminal in accepted]
    return sorted(spelling for spelling in spellings if spelling.isalpha())


def _expected_in_rule(accepted: set[str], keywords: list[str]) -> str | None:
    """What is missing, if it is a part of a rule file's statement."""
    if "MUST" in accepted:
        return "expected an operator, or `must` and a formula"
    if "ATTACH" in accepted:
        return f"expected an action: {', '.join(keywords)}"
    if "DO" in accepted:
        return "expected an operator, or `do` and the actions"
    if "WHEN" in accepted:
        return "expected `when` and a formula"
    if "NEVER" in accepted:
        return "expected `every ... must ...` or `never ...`"
    if "LET" in accepted:
        statements = ", ".join(sorted(STATEMENTS.union(GROUP_STATEMENTS).intersection(keywords)))
        if "COMMA" in accepted and "_AND" not in accepted:
            return f"expected a comma and another action, or one of: {statements}"
        if "_AND" in accepted:
            return f"expected an operator, or one of: {statements}"
        return f"expected one of: {statements}"
    return None


def _expected_in_formula(word: str, accepted: set[str], keywords: list[str]) -> str:
    for terminal, description in _EXPECTED.items():
        # A value may start with a text, but that is seldom what is missing.
        if terminal in accepted and not (terminal == "STRING" and "KEY" in accepted):
            return f"expected {description}"
    closers = [closer for name, closer in _CLOSERS.items() if name in accepted]
    if "EQUAL" in accepted:  # Where = could stand, > would be a comparison too.
        closers = [closer for closer in closers if closer != ">"]
    if closers:
        return f"expected an operator or a closing {closers[0]}"
    if "_AND" in accepted:
        if word in ")]}>":
            return "there is no bracket to close"
        return "join conditions with & or |"
    if "SOMEWHERE" in accepted:
        return "expected a formula"
    if keywords:
        return f"expected {' or '.join(keywords)}"
    return "expected an attribute or a name"
