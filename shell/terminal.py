"""Standard output and standard error: colour, messages, progress, and where results go."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from arcwise.display.text import encoded, escape_controls, escape_lines, paint
from arcwise.treebank.diagnostics import Diagnostic

if TYPE_CHECKING:
    from arcwise.project import Project

_LABEL_STYLES = {"error": "red", "warning": "yellow"}
# Work that ends sooner than this shows no progress bar.
_PATIENCE_SECONDS = 1.0


def has_colour(stream: IO[Any]) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def tell(message: str, level: str = "note") -> None:
    """A message on standard error. An `error` or a `warning` says so first."""
    label = ""
    if level in _LABEL_STYLES:
        label = paint(f"{level}: ", _LABEL_STYLES[level], has_colour(sys.stderr))
    print(label + escape_lines(message), file=sys.stderr)


def tell_all(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        tell(diagnostic.message, diagnostic.level)


class Output:
    """Results, always in UTF-8."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.is_terminal = stream.isatty()
        self.colour = has_colour(stream)

    def lines(self, lines: Iterable[str]) -> None:
        """Text that is already safe to show."""
        self.data(encoded(lines), is_safe=True)

    def data(self, chunks: Iterable[bytes], *, is_safe: bool = False) -> None:
        """Exact bytes, except that a terminal is shown control characters as escapes."""
        for chunk in chunks:
            if self.is_terminal and not is_safe:
                text = chunk.decode(errors="replace").replace("\r\n", "\n")
                chunk = escape_controls(text).encode()
            self._stream.write(chunk)
        self._stream.flush()


def standard_output() -> Output:
    return Output(sys.stdout.buffer)


def is_standard_output(path: str | None) -> bool:
    return path in (None, "-")


@contextmanager
def output_to(
    project: "Project", path: str | None, *, is_rewrite: bool = False
) -> Iterator[Output]:
    """Standard output, or a file that is written as `Project.writing` describes."""
    if path is None or is_standard_output(path):
        yield standard_output()
        return
    with project.writing(path, is_rewrite=is_rewrite) as stream:
        yield Output(stream)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, float | None], None]]:
    """Call the result with how much is done, and of how much. A bar shows if the work is long."""
    started = time.monotonic()
    update: Callable[..., None] | None = None
    with ExitStack() as stack:

        def advance(done: float, total: float | None) -> None:
            nonlocal update
            if not sys.stderr.isatty() or time.monotonic() - started < _PATIENCE_SECONDS:
                return
            if update is None:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                stack.enter_context(bar)
                update = partial(bar.update, bar.add_task(label, total=total))
            update(completed=done, total=total)

        yield advance
