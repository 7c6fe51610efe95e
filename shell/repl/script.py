"""Runs the shell on lines that come from a file or a pipe."""

from collections.abc import Iterable, Iterator

from arcwise.logic.language.inputs import can_start_input, continues_request, is_unfinished
from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import tell


def run_script(session: Session, lines: Iterable[str]) -> bool:
    """False if any input failed."""
    for number, text in _inputs(lines):
        if not execute(session, text) and session.failed_line is None:
            session.failed_line = number
        if session.is_over:
            break
    if session.history.has_unsaved_edits and not session.drops_edits:
        tell("the edits were not saved; a script saves them with .write", "warning")
    return session.failed_line is None


def _inputs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The number of each input's first line, and its text."""
    text = ""
    first_line = 1
    for number, line in enumerate(lines, 1):
        if text and not _continues(text, line):
            yield first_line, text.rstrip()
            text = ""
        if not text:
            first_line = number
        if line.strip():
            text += line
    yield first_line, text.rstrip()


def _continues(text: str, line: str) -> bool:
    """An indented line continues the input before it. So does one that, like `}`, starts none."""
    if not line.strip() or line.lstrip().startswith(".") or text.lstrip().startswith("."):
        return False
    if line[0] in " \t" or continues_request(text, line):
        return True
    return is_unfinished(text) and not can_start_input(line)
