"""Builds the formulas that test values, such as `lemma=be` and `id < 3`, from parse trees."""

import re
from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.calls import columns_of
from arcwise.logic.language.functions import is_numeric
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.terms import DECIMAL, build_term
from arcwise.treebank.formats import CONLLU

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

# This has signs in it, but no dot, quote or bracket that would show a calculation.
_UNQUOTED_VALUE = r"[^.\"'(]*[-+*/][^.\"'(]*|-[0-9.]+"
_USUAL_SPELLINGS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}


def build_comparison(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Formula:
    """A term, and what it is compared with: a term, values or a regular expression."""
    parts: list[Any] = tree.children
    if tree.data == "comparison":
        left, right = (build_term(builder, side, scope, must_be_number=True) for side in parts[::2])
        return s.Compare(left, _operator(parts[1]), right)
    left = build_term(builder, parts[0], scope)
    match tree.data:
        case "equation":
            return _equation(builder, left, _operator(parts[1]), parts[2], scope)
        case "regex":
            return text_test(left, "=", builder.pattern(parts[1]))
        case "from_file":
            return text_test(left, "=", builder.word_list(parts[1], columns_of(left)))
        case "listed":
            return text_test(left, "=", builder.values(_key_of(left), parts[1:]))
    raise AssertionError(tree.data)


def text_test(value: s.Term, operator: str, other: s.Node) -> s.Formula:
    """`s.ValueTest`, or if the value is an attribute, the quicker test that means the same."""
    match value, other:
        case s.Attribute() as attribute, s.Values() as wanted:
            return s.OneOf(attribute, wanted) if operator == "=" else s.NoneOf(attribute, wanted)
        case s.Attribute() as attribute, s.Attribute() as right:
            return s.Agree(attribute, right, equal=operator == "=")
        case s.Attribute() as attribute, s.Pattern(pattern, ignore_case):
            return s.Regex(attribute, pattern, ignore_case)
        case s.Attribute() as attribute, s.TRUE:
            return s.Present(attribute)
    return s.ValueTest(value, operator, other)


def _key_of(term: s.Term) -> str:
    return term.key if isinstance(term, s.Attribute) else ""


def _operator(tree: Parsed) -> str:
    written = str(tree.children[0])
    return _USUAL_SPELLINGS.get(written, written)


def _equation(
    builder: "Builder", left: s.Term, operator: str, value: Parsed, scope: s.Names
) -> s.Formula:
    """`=` and `!=` compare texts or numbers, according to what stands on each side."""
    if value.data == "anything":
        if operator == "!=":
            raise builder.error("!=* holds nowhere; for an absent attribute, write !Case=*", value)
        return text_test(left, "=", s.TRUE)
    only = value.children[0] if len(value.children) == 1 else None
    if isinstance(only, Token) and _is_text_as_it_stands(only, left):
        builder.refuse_defined_value(only)
        return text_test(left, operator, builder.values(_key_of(left), [only]))

    is_text_column = _key_of(left) in CONLLU and not is_numeric(left)
    if is_text_column and re.fullmatch(_UNQUOTED_VALUE, builder.written(value)):
        # This is not arithmetic, but a value such as -LRB- or Ncsfn+Pr1s.
        cause = f'{_key_of(left)} is text; put this value in quotes: "{builder.written(value)}"'
        raise builder.error(cause, value)
    right = build_term(builder, value, scope, must_be_number=is_numeric(left))
    if _compares_texts(left, right):
        return text_test(left, operator, right)
    return s.Compare(left, operator, right)


def _is_text_as_it_stands(token: Token, left: s.Term) -> bool:
    """Whether a lone word after `=` is a value, and neither an attribute nor a number."""
    if token.type == "DOTTED" and not DECIMAL.fullmatch(token):
        return False
    return token.type == "STRING" or not is_numeric(left)


def _compares_texts(left: s.Term, right: s.Term) -> bool:
    if isinstance(left, s.Attribute) and isinstance(right, s.Attribute):
        return not (is_numeric(left) and is_numeric(right))
    return not (is_numeric(left) or is_numeric(right))
