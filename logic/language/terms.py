"""Builds values, and the keys by which matches are shown or grouped, from their parse trees."""

import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import has_group, unquoted
from arcwise.logic.language.keywords import FACTS
from arcwise.logic.language.operators import Operand, joined_unless_numbers, operated
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.paths import build_path
from arcwise.logic.language.recursion import recursive
from arcwise.treebank.column import nfc
from arcwise.treebank.universal import TAGS

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?")


@recursive
def build_term(
    builder: "Builder", tree: Parsed, scope: s.Names, *, must_be_number: bool = False
) -> s.Term:
    """Operands with signs between them. A bare word among them is an attribute."""
    operands = signed_operands(builder, tree, lambda part: build_operand(builder, part, scope))
    if must_be_number and len(operands) == 1 and operands[0].is_text:
        raise builder.error("expected a number", tree)
    return operated(operands, prefers_numbers=True, must_be_number=must_be_number)


def signed_operands(
    builder: "Builder", tree: Parsed, build: Callable[[Any], s.Term]
) -> list[Operand]:
    """The operands among the tree's children, each built by the function."""
    operands = []
    sign = "+"
    for part in tree.children:
        if isinstance(part, Token) and part.type == "MINUS":
            sign = "-"
        elif not isinstance(part, Token) and part.data in ("sign", "text_sign"):
            sign = str(part.children[0])
        elif isinstance(part, Token) and DECIMAL.fullmatch(part):
            if math.isinf(float(part)):
                raise builder.error("this number is too large", part)
            operands.append(Operand(s.Literal(str(part)), sign, is_bare_number=True))
        else:
            operands.append(Operand(build(part), sign))
    _require_numbers_in_arithmetic(builder, tree, operands)
    return operands


def _require_numbers_in_arithmetic(
    builder: "Builder", tree: Parsed, operands: list[Operand]
) -> None:
    next_signs = [*(operand.sign for operand in operands[1:]), "+"]
    for operand, next_sign in zip(operands, next_signs, strict=True):
        is_calculated = not {operand.sign, next_sign}.isdisjoint("-*/")
        if is_calculated and isinstance(operand.value, s.Literal) and operand.is_text:
            raise builder.error("-, * and / need numbers; put a text that has one in quotes", tree)


def build_operand(builder: "Builder", part: Parsed | Token, scope: s.Names) -> s.Term:
    """One operand of a sum, other than a bare number."""
    if isinstance(part, Token):
        return _word_as_value(builder, part, scope)
    children: list[Any] = part.children
    match part.data:
        case "count":
            return s.Count(*_path_and_body(builder, children, scope))
        case "listing":
            return s.Listing(*_path_and_body(builder, children, scope))
        case "bracketed_value":
            return build_value(builder, children[0], scope)
    value = builder.called(part, scope)
    if not isinstance(value, s.Term):
        raise builder.error("this is true or false, and not a value", part)
    return value


def _word_as_value(builder: "Builder", token: Token, scope: s.Names) -> s.Term:
    if token.type == "STRING":
        return s.Literal(unquoted(token))
    if token in scope:
        cause = f"{token} is a word; use one of its attributes, such as {token}.id"
        raise builder.error(cause, token)
    if token.type == "VALUE" and not token.isidentifier():
        raise builder.error("expected a number; put spaces around a minus sign", token)
    if token in TAGS:
        cause = f"{token} is a formula; did you mean <head> {token} or <child> {token}?"
        raise builder.error(cause, token)
    if isinstance(builder.defined.get(nfc(token)), s.Macro):
        value = builder.called(token, scope)
        assert isinstance(value, s.Term)
        return value
    return builder.attribute_or_label(token, scope)


def _path_and_body(
    builder: "Builder", arguments: list[Any], scope: s.Names
) -> tuple[s.Path, s.Formula]:
    """The arguments of `count( )` or `words( )`, of which the second may be left out."""
    path = build_path(builder, arguments[0], scope)
    if len(arguments) == 1:
        return path, s.TRUE
    return path, builder.formula(arguments[1], scope)


def build_value(
    builder: "Builder", tree: Parsed, scope: s.Names, *, must_be_number: bool = False
) -> s.Term:
    """A value that was parsed as a formula, as one in brackets or in a call is."""
    parts: list[Any] = tree.children
    if tree.data == "brackets":
        return build_value(builder, parts[0], scope, must_be_number=must_be_number)
    if tree.data == "bare":
        return build_term(builder, parts[0], scope, must_be_number=must_be_number)
    if tree.data == "regex" and has_group(pattern := builder.pattern(parts[1])):
        return s.Call("extract", (build_term(builder, parts[0], scope), pattern))
    raise builder.error("expected a value, such as lemma or x.id + 1", tree)


def build_key(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Node:
    """What a key shows: a value, or a formula's truth. A name by itself shows its word's form."""
    parts: list[Any] = tree.children
    word = nfc(builder.written(tree))
    if word in scope:
        return s.Attribute("form", word)
    if s.ARC_MARK + word in scope:
        return s.ArcLabel(s.ARC_MARK + word, shows_layer=True)
    if tree.data == "regex" and has_group(builder.pattern(parts[1])):
        return build_value(builder, tree, scope)
    return joined_unless_numbers(build_value_or_formula(builder, tree, scope))


def build_value_or_formula(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Node:
    """Whichever of the two the tree is."""
    parts: list[Any] = tree.children
    if tree.data == "brackets":
        return build_value_or_formula(builder, parts[0], scope)
    if tree.data != "bare":
        return builder.formula(tree, scope)
    only = sole_operand(tree)
    if isinstance(only, Token):
        word = nfc(only)
        meaning = builder.defined.get(word)
        if word in FACTS or word in scope or isinstance(meaning, s.Formula | s.Path):
            return builder.formula(tree, scope)
    elif only is not None and only.data in ("call", "expansion"):
        return builder.called(only, scope)
    return build_term(builder, parts[0], scope)


def sole_operand(tree: Parsed | Token) -> Parsed | Token | None:
    """If what was parsed as a formula is one word, number, text or call, then that."""
    if isinstance(tree, Token) or tree.data != "bare":
        return None
    operands: list[Any] = tree.children[0].children  # type: ignore[union-attr]
    return operands[0] if len(operands) == 1 else None
