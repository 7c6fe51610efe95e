"""Decides where the `+` of an action's value adds, and where it joins."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.logic.language.rules import Added, Joined, Literal
from arcwise.treebank.attributes import NUMBERS


class Operand(NamedTuple):
    """What stands on one side of a `+`. A bare number is one that was written without quotes."""

    value: s.Node
    is_bare_number: bool

    @property
    def is_text(self) -> bool:
        """Whether it joins, whatever the data says."""
        return isinstance(self.value, Literal) and not self.is_bare_number

    @property
    def number(self) -> s.Term | None:
        """The operand as a term, if it is a number whatever the data says."""
        match self.value:
            case Literal(text) if self.is_bare_number:
                return s.Number(float(text))
            case s.Attribute(key) if key in NUMBERS:
                return self.value
            case s.Count():
                return self.value
        return None


def combined(operands: Sequence[Operand]) -> s.Node:
    """The value of operands with `+` between them. Adding binds more tightly than joining."""
    parts: list[s.Node] = []
    for _, group in groupby(operands, key=lambda operand: operand.is_text):
        run = list(group)
        values = _with_numbers_added(run)
        # A bare number shows that arithmetic is meant, where the data has numbers.
        if len(values) > 1 and any(operand.is_bare_number for operand in run):
            parts.append(Added(tuple(values)))
        else:
            parts += values
    return parts[0] if len(parts) == 1 else Joined(tuple(parts))


def _with_numbers_added(operands: Iterable[Operand]) -> list[s.Node]:
    """The operands' values, with one sum in place of neighbours that are always numbers."""
    values: list[s.Node] = []
    for _, group in groupby(operands, key=lambda operand: operand.number is None):
        run = list(group)
        numbers = [operand.number for operand in run if operand.number is not None]
        if len(numbers) > 1:
            values.append(s.Sum(tuple(numbers), ()))
        else:
            values += [operand.value for operand in run]
    return values
