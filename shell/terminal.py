"""Standard output and standard error: colour, messages, progress, and where results go."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from arcwise.display.text import encoded, escape_controls, escape_lines, paint
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.writing.replacing import replacing

_PATIENCE_SECONDS = 1.0


def has_colour(stream: IO[Any]) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def tell(message: str, level: str = "") -> None:
    """A message on standard error; `level` is `error`, `warning` or nothing."""
    label = paint(
        f"{level}: " if level else "",
        "red" if level == "error" else "yellow",
        has_colour(sys.stderr),
    )
    print(label + escape_lines(message), file=sys.stderr)


class Output:
    """Results, always in UTF-8."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.is_terminal = stream.isatty()
        self.colour = has_colour(stream)

    def lines(self, lines: Iterable[str]) -> None:
        """Text that is already safe to show."""
        self.data(encoded(lines), safe=True)

    def data(self, chunks: Iterable[bytes], *, safe: bool = False) -> None:
        """Exact bytes, except that a terminal is shown control characters as escapes."""
        for chunk in chunks:
            if self.is_terminal and not safe:
                chunk = escape_controls(
                    chunk.decode(errors="replace").replace("\r\n", "\n")
                ).encode()
            self._stream.write(chunk)
        self._stream.flush()


@contextmanager
def output_to(path: str | None, inputs: Iterable[str] = ()) -> Iterator[Output]:
    """Standard output, or a file that changes only on success and is none of the inputs."""
    if path in (None, "-"):
        yield Output(sys.stdout.buffer)
        return
    assert path is not None
    is_file = os.path.isfile(path)
    same = (
        os.path.samefile(path, f)
        if is_file and os.path.isfile(f)
        else os.path.realpath(path) == os.path.realpath(f)
        for f in inputs
    )
    if (is_file or not os.path.exists(path)) and any(same):
        raise ArcwiseError(
            f"{path} is one of the inputs or outputs already; write the results to another file"
        )
    with replacing(path) as stream:
        yield Output(stream)


@contextmanager
def progress(label: str, *, wanted: bool = True) -> Iterator[Callable[[float, float | None], None]]:
    """Call the result with how much is done, and of how much. A bar shows if the work is long."""
    started = time.monotonic()
    bars: list[tuple[Any, Any]] = []
    with ExitStack() as stack:

        def advance(done: float, total: float | None) -> None:
            if not (
                wanted and sys.stderr.isatty() and time.monotonic() - started > _PATIENCE_SECONDS
            ):
                return
            if not bars:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                bars.append((stack.enter_context(bar), bar.add_task(label, total=total)))
            bars[0][0].update(bars[0][1], completed=done, total=total)

        yield advance
