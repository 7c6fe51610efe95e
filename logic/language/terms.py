"""Builds terms, and the keys by which matches are shown or grouped, from their parse trees."""

import math
import re
from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.keywords import FACTS
from arcwise.logic.language.parser import Parsed
from arcwise.logic.language.paths import build_path
from arcwise.treebank.column import nfc
from arcwise.treebank.universal import TAGS

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?")


def build_term(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Term:
    """A number, an attribute or a count, or a sum of those."""
    added = []
    subtracted = []
    is_negative = False
    for part in tree.children:
        if isinstance(part, Token) and part.type == "MINUS":
            is_negative = True
        elif not isinstance(part, Token) and part.data == "sign":
            is_negative = part.children[0] == "-"
        elif is_negative:
            subtracted.append(_operand(builder, part, scope))
        else:
            added.append(_operand(builder, part, scope))
    if len(added) == 1 and not subtracted:
        return added[0]
    return s.Sum(tuple(added), tuple(subtracted))


def _operand(builder: "Builder", part: Parsed | Token, scope: s.Names) -> s.Term:
    if not isinstance(part, Token):
        return build_count(builder, part, scope)
    if DECIMAL.fullmatch(part):
        if math.isinf(float(part)):
            raise builder.error("this number is too large", part)
        return s.Number(float(part))
    if part in scope:
        raise builder.error(f"{part} is a word; use one of its attributes, such as {part}.id", part)
    if part.type == "STRING" or (part.type == "VALUE" and not part.isidentifier()):
        raise builder.error("expected a number; put spaces around a minus sign", part)
    if part in TAGS:
        cause = f"{part} is a formula; did you mean <head> {part} or <child> {part}?"
        raise builder.error(cause, part)
    return builder.attribute(part, scope)


def build_count(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Count:
    path, body = _path_and_body(builder, tree, scope)
    return s.Count(path, body)


def _path_and_body(builder: "Builder", tree: Parsed, scope: s.Names) -> tuple[s.Path, s.Formula]:
    """The arguments of `count( )` or `words( )`, of which the second may be left out."""
    arguments: list[Any] = tree.children
    path = build_path(builder, arguments[0], scope)
    if len(arguments) == 1:
        return path, s.TRUE
    return path, builder.formula(arguments[1], scope)


def build_key(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Node:
    """What a key shows: a term, a formula's truth, a listing of words or a captured group.

    A name by itself shows its word's form.
    """
    parts: list[Any] = tree.children
    if tree.data == "listing":
        path, body = _path_and_body(builder, tree, scope)
        return s.Listing(path, body)
    if tree.data == "bare":
        word = nfc(builder.written(tree))
        if word in scope:
            return s.Attribute("form", word)
        if word not in FACTS and word not in builder.defined:
            return build_term(builder, parts[0], scope)
    formula = builder.formula(tree, scope)
    if tree.data == "regex" and isinstance(formula, s.Regex) and formula.has_group:
        return s.Capture(formula)
    return formula
