"""Runs the shell on lines that come from a file or a pipe."""

from collections.abc import Iterable, Iterator

from arcwise.logic.language.inputs import is_unfinished
from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import tell


def run_script(session: Session, lines: Iterable[str]) -> bool:
    """False if any input failed."""
    has_succeeded = True
    for text in _inputs(lines):
        has_succeeded &= execute(session, text)
        if session.is_over:
            break
    if session.history.has_unsaved_edits and not session.drops_edits:
        tell("the edits were not saved; a script saves them with .write", "warning")
    return has_succeeded


def _inputs(lines: Iterable[str]) -> Iterator[str]:
    text = ""
    for line in lines:
        if text and not _continues(text, line):
            yield text.rstrip()
            text = ""
        if line.strip():
            text += line
    yield text.rstrip()


def _continues(text: str, line: str) -> bool:
    """A line continues the input before it if that is unfinished, or if it is indented."""
    if not line.strip() or line.lstrip().startswith(".") or text.lstrip().startswith("."):
        return False
    return line[0] in " \t" or is_unfinished(text)
