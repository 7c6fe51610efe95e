"""`arcwise shell`."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator

from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.session import Session, is_unfinished
from arcwise.shell.terminal import output_to, tell
from arcwise.treebank.errors import ArcwiseError


def run(options: Namespace) -> int:
    if "-" in options.paths:
        raise ArcwiseError("the shell reads its commands from standard input, so name a file")
    with output_to(None) as output:
        session = Session(options, output, 20)
        if options.paths:
            session.load(options.paths)
        if sys.stdin.isatty():
            from arcwise.shell.repl.prompt import interact

            interact(session)
            return 0
        failed = False
        for text in _inputs(io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace")):
            failed |= not execute(session, text)
            if session.is_over:
                break
        if session.has_unsaved_edits and not session.drops_edits:
            tell("the edits were not saved; a script saves them with .write", "warning")
    return 2 * failed


def _inputs(lines: Iterable[str]) -> Iterator[str]:
    """A line continues the input before it if that is unfinished, or if it is indented."""
    text = ""
    for line in lines:
        continues = (
            line.strip() and not line.lstrip().startswith(".") and not text.lstrip().startswith(".")
        )
        if text and not (continues and (line[0] in " \t" or is_unfinished(text))):
            yield text.rstrip()
            text = ""
        text += line * bool(line.strip())
    yield text.rstrip()
