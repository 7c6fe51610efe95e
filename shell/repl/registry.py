"""The register of dot commands, whose docstrings are their help, and their arguments."""

import os
import shlex
from collections.abc import Callable
from inspect import cleandoc
from typing import NamedTuple

from arcwise.shell.repl.session import Session
from arcwise.treebank.errors import ArcwiseError


class Command(NamedTuple):
    """`takes` tells completion what follows: `file`, `formula`, `keys`, `rules` or `command`."""

    run: Callable[[Session, str, bool], None]
    takes: str
    usage: str
    summary: str
    example: str


COMMANDS: dict[str, Command] = {}
Runner = Callable[[Session, str, bool], None]


def command(takes: str = "") -> Callable[[Runner], Runner]:
    def register(run: Runner) -> Runner:
        usage, summary, example = [*cleandoc(run.__doc__ or "").split("\n"), ""][:3]
        COMMANDS[usage.split()[0]] = Command(run, takes, usage, summary, example)
        return run

    return register


def words_of(text: str) -> list[str]:
    splitter = shlex.shlex(text, posix=True)
    splitter.whitespace_split = True
    splitter.commenters = ""
    splitter.escape = ""
    try:
        return [os.path.expanduser(word) for word in splitter]
    except ValueError:
        raise ArcwiseError("a quote is never closed") from None


def file_to_write(session: Session, words: list[str], force: bool) -> str:
    if not words:
        raise ArcwiseError("name a file to write")
    path = words[0]
    if any(os.path.realpath(path) == os.path.realpath(file) for file in session.versions):
        raise ArcwiseError(f"{path} is part of the treebank; .write alone saves changes to it")
    if os.path.exists(path) and not force:
        raise ArcwiseError(f"{path} exists; to replace it, put ! after the command's name")
    return path
