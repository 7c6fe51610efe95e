"""Builds a value from operands and signs, and decides where `+` adds and where it joins."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.logic.language.functions import is_numeric, is_text
from arcwise.treebank.universal import FEATURES

_TEXT_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")

# Person is the one universal feature whose values are numbers.
_TEXT_FEATURES = {f"feats.{feature}" for feature in FEATURES if feature != "Person"}


class Operand(NamedTuple):
    """A value, and the sign before it. A bare number is one that was written without quotes."""

    value: s.Term
    sign: str = "+"
    is_bare_number: bool = False

    @property
    def is_text(self) -> bool:
        """Whether it joins, whatever the data says."""
        return is_text(self.value) and not self.is_bare_number

    @property
    def is_text_column(self) -> bool:
        return isinstance(self.value, s.Attribute) and self.value.key in _TEXT_COLUMNS

    @property
    def is_text_feature(self) -> bool:
        return isinstance(self.value, s.Attribute) and self.value.key in _TEXT_FEATURES

    @property
    def number(self) -> s.Term | None:
        """The operand as a term, if it is a number whatever the data says."""
        if isinstance(self.value, s.Literal) and self.is_bare_number:
            return s.Number(float(self.value.text))
        return self.value if is_numeric(self.value) else None


def operated(operands: Sequence[Operand], *, prefers_numbers: bool, must_be_number: bool) -> s.Term:
    """The value of the operands. `*` and `/` bind most tightly, and `else` least.

    Args:
        operands: The first has the sign `+` or `-`.
        prefers_numbers: Whether `+` adds two values that could be either, as in a condition.
        must_be_number: Whether the value is compared or calculated with.
    """
    options: list[list[Operand]] = [[]]
    for operand in operands:
        addends = options[-1]
        if operand.sign == "else":
            options.append([operand._replace(sign="+")])
        elif operand.sign in ("*", "/"):
            left = addends.pop()
            factors = tuple(factor.number or factor.value for factor in (left, operand))
            addends.append(Operand(s.Call(operand.sign, factors), left.sign))
        else:
            addends.append(operand)
    values = tuple(_sum(addends, prefers_numbers, must_be_number) for addends in options)
    return values[0] if len(values) == 1 else s.Call("else", values)


def _sum(operands: Sequence[Operand], prefers_numbers: bool, must_be_number: bool) -> s.Term:
    has_minus = any(operand.sign == "-" for operand in operands)
    if len(operands) == 1 and not has_minus:
        (only,) = operands
        # An action writes a lone number as it is spelt, such as 01.
        return (prefers_numbers and only.number) or only.value
    may_add = prefers_numbers and not _are_texts(operands)
    if not (has_minus or must_be_number or may_add):
        return _joined(operands)
    added = [operand.number or operand.value for operand in operands if operand.sign == "+"]
    subtracted = [operand.number or operand.value for operand in operands if operand.sign == "-"]
    return s.Sum(tuple(added), tuple(subtracted))


def joined_unless_numbers(value: s.Node) -> s.Node:
    """For a key such as `lemma + misc.Gloss`, of which only the data can tell if it is a sum."""
    if not isinstance(value, s.Sum) or value.subtracted or any(map(is_numeric, value.added)):
        return value
    are_texts = [
        # A comparison of numbers fails for anything else.
        s.And((s.ValueTest(part, "=", s.TRUE), s.Not(s.Compare(part, ">=", part))))
        for part in value.added
    ]
    first, *others = value.added
    joined = s.Joined((first, s.Literal(""), *others))
    return s.Call("if", (s.Or(tuple(are_texts)), joined, value))


def _are_texts(operands: Sequence[Operand]) -> bool:
    if any(operand.is_text or operand.is_text_feature for operand in operands):
        return True
    return all(operand.is_text_column for operand in operands)


def _joined(operands: Sequence[Operand]) -> s.Term:
    """The value of operands with `+` between them. Adding binds more tightly than joining."""
    parts: list[s.Term] = []
    for _, group in groupby(operands, key=lambda operand: operand.is_text):
        run = list(group)
        values = _with_numbers_added(run)
        if len(values) > 1 and _means_arithmetic(run):
            parts.append(s.Added(tuple(values)))
        else:
            parts += values
    return parts[0] if len(parts) == 1 else s.Joined(tuple(parts))


def _means_arithmetic(operands: Sequence[Operand]) -> bool:
    """Whether to add the values of these operands, where the data has numbers."""
    if any(operand.is_bare_number for operand in operands):
        return True
    has_number = any(operand.number for operand in operands)
    return has_number and not any(operand.is_text_column for operand in operands)


def _with_numbers_added(operands: Iterable[Operand]) -> list[s.Term]:
    """The operands' values, with one sum in place of neighbours that are always numbers."""
    values: list[s.Term] = []
    for _, group in groupby(operands, key=lambda operand: operand.number is None):
        run = list(group)
        numbers = [operand.number for operand in run if operand.number is not None]
        if len(numbers) > 1:
            values.append(s.Sum(tuple(numbers), ()))
        else:
            values += [operand.value for operand in run]
    return values
