"""Gives deeply nested formulas room on the stack, and gives it back afterwards.

Each level of a formula can take a few dozen frames to simplify or to evaluate, which is more than
Python allows by default. The limit belongs to the host program, so it is raised only while a
function marked `recursive` is running.
"""

import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from arcwise.treebank import limits

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")

_FRAMES = 40 * limits.FORMULA_DEPTH


class _Headroom:
    """The limit is shared by all threads, so it is restored when the last of them is done."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._host_limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._host_limit = sys.getrecursionlimit()
                sys.setrecursionlimit(self._host_limit + _FRAMES)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            # If the host has set another limit meanwhile, that one stays.
            if not self._users and sys.getrecursionlimit() == self._host_limit + _FRAMES:
                sys.setrecursionlimit(self._host_limit)


_headroom = _Headroom()
_this_thread = threading.local()


def recursive(function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """Marks a function that goes down a formula by recursion."""

    @wraps(function)
    def with_headroom(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Value:
        if getattr(_this_thread, "has_headroom", False):
            return function(*arguments, **keywords)
        _this_thread.has_headroom = True
        try:
            with _headroom:
                return function(*arguments, **keywords)
        finally:
            _this_thread.has_headroom = False

    return with_headroom
