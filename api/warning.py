"""How the in-memory API passes on a workflow's diagnostics: as Python warnings."""

import warnings
from typing import TypeVar

from arcwise.treebank.errors import ArcwiseWarning
from arcwise.workflows.reading import SKIPPED
from arcwise.workflows.result import Result

Value = TypeVar("Value")


def warn_of(result: Result[Value]) -> Value:
    """The value, after warning the code that called our caller. A stream has to have ended."""
    for diagnostic in result.diagnostics:
        # Other notes say only what the value says too.
        if diagnostic.level == "warning" or diagnostic.code == SKIPPED:
            warnings.warn(diagnostic.message, ArcwiseWarning, stacklevel=3)
    return result.value
