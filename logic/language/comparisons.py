"""Builds the formulas that test values, such as `lemma=be` and `id < 3`, from parse trees."""

from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.terms import DECIMAL, build_term
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.formats import CONLLU

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

_USUAL_SPELLINGS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}


def build_comparison(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Formula:
    """A term, and what it is compared with: a term, values or a regular expression."""
    parts: list[Any] = tree.children
    left = build_term(builder, parts[0], scope)
    if tree.data == "comparison":
        return s.Compare(left, _operator(parts[1]), build_term(builder, parts[2], scope))
    if tree.data == "equation":
        return _equation(builder, left, _operator(parts[1]), parts[2], scope)
    if not isinstance(left, s.Attribute):
        raise builder.error("only an attribute can stand here, such as lemma", parts[0])
    match tree.data:
        case "regex":
            return builder.regex(left, parts[1])
        case "from_file":
            return s.OneOf(left, builder.word_list(parts[1]))
        case "listed":
            return s.OneOf(left, builder.values(left.key, parts[1:]))
    raise AssertionError(tree.data)


def _operator(tree: Parsed) -> str:
    written = str(tree.children[0])
    return _USUAL_SPELLINGS.get(written, written)


def _equation(
    builder: "Builder", left: s.Term, operator: str, value: Parsed, scope: s.Names
) -> s.Formula:
    """`=` and `!=` compare texts or numbers, according to what stands on each side."""
    if value.data == "anything":
        if not isinstance(left, s.Attribute):
            raise builder.error("expected a number", value)
        if operator == "!=":
            raise builder.error("!=* holds nowhere; for an absent attribute, write !Case=*", value)
        return s.Present(left)
    if isinstance(left, s.Attribute):
        if test := _text_equation(builder, left, operator, value, scope):
            return test
        if left.key in CONLLU and left.key not in NUMBERS:
            # This is not arithmetic, but a value such as -LRB- or Ncsfn+Pr1s.
            cause = f'{left.key} is text; put this value in quotes: "{builder.written(value)}"'
            raise builder.error(cause, value)
    return s.Compare(left, operator, build_term(builder, value, scope))


def _text_equation(
    builder: "Builder", left: s.Attribute, operator: str, value: Parsed, scope: s.Names
) -> s.Formula | None:
    """The equation as a test of texts, or None if it is one of numbers."""
    token = value.children[0]
    if len(value.children) > 1 or not isinstance(token, Token):
        return None
    if token.type == "DOTTED" and not DECIMAL.fullmatch(token):
        right = builder.attribute(token, scope)
        if left.key in NUMBERS and right.key in NUMBERS:
            return None
        return s.Agree(left, right, equal=operator == "=")
    if left.key in NUMBERS and token.type != "STRING":
        return None
    wanted = builder.values(left.key, [token])
    return s.OneOf(left, wanted) if operator == "=" else s.NoneOf(left, wanted)
