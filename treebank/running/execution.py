"""How work is done."""

from collections.abc import Callable

# Is told how much is done, and of how much.
Progress = Callable[[float, float | None], None]


def no_progress(done: float, total: float | None) -> None:
    """Progress that is shown nowhere."""
