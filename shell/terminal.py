"""Standard output and standard error: colour, messages, progress, and where results go."""

import io
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from arcwise.display.direction import for_programs
from arcwise.display.text import encoded, escape_controls, escape_lines, paint, terminal_width
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import unwritable
from arcwise.treebank.writing.descriptors import STDOUT_DESCRIPTOR, descriptor_named_by

if TYPE_CHECKING:
    from arcwise.project import Project

_STANDARD_OUTPUT = "standard output"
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
    # If nobody is there to read it, the work and its exit status still count.
    with suppress(OSError):
        print(label + escape_lines(for_programs(message)), file=sys.stderr)


def tell_all(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        tell(diagnostic.message, diagnostic.level)


class ReaderGone(Exception):
    """The program that read the only result, such as `head`, has had enough."""


class Output:
    """Results, always in UTF-8.

    If their reader goes away, the rest is dropped and the work goes on, so that edits are still
    made and the exit status is still true.

    Args:
        stream: Where they go.
        name: What a message calls it.
        is_only_result: Whether the command does nothing else, and so can stop with the reader.
    """

    def __init__(self, stream: IO[bytes], name: str, is_only_result: bool = False) -> None:
        self._stream = stream
        self._name = name
        self._is_only_result = is_only_result
        self.is_terminal = stream.isatty()
        self.colour = has_colour(stream)

    @property
    def width(self) -> int | None:
        """How many cells a line can take, if this is a terminal."""
        return terminal_width(self._stream)

    def lines(self, lines: Iterable[str]) -> None:
        """Text that is already safe to show."""
        if not self.is_terminal:
            lines = map(for_programs, lines)
        self.data(encoded(lines), is_safe=True)

    def data(self, chunks: Iterable[bytes], *, is_safe: bool = False) -> None:
        """Exact bytes, except that a terminal is shown control characters as escapes."""
        for chunk in chunks:
            if self.is_terminal and not is_safe:
                text = chunk.decode(errors="replace").replace("\r\n", "\n")
                chunk = escape_controls(text).encode()
            try:
                self._stream.write(chunk)
            except OSError as error:
                self._give_up(error)
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if not isinstance(error, BrokenPipeError):
            raise unwritable(self._name, error) from None
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())
        if self._is_only_result:
            raise ReaderGone


def standard_output(*, is_only_result: bool = False) -> Output:
    return Output(sys.stdout.buffer, _STANDARD_OUTPUT, is_only_result)


def is_standard_output(path: str | None) -> bool:
    return path is None or path == "-" or descriptor_named_by(path) == STDOUT_DESCRIPTOR


@contextmanager
def output_to(
    project: "Project",
    path: str | None,
    *,
    is_treebank: bool = False,
    is_rewrite: bool = False,
    is_only_result: bool = False,
) -> Iterator[Output]:
    """Standard output, or a file. `Project.writing` and `Output` describe the options."""
    if path is None or is_standard_output(path):
        with project.files.reserving(STDOUT_DESCRIPTOR, _STANDARD_OUTPUT):
            yield standard_output(is_only_result=is_only_result)
        return
    with project.writing(path, is_treebank=is_treebank, is_rewrite=is_rewrite) as stream:
        yield Output(stream, path, is_only_result)


def stand_in_for_closed_streams() -> None:
    """Otherwise a file that is opened later would take the number of a closed standard stream."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_RDONLY))
    if sys.stdout is None:
        # Writing to this fails, so results are not lost in silence.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def has_piped_input() -> bool:
    """Whether standard input is a pipe or a file, and not a terminal or `/dev/null`."""
    try:
        return not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)
    except io.UnsupportedOperation:
        # A program that calls the command may have put text in its place.
        return True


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
