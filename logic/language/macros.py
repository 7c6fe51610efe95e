"""Puts the arguments of a `let` with parameters in their places, and builds what results."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.parser import Parsed, parse_tree, span
from arcwise.logic.language.terms import build_value_or_formula
from arcwise.treebank import limits
from arcwise.treebank.column import nfc
from arcwise.treebank.spelling import did_you_mean

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

# A parameter may stand in these, alone or as a part, as in `x.Case` and `E:r`.
_WORD_TOKENS = ("KEY", "DOTTED", "NAME", "VALUE", "RELATION", "UNPARSED")
# A definition may be used within its own arguments, but not without end.
_DEEPEST_SELF_USE = 10
_WORD_OR_STRING = re.compile(r'"(?:\\.|[^"\\])*"|\w+')
_NEEDS_NO_BRACKETS = re.compile(r'[\w.:\[\]*\'-]+|(E:)?"(?:\\.|[^"\\])*"')


def expanded(builder: "Builder", use: Parsed | Token, scope: s.Names) -> s.Node:
    """The formula or value that a call of a definition stands for."""
    parts: list[Any] = [use] if isinstance(use, Token) else use.children
    name = nfc(parts[0])
    macro = _macro(builder, name, use, len(parts) - 1)
    arguments = [nfc(builder.written(part)).strip() for part in parts[1:]]
    # The definition sees only those of the caller's names that it is given.
    given = set(_WORD_OR_STRING.findall(" ".join(arguments)))
    visible = frozenset(bound for bound in scope if bound.removeprefix(s.ARC_MARK) in given)

    preamble = f"in {name}: "
    inner = builder.for_expansion(name, Text(_filled_in(macro, arguments, given), macro.file))
    if sum(inner.expansion_sizes) > limits.EXPANDED_CHARACTERS:
        cause = f"definitions grow to more than {limits.EXPANDED_CHARACTERS:,} characters here"
        raise builder.error(cause, use)
    try:
        tree: Any = parse_tree(inner.text, "query")
        meaning = build_value_or_formula(inner, tree.children[0], visible)
    except FormulaError as error:
        raise builder.error(preamble + error.cause.removeprefix(preamble), use) from None
    start, _ = span(use)
    builder.absorb(inner, lambda _: start, preamble)
    if isinstance(meaning, s.Formula):
        return s.Defined(f"{name}({', '.join(arguments)})", meaning)
    return meaning


def _macro(builder: "Builder", name: str, use: Parsed | Token, argument_count: int) -> s.Macro:
    macro = builder.defined.get(name)
    if macro is None:
        known = [*builder.functions, *builder.defined]
        raise builder.error(f"unknown function {name}{did_you_mean(name, known)}", use)
    if not isinstance(macro, s.Macro):
        raise builder.error(f"{name} takes no arguments", use)
    if len(macro.parameters) != argument_count:
        usage = f"{name}({', '.join(macro.parameters)})" if macro.parameters else name
        raise builder.error(f"write {usage}", use)
    if builder.expanding.count(name) > _DEEPEST_SELF_USE:
        raise builder.error(f"{name} is defined by means of itself", use)
    return macro


def _filled_in(macro: s.Macro, arguments: Sequence[str], given: set[str]) -> str:
    tree = parse_tree(Text(macro.body), "query")
    replacements = dict(zip(macro.parameters, arguments, strict=True))
    # The definition's own names must not be taken for the caller's.
    for name in given.intersection(_bound_names(tree)).difference(macro.parameters):
        replacements[name] = _unused(name, given.union(_WORD_OR_STRING.findall(macro.body)))

    text = macro.body
    for token in sorted(_word_tokens(tree), key=span, reverse=True):
        start, end = span(token)
        text = text[:start] + _replaced(token, replacements) + text[end:]
    return text


def _word_tokens(tree: Parsed) -> Iterator[Token]:
    return tree.scan_values(lambda part: isinstance(part, Token) and part.type in _WORD_TOKENS)


def _bound_names(tree: Parsed) -> list[str]:
    return [str(binding.children[0]) for binding in tree.find_data("bind")]


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _replaced(token: Token, replacements: Mapping[str, str]) -> str:
    argument = replacements.get(token)
    may_need_brackets = token.type in ("KEY", "RELATION", "VALUE")
    if argument and may_need_brackets and not _NEEDS_NO_BRACKETS.fullmatch(argument):
        return f"({argument})"
    return _WORD_OR_STRING.sub(lambda word: replacements.get(word[0], word[0]), token)
