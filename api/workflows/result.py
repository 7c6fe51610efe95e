"""What every workflow returns."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from arcwise.treebank.diagnostics import Diagnostic

Value = TypeVar("Value")


@dataclass(frozen=True)
class Result(Generic[Value]):
    """A workflow's answer, and what it has to say beside it.

    Attributes:
        value: The answer. If it is a stream, the work is done as you go through it.
        diagnostics: Warnings and notes. For a stream, the list is complete once that has ended.

    >>> result = arcwise.workflows.count(arcwise.Project.open("examples"), "lemma=bee")
    >>> result.value, result.diagnostics[0].message
    (0, 'lemma=bee occurs nowhere in the data; did you mean be?')
    """

    value: Value
    diagnostics: list[Diagnostic]
