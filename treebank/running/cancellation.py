"""Lets one thread stop the work of others.

A workflow is given its cancellation explicitly. While one of its tasks runs, the model checker
finds it in a context variable, so that no function in between has to pass it on.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from arcwise.treebank.errors import Cancelled

Argument = TypeVar("Argument")
Value = TypeVar("Value")


class Cancellation:
    """A request to stop, which any thread may make. The work then raises `Cancelled`.

    Args:
        parent: Another cancellation, whose request counts for this one too.

    >>> cancellation = arcwise.Cancellation()
    >>> execution = arcwise.Execution(cancellation=cancellation)
    >>> cancellation.is_requested
    False
    """

    def __init__(self, parent: "Cancellation | None" = None) -> None:
        self._parent = parent
        self._is_requested = False

    def cancel(self) -> None:
        """Asks the work to stop as soon as it can. No file is left half written.

        >>> cancellation = arcwise.Cancellation()
        >>> cancellation.cancel()
        >>> cancellation.is_requested
        True
        """
        self._is_requested = True

    @property
    def is_requested(self) -> bool:
        """Whether the work has been asked to stop."""
        return self._is_requested or (self._parent is not None and self._parent.is_requested)


_current = ContextVar[Cancellation | None]("cancellation", default=None)


def raise_if_cancelled(cancellation: Cancellation | None = None) -> None:
    """By default it asks the cancellation of the task that is running."""
    cancellation = cancellation or _current.get()
    if cancellation and cancellation.is_requested:
        raise Cancelled("cancelled")


def run_cancellable(
    cancellation: Cancellation, task: Callable[[Argument], Value], argument: Argument
) -> Value:
    """Calls the task, within which `raise_if_cancelled()` asks this cancellation."""
    raise_if_cancelled(cancellation)
    token = _current.set(cancellation)
    try:
        return task(argument)
    finally:
        _current.reset(token)
